//! Warnings for lines that are legal, and mean something other than they seem to.

use muster_vm::Type;

use super::Checker;
use super::lexicon::Class;
use super::writes::unwrapped;
use crate::checked::Expression;
use crate::diagnostics::{Diagnostic, Span, codes};
use crate::syntax::tree::{self, ExpressionKind, Link, LinkKind, Operator};

/// The properties that a kind has, as its pieces do.
pub(super) const OF_KINDS: [&str; 6] =
    ["speed", "range", "maxhits", "strength", "capacity", "buildtime"];

impl Checker<'_> {
    /// `&&` binds tighter than a comparison, so `a > 0 && b > 9` compares twice with a join between.
    pub(super) fn warn_if_join_between_comparisons(
        &mut self,
        first: &tree::Expression,
        links: &[Link],
    ) {
        let mut before = comparisons(first).and_then(|(_, links)| compared_with(links.last()?));
        for link in links {
            let Some(right) = compared_with(link) else { continue };
            let after = comparisons(right).map(|(first, _)| first);
            if let Some(operator) = before.into_iter().chain(after).find_map(spaced_join) {
                self.warn_of_join(operator);
            }
            before = Some(right);
        }
    }

    pub(super) fn warn_if_join_as_condition(&mut self, condition: &tree::Expression) {
        spaced_join(condition).into_iter().for_each(|operator| self.warn_of_join(operator));
    }

    fn warn_of_join(&mut self, operator: Span) {
        let warning = Diagnostic::new(codes::JOIN_AS_AND, operator, "`&&` joins text with a space");
        self.report(warning.with_fix("write `and`", operator, "and"));
    }

    pub(super) fn warn_if_object_searched(&mut self, left: &tree::Expression, link: &Link) {
        let whole = match &link.kind {
            LinkKind::Binary(Operator::In { .. }, right) => right,
            LinkKind::Binary(Operator::Contains, _) => left,
            _ => return,
        };
        if matches!(unwrapped(whole).kind, ExpressionKind::Reference(_) | ExpressionKind::This(_)) {
            let warning = Diagnostic::new(
                codes::OBJECT_AS_TEXT,
                link.span,
                "this searches the text of an ID, not a container",
            );
            self.report(warning.with_note(
                "compare `the region of` or `the base of` the object with the container",
            ));
        }
    }

    /// A bare `army` is the kind's constant, which names no object.
    pub(super) fn warn_if_kind_as_object(&mut self, tree: &tree::Expression, value: &Expression) {
        if let ExpressionKind::Name(name) = &tree.kind
            && self.text_of(value) == Some(name.key())
            && self.is_kind(name.key())
            && self.frame.catching == 0
        {
            let message = format!("an object is needed here, but `{name}` alone is a kind");
            let note = format!(
                "write `{name} 1` or `every {name}`; a kind itself has `maxHits`, `range` and the like"
            );
            self.report(Diagnostic::new(codes::ALWAYS_FAILS, tree.span, message).with_note(note));
        }
    }

    pub(super) fn is_kind(&self, key: &str) -> bool {
        self.lexicon
            .find(Class::Constant, key)
            .is_some_and(|word| self.lexicon.word(word).result == Type::Kind)
    }
}

fn compared_with(link: &Link) -> Option<&tree::Expression> {
    use Operator::*;
    match &link.kind {
        LinkKind::Binary(
            Equal | NotEqual | Less | Greater | AtMost | AtLeast | Contains | In { .. },
            right,
        ) => Some(right),
        _ => None,
    }
}

fn comparisons(expression: &tree::Expression) -> Option<(&tree::Expression, &[Link])> {
    let ExpressionKind::Chain { first, links } = &expression.kind else { return None };
    compared_with(links.first()?).map(|_| (&**first, &links[..]))
}

fn spaced_join(expression: &tree::Expression) -> Option<Span> {
    let ExpressionKind::Chain { links, .. } = &expression.kind else { return None };
    let is_spaced =
        |link: &&Link| matches!(link.kind, LinkKind::Binary(Operator::JoinWithSpace, _));
    Some(links.iter().find(is_spaced)?.span)
}
