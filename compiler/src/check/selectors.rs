//! Selectors, and what is built on them. A `where` becomes a loop.

use muster_vm::bytecode::{Binary, Comparison, Filter, Selector};
use muster_vm::{Noun, NounRole, Owner, Type, When};

use super::operators::compare;
use super::values::{boolean, empty};
use super::{Checker, with_article};
use crate::checked::{
    Action, Block, Change, Exit, Expression, Kind, Operation, Query, Statement, Variable,
};
use crate::diagnostics::{Diagnostic, Span, codes};
use crate::syntax::tree::{self, Name};

/// What `each` means in a `where` or a `sort … by`.
pub(super) struct Candidate<'a> {
    pub variable: Variable,
    pub noun: Option<Noun>,
    /// The variable of `repeat for each`, which means the candidate too.
    pub alias: Option<&'a Name>,
}

/// The other party of a command, from which a `nearest` with no `to` measures.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub variable: Variable,
    pub used: bool,
}

/// A checked selector.
struct Selection {
    span: Span,
    query: Box<Query>,
    operands: Vec<Expression>,
    /// The candidate and the condition of its `where`.
    test: Option<(Variable, Expression)>,
}

impl Selection {
    /// Starts `result` off, runs `found` for each that passes the `where`, and gives `result`.
    fn gather(
        mut self,
        result: Variable,
        start: Expression,
        found: impl FnOnce(Expression) -> Block,
    ) -> Expression {
        let (span, gives) = (self.span, start.gives);
        let Some((candidate, condition)) = self.test.take() else { return self.list() };
        let body = vec![Statement::when(condition, found(Expression::variable(span, candidate)))];
        let steps = vec![
            Statement::assign(result, start),
            Statement::for_each(span, candidate, self.list(), body),
        ];
        Expression::taken(span, result).giving(gives).after(steps)
    }

    fn list(self) -> Expression {
        Expression::apply(self.span, Operation::Select(self.query), self.operands)
    }

    fn count(self) -> Expression {
        Expression::apply(self.span, Operation::Count(self.query), self.operands)
    }
}

impl<'a> Checker<'a> {
    /// The owner, the classes and the noun.
    pub(super) fn head(&mut self, tree: &tree::Selector) -> Selector {
        self.needs_game(tree.span);
        let noun = tree.noun.as_ref().map(|noun| Noun(noun.index as u8));
        let mut classes = 0;
        for name in &tree.classes {
            let Some(bit) = self.class(name, noun.is_none()) else { continue };
            classes |= 1 << bit;
            if let Some(noun) = noun.filter(|&noun| !self.can_describe(bit, noun)) {
                let message =
                    format!("{} is never `{name}`", with_article(self.lexicon.noun(noun).singular));
                self.report(Diagnostic::new(codes::IMPOSSIBLE_SELECTOR, name.span, message));
            }
        }
        let owner = tree.owner.map(|owner| match owner {
            tree::Owner::Friendly => Owner::Friendly,
            tree::Owner::Enemy => Owner::Enemy,
            tree::Owner::Neutral => Owner::Neutral,
        });
        Selector { owner, classes, noun }
    }

    fn can_describe(&self, class: usize, noun: Noun) -> bool {
        match self.lexicon.vocabulary.classes.get(class) {
            Some(class) => self.lexicon.overlaps(noun, class.nouns),
            None => self.lexicon.noun(noun).role != NounRole::Cell,
        }
    }

    pub(super) fn filter(
        &mut self,
        tree: &'a tree::Filter,
        operands: &mut Vec<Expression>,
    ) -> Filter<()> {
        let (filter, operand, wanted) = match tree {
            tree::Filter::In(container) => (Filter::In(()), container, Type::Place),
            tree::Filter::MadeIn(city) => (Filter::MadeIn(()), city, Type::Object),
            tree::Filter::Named(name) => (Filter::Named(()), name, Type::Text),
            tree::Filter::Within { distance, of } => {
                operands.push(self.typed(distance, Type::Number));
                (Filter::Within((), ()), of, Type::Place)
            }
        };
        operands.push(self.typed(operand, wanted));
        filter
    }

    fn selection(
        &mut self,
        span: Span,
        tree: &'a tree::Selector,
        when: When,
        alias: Option<&'a Name>,
        optional: bool,
    ) -> Box<Selection> {
        let selector = self.head(tree);
        let (mut filters, mut operands, mut test) = (Vec::new(), Vec::new(), None);
        for filter in &tree.filters {
            filters.push(match filter {
                tree::Filter::In(container) if optional => {
                    operands.push(self.object(container, true));
                    Filter::In(())
                }
                _ => self.filter(filter, &mut operands),
            });
        }
        if let Some(condition) = &tree.condition {
            let variable = self.hidden();
            let candidate = Candidate { variable, noun: selector.noun, alias };
            test = Some((variable, self.about(candidate, condition, Type::Boolean)));
        }
        Box::new(Selection {
            span,
            query: Box::new(Query { when, selector, filters }),
            operands,
            test,
        })
    }

    /// An expression in which `each` is the candidate.
    pub(super) fn about(
        &mut self,
        candidate: Candidate<'a>,
        tree: &'a tree::Expression,
        wanted: Type,
    ) -> Expression {
        self.frame.candidates.push(candidate);
        let value = self.typed(tree, wanted);
        self.frame.candidates.pop();
        value
    }

    pub(super) fn each(&mut self, span: Span) -> Expression {
        match self.frame.candidates.last() {
            Some(candidate) => Expression {
                noun: candidate.noun,
                ..Expression::variable(span, candidate.variable)
            },
            None => unreachable!("the parser makes `each` only where there is a candidate"),
        }
    }

    /// Only the outermost candidate can belong to a `repeat`.
    pub(super) fn candidate_named(&self, name: &Name) -> Option<Expression> {
        let candidate = self
            .frame
            .candidates
            .first()
            .filter(|it| it.alias.is_some_and(|it| it.key() == name.key()))?;
        Some(Expression::variable(name.span, candidate.variable))
    }

    pub(super) fn every(
        &mut self,
        span: Span,
        tree: &'a tree::Selector,
        alias: Option<&'a Name>,
    ) -> Expression {
        let selection = self.selection(span, tree, When::Present, alias, false);
        self.listed(*selection)
    }

    #[inline(never)]
    fn listed(&mut self, selection: Selection) -> Expression {
        if selection.test.is_none() {
            return selection.list();
        }
        let (span, list) = (selection.span, self.hidden());
        let append = |candidate| vec![Statement::change(span, Change::Append, list, candidate)];
        selection.gather(list, empty(span).giving(Type::Array), append)
    }

    pub(super) fn count_objects(
        &mut self,
        span: Span,
        current: bool,
        tree: &'a tree::Selector,
    ) -> Expression {
        let selection = self.selection(
            span,
            tree,
            if current { When::Present } else { When::Roll },
            None,
            false,
        );
        self.counted(span, *selection)
    }

    #[inline(never)]
    fn counted(&mut self, span: Span, selection: Selection) -> Expression {
        if selection.test.is_none() {
            return selection.count();
        }
        let (count, zero, one) = (self.hidden(), self.number(span, 0), self.number(span, 1));
        selection.gather(count, zero, |_| {
            vec![Statement::change(span, Change::Update(Binary::Add), count, one)]
        })
    }

    pub(super) fn there_is_any(
        &mut self,
        span: Span,
        negated: bool,
        tree: &'a tree::Selector,
    ) -> Expression {
        let mut selection = self.selection(span, tree, When::Present, None, true);
        let mut tests = self.container_tests(&mut selection);
        let any = self.any_fits(span, *selection);
        if tests.is_empty() {
            return any.negated_if(negated);
        }
        tests.push(any);
        Expression::all_of(span, tests).giving(Type::Boolean).negated_if(negated)
    }

    /// There is nothing in a container that does not exist, so each that is looked up is tested first.
    #[inline(never)]
    fn container_tests(&mut self, selection: &mut Selection) -> Vec<Expression> {
        use Operation::{ById, ByName, BySequence};
        let may_be_missing = |operand: &&mut Expression| matches!(operand.kind, Kind::Apply(ById { optional, .. } | ByName { optional, .. } | BySequence { optional, .. }, _) if optional);
        let test = |operand: &mut Expression| {
            let (span, held) = (operand.span, self.hidden());
            let find = Statement::assign(
                held,
                std::mem::replace(operand, Expression::variable(span, held)),
            );
            compare(span, Comparison::NotEqual, operand.clone(), empty(span))
                .priced(0)
                .after(vec![find])
        };
        selection.operands.iter_mut().filter(may_be_missing).map(test).collect()
    }

    #[inline(never)]
    fn any_fits(&mut self, span: Span, selection: Selection) -> Expression {
        if selection.test.is_none() {
            return compare(span, Comparison::Greater, selection.count(), self.number(span, 0));
        }
        let found = self.hidden();
        let stop = vec![
            Statement::assign(found, boolean(span, true)),
            Statement::new(span, Action::Leave(Exit::Repeat)),
        ];
        selection.gather(found, boolean(span, false), |_| stop)
    }

    pub(super) fn nearest(
        &mut self,
        span: Span,
        tree: &'a tree::Selector,
        to: Option<&'a tree::Expression>,
    ) -> Expression {
        let selection = self.selection(span, tree, When::Present, None, false);
        let place = match (to, &mut self.frame.origin) {
            (Some(to), _) => self.typed(to, Type::Place),
            (None, Some(origin)) => {
                origin.used = true;
                Expression::variable(span, origin.variable)
            }
            (None, None) => self.me(span),
        };
        self.nearest_of(span, *selection, place)
    }

    #[inline(never)]
    fn nearest_of(&mut self, span: Span, selection: Selection, place: Expression) -> Expression {
        let Selector { owner, classes, noun } = selection.query.selector;
        // With nothing to test but what the view holds, the candidates need not be listed.
        let found = if selection.operands.is_empty()
            && selection.test.is_none()
            && classes < 1 << f64::MANTISSA_DIGITS
        {
            let numbers = [
                owner.map_or(0, |owner| owner as u64),
                classes,
                noun.map_or(0, |noun| noun.0.into()),
            ];
            let arguments = std::iter::once(place)
                .chain(numbers.map(|number| self.number(span, number as f64)))
                .collect();
            self.internal(span, "nearest fitting", arguments)
        } else {
            let candidates = self.listed(selection);
            self.internal(span, "nearest", vec![candidates, place])
        };
        let is_cell = noun.is_some_and(|noun| self.lexicon.noun(noun).role == NounRole::Cell);
        Expression { noun, ..found.giving(if is_cell { Type::Point } else { Type::Object }) }
    }

    pub(super) fn fits(
        &mut self,
        span: Span,
        candidate: Expression,
        tree: &tree::Selector,
    ) -> Expression {
        let query = Query { when: When::Present, selector: self.head(tree), filters: Vec::new() };
        Expression::apply(span, Operation::Fits(Box::new(query)), vec![candidate])
    }
}
