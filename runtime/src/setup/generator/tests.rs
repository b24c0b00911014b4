use std::collections::BTreeSet;

use super::{Recipe, generate};
use crate::ids::{RegionId, Seat};
use crate::map::{Size, bodies};
use crate::setup::{Opening, OpeningCity};

fn capital(opening: &Opening, seat: Seat) -> &OpeningCity {
    let mut owned = opening.cities.iter().filter(|city| city.owner == Some(seat));
    let capital = owned.next().unwrap();
    assert!(owned.next().is_none());
    capital
}

fn assert_sound(opening: &Opening) {
    let map = &opening.map;
    let regions: Vec<_> = RegionId::all().filter_map(|id| map.region(id)).collect();
    assert!(regions.iter().all(|cells| bodies(cells).len() == 1));
    assert_eq!(regions.iter().map(|cells| cells.count()).sum::<usize>(), map.size().area());
    let ids: BTreeSet<_> = opening.cities.iter().map(|city| city.id).collect();
    let cells: BTreeSet<_> = opening.cities.iter().map(|city| city.at.reading_order()).collect();
    assert_eq!((ids.len(), cells.len()), (opening.cities.len(), opening.cities.len()));
    assert!(
        opening
            .cities
            .iter()
            .all(|city| map.is_land(city.at) && map.region_at(city.at) == city.id.continent())
    );
    assert_ne!(capital(opening, Seat::One).at, capital(opening, Seat::Two).at);
}

#[test]
fn default_worlds_are_islands_with_fair_starts() {
    for seed in 0..60 {
        let opening = generate(&Recipe::default(), seed);
        assert_sound(&opening);
        assert_eq!(opening.cities.len(), 70);
        assert!((1_700..=1_900).contains(&opening.map.land().count()));
        assert!(bodies(opening.map.land()).len() >= 8);
        let [one, two] = Seat::BOTH.map(|seat| capital(&opening, seat));
        assert!(opening.map.sea().touches(one.at) && opening.map.sea().touches(two.at));
        assert_ne!(one.id.continent(), two.id.continent());
        assert!(one.at.distance(two.at) >= 20, "seed {seed}");
        let worth = |home: &OpeningCity| {
            opening.cities.iter().filter(|city| city.id.continent() == home.id.continent()).count()
        };
        assert!(
            worth(one).abs_diff(worth(two)) <= 1 && worth(one) >= 3,
            "seed {seed}: {} and {}",
            worth(one),
            worth(two)
        );
    }
}

#[test]
fn the_extremes_of_a_recipe_give_sound_worlds() {
    for (width, height, seeds) in [(10, 10, 40), (256, 10, 4), (10, 256, 4), (256, 256, 1)] {
        for water in [10, 50, 90] {
            for seed in 0..seeds {
                let recipe = Recipe::new(Size::new(width, height), water);
                assert_sound(&generate(&recipe, seed));
                assert_sound(&generate(&Recipe { cities: recipe.land_area() / 4, ..recipe }, seed));
            }
        }
    }
}

#[test]
fn a_seed_gives_one_map() {
    let opening = generate(&Recipe::default(), 1);
    let size = opening.map.size();
    let mut picture = String::new();
    for at in size.points() {
        picture.push(match opening.cities.iter().find(|city| city.at == at) {
            Some(city) => city.owner.map_or('O', |seat| char::from(b'0' + seat.number())),
            None if opening.map.is_land(at) => '+',
            None => '.',
        });
        picture.extend((at.x == size.width).then_some('\n'));
    }
    insta::assert_snapshot!(picture);
}
