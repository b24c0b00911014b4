//! Binds calls to the script's handlers and to built-in functions.

use hashbrown::HashMap;
use muster_vm::bytecode::{Comparison, HandlerId, Unary};
use muster_vm::{Type, Word};

use super::declarations::Space;
use super::lexicon::Class;
use super::operators::compare;
use super::values::Steps;
use super::{Checker, counted};
use crate::checked::{Argument, Call, Edge, Expression, Place, Special, Statement};
use crate::diagnostics::{Diagnostic, Edit, Span, codes};
use crate::syntax::tree::{self, Name};

/// The functions that are about the running handler.
pub(super) const OWN_FUNCTIONS: [&str; 5] = ["param", "paramCount", "params", "result", "target"];

/// A call is padded as far as its last `@` parameter, so this keeps its code in proportion to it.
const MOST_LEFT_OUT: usize = 8;

/// Arguments that no parameter may take, which are fine if the handler turns out to ask for them.
pub(super) struct Surplus<'a> {
    pub name: &'a Name,
    pub arguments: &'a [tree::Expression],
    /// For a plain call. A message has all its handlers.
    pub callee: Option<HandlerId>,
}

impl<'a> Checker<'a> {
    pub(super) fn function_call(
        &mut self,
        span: Span,
        name: &'a Name,
        arguments: &'a [tree::Expression],
    ) -> Expression {
        if let Some(entry) = self.declared.find(self.frame.unit, Space::Function, name.key()) {
            return self.call(span, name, entry.index, arguments);
        }
        if let Some(word) = self.lexicon.find(Class::Function, name.key()) {
            return self.built_in(span, word, arguments);
        }
        match (name.key(), arguments) {
            ("param", [index]) => self.parameter(span, index),
            (key, _) if OWN_FUNCTIONS.iter().any(|own| own.eq_ignore_ascii_case(key)) => {
                self.own_function(span, name, arguments)
            }
            _ => self.unknown_function(span, name, arguments),
        }
    }

    pub(super) fn is_function(&self, key: &str) -> bool {
        self.declared.find(self.frame.unit, Space::Function, key).is_some()
            || self.lexicon.find(Class::Function, key).is_some()
            || key == "param"
    }

    #[inline(never)]
    fn own_function(
        &mut self,
        span: Span,
        name: &Name,
        arguments: &[tree::Expression],
    ) -> Expression {
        self.about_handler(span, name.key()).filter(|_| arguments.is_empty()).unwrap_or_else(|| {
            let takes = counted(usize::from(name.key() == "param"), "argument");
            let message = format!("`{name}` takes {takes}, but gets {}", arguments.len());
            self.fail(Diagnostic::new(codes::ARGUMENT_COUNT, span, message))
        })
    }

    pub(super) fn command_call(
        &mut self,
        span: Span,
        name: &'a Name,
        arguments: &'a [tree::Expression],
    ) -> Expression {
        match self.declared.find(self.frame.unit, Space::Command, name.key()) {
            Some(entry) => {
                self.warn_if_parenthesized(name, entry.index, arguments);
                self.call(span, name, entry.index, arguments)
            }
            None => self.unknown_command(span, name, arguments),
        }
    }

    /// `name(a, b)` as a statement passes one point.
    fn warn_if_parenthesized(
        &mut self,
        name: &Name,
        handler: usize,
        arguments: &[tree::Expression],
    ) {
        if let [tree::Expression { span, kind: tree::ExpressionKind::Point(x, y) }] = arguments
            && span.start == name.span.end
            && self.declared.handlers[handler].tree.parameters.len() > 1
        {
            let edits = vec![
                Edit { span: Span { end: x.span.start, ..*span }, text: " ".to_owned() },
                Edit { span: Span { start: y.span.end, ..*span }, text: String::new() },
            ];
            let warning =
                Diagnostic::new(codes::POINT_AS_ARGUMENTS, *span, "this is one argument, a point");
            self.report(warning.with_edits("pass two, with no parentheses", edits));
        }
    }

    fn call(
        &mut self,
        span: Span,
        name: &'a Name,
        handler: usize,
        trees: &'a [tree::Expression],
    ) -> Expression {
        let parameters = &self.declared.handlers[handler].tree.parameters;
        let mut arguments = Vec::with_capacity(trees.len());
        for (position, tree) in trees.iter().enumerate() {
            arguments.push(match parameters.get(position) {
                Some(parameter) if parameter.by_reference => self.lend(tree, &parameter.name),
                _ => Argument::Value(self.expression(tree)),
            });
        }
        let callee = HandlerId(handler as u32);
        if trees.len() > parameters.len() {
            self.declared.surplus.push(Surplus { name, arguments: trees, callee: Some(callee) });
        }
        if let Some(far) = parameters
            .iter()
            .take(super::MAX_VARIABLES)
            .skip(trees.len() + MOST_LEFT_OUT)
            .find(|it| it.by_reference)
        {
            self.report(left_out(span, &far.name));
        }
        self.check_sharing(&mut arguments, trees);
        self.frame.routine.calls.push(Edge { callee, plain: true });
        Expression::call(span, Call { callee, arguments, context: Vec::new() })
    }

    /// A call that says for itself what `me`, `the target` and the like are.
    pub(super) fn call_with(
        &mut self,
        span: Span,
        callee: HandlerId,
        arguments: Vec<Expression>,
        context: Vec<(Special, Expression)>,
    ) -> Expression {
        self.frame.routine.calls.push(Edge { callee, plain: false });
        Expression::call(
            span,
            Call {
                callee,
                arguments: arguments.into_iter().map(Argument::Value).collect(),
                context,
            },
        )
    }

    #[inline(never)]
    fn lend(&mut self, tree: &'a tree::Expression, parameter: &Name) -> Argument {
        if !self.is_lendable(tree) {
            let mistakes = self.frame.mistakes;
            let value = self.expression(tree);
            if self.frame.mistakes == mistakes {
                self.report(not_lendable(tree.span, parameter));
            }
            return Argument::Value(value);
        }
        let Some(place) = self.place(tree, &mut Steps::default()) else {
            return Argument::Value(self.broken(tree.span));
        };
        self.watch(&place);
        place.variable().into_iter().for_each(|variable| self.note_use(variable));
        Argument::Lent { place, alone: true }
    }

    pub(super) fn watch(&mut self, place: &Place) {
        self.program.watched.extend(place.root.shared());
    }

    /// Two elements of one variable may be lent together, as copies. The variable itself may not.
    #[inline(never)]
    fn check_sharing(&mut self, arguments: &mut [Argument], trees: &[tree::Expression]) {
        let mut first_of = HashMap::new();
        for position in 0..arguments.len() {
            let Argument::Lent { place, .. } = &arguments[position] else { continue };
            let is_whole = place.whole_variable().is_some();
            let variable = (place.variable(), place.root.shared());
            let (first, first_is_whole) = *first_of.entry(variable).or_insert((position, is_whole));
            if first == position {
                continue;
            }
            let [one, other] =
                [first, position].map(|at| self.loaded.sources.slice(trees[at].span));
            if is_whole || first_is_whole || one == other {
                let message = "one variable cannot go to two `@` parameters of a call";
                let error = Diagnostic::new(codes::AT_ARGUMENT, trees[position].span, message);
                self.report(error.with_label(trees[first].span, "it is passed here too"));
            }
            for at in [first, position] {
                if let Argument::Lent { alone, .. } = &mut arguments[at] {
                    *alone = false;
                }
            }
        }
    }

    fn built_in(&mut self, span: Span, index: usize, trees: &'a [tree::Expression]) -> Expression {
        let word = self.lexicon.word(index);
        let fits = word.arity().contains(&trees.len());
        let mut arguments = Vec::with_capacity(trees.len());
        for (position, tree) in trees.iter().enumerate() {
            let parameter =
                word.parameters.get(position).or(word.parameters.last()).filter(|_| fits);
            arguments
                .push(self.typed(tree, parameter.map_or(Type::Any, |parameter| parameter.takes)));
        }
        if fits {
            self.word(span, index, arguments)
        } else {
            self.wrong_count(span, word, trees.len())
        }
    }

    #[cold]
    fn wrong_count(&mut self, span: Span, word: &Word, given: usize) -> Expression {
        let takes = match word.arity().into_inner() {
            (least, usize::MAX) => format!("at least {}", counted(least, "argument")),
            (least, most) if least == most => counted(least, "argument"),
            (least, most) => {
                format!("{least} {} {most} arguments", if most == least + 1 { "or" } else { "to" })
            }
        };
        let names: Vec<&str> = word.parameters.iter().map(|parameter| parameter.name).collect();
        let message = format!("`{}` takes {takes}, but gets {given}", word.name);
        let note = format!("it is written `{}({})`", word.name, names.join(", "));
        self.fail(Diagnostic::new(codes::ARGUMENT_COUNT, span, message).with_note(note))
    }

    /// `the result`, `the target`, `the paramCount` or `the params`.
    pub(super) fn about_handler(&mut self, span: Span, key: &str) -> Option<Expression> {
        let mut read = |special| Expression::variable(span, self.special(special));
        Some(match key {
            "result" => read(Special::Result),
            "paramcount" => read(Special::Arguments).unary(Unary::Count),
            "params" => {
                let arguments = vec![read(Special::Arguments), self.text(span, ",")];
                self.internal(span, "join", arguments)
            }
            "target" => {
                self.needs_game(span);
                Expression::variable(span, self.special(Special::Target))
            }
            _ => return None,
        })
    }

    fn parameter(&mut self, span: Span, index: &'a tree::Expression) -> Expression {
        let index = self.typed(index, Type::Number);
        self.argument_or_name(span, index)
    }

    #[inline(never)]
    fn argument_or_name(&mut self, span: Span, index: Expression) -> Expression {
        let mut steps = Steps::default();
        let index = self.hold(index.unary(Unary::Number), &mut steps);
        let name = self.frame.handler.map_or("when", |handler| handler.name.text());
        let name = *self.frame.name.get_or_insert_with(|| self.program.pool.text(name));
        let (value, name) =
            (self.hidden(), Expression::new(span, crate::checked::Kind::Literal(name)));
        let argument =
            Place::from(self.special(Special::Arguments)).element(index.clone()).read(span);
        let is_name = compare(span, Comparison::Equal, index, self.number(span, 0)).priced(0);
        steps.push(Statement::assign(value, argument));
        steps.push(Statement::when(is_name, vec![Statement::assign(value, name)]));
        Expression::taken(span, value).after(steps.block)
    }

    pub(super) fn warn_about_arguments(&mut self) {
        for Surplus { name, arguments, callee } in std::mem::take(&mut self.declared.surplus) {
            let Some(callee) = callee.or_else(|| self.declared.messages.find(name.key())?.widest)
            else {
                continue;
            };
            let (routine, tree) = (
                &self.program.routines[callee.index()],
                self.declared.handlers[callee.index()].tree,
            );
            let taken = tree.parameters.len();
            if routine.specials.has(Special::Arguments)
                || routine.broken
                || arguments.len() <= taken
            {
                continue;
            }
            let extra = arguments[taken].span.to(arguments[arguments.len() - 1].span);
            let message = format!(
                "`{name}` takes {}, but gets {}",
                counted(taken, "argument"),
                arguments.len()
            );
            let warning = Diagnostic::new(codes::EXTRA_ARGUMENTS, extra, message)
                .with_pointer("nothing reads this");
            self.report(warning.with_label(tree.name.span, "the handler is here"));
        }
    }
}

#[cold]
fn left_out(span: Span, parameter: &Name) -> Diagnostic {
    let message =
        format!("a call can stop at most {MOST_LEFT_OUT} arguments short of an `@` parameter");
    Diagnostic::new(codes::AT_ARGUMENT, span, message)
        .with_label(parameter.span, "this one gets nothing")
}

#[cold]
fn not_lendable(span: Span, parameter: &Name) -> Diagnostic {
    Diagnostic::new(
        codes::AT_ARGUMENT,
        span,
        "an `@` parameter needs a variable or an element of one",
    )
    .with_label(parameter.span, "the handler stores a value back through this")
    .with_note("put the value into a variable first, and pass that")
}
