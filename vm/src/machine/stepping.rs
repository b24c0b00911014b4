//! Running one opcode with no short cuts. This is the meaning that faster code falls back on.

use super::routine::price;
use super::{Machine, Stop};
use crate::bytecode::Op;
use crate::{Value, limits};

impl Machine {
    /// As [`Self::run`], one plain step at a time.
    pub(super) fn run_stepping(&mut self, floor: usize) -> Result<Value, Stop> {
        loop {
            let (frame, before) = (self.frames[self.top], self.account.remaining);
            let stepped = self.step(floor);
            if let Some(tally) = &mut self.profile {
                tally.add(frame, before - self.account.remaining);
            }
            if let Some(value) = stepped? {
                return Ok(value);
            }
        }
    }

    /// Runs the top frame's opcode. Gives a value when the frame at `floor` returns it.
    pub(crate) fn step(&mut self, floor: usize) -> Result<Option<Value>, Stop> {
        let frame = self.frames[self.top];
        let (handler, op, operands) =
            (frame.routine().handler(), frame.op(), self.operands(frame.base));
        let jumps = match op {
            Op::Charge { ops } => {
                self.account.charge_untested(*ops);
                false
            }
            Op::Checkpoint { ops } => {
                self.account.charge_untested(price(handler, frame.position(), *ops));
                self.test_budget()?;
                false
            }
            Op::Call { handler, arguments, .. } => {
                let callee = self.enter(frame, *handler, arguments)?;
                self.top += 1;
                self.frames[self.top] = callee;
                return Ok(None);
            }
            Op::Return { value } => {
                // Otherwise a deep chain of long handlers could run on untested as it unwinds.
                if handler.code.len() > limits::LONG_HANDLER {
                    self.test_budget()?;
                }
                return Ok(self.leave(floor, operands.take(*value))?);
            }
            Op::Pause { value, .. } => return Err(Stop::Paused(operands.take(*value))),
            _ => self.perform(handler, frame.base, op)?,
        };
        let target = if jumps { op.target() } else { None };
        self.frames[self.top].go_to(target.map_or(frame.position() + 1, |target| target.index()));
        Ok(None)
    }

    pub(super) fn advance(&mut self) {
        let frame = &mut self.frames[self.top];
        frame.go_to(frame.position() + 1);
    }

    #[cfg(not(feature = "jit"))]
    pub(crate) fn step_adaptively(&mut self, floor: usize) -> Result<Option<Value>, Stop> {
        self.until_sample = i64::MAX / 2;
        self.step(floor)
    }

    /// Lends the interpreter as much of the budget as it may spend before it is next sampled.
    #[inline]
    pub(crate) fn take_fuel(&mut self) -> i64 {
        let fuel = self.account.remaining.min(self.until_sample);
        self.account.remaining -= fuel;
        self.until_sample -= fuel;
        fuel
    }

    #[inline]
    pub(crate) fn return_fuel(&mut self, fuel: i64) {
        self.account.remaining += fuel;
        self.until_sample += fuel;
    }

    fn test_budget(&self) -> crate::Outcome<()> {
        if self.account.is_overdrawn() { Err(self.account.out_of_budget()) } else { Ok(()) }
    }
}
