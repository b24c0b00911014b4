//! Calls the game's words at random, with any values at all, and checks after each that the view
//! equals a plain recount from the world and that the roll has not changed.

use std::collections::BTreeMap;

use muster_compiler::diagnostics::FileId;
use muster_vm::bytecode::{Bytecode, Class, HandlerId, Receiver, Scope};
use muster_vm::{
    Account, Body, Category, Form, Handle, Memory, Noun, Owner, Plain, Type, Value, When, Word,
};

use super::Player;
use crate::dice::{Dice, Stream};
use crate::ids::Seat;
use crate::log::Log;
use crate::map::{Cells, DIRECTIONS, Point};
use crate::nouns::{self, Field, GROUP, PIECE, short};
use crate::rules::{Domain, Kind};
use crate::setup::WorldFile;
use crate::turn::Turn;
use crate::words::{perform, vocabulary};
use crate::world::World;

const FRONT: &str = include_str!("../../../tests/worlds/front.toml");
const OWNERS: [Option<Owner>; 4] =
    [None, Some(Owner::Friendly), Some(Owner::Enemy), Some(Owner::Neutral)];

/// The containers, owner and noun of each object, worked out afresh.
type Census = BTreeMap<Handle, (Vec<Handle>, Option<Owner>, Noun)>;

#[test]
fn the_view_is_a_recount_and_the_roll_stands() {
    let mut deeds = BTreeMap::new();
    for seed in 0..12 {
        let mut file = WorldFile::parse(FRONT, FileId(0)).unwrap();
        file.fog = seed % 2 == 0;
        Kind::ALL.into_iter().for_each(|kind| file.rules[kind].days = 2);
        play(&file, seed, &mut deeds);
    }
    let idle: Vec<_> = host_words()
        .filter(|(_, word)| !deeds.contains_key(word.name))
        .map(|(_, word)| word.name)
        .collect();
    assert_eq!(idle, [""; 0], "these words never succeeded");
}

fn host_words() -> impl Iterator<Item = (u16, &'static Word)> {
    vocabulary().words.iter().filter_map(|word| {
        if let Body::Host(number) | Body::Distance { otherwise: number, .. } = word.body {
            Some((number, word))
        } else {
            None
        }
    })
}

/// Enough of a script for tags and contacts.
fn script() -> Bytecode {
    let class = |bit: u64| Class { name: format!("class{bit}"), lineage: 1u64 << bit | 1 << 6 };
    Bytecode {
        classes: (0..9).map(class).collect(),
        entries: vec![("contact".into(), HandlerId(0))],
        receivers: vec![Receiver {
            message: "contact".into(),
            scope: Scope::Player,
            regional: false,
            contact: None,
        }],
        ..Bytecode::default()
    }
}

fn play(file: &WorldFile, seed: u64, deeds: &mut BTreeMap<&str, usize>) {
    let (opening, mut dice) = (file.opening(seed), Dice::new(seed, Stream::Map));
    let mut world = World::new(&opening, file.rules.clone(), file.fog, seed);
    let mut account = Account::new(Memory::new(1 << 30), Stream::Map.random(seed));
    let mut players = Seat::BOTH.map(|seat| {
        Player::new(&world, seat, &opening.names[seat.index()], &script(), account.memory().clone())
    });
    let (commands, questions): (Vec<_>, Vec<_>) =
        host_words().partition(|(_, word)| matches!(word.form, Form::Command(_)));
    for day in 1..=12 {
        world.day = day;
        for player in &mut players {
            world.upkeep(player.seat);
            player.begin_turn(&mut world);
            player.take_roll();
            let roll = census(&world, player);
            let mut turn =
                Turn { world: &mut world, player, log: &mut Log::default(), account: &mut account };
            for _ in 0..60 {
                let words = if dice.chance(70) { &commands } else { &questions };
                let (number, word) = dice.pick(words);
                let count =
                    dice.between(*word.arity().start() as i32, *word.arity().end() as i32) as usize;
                let arguments: Vec<_> = word.parameters[..count]
                    .iter()
                    .map(|it| argument(it.takes, &mut turn, &mut dice))
                    .collect();
                let is_done =
                    |result: Value| result.is_empty() || !matches!(word.form, Form::Command(_));
                if perform(number, &mut turn, &arguments).is_ok_and(is_done) {
                    *deeds.entry(word.name).or_default() += 1;
                }
                audit(turn.world, turn.player, &roll, &mut dice);
            }
            for piece in turn.player.own_pieces(When::Roll).to_vec() {
                turn.player.unit(piece).map(|unit| turn.advance(unit)).ok();
                audit(turn.world, turn.player, &roll, &mut dice);
            }
            world.burn_fuel(player.seat);
        }
    }
}

/// Mostly a value of the type that is asked for.
fn argument(wanted: Type, turn: &mut Turn<'_>, dice: &mut Dice) -> Value {
    let any = [
        Type::Number,
        Type::Text,
        Type::Point,
        Type::Object,
        Type::Objects,
        Type::Kind,
        Type::Array,
        Type::Boolean,
    ];
    let wanted = if wanted == Type::Any || dice.chance(5) { dice.pick(&any) } else { wanted };
    let handles = turn.player.view.rows.len();
    let own = turn.player.own_pieces(When::Roll).to_vec();
    match wanted {
        Type::Number if dice.chance(10) => {
            dice.pick(&[f64::NAN, f64::INFINITY, -1e300, 0.5, 4e9]).into()
        }
        Type::Number => dice.between(-1, 15).into(),
        Type::Class => dice.between(5, 9).into(),
        Type::Text => {
            short(dice.pick(&["", "red", "blue", "red.1", "blue.1.2", "Keep", "#1", "1001", "*"]))
                .into()
        }
        Type::Kind => dice.pick(&Kind::ALL).into(),
        Type::Direction => short(dice.pick(&DIRECTIONS).0).into(),
        Type::Point if dice.chance(10) => Point::new(i32::MIN, i32::MAX).into(),
        Type::Point => Point::new(dice.between(0, 21), dice.between(0, 11)).into(),
        Type::Place => argument(dice.pick(&[Type::Point, Type::Object]), turn, dice),
        Type::Objects if !own.is_empty() && dice.chance(60) => dice.pick(&own).into(),
        Type::Objects => argument(dice.pick(&[Type::Array, Type::Object]), turn, dice),
        Type::Object if dice.chance(20) => argument(Type::Text, turn, dice),
        Type::Object => Handle(dice.below(handles) as u32).into(),
        Type::Array => turn.account.new_list(dice.shuffled(own).into_iter().take(3)).unwrap(),
        _ => true.into(),
    }
}

fn audit(world: &World, player: &mut Player, roll: &Census, dice: &mut Dice) {
    audit_own_pieces(world, player);
    audit_enemies(world, player);
    // Lists that are built now must be kept up from here on.
    for when in [When::Roll, When::Present] {
        let container =
            Handle(dice.below(player.view.rows.len()) as u32 * u32::from(dice.chance(80)));
        player.build(
            when,
            container,
            Category { owner: dice.pick(&OWNERS), noun: Noun(dice.below(14) as u8) },
        );
        player.build(when, container, Category { owner: None, noun: PIECE });
    }
    audit_lists(player, When::Roll, roll.clone());
    audit_lists(player, When::Present, census(world, player));
}

fn audit_own_pieces(world: &World, player: &Player) {
    for index in world.pieces(player.seat) {
        let (piece, truth) = (player.handle_of_piece(index).unwrap(), &world[index]);
        let fuel = (truth.id.kind.domain() == Domain::Air).then_some(u32::from(truth.fuel));
        let expected: [Plain; 4] = [
            truth.at.into(),
            u32::from(truth.hits).into(),
            u32::from(truth.moves).into(),
            fuel.into(),
        ];
        assert_eq!(
            [Field::Location, Field::Hits, Field::Moves, Field::Fuel]
                .map(|field| player.field(piece, field)),
            expected
        );
        assert_eq!(player.text(piece), truth.id.to_string());
        assert!(truth.aboard.is_none_or(|ship| world[ship].at == truth.at && world[ship].cargo.contains(&index)));
        assert!(truth.cargo.len() <= world.rules[truth.id.kind].capacity.into());
        assert!(truth.aboard.is_some() || player.chart.is_open(truth.id.kind.domain(), truth.at));
        assert!(world.map.size().neighbors(truth.at).all(|cell| player.chart.is_known(cell)));
    }
}

fn audit_enemies(world: &World, player: &Player) {
    let mut blocked = Cells::none(world.map.size());
    for index in world.pieces(player.seat.other()) {
        let truth = &world[index];
        assert!(!world.held_by(player.seat).contains(truth.at));
        match player.handle_of_piece(index).filter(|&piece| !player.is_gone(piece)) {
            Some(piece) => {
                assert!(world.is_exposed(index));
                assert_eq!(
                    (player[piece].now.at, player.piece(piece).unwrap().hits),
                    (Some(truth.at), truth.hits)
                );
                blocked.insert(truth.at);
            }
            None => assert!(
                truth.hidden
                    || !world.is_exposed(index)
                    || world.fog && !world.held_by(player.seat).touches(truth.at)
            ),
        }
    }
    for (index, truth) in world.cities() {
        let city = player.handle_of_city(index);
        assert_eq!(city.is_some(), player.chart.is_known(truth.at));
        assert_eq!(
            city.is_some_and(|city| player.is_friendly(city)),
            truth.owner == Some(player.seat)
        );
        blocked.set(truth.at, city.is_some() && truth.owner != Some(player.seat));
    }
    assert_eq!(player.chart.blocked(), &blocked);
}

fn census(world: &World, player: &Player) -> Census {
    let region = |at| player.region_at(at).unwrap();
    let mut census = Census::new();
    for at in world.map.size().points().filter(|&at| player.chart.is_known(at)) {
        let noun = if world.map.is_land(at) { nouns::CONTINENT } else { nouns::OCEAN };
        census.entry(region(at)).or_insert((Vec::new(), Some(Owner::Neutral), noun));
        if let Some(city) = player.city_at(world, at) {
            census.insert(city, (vec![region(at)], player.view[city].owner, nouns::CITY));
        }
        for &index in world.occupants(at) {
            let Some(piece) = player.handle_of_piece(index).filter(|&piece| !player.is_gone(piece))
            else {
                continue;
            };
            let ship = world[index].aboard.and_then(|ship| player.handle_of_piece(ship));
            let containers =
                [Some(region(at)), player.city_at(world, at), ship].into_iter().flatten().collect();
            let owner =
                if world[index].owner == player.seat { Owner::Friendly } else { Owner::Enemy };
            census.insert(piece, (containers, Some(owner), world[index].id.kind.noun()));
        }
    }
    census
}

fn audit_lists(player: &Player, when: When, mut census: Census) {
    // Groups enter the roll at once.
    let groups = player.groups.iter().filter(|&&group| !player.is_gone(group));
    census.extend(groups.map(|&group| (group, (Vec::new(), Some(Owner::Friendly), GROUP))));
    let mut order: Vec<_> = census.iter().collect();
    order.sort_by(|&(&one, _), &(&other, _)| {
        let by_priority = player[other].priority.partial_cmp(&player[one].priority).unwrap();
        by_priority.then(player.rank(one).cmp(&player.rank(other)))
    });
    for &(container, category) in player.view.roster(when).built() {
        let wanted = category.owner.or(nouns::is_piece(category.noun).then_some(Owner::Friendly));
        let fitting = order.iter().filter(|&&(&object, (containers, owner, noun))| {
            let is_member = player[object].group.is_some_and(|member| member.group == container);
            (container == Handle::PLAYER || is_member || containers.contains(&container))
                && (wanted.is_none() || wanted == *owner)
                && (category.noun == *noun || category.noun == PIECE && nouns::is_piece(*noun))
        });
        let expected: Vec<Handle> = fitting.map(|&(&object, _)| object).collect();
        assert_eq!(
            player.built(when, container, category),
            expected,
            "{when:?} {category:?} in {}",
            player.label(container)
        );
    }
}
