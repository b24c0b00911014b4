//! Internal to Muster: the world, its rules, what each player knows of it, and the turn.
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]

mod combat;
pub mod dice;
mod game;
pub mod ids;
pub mod log;
pub mod map;
mod naming;
mod nouns;
mod player;
pub mod prices;
pub mod route;
pub mod rules;
mod run;
pub mod setup;
pub mod snapshot;
mod turn;
mod words;
mod world;

pub use self::game::{Game, Outcome, Reason};
pub use self::run::{Report, Run};
pub use self::words::vocabulary;

/// Within one version, a seed gives one game for ever. It changes with the rules, the prices of ops,
/// the map generator and the stock scripts.
pub const RULES_VERSION: u32 = 1;
