//! Internal to Muster: from a script's text to bytecode.
