//! Guards, and the exits and slow paths that they lead to.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, InstBuilder, TrapCode};

use super::state::Edge;
use super::values::TRUSTED;
use super::{Emitter, LEVEL_MARGIN, Scope, layout};
use crate::bytecode::Register;
use crate::jit::exits::{self, Exit, Reason, Repair};
use crate::jit::types::Types;
use crate::machine::frame::Level;

/// Opcodes that may share one exit. More would keep old values alive in the processor's registers.
const SHARED_BY: usize = 10;

/// An exit whose block is filled last, when it is known which opcodes it covers.
pub(super) struct PendingExit {
    block: Block,
    meter: ir::Value,
    /// Words to store in the frame, each with its offset.
    stores: Vec<(ir::Value, i32)>,
    exit: Exit,
    /// The instructions in this exit and all earlier ones.
    pub(super) size_so_far: usize,
}

impl Emitter<'_> {
    /// Goes on only if the condition holds. The present opcode must have had no effect yet.
    pub(super) fn guard(&mut self, condition: ir::Value) {
        let miss = self.miss();
        self.continue_if(condition, true, miss);
    }

    pub(super) fn guard_not(&mut self, condition: ir::Value) {
        let miss = self.miss();
        self.continue_if(condition, false, miss);
    }

    pub(super) fn continue_if(&mut self, condition: ir::Value, holds: bool, otherwise: Block) {
        let next = self.next_block();
        let (yes, no) = if holds { (next, otherwise) } else { (otherwise, next) };
        self.builder.ins().brif(condition, yes, &[], no, &[]);
        self.builder.switch_to_block(next);
    }

    fn miss(&mut self) -> Block {
        if !self.careful {
            return self.shared_exit();
        }
        self.slow_block.unwrap_or_else(|| {
            let block = self.builder.create_block();
            self.builder.set_cold_block(block);
            self.slow.push(Edge { block, state: self.state.clone() });
            *self.slow_block.insert(block)
        })
    }

    /// An exit from which the interpreter runs again, and watches, all that has been done since.
    pub(super) fn shared_exit(&mut self) -> Block {
        let present = (self.scope().site(), self.seen);
        let index =
            self.state.exit.filter(|_| self.state.trail.len() <= SHARED_BY).unwrap_or_else(|| {
                self.state.trail = vec![present];
                self.new_exit(Reason::Guard);
                self.exits.len() - 1
            });
        self.state.exit = Some(index);
        let PendingExit { block, exit, .. } = &mut self.exits[index];
        for covered in &self.state.trail {
            if !exit.covered.contains(covered) {
                exit.covered.push(*covered);
            }
        }
        // A handler inlined twice is listed once, but must be stepped through twice.
        exit.steps = exit.steps.max(self.state.trail.len());
        *block
    }

    pub(super) fn forget_exit(&mut self) {
        (self.state.exit, self.slow_block) = (None, None);
        self.state.trail.clear();
    }

    /// An exit to the present opcode.
    pub(super) fn new_exit(&mut self, reason: Reason) -> Block {
        let (mut repairs, mut stores) = (Vec::new(), Vec::new());
        for scope in &self.scopes {
            for register in (0..scope.handler.registers).map(Register) {
                let (position, slot) = (
                    scope.offset + register.index(),
                    self.state.registers[scope.offset + register.index()],
                );
                let is_owed = slot.borrows() || (slot.dirty && scope.needs(register, reason));
                if !is_owed {
                    continue;
                }
                let known = slot.bits.map_or(Some(0), |bits| self.known(bits.body));
                repairs.push(Repair {
                    slot: position,
                    head: slot.types.head(),
                    body: known.map(i64::cast_unsigned),
                });
                let offset = position as i32 * layout::VALUE;
                stores.extend(slot.bits.and_then(|bits| bits.head).map(|head| (head, offset)));
                stores.extend(
                    slot.bits
                        .filter(|_| known.is_none())
                        .map(|bits| (bits.body, offset + layout::BODY)),
                );
            }
        }
        let unit = (self.unit.gate.position, self.unit.gate.attempts.load(Relaxed));
        let exit = Exit {
            reason,
            frames: self.sites(),
            repairs,
            pending: self.state.pending,
            covered: Vec::new(),
            steps: 0,
            unit,
            taken: 0.into(),
        };
        let size_so_far = self.exits.last().map_or(0, |last| last.size_so_far) + stores.len() + 2;
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        self.exits.push(PendingExit { block, meter: self.state.meter, stores, exit, size_so_far });
        block
    }

    /// Ends the block by going to an exit.
    pub(super) fn leave_by(&mut self, exit: Block) {
        self.builder.ins().jump(exit, &[]);
        self.reachable = false;
    }

    /// Ends a block of a unit that is being given up.
    pub(super) fn stop(&mut self) {
        if std::mem::take(&mut self.reachable) {
            self.builder.ins().trap(TrapCode::unwrap_user(1));
        }
    }

    /// Hands a handler to the interpreter if native code has gone deep enough.
    pub(super) fn guard_depth(&mut self) {
        let exit = self.new_exit(Reason::Planned);
        let deepest = self.builder.ins().iadd_imm_u(self.level, i64::from(LEVEL_MARGIN));
        let deepest = self.builder.ins().ireduce(ir::types::I32, deepest);
        let too_deep = self.builder.ins().band_imm_u(deepest, i64::from(Level::TOO_DEEP));
        self.continue_if(too_deep, false, exit);
        let (stack, limit) = (
            self.builder.ins().get_stack_pointer(I64),
            self.load(self.machine, layout::STACK_LIMIT),
        );
        // The interpreter tests against the limit itself, so it never enters code that leaves at once.
        let stack = self.builder.ins().iadd_imm_u(stack, LARGEST_FRAME);
        let has_room = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, stack, limit);
        self.continue_if(has_room, true, exit);
    }

    /// Guards the registers to be what the interpreter has seen at the present checkpoint.
    pub(super) fn guard_registers(&mut self) {
        let Scope { watch, plan, handler, position, .. } = *self.scope();
        let Some(gate) = watch.gate(position).filter(|_| !self.blind) else { return };
        let is_option = |register: &Register| {
            handler.options.is_some_and(|first| (first.0..first.0 + 2).contains(&register.0))
        };
        for register in (0..handler.registers).map(Register).filter(|register| !is_option(register))
        {
            let (seen, location) =
                (gate.seen(register), super::state::Location::Register(self.register(register)));
            let wanted = match plan.liveness.is_live(position, register) {
                true if seen.head().is_some() || !seen.meets(Types::HEAP) => seen,
                false if !seen.meets(Types::HEAP) => Types::PLAIN,
                _ => continue,
            };
            let known = self.state.get(location).types;
            if known.meets(wanted) && !known.is_within(wanted) {
                self.read_at(location, wanted);
            }
        }
    }

    pub(super) fn fill_exits(&mut self) -> Vec<Arc<Exit>> {
        let tail = self.builder.create_block();
        self.builder.set_cold_block(tail);
        let [taken, meter] = [(); 2].map(|()| self.builder.append_block_param(tail, I64));
        let fill = |PendingExit { block, meter, stores, exit, .. }| {
            let exit = Arc::new(exit);
            self.builder.switch_to_block(block);
            for (word, offset) in stores {
                self.builder.ins().store(TRUSTED, word, self.base, offset);
            }
            let address =
                self.builder.ins().iconst(I64, Arc::as_ptr(&exit).expose_provenance() as i64);
            self.builder.ins().jump(tail, &[address.into(), meter.into()]);
            exit
        };
        let exits = std::mem::take(&mut self.exits).into_iter().map(fill).collect();
        self.builder.switch_to_block(tail);
        self.store(meter, self.machine, layout::REMAINING);
        let head = self
            .call_helper(exits::leave as *const (), &[self.machine, self.base, self.level, taken]);
        self.builder.ins().return_(&[head]);
        exits
    }
}

/// More than any unit's frame takes of the native stack.
const LARGEST_FRAME: i64 = 64 << 10;

impl Scope<'_> {
    /// Whether the interpreter may read the register after such an exit.
    fn needs(&self, register: Register, reason: Reason) -> bool {
        // A frame that is only unwinding may yet go on, if its callee catches the error.
        if reason == Reason::Fault && self.handler.catches.is_empty() {
            return self.handler.parameters.get(register.index()) == Some(&true);
        }
        self.plan.liveness.is_live(self.position, register)
    }
}
