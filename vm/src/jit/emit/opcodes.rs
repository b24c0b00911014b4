//! One opcode at a time: its fast code if it has any, and the full operation for the rest.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self};

use super::state::{Location, Slot};
use super::{Emitter, Scope, layout};
use crate::Plain;
use crate::bytecode::{Op, Part, Source, To, Unary};
use crate::jit::exits::Reason;
use crate::jit::feedback::Observed;
use crate::jit::types::Types;
use crate::jit::{UNWINDING, helpers};
use crate::machine::routine::{gives_plain, price};

impl Emitter<'_> {
    pub(super) fn opcode(&mut self) {
        let Scope { handler, watch, position, .. } = *self.scope();
        let op = &handler.code[position];
        self.seen = if self.blind { Observed::default() } else { watch.feedback[position].get() };
        self.careful = false;
        if self.state.exit.is_some() {
            self.state.trail.push((self.scope().site(), self.seen));
        }
        match op {
            Op::Charge { ops } => self.charge(*ops),
            Op::Checkpoint { ops } => self.checkpoint(price(handler, position, *ops)),
            Op::Jump { target } => self.jump(*target),
            Op::Return { value } if handler.options.is_none() => self.leave(*value),
            _ if !op.continues() || self.may_pause(op) => {
                let exit = self.new_exit(Reason::Planned);
                self.leave_by(exit);
            }
            _ if !self.blind && !self.seen.reached => {
                let exit = self.shared_exit();
                self.leave_by(exit);
            }
            Op::Call { to, handler, arguments } => self.call(*to, *handler, arguments),
            _ => self.operation(op),
        }
    }

    fn charge(&mut self, ops: u32) {
        self.state.pending += i64::from(ops);
        self.state.spare -= i64::from(ops);
    }

    fn checkpoint(&mut self, ops: u32) {
        let Scope { plan, position, .. } = *self.scope();
        let is_loop = plan.loops.contains_key(&position);
        if is_loop || self.scopes.len() == 1 {
            self.guard_registers();
        }
        if is_loop {
            self.open_loop();
        }
        self.charge(ops);
        if self.state.spare >= 0 {
            return;
        }
        // An exit made here takes the charge back, so that the old meter need not be kept.
        (self.state.meter, self.state.pending) = (self.meter(), -i64::from(ops));
        let spare = self.unit.native.settings.spare_ops;
        let is_short = self.test(IntCC::SignedLessThan, self.state.meter, spare);
        self.guard_not(is_short);
        (self.state.pending, self.state.spare) = (0, spare);
    }

    fn operation(&mut self, op: &Op) {
        self.careful = self.blind || self.seen.stubborn;
        if self.fast(op).is_none() {
            assert!(self.slow.is_empty(), "fast code for `{}` gave up after a guard", op.name());
            return self.perform(op);
        }
        if self.slow.is_empty() {
            return;
        }
        let (fast, slow) = (self.detach(), std::mem::take(&mut self.slow));
        self.merge(slow);
        if let Some(block) = self.builder.current_block() {
            self.builder.set_cold_block(block);
        }
        self.perform(op);
        self.scope_mut().position += 1;
        self.merge(vec![fast]);
    }

    /// Gives `None`, having emitted nothing, where only the full operation will do.
    fn fast(&mut self, op: &Op) -> Option<()> {
        match op {
            Op::Move { to, from } => self.transfer(*to, *from),
            Op::Clear { to } => {
                let empty = self.plain(Plain::EMPTY);
                self.finish(*to, empty, &[]);
            }
            Op::Unary { to, operator, operand } => {
                let result = self.unary(*operator, *operand)?;
                self.finish(*to, result, &[*operand]);
            }
            Op::Binary { to, operator, left, right } => {
                let result = self.binary(*operator, *left, *right)?;
                self.finish(*to, result, &[*left, *right]);
            }
            Op::Compare { to, comparison, left, right } => {
                let holds = self.compare(*comparison, *left, *right)?;
                let result = self.boolean(holds);
                self.finish(*to, result, &[*left, *right]);
            }
            Op::JumpCompare { comparison, left, right, when, target } => {
                let holds = self.compare(*comparison, *left, *right)?;
                self.used(&[*left, *right]);
                self.branch(holds, *when, *target);
            }
            Op::JumpIf { condition, when, target } => {
                let holds = self.condition(*condition)?;
                self.used(&[*condition]);
                self.branch(holds, *when, *target);
            }
            Op::Next { counter, limit, step, variable, exit } => {
                self.next(*counter, *limit, *step, *variable, *exit)?
            }
            Op::Each { walk, array, cursor, variable, exit } => {
                self.each(*walk, *array, *cursor, *variable, *exit)?
            }
            Op::Join { to, parts } => self.join(*to, parts)?,
            Op::Index { to, array, key } => self.index(*to, *array, *key)?,
            Op::List { to, elements } if !elements.is_empty() => {
                self.new_items(*to, None, elements)
            }
            Op::Record { to, shape, elements } => {
                self.new_items(*to, Some(self.unit.linked.literal_shapes[shape.index()]?), elements)
            }
            Op::Store { place, value } => self.store_in(place, *value, false)?,
            Op::Append { place, value } => self.store_in(place, *value, true)?,
            _ => self.resolver(op)?,
        }
        Some(())
    }

    fn transfer(&mut self, to: To, from: Source) {
        // A guard here keeps a value of unknown type from spreading to the variables of a loop.
        if !self.careful
            && self.seen.left.head().is_some()
            && self.types(from).meets(self.seen.left)
        {
            self.read(from, self.seen.left);
        }
        let value = self.take(from);
        self.finish(to, value, &[]);
    }

    /// Calls the same function as the interpreter does.
    fn perform(&mut self, op: &Op) {
        self.flush_operands(op);
        let is_operator =
            matches!(op, Op::Unary { .. } | Op::Binary { .. } | Op::JumpCompare { .. });
        let helper = if is_operator {
            helpers::perform_operator as *const ()
        } else {
            helpers::perform as *const ()
        };
        let (base, routine, pointer) =
            (self.frame_base(), self.pointer(self.scope().routine), self.pointer(op));
        let jumps = self.call_metered(Reason::Fault, |emitter| {
            emitter.call_helper(helper, &[emitter.machine, base, routine, pointer])
        });
        self.forget_operands(op);
        if let Some(target) = op.target() {
            self.branch(jumps, true, target);
        }
    }

    /// Puts in the frame all that the full operation will look at.
    pub(super) fn flush_operands(&mut self, op: &Op) {
        self.flush_borrowed();
        op.parts(|part| match part {
            Part::Reads(register) | Part::Consumes(register) | Part::Changes(register) => {
                self.flush(self.register(register))
            }
            // A loop leaves its variable alone when it ends.
            Part::Writes(register) if op.target().is_some() => self.flush(self.register(register)),
            _ => {}
        });
    }

    /// Notes what the full operation may have changed.
    pub(super) fn forget_operands(&mut self, op: &Op) {
        let results = result_types(op);
        op.parts(|part| match part {
            Part::Consumes(register) => self
                .state
                .set(Location::Register(self.register(register)), Slot::stored(Types::EMPTY)),
            Part::Changes(register) => {
                let location = Location::Register(self.register(register));
                // A loop's own state only ever becomes a number.
                let types = if op.target().is_some() {
                    self.state.get(location).types | Types::NUMBER
                } else {
                    Types::ANY
                };
                self.state.set(location, Slot::stored(types));
            }
            Part::ChangesGlobal(global) => drop(self.state.statics.remove(&global.index())),
            _ => {}
        });
        if let Some(location) =
            op.destination().map(|register| Location::Register(self.register(register)))
        {
            let kept =
                if op.target().is_some() { self.state.get(location).types } else { Types::NONE };
            self.state.set(location, Slot::stored(results | kept));
        }
    }

    /// Makes a call that spends from the budget, and leaves if it gives [`UNWINDING`].
    pub(super) fn call_metered(
        &mut self,
        failure: Reason,
        call: impl FnOnce(&mut Self) -> ir::Value,
    ) -> ir::Value {
        let meter = self.meter();
        self.store(meter, self.machine, layout::REMAINING);
        let answer = call(self);
        self.state.spare = -1;
        (self.state.meter, self.state.pending) = (self.load(self.machine, layout::REMAINING), 0);
        let (failed, exit) =
            (self.test(IntCC::Equal, answer, UNWINDING as i64), self.new_exit(failure));
        self.continue_if(failed, false, exit);
        answer
    }

    /// The present scope's first register.
    pub(super) fn frame_base(&mut self) -> ir::Value {
        let address = self.address(Location::Register(self.scope().offset));
        self.flatten(address)
    }
}

fn result_types(op: &Op) -> Types {
    match op {
        Op::Compare { .. }
        | Op::Fits { .. }
        | Op::Unary { operator: Unary::Not | Unary::Condition | Unary::Exists, .. } => {
            Types::BOOLEAN
        }
        Op::Count { .. } | Op::Unary { operator: Unary::Length | Unary::Count, .. } => {
            Types::INTEGER
        }
        Op::ById { optional, .. }
        | Op::ByName { optional, .. }
        | Op::ByValue { optional, .. }
        | Op::BySequence { optional, .. } => {
            if *optional {
                Types::OBJECT | Types::EMPTY
            } else {
                Types::OBJECT
            }
        }
        _ if gives_plain(op) => Types::PLAIN,
        _ => Types::ANY,
    }
}
