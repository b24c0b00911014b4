//! Finds what the statements of a handler write, before any of them is checked.

use crate::syntax::tree::{Expression, ExpressionKind, Name, RepeatKind, Statement, StatementKind};

pub(super) enum Write<'a> {
    Global(&'a Name),
    /// The variable of a `repeat` or a `catch`.
    Required(&'a Name),
    /// Not that of `delete` or `sort`, which give no value to something that had none.
    Container(&'a Expression),
    /// A command with its arguments, which may go to `@` parameters.
    Call(&'a Name, &'a [Expression]),
}

pub(super) fn visit<'a>(block: &'a [Statement], found: &mut dyn FnMut(Write<'a>)) {
    for statement in block {
        match &statement.kind {
            StatementKind::Put { target, .. }
            | StatementKind::Set { target, .. }
            | StatementKind::Update { target, .. }
            | StatementKind::Append { target, .. } => found(Write::Container(target)),
            StatementKind::Call { name, arguments } => found(Write::Call(name, arguments)),
            StatementKind::Global(names) => {
                names.iter().for_each(|name| found(Write::Global(name)))
            }
            StatementKind::If(choice) => {
                for body in choice.arms.iter().map(|arm| &arm.body).chain(&choice.otherwise) {
                    visit(body, found);
                }
            }
            StatementKind::Repeat(repeat) => {
                if let RepeatKind::With { variable, .. }
                | RepeatKind::Each { variable, .. }
                | RepeatKind::Objects { variable, .. } = &repeat.kind
                {
                    found(Write::Required(variable));
                }
                visit(&repeat.body, found);
            }
            StatementKind::Switch(switch) => {
                switch.cases.iter().for_each(|case| visit(&case.body, found))
            }
            StatementKind::Try(attempt) => {
                visit(&attempt.body, found);
                if let Some(catch) = &attempt.catch {
                    catch.variable.iter().for_each(|name| found(Write::Required(name)));
                    visit(&catch.body, found);
                }
                attempt.finally.iter().for_each(|body| visit(body, found));
            }
            _ => {}
        }
    }
}

/// The variable or property that a container is part of.
pub(super) fn root(mut target: &Expression) -> &Expression {
    while let ExpressionKind::Subscript { base: whole, .. }
    | ExpressionKind::Chunk { of: whole, .. }
    | ExpressionKind::Parenthesized(whole) = &target.kind
    {
        target = whole;
    }
    target
}

pub(super) fn unwrapped(mut expression: &Expression) -> &Expression {
    while let ExpressionKind::Parenthesized(inner) = &expression.kind {
        expression = inner;
    }
    expression
}
