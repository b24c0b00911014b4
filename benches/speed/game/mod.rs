//! The speed and the memory of the game itself.

mod crowds;
mod games;
mod routes;

pub use self::crowds::run as crowds;
pub use self::games::{memory, speed as games};
pub use self::routes::run as routes;
use crate::measure::least;

/// The least of each of two times, over some rounds in which both are taken.
fn least_of_each(rounds: usize, mut round: impl FnMut() -> [f64; 2]) -> [f64; 2] {
    let rounds: Vec<_> = (0..rounds).map(|_| round()).collect();
    [0, 1].map(|side| least(rounds.iter().map(|times| times[side])))
}
