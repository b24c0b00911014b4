//! What the pairs of a tournament add up to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use xxhash_rust::xxh64::Xxh64;

use crate::statistics::{Meeting, ratings};
use crate::{ErrorTally, Pair, Rating};

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub games: u64,
    /// Covers the hash of every game, in the order of the schedule.
    pub hash: String,
    /// The share of the points that seat 1 took.
    pub first_seat_score: f64,
    /// The strongest first.
    pub standings: Vec<Standing>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub bot: String,
    #[serde(flatten)]
    pub results: Results,
    #[serde(flatten)]
    pub rating: Rating,
    pub errors: u64,
    /// The commonest first.
    pub error_places: Vec<ErrorTally>,
    /// Its results against each bot, in the order of the standings.
    pub against: Vec<Results>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points that were taken. With no games it is a half.
    pub fn score(&self) -> f64 {
        match self.games() {
            0 => 0.5,
            games => (self.wins as f64 + self.draws as f64 / 2.0) / games as f64,
        }
    }

    fn add(&mut self, half_points: usize) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
    }
}

impl Summary {
    /// Sums up pairs that are in the order of the schedule, and are all between these bots.
    pub fn new(bots: &[&str], pairs: &[Pair]) -> Self {
        let mut bots = bots.to_vec();
        bots.sort_unstable();
        let meetings: Vec<_> = pairs.iter().map(|pair| meeting(&bots, pair)).collect();
        let mut rated: Vec<_> = bots.iter().copied().zip(ratings(bots.len(), &meetings)).collect();
        // Rounded, so that equals stand in the order of their names.
        rated.sort_by_key(|(_, rating)| Reverse((rating.elo * 100.0).round() as i64));
        let order: Vec<&str> = rated.iter().map(|&(bot, _)| bot).collect();

        let mut hash = Xxh64::new(0);
        let mut first_seat = Results::default();
        for game in pairs.iter().flat_map(|pair| &pair.games) {
            hash.update(&game.hash.to_le_bytes());
            first_seat.add(game.half_points(0));
        }
        let standing = |&(bot, rating): &(&str, Rating)| Standing::new(bot, rating, &order, pairs);
        Self {
            games: first_seat.games(),
            hash: format!("{:016x}", hash.digest()),
            first_seat_score: first_seat.score(),
            standings: rated.iter().map(standing).collect(),
        }
    }
}

impl Standing {
    fn new(bot: &str, rating: Rating, order: &[&str], pairs: &[Pair]) -> Self {
        let mut results = Results::default();
        let mut against = vec![Results::default(); order.len()];
        let mut errors = Vec::new();
        for pair in pairs {
            let Some(side) = pair.fixture.bots.iter().position(|name| name == bot) else {
                continue;
            };
            let opponent = place(order, &pair.fixture.bots[1 - side]);
            for (game, seat) in [(&pair.games[side], 0), (&pair.games[1 - side], 1)] {
                results.add(game.half_points(seat));
                against[opponent].add(game.half_points(seat));
                errors.extend(&game.seats[seat].errors);
            }
        }
        let error_places = by_place(errors);
        let errors = error_places.iter().map(|tally| tally.count).sum();
        Self { bot: bot.to_owned(), results, rating, errors, error_places, against }
    }
}

fn by_place(tallies: Vec<&ErrorTally>) -> Vec<ErrorTally> {
    let mut places = BTreeMap::new();
    for tally in tallies {
        let place = places.entry((&tally.file, tally.line, tally.column, &tally.code));
        place.or_insert_with(|| ErrorTally { count: 0, ..tally.clone() }).count += tally.count;
    }
    let mut totals: Vec<_> = places.into_values().collect();
    totals.sort_by_key(|tally| Reverse(tally.count));
    totals
}

fn meeting(bots: &[&str], pair: &Pair) -> Meeting {
    Meeting {
        round: pair.fixture.round as usize,
        bots: pair.fixture.bots.each_ref().map(|name| place(bots, name)),
        points: [0, 1].map(|bot| pair.half_points(bot) as f64 / 2.0),
    }
}

fn place(bots: &[&str], name: &str) -> usize {
    bots.iter().position(|&bot| bot == name).expect("only the entries are scheduled")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::samples::{pair, tally};

    #[test]
    fn results_and_errors_follow_a_bot_from_seat_to_seat() {
        let mut pairs =
            [pair(0, ["a", "b"], [Some(2), Some(1)]), pair(1, ["a", "b"], [Some(1), None])];
        pairs[0].games[0].seats[0].errors = vec![tally(1, 2), tally(7, 1)];
        pairs[1].games[1].seats[1].errors = vec![tally(7, 4)];
        let summary = Summary::new(&["a", "b"], &pairs);
        let [b, a] = &summary.standings[..] else { panic!() };

        assert_eq!((summary.games, summary.first_seat_score), (4, 0.625));
        assert_eq!((&*b.bot, b.results), ("b", Results { wins: 2, draws: 1, losses: 1 }));
        assert_eq!(a.against, [Results { wins: 1, draws: 1, losses: 2 }, Results::default()]);
        assert_eq!((a.errors, b.errors), (7, 0));
        assert_eq!(a.error_places, [tally(7, 5), tally(1, 2)]);
    }
}
