//! Points and the eight directions.

use std::fmt;

/// A place on the map or off it. (1,1) is the top left cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// The names of the directions and their steps, clockwise from north.
pub const DIRECTIONS: [(&str, Point); 8] = [
    ("north", Point::new(0, -1)),
    ("northeast", Point::new(1, -1)),
    ("east", Point::new(1, 0)),
    ("southeast", Point::new(1, 1)),
    ("south", Point::new(0, 1)),
    ("southwest", Point::new(-1, 1)),
    ("west", Point::new(-1, 0)),
    ("northwest", Point::new(-1, -1)),
];

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The straight distance: a diagonal step is one step.
    #[inline]
    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// dx² + dy², for points on the map.
    pub fn squared_distance(self, other: Self) -> i32 {
        (self.x - other.x).pow(2) + (self.y - other.y).pow(2)
    }

    /// The eight points around this one, clockwise from north, on the map or not.
    #[inline]
    pub fn around(self) -> [Self; 8] {
        DIRECTIONS.map(|(_, step)| {
            Self::new(self.x.saturating_add(step.x), self.y.saturating_add(step.y))
        })
    }

    /// This cell and the eight points around it, in reading order.
    #[inline]
    pub fn block(self) -> [Self; 9] {
        std::array::from_fn(|index| {
            Self::new(self.x + index as i32 % 3 - 1, self.y + index as i32 / 3 - 1)
        })
    }

    /// The neighbour that is nearest to `goal`.
    pub fn toward(self, goal: Self) -> Self {
        Self::new(self.x + (goal.x - self.x).signum(), self.y + (goal.y - self.y).signum())
    }

    /// A key that sorts points as text is read.
    pub fn reading_order(self) -> (i32, i32) {
        (self.y, self.x)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.x, self.y)
    }
}
