//! Internal to Muster: the language server.
