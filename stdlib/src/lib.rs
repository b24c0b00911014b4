//! Internal to Muster: built-in functions and stock scripts.
