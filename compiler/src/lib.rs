//! Internal to Muster: from a script's text to bytecode.

pub mod diagnostics;
pub mod format;
pub mod syntax;
