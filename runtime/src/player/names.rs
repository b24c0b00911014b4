//! A player's private names.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use muster_vm::text::equal;
use muster_vm::{Fault, FaultKind, Handle, Noun, Outcome};

use super::Player;
use crate::ids::{CityId, Id, PieceId, is_digits};
use crate::naming::{self, NAME_LIMIT, Stock, fold};
use crate::nouns::{self, CITY, CONTINENT, OCEAN};
use crate::prices::NAME_BYTES;
use crate::rules::Kind;

/// No name of any sort is longer, with a kind and a serial or the numbers of a member after it.
const LONGEST_BYTES: usize = 4 * NAME_LIMIT + 32;

pub struct Names {
    /// By folded name. The default names of pieces and the names of members are worked out instead.
    index: BTreeMap<String, Handle>,
    /// What the world file calls objects that the player has yet to meet.
    prepared: BTreeMap<Id, String>,
    /// The world file's names, folded, which no stock name may take.
    reserved: BTreeSet<String>,
    /// How far each stock list has been drawn.
    drawn: [u32; 3],
    /// The pieces that have gone since the roll.
    pub(super) departed: Vec<Handle>,
}

impl Names {
    pub(super) fn new(prepared: &[(Id, String)]) -> Self {
        Self {
            index: BTreeMap::new(),
            prepared: prepared.iter().cloned().collect(),
            reserved: prepared.iter().map(|(_, name)| fold(name)).collect(),
            drawn: [0; 3],
            departed: Vec::new(),
        }
    }
}

impl Player {
    /// The name that an object has now. Only an undiscovered origin has none.
    pub fn name(&self, object: Handle) -> Cow<'_, str> {
        match &self[object].name {
            Some(name) => Cow::Borrowed(name),
            None if self.city(object).is_some() => Cow::Borrowed(""),
            None => {
                self.default_name(object, true).map_or(Cow::Borrowed(self.text(object)), Cow::Owned)
            }
        }
    }

    /// `Chicago Fighter 007`, or without the kind, for a piece whose ID is known.
    fn default_name(&self, piece: Handle, with_kind: bool) -> Option<String> {
        let facts = self.piece(piece)?;
        let (id, origin) = (facts.id?, facts.origin?);
        let city = self[origin].name.as_deref().unwrap_or(self.text(origin));
        Some(if with_kind {
            format!("{city} {} {:03}", id.kind.title(), id.serial)
        } else {
            format!("{city} {:03}", id.serial)
        })
    }

    /// The names that were given or drawn, in alphabetical order.
    pub(super) fn given_names(&self) -> impl Iterator<Item = (Handle, &str)> {
        self.names
            .index
            .values()
            .filter_map(|&object| Some((object, self[object].name.as_deref()?)))
    }

    /// Makes an object's ID known, and gives it its first name.
    pub(super) fn introduce(&mut self, object: Handle, id: Id) {
        self.by_id.insert(id, object);
        let is_unnamed = self[object].name.is_none();
        match self
            .names
            .prepared
            .remove(&id)
            .filter(|name| is_unnamed && self.holder(name).is_none())
        {
            Some(name) => self.register(object, name),
            None => self.draw_name(object),
        }
    }

    fn holder(&self, name: &str) -> Option<Handle> {
        self.names.index.get(&fold(name)).copied()
    }

    fn register(&mut self, object: Handle, name: String) {
        self.names.index.insert(fold(&name), object);
        self[object].name = Some(name.into());
    }

    /// Frees an object's name for others. The object remembers it.
    fn release_name(&mut self, object: Handle) {
        let folded = self[object].name.as_deref().map(fold);
        if let Some(folded) = folded.filter(|folded| self.names.index.get(folded) == Some(&object))
        {
            self.names.index.remove(&folded);
        }
    }

    pub(super) fn clear_name(&mut self, object: Handle) {
        self.release_name(object);
        self[object].name = None;
        let bytes = std::mem::take(&mut self[object].name_bytes);
        self.memory.release(bytes);
    }

    /// Gives a city or region the stock name that it had, or if that is taken, the next that is not.
    fn draw_name(&mut self, object: Handle) {
        let stock = match self.noun(object) {
            Some(CITY) => Stock::City,
            Some(CONTINENT) => Stock::Continent,
            Some(OCEAN) => Stock::Ocean,
            _ => return,
        };
        loop {
            if let Some(name) =
                self[object].stock_name.map(|position| stock.name(position as usize))
                && self.holder(&name).is_none()
                && !self.names.reserved.contains(&fold(&name))
            {
                return self.register(object, name);
            }
            self[object].stock_name = Some(self.names.drawn[stock as usize]);
            self.names.drawn[stock as usize] += 1;
        }
    }

    /// Fails unless this object, or a new one, may take a name.
    pub(super) fn check_name(&self, object: Option<Handle>, name: &str) -> Outcome<()> {
        let refuse = |why: &str| {
            let shown: String = name.chars().take(40).collect();
            Err(Fault::new(FaultKind::BadName, format!("\"{shown}\" cannot be a name here: {why}")))
        };
        if let Some(fault) = naming::fault(name) {
            return refuse(fault);
        }
        match self.holder(name).filter(|&holder| Some(holder) != object) {
            Some(holder) => refuse(&format!("it is taken by {}", self.label(holder))),
            None => Ok(()),
        }
    }

    pub(super) fn name_bytes(name: &str) -> usize {
        NAME_BYTES + 2 * name.len()
    }

    /// Gives an object a name, or with no text its default one.
    pub fn rename(&mut self, object: Handle, name: &str) -> Outcome<()> {
        if name.is_empty() && self.noun(object) != Some(nouns::GROUP) {
            self.clear_name(object);
            self.draw_name(object);
            return Ok(());
        }
        self.check_name(Some(object), name)?;
        self.memory.claim(Self::name_bytes(name))?;
        self.clear_name(object);
        self[object].name_bytes = Self::name_bytes(name);
        self.register(object, name.to_owned());
        Ok(())
    }

    /// Lets a piece that is seen again answer to its name, unless another has taken that.
    pub(super) fn take_name_back(&mut self, piece: Handle) {
        match self[piece].name.as_deref() {
            Some(name) if self.holder(name).is_none_or(|holder| holder == piece) => {
                self.register(piece, name.to_owned())
            }
            _ => self.clear_name(piece),
        }
    }

    pub(super) fn forget_the_gone(&mut self) {
        for piece in std::mem::take(&mut self.names.departed) {
            if self.is_gone(piece) {
                self.release_name(piece);
                self.strike_off(piece);
            }
        }
    }

    /// Whether a look-up may find an object: it is there now, or was in this turn.
    pub fn can_be_found(&self, object: Handle) -> bool {
        let was_seen_today = || self.piece(object).is_some_and(|piece| piece.sighted == self.day);
        self[object].is_present || self[object].then.is_some() || was_seen_today()
    }

    /// The object that has an ID, a tag or a name. With a kind, a default name may leave that out.
    pub fn look_up(&self, text: &str, noun: Option<Noun>) -> Option<Handle> {
        let found = if text.len() > LONGEST_BYTES {
            None
        } else if let Some(id) = Id::parse(text) {
            self.by_id.get(&id).copied()
        } else if let Some(tag) = text.strip_prefix('#') {
            self.with_tag(tag).filter(|&object| self.has_text(object, text))
        } else {
            let kind = noun.and_then(Kind::of_noun);
            self.holder(text)
                .or_else(|| self.with_default_name(text, kind))
                .or_else(|| self.with_member_name(text))
        };
        found.filter(|&object| self.can_be_found(object))
    }

    fn with_tag(&self, tag: &str) -> Option<Handle> {
        let (list, number) = tag
            .strip_prefix(['g', 'G'])
            .map_or((&self.tagged, tag), |number| (&self.groups, number));
        list.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied()
    }

    fn has_text(&self, object: Handle, text: &str) -> bool {
        let row = &self.view[object];
        [row.text, row.alias]
            .iter()
            .any(|own| own.as_text().is_some_and(|own| own.eq_ignore_ascii_case(text)))
    }

    fn with_default_name(&self, text: &str, kind: Option<Kind>) -> Option<Handle> {
        let (rest, serial) = text.rsplit_once(' ')?;
        let serial = PieceId::parse_serial(serial)?;
        let made_in = |city: &str, kind: Kind| {
            let origin = match self.holder(city) {
                Some(city) => self.city(city)?.id,
                None => CityId::parse(city)?,
            };
            self.by_id.get(&Id::Piece(PieceId { origin, kind, serial })).copied()
        };
        let in_full =
            rest.rsplit_once(' ').and_then(|(city, kind)| made_in(city, Kind::from_name(kind)?));
        in_full.or_else(|| made_in(rest, kind?))
    }

    fn with_member_name(&self, text: &str) -> Option<Handle> {
        let split = |text| {
            str::rsplit_once(text, '.')
                .filter(|(_, digits)| is_digits(digits) && !digits.starts_with('0'))
        };
        let (rest, last) = split(text)?;
        match split(rest) {
            Some((grid, column)) => {
                self.member_of_grid(self.holder(grid)?, column.parse().ok()?, last.parse().ok()?)
            }
            None => self.member_of_group(self.holder(rest)?, last.parse().ok()?),
        }
    }

    /// Whether an ID or a name is that of an object or its group. A piece that is gone still answers,
    /// so that its own script hears that it was destroyed.
    pub(super) fn is_called(&self, object: Handle, noun: Option<Noun>, text: &str) -> bool {
        let fits =
            |object: Handle| noun.is_none_or(|noun| self.view[object].nouns & noun.bit() != 0);
        let is_own_name = |object: Handle| {
            self[object]
                .name
                .as_deref()
                .is_some_and(|name| name.len() == text.len() && equal(name, text))
        };
        let is_group_name = self[object].group.is_some_and(|member| {
            is_own_name(member.group) && (fits(member.group) || fits(object))
        });
        let is_derived_name = || {
            let short = noun.and_then(Kind::of_noun).and_then(|_| self.default_name(object, false));
            let names = [self.default_name(object, true), short, self.member_name(object)];
            names.into_iter().flatten().any(|name| equal(&name, text))
        };
        let may_be_derived =
            text.ends_with(|last: char| last.is_ascii_digit()) && text.contains([' ', '.']);
        is_group_name
            || fits(object)
                && !text.is_empty()
                && (is_own_name(object)
                    || self.has_text(object, text)
                    || may_be_derived && is_derived_name())
    }

    /// An object as a message speaks of it: `city "Chicago"`.
    pub fn label(&self, object: Handle) -> String {
        let name = Some(self.name(object)).filter(|name| !name.is_empty());
        match self.noun(object) {
            Some(noun) => format!(
                "{} \"{}\"",
                nouns::word(noun).singular,
                name.as_deref().unwrap_or(self.text(object))
            ),
            None => "the player".into(),
        }
    }
}
