//! The cities, pieces and names of a world file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use muster_compiler::diagnostics::{Diagnostic, Span, closest, codes};

use super::{Reader, schema};
use crate::ids::{CityId, Id, PieceId, Seat};
use crate::map::{Map, Table};
use crate::naming;
use crate::rules::{Domain, Kind, Rules};
use crate::setup::{CITY_LIMIT, Opening, OpeningCity, OpeningPiece};

const PIECE_ID: &str =
    "the ID of a piece, such as \"1205-02-007\": its city, a kind from 01 to 09, and a serial";

/// Where each value was first written.
type Seen<T> = BTreeMap<T, Range<usize>>;

impl Reader<'_> {
    fn check_unique<T: Ord>(
        &mut self,
        seen: &mut Seen<T>,
        value: T,
        place: Range<usize>,
        message: impl Fn() -> String,
    ) {
        let first = seen.entry(value).or_insert(place.clone()).clone();
        if first != place {
            self.report_twice(place, first, message());
        }
    }

    pub(super) fn cities(&mut self, entries: &[schema::City], map: &Map) -> Vec<OpeningCity> {
        let (mut ids, mut cells, mut counts) = (Seen::new(), Seen::new(), [0; 100]);
        let mut cities = Vec::new();
        for entry in entries {
            let id = entry.id.get_ref();
            let message = || format!("two cities have the ID \"{id}\"");
            let is_new = self
                .faultless(|reader| reader.check_unique(&mut ids, id, entry.id.span(), message));
            let Some(city) = is_new.and_then(|()| self.city(entry, map)) else { continue };
            self.check_unique(&mut cells, city.at.reading_order(), entry.at.span(), || {
                "two cities share a cell".into()
            });
            let count = &mut counts[city.id.continent().number()];
            *count += 1;
            if *count == CITY_LIMIT + 1 {
                self.report(
                    codes::WORLD_LIMIT,
                    entry.id.span(),
                    format!("a continent has at most {CITY_LIMIT} cities"),
                );
            }
            cities.push(city);
        }
        cities
    }

    fn city(&mut self, entry: &schema::City, map: &Map) -> Option<OpeningCity> {
        let id = self.id(&entry.id, CityId::parse, "the ID of a city, which is four digits");
        let owner = entry.owner.as_ref().and_then(|owner| self.seat(owner));
        let builds =
            entry.builds.as_ref().map_or(Some(Kind::Army), |builds| self.production(builds));
        let (at, id) = (self.cell(&entry.at, map.size())?, id?);
        if !map.is_land(at) {
            return self.wrong(
                codes::WORLD_PLACE,
                entry.at.span(),
                format!("city \"{id}\" is at sea"),
            );
        }
        let continent = map.region_at(at);
        if id.continent() != continent {
            let named = id.continent();
            let message = match map.region(named).and_then(|cells| cells.iter().next()) {
                Some(cell) if map.is_land(cell) => format!(
                    "an ID that starts with {named} belongs on continent \"{named}\", and this city is on other land"
                ),
                Some(_) => format!(
                    "a city's ID starts with that of its continent, and \"{named}\" is an ocean"
                ),
                None => format!(
                    "this city is on continent \"{continent}\", so its ID must start with {continent}"
                ),
            };
            return self.wrong(codes::WORLD_ID, entry.id.span(), message);
        }
        if builds.is_some_and(|kind| kind.domain() == Domain::Sea) && !map.sea().touches(at) {
            let message = format!("city \"{id}\" is not beside the sea, so it cannot build ships");
            self.report(codes::WORLD_PLACE, entry.builds.as_ref()?.span(), message);
        }
        Some(OpeningCity { id, at, owner, builds })
    }

    fn production(&mut self, builds: &schema::Text) -> Option<Kind> {
        let name = builds.get_ref().trim();
        let kind = Kind::from_name(name);
        if kind.is_none() && !name.is_empty() {
            let (span, names) = (Span::new(self.file, builds.span()), Kind::ALL.map(Kind::name));
            let report = Diagnostic::new(
                codes::WORLD_VALUE,
                span,
                format!("\"{name}\" is not a kind of piece"),
            )
            .with_note(format!("the kinds are {}; \"\" builds nothing", names.join(", ")));
            let suggestion = closest(name, names).map(|name| format!("\"{name}\""));
            self.reports.push(report.with_suggestion(span, suggestion.as_deref()));
        }
        kind
    }

    pub(super) fn pieces(
        &mut self,
        entries: &[schema::Piece],
        opening: &Opening,
        rules: &Rules,
    ) -> Vec<OpeningPiece> {
        let origins: BTreeSet<CityId> = opening.cities.iter().map(|city| city.id).collect();
        let read = |reader: &mut Self| -> Vec<OpeningPiece> {
            entries
                .iter()
                .filter_map(|entry| reader.piece(entry, &opening.map, &origins, rules))
                .collect()
        };
        let Some(mut pieces) = self.faultless(read) else { return Vec::new() };
        self.check_counts(entries, &pieces, rules);
        if self.faultless(|reader| reader.embark(entries, &mut pieces, rules)).is_some() {
            self.check_places(entries, &pieces, opening);
        }
        pieces
    }

    fn piece(
        &mut self,
        entry: &schema::Piece,
        map: &Map,
        origins: &BTreeSet<CityId>,
        rules: &Rules,
    ) -> Option<OpeningPiece> {
        let (owner, at) = (self.seat(&entry.owner), self.cell(&entry.at, map.size()));
        let id = self.id(&entry.id, PieceId::parse, PIECE_ID)?;
        if !origins.contains(&id.origin) {
            self.report(
                codes::WORLD_ID,
                entry.id.span(),
                format!("there is no city \"{}\" to have made this piece", id.origin),
            );
        }
        let (kind, figures) = (id.kind, rules[id.kind]);
        let (mut hits, mut fuel) = (figures.hits, figures.range);
        self.set(&mut hits, "hits", &entry.hits, 1..=figures.hits.into());
        if self.applies(
            &entry.fuel,
            kind,
            kind.domain() == Domain::Air,
            "does not fly, so it has no `fuel`",
        ) {
            self.set(&mut fuel, "fuel", &entry.fuel, 0..=figures.range.into());
        }
        let hidden = entry.hidden.as_ref().map_or(kind.is_projectile(), |hidden| *hidden.get_ref());
        if hidden && !kind.can_hide() {
            self.report(
                codes::WORLD_VALUE,
                entry.hidden.as_ref()?.span(),
                format!("the {} cannot hide", kind.name()),
            );
        }
        Some(OpeningPiece { id, at: at?, owner: owner?, aboard: None, hidden, hits, fuel })
    }

    fn check_counts(&mut self, entries: &[schema::Piece], pieces: &[OpeningPiece], rules: &Rules) {
        let (mut ids, mut counts) = (Seen::new(), [0; 2]);
        for (entry, piece) in entries.iter().zip(pieces) {
            self.check_unique(&mut ids, piece.id, entry.id.span(), || {
                format!("two pieces have the ID \"{}\"", piece.id)
            });
            counts[piece.owner.index()] += 1;
            if counts[piece.owner.index()] == rules.pieces + 1 {
                self.report(
                    codes::WORLD_LIMIT,
                    entry.id.span(),
                    format!("a player has at most {} pieces", rules.pieces),
                );
            }
        }
    }

    fn embark(&mut self, entries: &[schema::Piece], pieces: &mut [OpeningPiece], rules: &Rules) {
        let positions: BTreeMap<PieceId, usize> =
            pieces.iter().map(|piece| piece.id).zip(0..).collect();
        let mut loads = vec![0; pieces.len()];
        for (position, entry) in entries.iter().enumerate() {
            let Some(aboard) = &entry.aboard else { continue };
            let Some(id) = self.id(aboard, PieceId::parse, PIECE_ID) else { continue };
            let Some(&ship) = positions.get(&id) else {
                self.report(codes::WORLD_ID, aboard.span(), format!("there is no piece \"{id}\""));
                continue;
            };
            loads[ship] += 1;
            match boarding_fault(&pieces[position], &pieces[ship], loads[ship], rules) {
                Some(fault) => self.report(
                    codes::WORLD_PLACE,
                    aboard.span(),
                    format!("{} \"{id}\" {fault}", id.kind.name()),
                ),
                None => pieces[position].aboard = Some(ship),
            }
        }
    }

    fn check_places(
        &mut self,
        entries: &[schema::Piece],
        pieces: &[OpeningPiece],
        opening: &Opening,
    ) {
        let map = &opening.map;
        let mut city_at = Table::filled(map.size(), None);
        opening.cities.iter().for_each(|city| city_at[city.at] = Some(city));
        let mut holder = Table::filled(map.size(), None);
        for (entry, piece) in entries.iter().zip(pieces).filter(|(_, piece)| piece.aboard.is_none())
        {
            let fault = match (piece.id.kind.domain(), city_at[piece.at]) {
                (_, Some(city)) if city.owner != Some(piece.owner) => {
                    "is in a city that its seat does not own"
                }
                _ if *holder[piece.at].get_or_insert(piece.owner) != piece.owner => {
                    "shares a cell with the other seat"
                }
                (Domain::Land, _) if !map.is_land(piece.at) => {
                    "is at sea, and not `aboard` a transport"
                }
                (Domain::Sea, city)
                    if map.is_land(piece.at)
                        && (city.is_none() || !map.sea().touches(piece.at)) =>
                {
                    "is on land, and not in a port"
                }
                _ => continue,
            };
            self.report(
                codes::WORLD_PLACE,
                entry.at.span(),
                format!("{} \"{}\" {fault}", piece.id.kind.name(), piece.id),
            );
        }
    }

    pub(super) fn names(
        &mut self,
        file: &schema::File,
        opening: &Opening,
    ) -> [Vec<(Id, String)>; 2] {
        let cities = opening.cities.iter().map(|city| Id::City(city.id));
        let ids: BTreeSet<Id> =
            cities.chain(opening.pieces.iter().map(|piece| Id::Piece(piece.id))).collect();
        let exists = |id: &Id| {
            matches!(id, Id::Region(id) if opening.map.region(*id).is_some()) || ids.contains(id)
        };
        let mut names: [Vec<_>; 2] = Default::default();
        for (key, table) in &file.names {
            match Seat::BOTH.into_iter().find(|seat| *key.get_ref() == seat.number().to_string()) {
                Some(seat) => names[seat.index()] = self.names_of_seat(table, exists),
                None => self.report(
                    codes::WORLD_KEY,
                    key.span(),
                    "names go under `[names.1]` or `[names.2]`",
                ),
            }
        }
        names
    }

    fn names_of_seat(
        &mut self,
        table: &BTreeMap<schema::Text, schema::Text>,
        exists: impl Fn(&Id) -> bool,
    ) -> Vec<(Id, String)> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(id, _)| id.span().start);
        let (mut taken, mut names) = (Seen::new(), Vec::new());
        for (id, name) in entries {
            match Id::parse(id.get_ref()).filter(&exists) {
                Some(id) => names.push((id, name.get_ref().clone())),
                None => self.report(
                    codes::WORLD_ID,
                    id.span(),
                    format!("nothing in this world has the ID \"{id}\""),
                ),
            }
            if let Some(fault) = naming::fault(name.get_ref()) {
                self.report(
                    codes::WORLD_VALUE,
                    name.span(),
                    format!("this cannot be a name: {fault}"),
                );
            }
            self.check_unique(&mut taken, naming::fold(name.get_ref()), name.span(), || {
                format!("two objects are named \"{name}\"")
            });
        }
        names
    }
}

fn boarding_fault(
    passenger: &OpeningPiece,
    ship: &OpeningPiece,
    load: usize,
    rules: &Rules,
) -> Option<String> {
    let capacity = rules[ship.id.kind].capacity;
    if !ship.id.kind.carries(passenger.id.kind) {
        Some(format!("cannot carry this {}", passenger.id.kind.name()))
    } else if ship.owner != passenger.owner {
        Some("belongs to the other seat".into())
    } else if ship.at != passenger.at {
        Some(format!("is in another cell, at [{}, {}]", ship.at.x, ship.at.y))
    } else {
        (load > capacity.into()).then(|| format!("has room for only {capacity}"))
    }
}
