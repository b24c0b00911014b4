//! Internal to Muster: the world, its rules, what each player knows of it, and the turn.

pub mod combat;
pub mod dice;
pub mod ids;
pub mod map;
pub mod naming;
pub mod route;
pub mod rules;
pub mod setup;
pub mod snapshot;
