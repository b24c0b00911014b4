//! Tests of the machine that need no compiler.

mod memory;
mod verifier;
