//! The board, or what one seat knows of it, as plain data for replays and embedders.
//!
//! Taking a snapshot charges nothing and changes nothing.

use crate::ids::Seat;
use crate::map::{Cells, Point};
use crate::rules::Kind;

#[derive(Clone, Debug)]
pub struct Snapshot {
    /// A cell that is neither land nor sea is unexplored.
    pub land: Cells,
    pub sea: Cells,
    pub objects: Vec<Object>,
    /// Those of the seat's last turn.
    pub marks: Vec<(Point, String)>,
}

/// A city or a piece. What the viewer does not know is zero or empty.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// The tag, while the ID is secret.
    pub id: String,
    /// A city has none.
    pub kind: Option<Kind>,
    pub owner: Option<Seat>,
    pub at: Point,
    pub hits: u16,
    pub fuel: u16,
    pub hidden: bool,
    /// The ID of the ship that it rides.
    pub aboard: String,
    pub production: Option<Kind>,
    pub notes: Notes,
}

/// What a seat has attached to an object. The board has none of this.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub name: String,
    /// Its number at the roll among all of its kind, in its region, in its city or ship, and in its
    /// group, each with the container's name. 0 is no number.
    pub numbers: [(u32, String); 4],
    pub orders: &'static str,
    pub destination: Option<Point>,
    pub classes: Vec<String>,
    /// Each name, with the start of its value's literal.
    pub variables: Vec<(String, String)>,
}
