//! `the name` and `the name of X`: properties, settings, variables on objects, and functions.

use muster_vm::bytecode::{Setting, Slot};
use muster_vm::{Form, Noun, NounRole, Type, Word, limits};

use super::declarations::Space;
use super::lexicon::Class;
use super::writes::{self, Write};
use super::{Checker, with_article};
use crate::checked::{Expression, Kind, Operation, Place, Root, Shared, Special, Variable};
use crate::diagnostics::{Diagnostic, Span, codes};
use crate::syntax::tree::{self, ExpressionKind, Item, Name};

/// The properties of the first release, which cannot be variables. Any that is added later yields
/// to a script that sets a variable of its name.
const FIXED: &str = "id name priority kind owner classes location loc region base origin age hits \
    moves fuel hidden orders destination speed range maxhits strength capacity buildtime port \
    production daysleft x y terrain lastseen day lastday mapwidth mapheight seat capital budget \
    target result";
pub(super) const SETTINGS: [(&str, Setting); 2] =
    [("numberFormat", Setting::NumberFormat), ("itemDelimiter", Setting::ItemDelimiter)];

pub(super) fn is_fixed(key: &str) -> bool {
    FIXED.split(' ').any(|fixed| fixed == key)
}

pub(super) fn setting(key: &str) -> Option<Setting> {
    SETTINGS
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(key))
        .map(|(_, setting)| setting)
}

fn is_coordinate(word: &Word) -> bool {
    matches!(word.name, "x" | "y")
}

impl<'a> Checker<'a> {
    pub(super) fn declare_object_variables(&mut self) {
        for item in self.items() {
            match item {
                Item::Handler(handler) => self.declare_those_set_in(&handler.body),
                Item::ScriptOf(block) => {
                    block.handlers.iter().for_each(|it| self.declare_those_set_in(&it.body))
                }
                Item::When(rule) => self.declare_those_set_in(&rule.body),
                _ => {}
            }
        }
    }

    fn declare_those_set_in(&mut self, body: &'a tree::Body) {
        writes::visit(&body.statements, &mut |write| match write {
            Write::Container(target) => self.declare_if_set(target),
            Write::Call(name, arguments) => {
                let callee =
                    self.declared.find(self.unit_of(name.span), Space::Command, name.key());
                let parameters =
                    callee.map_or(&[][..], |it| &self.declared.handlers[it.index].tree.parameters);
                let lent = arguments.iter().zip(parameters).filter(|(_, it)| it.by_reference);
                lent.for_each(|(argument, _)| self.declare_if_set(argument));
            }
            Write::Global(_) | Write::Required(_) => {}
        });
    }

    fn declare_if_set(&mut self, target: &'a tree::Expression) {
        if let ExpressionKind::Property { name, of: Some(_) } = &writes::root(target).kind
            && !is_fixed(name.key())
        {
            let slot = self.declare_object_variable(name);
            self.declared.setters.insert((self.unit_of(name.span), slot));
        }
    }

    fn declare_object_variable(&mut self, name: &'a Name) -> Slot {
        if let Some(&(slot, _)) = self.declared.object_variables.get(name.key()) {
            return slot;
        }
        let slot = self.program.tables.object_variables.len();
        self.program.tables.object_variables.push(name.text().to_owned());
        self.declared.object_variables.insert(name.key(), (Slot(slot as u32), name));
        self.check_count(
            slot + 1,
            limits::VARIABLES,
            "a script",
            "variables on objects",
            name.span,
        );
        Slot(slot as u32)
    }

    /// A variable hides a built-in word only from those who set it, not from a stock script.
    pub(super) fn slot_of(&self, key: &str) -> Option<Slot> {
        let &(slot, _) = self.declared.object_variables.get(key)?;
        let is_word = || self.is_function(key) || self.lexicon.find(Class::Property, key).is_some();
        (self.declared.setters.contains(&(self.frame.unit, slot)) || !is_word()).then_some(slot)
    }

    pub(super) fn property(
        &mut self,
        span: Span,
        name: &'a Name,
        of: Option<&'a tree::Expression>,
    ) -> Expression {
        let Some(of) = of else { return self.lone_property(span, name) };
        if let Some(place) = self.object_variable(name, of) {
            return place.read(span);
        }
        if let Some(word) = self
            .lexicon
            .find(Class::Property, name.key())
            .filter(|_| !self.stands_alone(name.key()))
        {
            let object = self.owner_of_property(name, word, of);
            return self.word(span, word, vec![object]);
        }
        if self.is_function(name.key()) {
            return self.function_call(span, name, std::slice::from_ref(of));
        }
        self.expression(of);
        self.unknown_property(span, name, Some(of.span))
    }

    pub(super) fn object_variable(
        &mut self,
        name: &Name,
        of: &'a tree::Expression,
    ) -> Option<Place> {
        let slot = self.slot_of(name.key())?;
        self.needs_game(name.span);
        self.frame.routine.shared.push(Shared::Slot(slot));
        let object = self.typed(of, Type::Object);
        Some(Place { root: Root::Object(Box::new(object), slot), keys: Vec::new() })
    }

    /// The X of `the name of X`, for a built-in property.
    pub(super) fn owner_of_property(
        &mut self,
        name: &Name,
        index: usize,
        of: &'a tree::Expression,
    ) -> Expression {
        let object = self.expression(of);
        if !super::habits::OF_KINDS.contains(&name.key()) {
            self.warn_if_kind_as_object(of, &object);
        }
        self.check_owner(name, self.lexicon.word(index), object)
    }

    #[inline(never)]
    fn check_owner(&mut self, name: &Name, word: &Word, object: Expression) -> Expression {
        if let Some(noun) = object.noun.filter(|&noun| !self.can_have(noun, word)) {
            let message = format!(
                "{} has no `{}`",
                with_article(self.lexicon.noun(noun).singular),
                word.name
            );
            // The noun of `me` is only implied, and for that the property reads as empty.
            let is_me = matches!(object.kind, Kind::Variable(Variable::Special(Special::Me)));
            let code = if is_me && !is_coordinate(word) {
                codes::ALWAYS_EMPTY
            } else {
                codes::WRONG_PROPERTY
            };
            let error = Diagnostic::new(code, name.span, message);
            let location = self
                .lexicon
                .find(Class::Property, "location")
                .map(|index| self.lexicon.word(index));
            let has_location = location.is_some_and(|location| self.can_have(noun, location));
            self.report(
                match is_coordinate(word) && has_location && object.span.start > name.span.end {
                    true => error.with_fix(
                        "take it from the location",
                        object.span.before(),
                        "the location of ",
                    ),
                    false if self.report.is_full() => error,
                    false => error.with_note(self.properties_of(noun)),
                },
            );
        }
        if is_coordinate(word) {
            self.expect(&object, Type::Point);
            return object;
        }
        if matches!(object.gives, Type::Array | Type::Number | Type::Boolean) {
            self.expect(&object, Type::Object);
        }
        self.resolve_literal(object, false)
    }

    fn can_have(&self, noun: Noun, word: &Word) -> bool {
        match word.form {
            _ if is_coordinate(word) => self.lexicon.noun(noun).role == NounRole::Cell,
            Form::Property { nouns, .. } => {
                !word.parameters.is_empty() && self.lexicon.overlaps(noun, nouns)
            }
            _ => false,
        }
    }

    fn properties_of(&self, noun: Noun) -> String {
        let words = self.lexicon.vocabulary.words.iter().filter(|word| self.can_have(noun, word));
        format!("it has {}", words.map(|word| word.name).collect::<Vec<_>>().join(", "))
    }

    /// In HyperTalk `0.00` is a format as it stands, but here a literal keeps no spelling.
    pub(super) fn warn_if_unquoted_format(
        &mut self,
        value: &tree::Expression,
        target: &tree::Expression,
    ) {
        if let (ExpressionKind::Number(number), ExpressionKind::Property { name, of: None }) =
            (&value.kind, &target.kind)
            && setting(name.key()) == Some(Setting::NumberFormat)
            && let spelling = self.loaded.sources.slice(value.span)
            && spelling != number.to_string()
        {
            let message = format!("without quotes this is only the number {number}");
            let warning = Diagnostic::new(codes::UNQUOTED_FORMAT, value.span, message);
            self.report(warning.with_fix(
                "write it as text",
                value.span,
                format!("\"{spelling}\""),
            ));
        }
    }

    /// Whether `the key` means something with no `of`.
    pub(super) fn stands_alone(&self, key: &str) -> bool {
        let word = self.lexicon.find(Class::Property, key).map(|index| self.lexicon.word(index));
        word.is_some_and(|word| word.parameters.is_empty())
            || matches!(key, "result" | "target" | "paramcount" | "params")
            || setting(key).is_some()
    }

    pub(super) fn is_property(&self, key: &str) -> bool {
        self.declared.object_variables.contains_key(key)
            || self.lexicon.find(Class::Property, key).is_some()
    }

    #[inline(never)]
    fn lone_property(&mut self, span: Span, name: &'a Name) -> Expression {
        let key = name.key();
        if let Some(value) = self.about_handler(span, key) {
            return value;
        }
        if let Some(setting) = setting(key) {
            return Expression::apply(span, Operation::Setting(setting), Vec::new());
        }
        match self.lexicon.find(Class::Property, key) {
            Some(word) if self.stands_alone(key) => self.word(span, word, Vec::new()),
            _ if self.is_property(key) && !self.is_variable_or_constant(name) => {
                let message = format!("`the {name}` needs to say what it is of");
                let error = Diagnostic::new(codes::WRONG_PROPERTY, span, message);
                self.fail(
                    error.with_note(format!("write `the {name} of` and an object, such as `me`")),
                )
            }
            _ if self.is_function(key) && !self.is_variable_or_constant(name) => {
                self.function_call(span, name, &[])
            }
            _ => self.unknown_property(span, name, None),
        }
    }
}
