//! Routes by a plain queue, one cell at a time. No game uses this: tests check `Search`
//! against it, and the benchmark times the two side by side.

use std::collections::VecDeque;

use super::Arrival;
use crate::map::{Cells, Point, Table};

const UNREACHED: u32 = u32::MAX;

/// The same answer as `Search::route`.
pub fn route(open: &Cells, from: Point, goal: Point, arrival: Arrival) -> Option<Vec<Point>> {
    let passable = |at: Point| at == from || open.contains(at);
    let mut queue: VecDeque<Point> = match arrival {
        Arrival::On => [goal].into(),
        Arrival::Beside if from == goal => return Some(Vec::new()),
        Arrival::Beside => goal.around().into_iter().filter(|&at| passable(at)).collect(),
    };
    let mut steps = Table::filled(open.size(), UNREACHED);
    queue.iter().for_each(|&at| steps[at] = 0);
    while steps[from] == UNREACHED {
        visit(queue.pop_front()?, passable, &mut steps, &mut queue);
    }
    let mut route = Vec::new();
    let mut at = from;
    while steps[at] > 0 {
        let nearer = at.around().into_iter().filter(|&next| steps[next] == steps[at] - 1);
        at = nearer.min_by_key(|next| next.squared_distance(goal))?;
        route.push(at);
    }
    Some(route)
}

/// The same answer as `Search::nearest`.
pub fn nearest(open: &Cells, from: Point, targets: &Cells) -> Option<(u32, Vec<Point>)> {
    if targets.contains(from) {
        return Some((0, vec![from]));
    }
    let mut steps = Table::filled(open.size(), UNREACHED);
    steps[from] = 0;
    let mut queue = VecDeque::from([from]);
    let (mut fewest, mut found) = (UNREACHED, Vec::new());
    while let Some(at) = queue.pop_front().filter(|&at| steps[at] < fewest) {
        for target in at.around().into_iter().filter(|&next| targets.contains(next)) {
            fewest = steps[at] + 1;
            found.push(target);
        }
        visit(at, |next| open.contains(next), &mut steps, &mut queue);
    }
    found.sort_by_key(|at| at.reading_order());
    found.dedup();
    (fewest != UNREACHED).then_some((fewest, found))
}

fn visit(
    at: Point,
    passable: impl Fn(Point) -> bool,
    steps: &mut Table<u32>,
    queue: &mut VecDeque<Point>,
) {
    for next in at.around() {
        if steps[next] == UNREACHED && passable(next) {
            steps[next] = steps[at] + 1;
            queue.push_back(next);
        }
    }
}
