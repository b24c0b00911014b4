//! Worlds from a seed. All arithmetic is on integers, so a seed gives one world everywhere.

mod cities;
mod terrain;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::Opening;
use crate::dice::{Dice, Stream};
use crate::ids::RegionId;
use crate::map::{Map, Point, Size};

/// What a generated world is to be like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    size: Size,
    /// The share of sea, in percent.
    water: usize,
    pub(super) cities: usize,
}

impl Default for Recipe {
    fn default() -> Self {
        Self::new(Size::new(Self::WIDTH, Self::HEIGHT), Self::WATER)
    }
}

impl Recipe {
    pub(super) const WIDTH: i32 = 100;
    pub(super) const HEIGHT: i32 = 60;
    pub(super) const WATER: usize = 70;

    /// Its cities stand as densely as in the default world.
    pub(super) fn new(size: Size, water: usize) -> Self {
        let mut recipe = Self { size, water, cities: 0 };
        recipe.cities = (recipe.land_area() * 70 / 1_800).max(2);
        recipe
    }

    pub(super) fn land_area(&self) -> usize {
        self.size.area() * (100 - self.water) / 100
    }
}

/// The cells of sea for each ocean, and the most oceans in one body of water.
const OCEAN_AREA: usize = 600;
const OCEANS_IN_A_SEA: usize = 16;

pub(super) fn generate(recipe: &Recipe, seed: u64) -> Opening {
    let dice = &mut Dice::new(seed, Stream::Map);
    let terrain = terrain::generate(recipe, dice);
    let mut seeds: Vec<Point> = terrain.continents.iter().map(|continent| continent[0]).collect();
    let mut spare = Map::REGION_LIMIT - terrain.continents.len() - terrain.waters.len();
    for water in &terrain.waters {
        let extra =
            (water.len() / OCEAN_AREA).saturating_sub(1).min(OCEANS_IN_A_SEA - 1).min(spare);
        spare -= extra;
        seeds.extend(scatter(water, 1 + extra, dice));
    }
    let ids = dice.shuffled(RegionId::all());
    let map = Map::new(terrain.land.clone(), ids.into_iter().zip(seeds).collect());
    let cities = cities::place(&map, &terrain, recipe.cities, dice);
    Opening { map: Arc::new(map), cities, pieces: Vec::new(), names: Default::default() }
}

/// Picks `count` different sites that keep away from each other, yet form no pattern.
fn scatter(sites: &[Point], count: usize, dice: &mut Dice) -> Vec<Point> {
    let mut chosen = Vec::new();
    scatter_more(&mut chosen, sites, count, dice);
    chosen
}

/// Adds to `chosen` until it has `count` sites, or there are no more.
fn scatter_more(chosen: &mut Vec<Point>, sites: &[Point], count: usize, dice: &mut Dice) {
    const CANDIDATES: usize = 6;
    let mut free: Vec<Point> =
        sites.iter().copied().filter(|site| !chosen.contains(site)).collect();
    while chosen.len() < count && !free.is_empty() {
        let room =
            |&index: &usize| chosen.iter().map(|other| other.squared_distance(free[index])).min();
        let best = (0..CANDIDATES).map(|_| dice.below(free.len())).max_by_key(room).unwrap_or(0);
        chosen.push(free.swap_remove(best));
    }
}
