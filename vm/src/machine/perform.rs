//! The meaning of each opcode that stays within its frame.

use super::Machine;
use super::frame::Operands;
use crate::bytecode::{Handler, Op, Register, Setting, ShapeId, Source, To, Walk};
use crate::value::SCALE;
use crate::{Fault, FaultKind, Outcome, Plain, Value, text};

/// Deleted entries that one op steps over.
const HOLES_SKIPPED: usize = 8;

impl Machine {
    /// Runs an opcode other than a charge, a call, a return or a pause, and says whether it jumps.
    #[inline(never)]
    pub(crate) fn perform(
        &mut self,
        handler: &Handler,
        base: *mut Value,
        op: &Op,
    ) -> Outcome<bool> {
        let operands = self.operands(base);
        self.load_options(handler, operands);
        let read = |source: &Source| operands.read(*source);
        let (to, value) = match op {
            Op::Move { to, from } => (to, operands.take(*from)),
            Op::Clear { to } => (to, Value::EMPTY),
            Op::Unary { to, operator, operand } => {
                let value = self.context().unary(*operator, read(operand))?;
                operands.used([*operand]);
                (to, value)
            }
            Op::Binary { to, operator, left, right } => {
                let value = self.context().binary(*operator, read(left), read(right))?;
                operands.used([*left, *right]);
                (to, value)
            }
            Op::Compare { to, comparison, left, right } => {
                let holds = self.context().compare(*comparison, read(left), read(right))?;
                operands.used([*left, *right]);
                (to, holds.into())
            }
            Op::Join { to, parts } => {
                let value = self.context().join(parts.iter().map(read))?;
                operands.used(parts.iter().copied());
                (to, value)
            }
            Op::Index { to, array, key } => {
                let value = read(array).subscripted()?.get(read(key), &mut self.account)?.cloned();
                operands.used([*array, *key]);
                (to, value.unwrap_or_default())
            }
            Op::List { to, elements } if elements.is_empty() => (to, Value::EMPTY),
            Op::List { to, elements } => (to, self.new_items(operands, None, elements)?),
            Op::Record { to, shape, elements } => (to, self.record(operands, *shape, elements)?),
            Op::Word { .. } => return self.perform_likely_word(handler, base, op),
            Op::Property { to, word, object } => (to, self.property(operands, *word, *object)?),
            Op::Setting { to, setting } => (to, self.setting(*setting)?),
            _ => return self.perform_statement(handler, operands, op),
        };
        operands.replace(to.0, value);
        Ok(false)
    }

    fn perform_statement(
        &mut self,
        handler: &Handler,
        operands: Operands,
        op: &Op,
    ) -> Outcome<bool> {
        match op {
            Op::Jump { .. } => return Ok(true),
            Op::JumpIf { condition, when, .. } => {
                return Ok(self.context().condition(&operands.take(*condition))? == *when);
            }
            Op::JumpCompare { comparison, left, right, when, .. } => {
                let holds = self.context().compare(
                    *comparison,
                    operands.read(*left),
                    operands.read(*right),
                )?;
                operands.used([*left, *right]);
                return Ok(holds == *when);
            }
            Op::Next { counter, limit, step, variable, .. } => {
                return self.next(operands, *counter, [*limit, *step], *variable);
            }
            Op::Each { walk, array, cursor, variable, .. } => {
                return self.each(operands, *walk, *array, *cursor, *variable);
            }
            Op::Store { place, value } => self.store(operands, place, operands.take(*value))?,
            Op::Append { place, value } => self.append(operands, place, operands.take(*value))?,
            Op::Extend { place, value } => self.extend(operands, place, &operands.take(*value))?,
            Op::Delete { place, key } => self.delete(operands, place, *key)?,
            Op::Print { value } => self.print(&operands.take(*value))?,
            Op::Configure { setting, value } => {
                self.configure(handler, operands, *setting, &operands.take(*value))?
            }
            Op::Throw { value } => return Err(self.throw(operands.take(*value))),
            Op::Rethrow { .. } => {
                return Err(Fault::new(FaultKind::Thrown, "an error was raised again"));
            }
            Op::ExitToTop {} => return Err(Fault::new(FaultKind::Exit, "")),
            _ => self.resolve(operands, op)?,
        }
        Ok(false)
    }

    /// Shows the running handler's options to the operations that turn numbers into text.
    #[inline]
    pub(super) fn load_options(&mut self, handler: &Handler, operands: Operands) {
        if handler.options.is_some() || !self.account.options.iter().all(Value::is_empty) {
            self.change_options(handler, operands);
        }
    }

    #[cold]
    fn change_options(&mut self, handler: &Handler, operands: Operands) {
        if let Some(Register(first)) = handler.options {
            self.account.options =
                [first, first + 1].map(|at| operands.read(Source::Register(Register(at))).clone());
        } else {
            self.account.options = Default::default();
        }
    }

    #[inline]
    fn new_items(
        &mut self,
        operands: Operands,
        shape: Option<usize>,
        elements: &[Source],
    ) -> Outcome<Value> {
        Value::new_items(&self.account.memory, shape, elements.len(), |position| {
            operands.take(elements[position])
        })
    }

    fn record(
        &mut self,
        operands: Operands,
        shape: ShapeId,
        elements: &[Source],
    ) -> Outcome<Value> {
        if let Some(shape) = self.linked().literal_shapes[shape.index()] {
            return self.new_items(operands, Some(shape), elements);
        }
        self.account.charge(2 * elements.len())?;
        let mut table = Value::EMPTY;
        for (&key, &element) in self.linked().bytecode.shapes[shape.index()].iter().zip(elements) {
            table.insert(
                operands.read(Source::Constant(key)),
                operands.take(element),
                &mut self.account,
            )?;
        }
        Ok(table)
    }

    #[inline(never)]
    fn next(
        &mut self,
        operands: Operands,
        counter: Register,
        bounds: [Source; 2],
        variable: Option<To>,
    ) -> Outcome<bool> {
        let mut context = self.context();
        let now = context.number(operands.read(Source::Register(counter)))?;
        let (limit, step) =
            (context.number(operands.read(bounds[0]))?, context.number(operands.read(bounds[1]))?);
        if !(if step < 0.0 { now >= limit } else { now <= limit }) {
            return Ok(true);
        }
        // A step that is lost in rounding would repeat this pass for ever, so it ends the loop.
        let next = if now + step == now { f64::NAN } else { now + step };
        operands.replace(counter, next.into());
        if let Some(variable) = variable {
            operands.replace(variable.0, now.into());
        }
        Ok(false)
    }

    #[inline(never)]
    fn each(
        &mut self,
        operands: Operands,
        walk: Walk,
        array: Source,
        cursor: Register,
        variable: To,
    ) -> Outcome<bool> {
        let array = self.context().array(operands.read(array))?;
        let reached = operands
            .read(Source::Register(cursor))
            .as_scaled()
            .map_or(0, |scaled| (scaled >> SCALE) as usize);
        let (start, end) = (reached.max(array.extent().start), array.extent().end);
        let Some(position) = (start..end).find(|&position| array.is_used(position)) else {
            return Ok(true);
        };
        self.account.charge((position - start) / HOLES_SKIPPED)?;
        let value = if walk == Walk::Keys {
            array.key_at(position)
        } else {
            array.value_at(position).clone()
        };
        operands.replace(cursor, (position + 1).into());
        operands.replace(variable.0, value);
        Ok(false)
    }

    #[inline(never)]
    fn print(&mut self, value: &Value) -> Outcome<()> {
        let line = self.context().printed(value)?;
        self.account.charge_scan(line.len())?;
        self.ask(|host, _| host.print(&line));
        Ok(())
    }

    fn setting(&mut self, setting: Setting) -> Outcome<Value> {
        Ok(match (&self.account.options[setting as usize], setting) {
            (value, _) if !value.is_empty() => value.clone(),
            (_, Setting::NumberFormat) => Plain::text(self.account.number_format()).into(),
            (_, Setting::ItemDelimiter) => Plain::text(self.account.item_delimiter()).into(),
        })
    }

    #[inline(never)]
    fn configure(
        &mut self,
        handler: &Handler,
        operands: Operands,
        setting: Setting,
        value: &Value,
    ) -> Outcome<()> {
        let mut context = self.context();
        let text = context.join([value].into_iter())?;
        let kept = match (setting, text.as_text().unwrap_or_default()) {
            (Setting::NumberFormat, text::DEFAULT_FORMAT) => Value::EMPTY,
            (Setting::NumberFormat, format) if !text::is_format(format) => {
                return Err(context.is_not(
                    FaultKind::OutOfRange,
                    value,
                    "a numberFormat, such as \"0.00\" or \"0.###\"",
                ));
            }
            (Setting::ItemDelimiter, "") => {
                return Err(Fault::new(FaultKind::OutOfRange, "the itemDelimiter cannot be empty"));
            }
            _ => text,
        };
        self.account.options = Default::default();
        if let Some(first) = handler.options {
            operands.replace(Register(first.0 + setting as u16), kept);
        }
        Ok(())
    }

    pub(super) fn throw(&mut self, value: Value) -> Fault {
        const LONGEST: usize = 500;
        let message = match value.as_text() {
            Some(text) if (1..=LONGEST).contains(&text.len()) => text.to_owned(),
            _ => self.context().describe(&value),
        };
        Fault::thrown(value, message)
    }
}
