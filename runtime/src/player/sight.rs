//! How a player learns of the world: the one place where the truth enters its view.

use std::cmp::Reverse;

use muster_vm::{Handle, Owner, Plain, When};

use super::{CityFacts, Facts, Message, PieceFacts, Player, Standing};
use crate::ids::{CityId, Id, RegionId, Seat};
use crate::map::{Cells, Point};
use crate::nouns::{CITY, CONTINENT, Field, OCEAN, PIECE, short};
use crate::rules::{Domain, Kind};
use crate::world::{CityIndex, News, PieceIndex, World};

/// The handles of the world's things, and what has been looked at in this turn.
pub struct Sight {
    regions: [Option<Handle>; 100],
    cities: Vec<Option<Handle>>,
    /// An enemy piece has the handle that it had when last seen.
    pieces: Vec<Option<Handle>>,
    /// For each `Eye`, the cells whose enemy pieces it has looked at. They stay put all turn.
    surveyed: [Cells; 3],
    /// The enemy cities whose production a spy has read in this turn.
    spied: Vec<Handle>,
    /// Where the enemy's pieces stood at the opening, which raises no events. Empty after the first roll.
    opening: Vec<(PieceIndex, Point)>,
    is_opening: bool,
}

/// How much a viewer makes out.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Eye {
    Plain,
    Detector,
    Spy,
}

/// What is seen at one moment, gathered so that ties can be put in order.
#[derive(Default)]
struct Glimpse {
    regions: Vec<(RegionId, bool)>,
    cities: Vec<CityIndex>,
    enemies: Vec<PieceIndex>,
    spied_pieces: Vec<PieceIndex>,
    spied_cities: Vec<CityIndex>,
}

impl Sight {
    pub(super) fn new(world: &World, seat: Seat) -> Self {
        Self {
            regions: [None; 100],
            cities: vec![None; world.cities().count()],
            pieces: Vec::new(),
            surveyed: std::array::from_fn(|_| Cells::none(world.map.size())),
            spied: Vec::new(),
            opening: world.pieces(seat.other()).map(|piece| (piece, world[piece].at)).collect(),
            is_opening: true,
        }
    }
}

impl Eye {
    fn of(kind: Kind) -> Self {
        match kind {
            Kind::Spy => Self::Spy,
            _ if kind.is_detector() => Self::Detector,
            _ => Self::Plain,
        }
    }
}

impl Player {
    pub fn region_at(&self, at: Point) -> Option<Handle> {
        self.sight.regions[self.chart.region_at(at)?.number()]
    }

    pub(super) fn handle_of_city(&self, city: CityIndex) -> Option<Handle> {
        self.sight.cities[city.position()]
    }

    pub fn handle_of_piece(&self, piece: PieceIndex) -> Option<Handle> {
        self.sight.pieces.get(piece.position()).copied().flatten()
    }

    /// The known city in a cell.
    pub fn city_at(&self, world: &World, at: Point) -> Option<Handle> {
        self.handle_of_city(world.city_at(at)?)
    }

    /// The pieces in a cell that are the player's own, or in sight.
    pub(super) fn pieces_at(&self, world: &World, at: Point) -> impl Iterator<Item = Handle> {
        let handles = world.occupants(at).iter().filter_map(|&piece| self.handle_of_piece(piece));
        handles.filter(|&piece| !self.is_gone(piece))
    }

    pub(super) fn see_opening(&mut self, world: &World) {
        let mut glimpse = Glimpse::default();
        if !world.fog {
            let first_cell = |id| world.map.region(id)?.iter().next();
            glimpse.regions.extend((0..100).filter_map(|number| {
                let id = RegionId::from_number(number);
                Some((id, world.map.is_land(first_cell(id)?)))
            }));
            glimpse.cities.extend(world.cities().map(|(index, _)| index));
        }
        self.lookouts(world).for_each(|(at, _)| self.look_at_land(world, at, &mut glimpse));
        self.take_in(world, glimpse);
        let capital = world.cities().find(|(_, city)| city.owner == Some(self.seat));
        self.capital = capital.and_then(|(index, _)| self.handle_of_city(index));
        world.pieces(self.seat).for_each(|piece| _ = self.add_own_piece(world, piece));
        // A ship may be younger than its cargo, so pieces are placed once all have handles.
        world.pieces(self.seat).for_each(|piece| self.refresh_piece(world, piece));
        self.sight.is_opening = false;
    }

    /// Where the player's cities and pieces are, and how well each sees.
    fn lookouts<'w>(&self, world: &'w World) -> impl Iterator<Item = (Point, Eye)> + use<'w> {
        let seat = self.seat;
        let cities = world.cities().filter(move |(_, city)| city.owner == Some(seat));
        let pieces =
            world.pieces(seat).map(|piece| (world[piece].at, Eye::of(world[piece].id.kind)));
        cities.map(|(_, city)| (city.at, Eye::Plain)).chain(pieces)
    }

    /// Learns of the enemy's turn and of the upkeep, and spots what is in sight now.
    pub fn begin_turn(&mut self, world: &mut World) {
        self.day = world.day;
        let news = world.take_news(self.seat);
        self.hear(world, &news);
        let world = &*world;
        world.pieces(self.seat).for_each(|piece| self.refresh_piece(world, piece));
        for city in std::mem::take(&mut self.sight.spied) {
            self.set_field(city, Field::Production, Plain::EMPTY);
        }
        for (index, _) in
            world.cities().filter(|(_, city)| city.owner == Some(self.seat)).collect::<Vec<_>>()
        {
            self.refresh_production(world, index);
        }
        self.spot_at_roll(world);
        self.raise_contacts_at_roll(world, &news);
    }

    fn spot_at_roll(&mut self, world: &World) {
        self.sight.surveyed.iter_mut().for_each(Cells::clear);
        self.chart.forget_enemies();
        let mut glimpse = Glimpse::default();
        if !world.fog {
            glimpse.cities.extend(world.cities().map(|(index, _)| index));
            let is_visible = |&piece: &PieceIndex| world.is_exposed(piece) && !world[piece].hidden;
            glimpse.enemies.extend(world.pieces(self.seat.other()).filter(is_visible));
        }
        self.lookouts(world).for_each(|(at, eye)| self.look(world, at, eye, &mut glimpse));
        self.take_in(world, glimpse);

        let is_lost = |&&piece: &&Handle| {
            !self.is_friendly(piece) && self.piece(piece).is_some_and(|it| it.sighted != self.day)
        };
        let lost: Vec<Handle> = self
            .family(When::Present, Handle::PLAYER, PIECE)
            .iter()
            .filter(is_lost)
            .copied()
            .collect();
        lost.into_iter().for_each(|piece| self.lose_piece(piece));
        for (piece, at) in std::mem::take(&mut self.sight.opening) {
            if let Some(piece) = self.handle_of_piece(piece) {
                self.piece_mut(piece).came_from = Some(at);
            }
        }
    }

    /// Follows a piece, with its cargo, to the cell that it has stepped to, and looks out from there.
    pub fn see_step(&mut self, world: &World, piece: PieceIndex) {
        let mut glimpse = Glimpse::default();
        let party = || std::iter::once(piece).chain(world[piece].cargo.iter().copied());
        party().for_each(|member| {
            self.look(world, world[member].at, Eye::of(world[member].id.kind), &mut glimpse)
        });
        self.take_in(world, glimpse);
        party().for_each(|member| self.refresh_piece(world, member));
    }

    /// Sees the hidden pieces that one of the player's has tried to step onto.
    pub fn see_hidden(&mut self, world: &World, at: Point) {
        let mut glimpse = Glimpse::default();
        self.survey(world, at, Eye::Detector, &mut glimpse);
        self.take_in(world, glimpse);
    }

    /// Learns what the player's own attack on a cell has done.
    pub fn see_attack(
        &mut self,
        world: &mut World,
        attacker: PieceIndex,
        at: Point,
        defenders: &[Handle],
    ) {
        self.refresh_piece(world, attacker);
        for &defender in defenders {
            match world[self.piece_mut(defender).index].hits {
                0 => self.lose_piece(defender),
                hits => self.set_hits(defender, hits),
            }
        }
        if !defenders.is_empty() {
            self.chart.note_obstacle(at, defenders.iter().any(|&defender| !self.is_gone(defender)));
        }
        self.catch_up(world);
    }

    /// Learns what the player's own command has done.
    pub fn catch_up(&mut self, world: &mut World) {
        let news = world.take_news(self.seat);
        self.hear(world, &news);
    }

    fn hear(&mut self, world: &World, news: &[News]) {
        for &item in news {
            match item {
                News::Built(city, index) => {
                    let piece = self.add_own_piece(world, index);
                    self.refresh_piece(world, index);
                    self.mail.post(Message::Built, self.handle_of_city(city), piece);
                    self.mail.post(Message::Created, Some(piece), Plain::EMPTY);
                }
                News::Hit(piece, enemy) => {
                    self.mail.post(Message::Hit, self.handle_of_piece(piece), enemy)
                }
                News::Destroyed(piece, cause) => {
                    self.refresh_piece(world, piece);
                    self.mail.post(Message::Destroyed, self.handle_of_piece(piece), cause);
                }
                News::Captured(city) => {
                    self.change_hands(world, city, Owner::Friendly, Message::Captured);
                    let mut glimpse = Glimpse::default();
                    self.look(world, world[city].at, Eye::Plain, &mut glimpse);
                    self.take_in(world, glimpse);
                }
                News::Lost(city) => self.change_hands(world, city, Owner::Enemy, Message::Lost),
                News::Bombed(city) => {
                    self.change_hands(world, city, Owner::Neutral, Message::Bombed)
                }
            }
        }
    }

    fn change_hands(&mut self, world: &World, city: CityIndex, owner: Owner, message: Message) {
        self.place_city(world, city, owner);
        self.mail.post(message, self.handle_of_city(city), Plain::EMPTY);
    }

    fn look(&mut self, world: &World, at: Point, eye: Eye, glimpse: &mut Glimpse) {
        self.look_at_land(world, at, glimpse);
        let enemies = world.held_by(self.seat.other());
        if enemies.touches(at) {
            for cell in at.around().into_iter().filter(|&cell| enemies.contains(cell)) {
                self.survey(world, cell, eye, glimpse);
            }
        }
        if eye == Eye::Spy {
            let cities = at.around().into_iter().filter_map(|cell| world.city_at(cell));
            glimpse
                .spied_cities
                .extend(cities.filter(|&city| world[city].owner == Some(self.seat.other())));
        }
    }

    fn look_at_land(&mut self, world: &World, at: Point, glimpse: &mut Glimpse) {
        self.chart.look_from(at, self.day, |cell| {
            let region = world.map.region_at(cell);
            if self.sight.regions[region.number()].is_none() {
                glimpse.regions.push((region, world.map.is_land(cell)));
            }
        });
        if world.city_cells().touches(at) {
            for city in at.around().into_iter().chain([at]).filter_map(|cell| world.city_at(cell)) {
                let known_owner =
                    self.handle_of_city(city).and_then(|known| self.view[known].owner);
                if known_owner != Some(self.relation_to(world[city].owner)) {
                    glimpse.cities.push(city);
                }
            }
        }
    }

    fn survey(&mut self, world: &World, at: Point, eye: Eye, glimpse: &mut Glimpse) {
        if self.sight.surveyed[eye as usize].contains(at) {
            return;
        }
        self.sight.surveyed[eye as usize].insert(at);
        for &piece in world.occupants(at) {
            if world.is_exposed(piece) && (eye >= Eye::Detector || !world[piece].hidden) {
                glimpse.enemies.push(piece);
                glimpse.spied_pieces.extend((eye == Eye::Spy).then_some(piece));
            }
        }
    }

    fn take_in(&mut self, world: &World, mut glimpse: Glimpse) {
        glimpse.regions.sort_unstable();
        glimpse.regions.dedup();
        glimpse.regions.into_iter().for_each(|(id, is_land)| self.discover_region(id, is_land));
        glimpse.cities.sort_unstable_by_key(|&city| world[city].id);
        for city in glimpse.cities {
            self.place_city(world, city, self.relation_to(world[city].owner));
        }
        glimpse.enemies.sort_unstable_by_key(|&index| {
            let piece = &world[index];
            (piece.at.reading_order(), piece.id.kind, Reverse(piece.hits), index)
        });
        glimpse.enemies.into_iter().for_each(|piece| self.spot(world, piece));
        glimpse.spied_pieces.sort_unstable();
        glimpse.spied_pieces.into_iter().for_each(|piece| self.read_id(world, piece));
        glimpse.spied_cities.into_iter().for_each(|city| self.read_production(world, city));
    }

    fn relation_to(&self, owner: Option<Seat>) -> Owner {
        owner.map_or(
            Owner::Neutral,
            |seat| if seat == self.seat { Owner::Friendly } else { Owner::Enemy },
        )
    }

    fn discover_region(&mut self, id: RegionId, is_land: bool) {
        let region =
            self.add(Facts::Region(id), if is_land { CONTINENT } else { OCEAN }, &id.to_string());
        self.sight.regions[id.number()] = Some(region);
        self.place(region, Standing { owner: Some(Owner::Neutral), ..Standing::default() });
        self.introduce(region, Id::Region(id));
    }

    /// The object for a city's ID, which has nothing else until the city is discovered.
    fn city_with_id(&mut self, id: CityId) -> Handle {
        self.by_id.get(&Id::City(id)).copied().unwrap_or_else(|| {
            let city = self.add(
                Facts::City(CityFacts { id, index: None, days_left: None }),
                CITY,
                &id.to_string(),
            );
            self.by_id.insert(Id::City(id), city);
            city
        })
    }

    fn place_city(&mut self, world: &World, index: CityIndex, owner: Owner) {
        let (known, at) = (self.handle_of_city(index), world[index].at);
        let city = known.unwrap_or_else(|| self.city_with_id(world[index].id));
        if self.view[city].owner == Some(owner) {
            return;
        }
        self.sight.cities[index.position()] = Some(city);
        self.city_mut(city).index = Some(index);
        self.place(
            city,
            Standing {
                at: Some(at),
                region: self.region_at(at),
                owner: Some(owner),
                ..self[city].now
            },
        );
        self.chart.note_city(at, owner == Owner::Friendly);
        self.sight.spied.retain(|&spied| spied != city);
        self.refresh_production(world, index);
        if known.is_none() {
            self.introduce(city, Id::City(world[index].id));
            self.mail.post(
                Message::Discovered,
                Some(city).filter(|_| !self.sight.is_opening),
                Plain::EMPTY,
            );
        }
    }

    /// Copies the production of the player's own city, and blanks that of any other.
    pub fn refresh_production(&mut self, world: &World, index: CityIndex) {
        let Some(city) = self.handle_of_city(index) else { return };
        let builds = world[index].builds.filter(|_| self.is_friendly(city));
        self.city_mut(city).days_left =
            builds.map(|kind| world.rules[kind].days - world[index].work);
        self.set_field(city, Field::Production, builds);
    }

    fn read_production(&mut self, world: &World, index: CityIndex) {
        let Some(city) = self.handle_of_city(index) else { return };
        self.set_field(city, Field::Production, world[index].builds);
        if !self.sight.spied.contains(&city) {
            self.sight.spied.push(city);
        }
    }

    fn add_piece(&mut self, index: PieceIndex, kind: Kind, text: &str) -> Handle {
        let piece = self.add(Facts::Piece(PieceFacts::new(index, kind)), kind.noun(), text);
        self[piece].now.classes = kind.classes();
        if self.sight.pieces.len() <= index.position() {
            self.sight.pieces.resize(index.position() + 1, None);
        }
        self.sight.pieces[index.position()] = Some(piece);
        piece
    }

    fn add_own_piece(&mut self, world: &World, index: PieceIndex) -> Handle {
        let piece = self.add_piece(index, world[index].id.kind, "");
        self.read_id(world, index);
        piece
    }

    fn read_id(&mut self, world: &World, index: PieceIndex) {
        let id = world[index].id;
        let Some(piece) = self.handle_of_piece(index) else { return };
        if self.piece_mut(piece).id.replace(id).is_none() {
            self.piece_mut(piece).origin = Some(self.city_with_id(id.origin));
            let row = &mut self.view[piece];
            row.alias = std::mem::replace(&mut row.text, short(&id.to_string()));
            self.introduce(piece, Id::Piece(id));
        }
    }

    /// Copies the state of the player's own piece.
    pub fn refresh_piece(&mut self, world: &World, index: PieceIndex) {
        let (Some(piece), truth) = (self.handle_of_piece(index), &world[index]) else { return };
        if self.is_gone(piece) {
            return;
        }
        let (city, ship) = (
            self.city_at(world, truth.at),
            truth.aboard.and_then(|ship| self.handle_of_piece(ship)),
        );
        let (at, region) = (Some(truth.at), self.region_at(truth.at));
        self.place(
            piece,
            Standing { at, region, city, ship, owner: Some(Owner::Friendly), ..self[piece].now },
        );
        self.set_hits(piece, truth.hits);
        self.set_field(piece, Field::Moves, u32::from(truth.moves));
        self.set_field(
            piece,
            Field::Fuel,
            (truth.id.kind.domain() == Domain::Air).then_some(u32::from(truth.fuel)),
        );
        let facts = self.piece_mut(piece);
        (facts.hidden, facts.age) = (Some(truth.hidden), Some(world.day - truth.born));
        if truth.hits == 0 {
            self.lose_piece(piece);
        }
    }

    fn spot(&mut self, world: &World, index: PieceIndex) {
        let truth = &world[index];
        let is_recognised = |&piece: &Handle| {
            !self.is_gone(piece) || self.piece(piece).is_some_and(|it| it.id.is_some())
        };
        let piece = self.handle_of_piece(index).filter(is_recognised).unwrap_or_else(|| {
            let piece =
                self.add_piece(index, truth.id.kind, &format!("#{}", self.tagged.len() + 1));
            self.tagged.push(piece);
            piece
        });
        if std::mem::replace(&mut self.piece_mut(piece).sighted, world.day) == world.day {
            return;
        }
        self.piece_mut(piece).came_from =
            self[piece].standing(When::Present).and_then(|standing| standing.at);
        if self.is_gone(piece) {
            self.take_name_back(piece);
        }
        let (at, region) = (Some(truth.at), self.region_at(truth.at));
        self.place(piece, Standing { at, region, owner: Some(Owner::Enemy), ..self[piece].now });
        self.set_hits(piece, truth.hits);
        self.chart.note_obstacle(truth.at, true);
    }

    fn set_hits(&mut self, piece: Handle, hits: u16) {
        self.piece_mut(piece).hits = hits;
        self.set_field(piece, Field::Hits, u32::from(hits));
    }

    fn lose_piece(&mut self, piece: Handle) {
        self.set_hits(piece, 0);
        self.remove(piece);
        self.names.departed.push(piece);
    }
}
