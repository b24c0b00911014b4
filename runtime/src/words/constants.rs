//! The words whose value is their own text.

use muster_vm::{Body, Form, Type};

use super::{Action, Declaration};
use crate::map::DIRECTIONS;
use crate::nouns;
use crate::rules::Kind;

const OWNERS: [(&str, &str); 3] = [
    ("friendly", "The owner of what is yours. In a selector, `my` says the same."),
    ("enemy", "The owner of what is the other player's."),
    ("neutral", "The owner of regions, and of cities that nobody holds."),
];

const TERRAINS: [(&str, &str); 4] = [
    ("land", "The terrain of a cell that is known to be land."),
    ("sea", "The terrain of a cell that is known to be sea."),
    ("unexplored", "The terrain of a cell that you have never seen."),
    ("edge", "The terrain of a point that is off the map."),
];

pub fn words() -> impl Iterator<Item = Declaration> {
    let constant = |name, result| {
        Declaration::new(name, Form::Constant, &[], result, Action::Machine(Body::None))
    };
    let kinds = Kind::ALL.map(|kind| {
        constant(kind.name(), Type::Kind)
            .manual(nouns::word(kind.noun()).manual, "put the kind of piece 1 is fighter --> true")
    });
    let owners = OWNERS.map(|(name, manual)| {
        constant(name, Type::Text).manual(manual, "put the owner of \"Denver\" is neutral --> true")
    });
    let terrains = TERRAINS.map(|(name, manual)| {
        constant(name, Type::Text).manual(manual, "put the terrain of (1,1) is sea --> true")
    });
    let directions = DIRECTIONS.map(|(name, _)| {
        constant(name, Type::Direction).manual(
            "One of the eight directions. East is +x and south is +y.",
            "move \"Red Baron\" 2 units northeast\nput the location of \"Red Baron\" --> 30,38",
        )
    });
    kinds.into_iter().chain(owners).chain(terrains).chain(directions)
}
