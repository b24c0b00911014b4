//! The fixed limits and the prices that the machine itself charges.

/// Calls and sends in one chain.
pub const DEPTH: usize = 1000;
/// Levels of arrays that can be compared or printed.
pub const NESTING: usize = 200;
/// Registers in one handler: its variables and its temporaries.
pub const REGISTERS: usize = 2048;
/// Globals, and separately variables on objects, in one program.
pub const VARIABLES: usize = 1 << 16;
/// A handler with more opcodes than this stays interpreted, and tests the budget as it returns.
pub const LONG_HANDLER: usize = 2000;

/// Bytes of text that one op copies.
pub const BYTES_COPIED: usize = 32;
/// Bytes of text that one op reads character by character.
pub const BYTES_SCANNED: usize = 4;
/// Ops for an error, on top of one for each call in its chain.
pub const FAULT_PRICE: usize = 100;

/// Memory counted for an array or a long text, on top of what it holds.
pub const HEADER_BYTES: usize = 64;
/// Memory counted for an element of a list or record, and for a variable on an object.
pub const ELEMENT_BYTES: usize = 16;
/// Memory counted for an element of any other array.
pub const ENTRY_BYTES: usize = 48;
