//! The interpreter. Each opcode becomes one instruction that handles its common cases and pays the
//! charges around it. Whatever an instruction cannot handle, it leaves untouched for a plain step.

mod dispatch;
pub(crate) mod instruction;
pub(crate) mod quick;
pub(crate) mod translation;
