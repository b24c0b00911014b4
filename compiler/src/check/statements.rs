//! Checks blocks, and the statements that write to containers.

use muster_vm::Type;
use muster_vm::bytecode::Binary;

use super::Checker;
use super::containers::Mode;
use super::selectors::Candidate;
use super::values::{Steps, boolean, empty};
use crate::checked::{
    Action, Argument, Block, Change, Effects, Exit, Expression, Kind, Operation, Special,
    Statement, Variable,
};
use crate::diagnostics::{Diagnostic, Span, codes};
use crate::prices;
use crate::syntax::tree::{self, Arithmetic, ExpressionKind, Placement, SortStyle, StatementKind};

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, statements: &'a [tree::Statement]) -> Block {
        let mut block = Vec::with_capacity(statements.len());
        let (hidden, mut has_ended) = (self.frame.hidden, false);
        self.frame.unreachable = false;
        for (position, statement) in statements.iter().enumerate() {
            // A `break` after a `return` is a habit, not a mistake.
            let is_idle = matches!(statement.kind, StatementKind::Break | StatementKind::Global(_));
            if self.frame.unreachable && !is_idle && !std::mem::replace(&mut has_ended, true) {
                self.warn_unreachable(statement.span, statements[position - 1].span);
            }
            let start = block.len();
            self.statement(statement, &mut block);
            if let Some(first) = block.get_mut(start) {
                first.price += price_of(&statement.kind);
            }
            self.frame.hidden = hidden;
        }
        self.frame.unreachable |= has_ended;
        block
    }

    #[cold]
    fn warn_unreachable(&mut self, span: Span, cause: Span) {
        let warning =
            Diagnostic::new(codes::UNREACHABLE_CODE, self.first_line(span), "this can never run");
        self.report(warning.with_label(self.first_line(cause), "nothing goes on past this"));
    }

    fn first_line(&self, span: Span) -> Span {
        let line = self.loaded.sources.slice(span).split(['\r', '\n']).next().unwrap_or_default();
        Span { end: span.start + line.trim_end().len() as u32, ..span }
    }

    fn statement(&mut self, statement: &'a tree::Statement, out: &mut Block) {
        match &statement.kind {
            StatementKind::If(choice) => self.choice(statement.span, choice, out),
            StatementKind::Repeat(repeat) => self.repeat(repeat, out),
            StatementKind::Switch(switch) => {
                self.switch(self.first_line(statement.span), switch, out)
            }
            StatementKind::Try(attempt) => {
                self.attempt(self.first_line(statement.span), attempt, out)
            }
            _ => self.simple_statement(statement, out),
        }
    }

    #[inline(never)]
    fn simple_statement(&mut self, statement: &'a tree::Statement, out: &mut Block) {
        let span = statement.span;
        let mut steps = Steps::default();
        let last = match &statement.kind {
            StatementKind::Print(value) => Some(self.print(span, value)),
            StatementKind::Put { value, placement, target } => {
                self.put(span, value, *placement, target, &mut steps)
            }
            StatementKind::Set { target, value } => {
                self.put(span, value, Placement::Into, target, &mut steps)
            }
            StatementKind::Get(value) => {
                let value = self.expression(value);
                Some(Statement::change(span, Change::Assign, self.write_it(), value))
            }
            StatementKind::Update { operator, value, target } => {
                self.update(span, *operator, value, target, &mut steps)
            }
            StatementKind::Append { value, target } => {
                let value = self.expression(value);
                self.place(target, &mut steps)
                    .map(|place| Statement::change(span, Change::Append, place, value))
            }
            StatementKind::Delete(target) => self.delete(span, target, &mut steps),
            StatementKind::Sort(sort) => self.sort(span, sort, &mut steps),
            StatementKind::Call { name, arguments } => {
                Some(set_result(self.command_call(span, name, arguments)))
            }
            StatementKind::Send { message, arguments, target } => {
                self.send(span, message, arguments, target, &mut steps)
            }
            StatementKind::Command(command) => Some(self.command(span, command, &mut steps)),
            StatementKind::Global(_) => None,
            kind => self.departure(span, kind).map(|action| Statement::new(span, action)),
        };
        steps.block.iter_mut().for_each(|step| step.span = span);
        out.append(&mut steps.block);
        out.extend(last);
        steps.finish(span, out);
    }

    /// A statement that does not go on to the next.
    fn departure(&mut self, span: Span, kind: &'a StatementKind) -> Option<Action> {
        let action = match kind {
            StatementKind::Throw(value) => Some(Action::Throw(self.expression(value))),
            StatementKind::Return(value) => Some(Action::Return(
                value.as_ref().map_or(empty(span), |value| self.expression(value)),
            )),
            StatementKind::ExitToTop => {
                self.needs_game(span);
                Some(Action::ExitToTop)
            }
            StatementKind::ExitRepeat => self.jump(span, Exit::Repeat),
            StatementKind::NextRepeat => self.jump(span, Exit::Next),
            StatementKind::Break => self.jump(span, Exit::Break),
            StatementKind::Exit(name) => self.leave_handler(name, Exit::Return),
            StatementKind::Pass(name) => self.leave_handler(name, Exit::Pass),
            _ => {
                self.frame.lost_block = true;
                None
            }
        };
        self.frame.mistakes += usize::from(action.is_none());
        self.frame.unreachable |= action.is_some();
        action
    }

    fn print(&mut self, span: Span, value: &'a tree::Expression) -> Statement {
        self.needs_game(span);
        Statement { span, price: prices::PRINT, action: Action::Print(self.expression(value)) }
    }

    fn put(
        &mut self,
        span: Span,
        value: &'a tree::Expression,
        placement: Placement,
        target: &'a tree::Expression,
        steps: &mut Steps,
    ) -> Option<Statement> {
        self.warn_if_unquoted_format(value, target);
        let uses_before =
            self.movable(target).map(|local| (local, self.frame.variables.uses(local)));
        let mut value = self.typed(
            value,
            if placement == Placement::Into { self.type_held_by(target) } else { Type::Text },
        );
        if placement == Placement::Before || !self.is_place(target) {
            let value = self.hold(value, steps);
            let container = self.container(target, steps)?;
            let mode = [Mode::Into, Mode::Before, Mode::After][placement as usize];
            return Some(self.write(span, container, mode, value));
        }
        if let Some((local, before)) = uses_before.filter(|_| placement == Placement::Into) {
            move_argument(
                &mut value,
                Variable::Local(local),
                self.frame.variables.uses(local) - before,
            );
        }
        let place = self.place(target, steps)?;
        if matches!(value.kind, Kind::Apply(Operation::Join, _)) && value.effects != Effects::None {
            self.watch(&place);
        }
        let change = if placement == Placement::Into { Change::Assign } else { Change::Extend };
        Some(Statement::change(span, change, place, value))
    }

    /// The local that `put f(t) into t` may leave empty meanwhile, because no error could show it.
    fn movable(&self, target: &tree::Expression) -> Option<u32> {
        let ExpressionKind::Name(name) = &target.kind else { return None };
        let Variable::Local(local) = self.variable(name)? else { return None };
        let is_lent = self.frame.routine.parameters.get(local as usize) == Some(&true);
        (self.frame.trying == 0 && !is_lent).then_some(local)
    }

    fn update(
        &mut self,
        span: Span,
        operator: Arithmetic,
        value: &'a tree::Expression,
        target: &'a tree::Expression,
        steps: &mut Steps,
    ) -> Option<Statement> {
        let operator =
            [Binary::Add, Binary::Subtract, Binary::Multiply, Binary::Divide][operator as usize];
        let value = self.expression(value);
        self.expect_operand(operator, &value);
        if self.is_place(target) {
            return Some(Statement::change(
                span,
                Change::Update(operator),
                self.place(target, steps)?,
                value,
            ));
        }
        let value = self.hold(value, steps);
        let container = self.container(target, steps)?;
        let new = Expression::apply(
            span,
            Operation::Binary(operator),
            vec![self.read(&container), value],
        );
        Some(self.write(span, container, Mode::Into, new))
    }

    fn delete(
        &mut self,
        span: Span,
        target: &'a tree::Expression,
        steps: &mut Steps,
    ) -> Option<Statement> {
        self.note_rearranged(target);
        if !self.is_place(target) {
            let container = self.container(target, steps)?;
            return Some(self.write(span, container, Mode::Delete, empty(span)));
        }
        let mut place = self.place(target, steps)?;
        let price = place.price();
        Some(match place.keys.pop() {
            Some(key) => Statement { price, ..Statement::change(span, Change::Delete, place, key) },
            None => Statement::change(span, Change::Assign, place, empty(span)),
        })
    }

    fn sort(&mut self, span: Span, sort: &'a tree::Sort, steps: &mut Steps) -> Option<Statement> {
        self.note_rearranged(&sort.target);
        let container = self.container(&sort.target, steps);
        let (variable, keys) = (self.hidden(), self.hidden());
        let key = sort
            .key
            .as_ref()
            .map(|key| self.about(Candidate { variable, noun: None, alias: None }, key, Type::Any));
        let container = container?;
        let old = self.read(&container);
        let old = self.hold(old, steps);
        let unit = self.number(span, sort.unit.map_or(-1, |unit| unit as i8));
        let pieces = self.internal(span, "sort pieces", vec![old.clone(), unit.clone()]);
        let pieces = self.hold(pieces, steps);
        steps.push(Statement::new(span, Action::Clear(keys)));
        if let Some(key) = key {
            let append = Statement::change(span, Change::Append, keys, key);
            steps.push(Statement::for_each(span, variable, pieces.clone(), vec![append]));
            steps.push(Statement::new(span, Action::Clear(variable)));
        }
        let style = self.number(
            span,
            sort.style.map_or(0, |style| if style == SortStyle::Text { 1 } else { 2 }),
        );
        let arguments = vec![
            old,
            unit,
            pieces,
            Expression::taken(span, keys),
            boolean(span, sort.descending),
            style,
        ];
        let sorted = self.internal(span, "sort", arguments);
        Some(self.write(span, container, Mode::Into, sorted))
    }
}

pub(super) fn set_result(value: Expression) -> Statement {
    Statement::assign(Variable::Special(Special::Result), value)
}

fn price_of(kind: &StatementKind) -> u32 {
    match kind {
        StatementKind::ExitRepeat | StatementKind::NextRepeat | StatementKind::Break => {
            prices::JUMP
        }
        _ => prices::STATEMENT,
    }
}

/// Moves `variable` into the call that reads it last, if that is sure. It is read `uses` times.
fn move_argument(value: &mut Expression, variable: Variable, uses: u32) {
    let mut arguments: Vec<&mut Expression> = match &mut value.kind {
        _ if uses == 0 => return,
        Kind::Call(call) => (call.arguments.iter_mut())
            .filter_map(
                |argument| if let Argument::Value(value) = argument { Some(value) } else { None },
            )
            .collect(),
        Kind::Apply(Operation::Word(_), operands) => operands.iter_mut().collect(),
        _ => return,
    };
    let mut direct = arguments
        .iter_mut()
        .filter(|argument| matches!(argument.kind, Kind::Variable(it) if it == variable));
    match (direct.next(), direct.next()) {
        (Some(only), None) => only.kind = Kind::Taken(variable),
        (None, _) if uses == 1 => {
            arguments.into_iter().for_each(|argument| move_argument(argument, variable, uses))
        }
        _ => {}
    }
}
