//! Internal to Muster: tournaments, their statistics and their store.
