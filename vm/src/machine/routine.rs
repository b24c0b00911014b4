//! A handler made ready to run.
#![allow(unsafe_code)]

use std::sync::OnceLock;

use super::Engine;
use super::frame::Level;
use crate::bytecode::liveness::Liveness;
use crate::bytecode::{Handler, HandlerId, Register};
use crate::program::Linked;

/// Registers that one op sets up and clears away in a call.
const REGISTERS_FOR_EACH_OP: usize = 32;

/// A program's routines for each engine, made when a machine first needs them.
#[derive(Default)]
pub(crate) struct Tiers([OnceLock<Tier>; 4]);

pub(crate) struct Tier {
    pub(crate) routines: Box<[Routine]>,
}

pub(crate) struct Routine {
    handler: *const Handler,
    pub(crate) id: HandlerId,
    pub(crate) registers: usize,
    /// What a call adds to the [`Level`].
    pub(crate) step: u32,
    /// The registers after the parameters that may be read before they are written. Other slots
    /// keep what an earlier frame left, which is never on the heap.
    pub(crate) cleared: Box<[Register]>,
    /// The registers to release on leaving, which are all but the lent parameters.
    pub(crate) owned: Box<[Register]>,
}

// SAFETY: the pointer is to immutable bytecode in the program that owns this routine.
unsafe impl Send for Routine {}
// SAFETY: as above.
unsafe impl Sync for Routine {}

impl Linked {
    pub(crate) fn tier(&self, engine: Engine) -> &Tier {
        self.tiers.0[engine as usize].get_or_init(|| {
            let handlers = (0..).map(HandlerId).zip(&self.bytecode.handlers);
            Tier { routines: handlers.map(|(id, handler)| Routine::new(id, handler)).collect() }
        })
    }
}

impl Routine {
    fn new(id: HandlerId, handler: &Handler) -> Self {
        let liveness = Liveness::new(handler);
        let all = || (0..handler.registers).map(Register);
        Self {
            handler,
            id,
            registers: handler.registers.into(),
            step: Level::step(handler.generated),
            cleared: all()
                .skip(handler.parameters.len())
                .filter(|&register| liveness.is_live(0, register))
                .collect(),
            owned: all()
                .filter(|register| handler.parameters.get(register.index()) != Some(&true))
                .collect(),
        }
    }

    #[inline]
    pub(crate) fn handler(&self) -> &Handler {
        // SAFETY: the program owns both, and never changes its handlers.
        unsafe { &*self.handler }
    }
}

/// What the charge at a position really costs. A large frame makes a call dearer.
#[inline]
pub(crate) fn price(handler: &Handler, position: usize, ops: u32) -> u32 {
    ops + if position == 0 {
        u32::from(handler.registers) / REGISTERS_FOR_EACH_OP as u32
    } else {
        0
    }
}
