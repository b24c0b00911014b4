//! The keys of a world file. Each value that can be wrong keeps its place in the text.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use crate::rules::Kind;

pub type Number = Spanned<i64>;
pub type Text = Spanned<String>;
pub type Coordinates = Spanned<Vec<i64>>;

/// Read first and alone, since a newer format may have keys that this one would refuse.
#[derive(Deserialize)]
pub struct Version {
    pub format: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(rename = "format")]
    _format: Option<i64>,
    pub fog: Option<bool>,
    pub map: Option<Text>,
    pub width: Option<Number>,
    pub height: Option<Number>,
    pub water: Option<Number>,
    pub cities: Option<Number>,
    #[serde(default)]
    pub continent: Vec<Region>,
    #[serde(default)]
    pub ocean: Vec<Region>,
    #[serde(default)]
    pub city: Vec<City>,
    #[serde(default)]
    pub piece: Vec<Piece>,
    #[serde(default)]
    pub names: BTreeMap<Text, BTreeMap<Text, Text>>,
    #[serde(default)]
    pub rules: Rules,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Region {
    pub id: Text,
    pub at: Coordinates,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct City {
    pub id: Text,
    pub at: Coordinates,
    pub owner: Option<Number>,
    pub builds: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub id: Text,
    pub at: Coordinates,
    pub owner: Number,
    pub aboard: Option<Text>,
    pub hidden: Option<Spanned<bool>>,
    pub hits: Option<Number>,
    pub fuel: Option<Number>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub capture: Option<Number>,
    pub days: Option<Number>,
    pub budget: Option<Number>,
    pub memory: Option<Number>,
    pub pieces: Option<Number>,
    army: Option<Figures>,
    fighter: Option<Figures>,
    transport: Option<Figures>,
    destroyer: Option<Figures>,
    submarine: Option<Figures>,
    carrier: Option<Figures>,
    battleship: Option<Figures>,
    missile: Option<Figures>,
    spy: Option<Figures>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figures {
    pub speed: Option<Number>,
    pub hits: Option<Number>,
    pub strength: Option<Number>,
    pub days: Option<Number>,
    pub range: Option<Number>,
    pub capacity: Option<Number>,
}

impl Rules {
    pub fn figures(&self, kind: Kind) -> Option<&Figures> {
        match kind {
            Kind::Army => &self.army,
            Kind::Fighter => &self.fighter,
            Kind::Transport => &self.transport,
            Kind::Destroyer => &self.destroyer,
            Kind::Submarine => &self.submarine,
            Kind::Carrier => &self.carrier,
            Kind::Battleship => &self.battleship,
            Kind::Missile => &self.missile,
            Kind::Spy => &self.spy,
        }
        .as_ref()
    }
}
