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
/// Elements of a list or record that one op copies.
pub const ELEMENTS_COPIED: usize = 2;
/// Ops for moving one element into a table.
pub const ENTRY_PRICE: usize = 2;
/// Ops for making a table, and for deleting or comparing one of its elements.
pub const TABLE_PRICE: usize = 8;
/// Ops for reading text as a point.
pub const POINT_PRICE: usize = 3;
/// Ops for a power other than a square.
pub const POWER_PRICE: usize = 6;
/// Ops for a remainder of what are not both whole, and again for each 64 bits between their sizes.
pub const REMAINDER_PRICE: usize = 2;
/// Ops for comparing one element.
pub const COMPARISON_PRICE: usize = 2;
/// Ops for printing one element.
pub const PRINTING_PRICE: usize = 4;
/// Ops for writing a number that has a fraction or a format.
pub const FORMAT_PRICE: usize = 12;

/// The manual's table: some work, and its price in ops for so many of it.
pub const PRICES_BY_SIZE: &[(&str, usize, usize)] = &[
    (
        "copying text, or finding a line or an item with a delimiter of one byte, in bytes",
        1,
        BYTES_COPIED,
    ),
    (
        "reading text to compare, search, convert or print it, or finding any other chunk, in bytes",
        1,
        BYTES_SCANNED,
    ),
    ("making text of more than 14 bytes, on top of copying it", 2, 1),
    ("copying the elements of a list or record", 1, ELEMENTS_COPIED),
    ("copying an element of any other array", 1, 1),
    ("moving an element, when a list gains a gap or a record a key", ENTRY_PRICE, 1),
    (
        "making an array that is no list or record, or deleting or comparing one of its elements",
        TABLE_PRICE,
        1,
    ),
    ("reading text as a point", POINT_PRICE, 1),
    ("`^`, except for a square", POWER_PRICE, 1),
    (
        "`mod` with a fraction or beyond 2^53, and again for each 64 bits by which the sides differ",
        REMAINDER_PRICE,
        1,
    ),
    ("comparing an element of a list or record", COMPARISON_PRICE, 1),
    ("printing an element", PRINTING_PRICE, 1),
    (
        "writing a number that has a fraction or a format, on top of its binary exponent and twice the format's length",
        FORMAT_PRICE,
        1,
    ),
    ("an error, on top of 1 for each call in its chain", FAULT_PRICE, 1),
];

/// Memory counted for an array or a long text, on top of what it holds.
pub const HEADER_BYTES: usize = 64;
/// Memory counted for an element of a list or record, and for a variable on an object.
pub const ELEMENT_BYTES: usize = 16;
/// Memory counted for an element of any other array.
pub const ENTRY_BYTES: usize = 48;
