//! Internal to Muster: values, bytecode, the interpreter and the JIT.
