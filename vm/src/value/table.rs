//! The general array: any keys, in the order of insertion, with deletion in constant time.

use std::collections::BTreeSet;

use hashbrown::HashTable;

use super::key::{Key, Seed};
use super::{Plain, SCALE, Value, tag};
use crate::Flat;

/// Up to this many entries are searched in order, with no index.
pub(crate) const SMALL: usize = 8;

#[derive(Clone, Default)]
#[repr(C)]
pub(crate) struct Table {
    /// Deleted entries leave holes, never at the end and never many more than there are entries.
    pub(crate) entries: Flat<Entry>,
    /// The body of the first key. Whole keys that count up from it are found without hashing.
    pub(crate) origin: u64,
    pub(crate) length: usize,
    /// The first entry that is not a hole.
    pub(crate) first: usize,
    index: HashTable<u32>,
    seed: Seed,
    /// The highest integer key, scaled.
    highest: Option<i64>,
    /// All integer keys, kept only once finding the next highest has needed a search.
    sorted: Option<BTreeSet<i64>>,
}

#[derive(Clone)]
#[repr(C)]
pub(crate) struct Entry {
    pub(crate) key: Value,
    pub(crate) value: Value,
}

impl Entry {
    #[inline]
    pub(crate) fn is_hole(&self) -> bool {
        self.key.tag() == tag::HOLE
    }
}

impl Table {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: &Key) -> Option<usize> {
        let guess = (key.folded.body.wrapping_sub(self.origin) >> SCALE) as usize;
        if key.value.tag() == tag::INTEGER
            && self.entries.get(guess).is_some_and(|entry| entry.key.bits == key.value.bits)
        {
            return Some(guess);
        }
        if self.index.is_empty() {
            // Text is nearly always spelt as it was at first, which is quicker to tell.
            let spelt_so = self.entries.iter().position(|entry| entry.key.bits == key.value.bits);
            return spelt_so
                .or_else(|| self.entries.iter().position(|entry| key.matches(&entry.key)));
        }
        let hash = key.hash(self.seed);
        let stored = |position: &u32| &self.entries[*position as usize].key;
        // Any key but text is matched by its bits, which can stay in the processor's registers.
        let bits = key.value.bits;
        let found = if bits.tag() < tag::SHORT {
            self.index.find(hash, move |position| stored(position).bits == bits)
        } else {
            self.index.find(hash, |position| key.matches(stored(position)))
        };
        found.map(|&position| position as usize)
    }

    /// Adds a key that is not there, and gives its position.
    pub(super) fn push(&mut self, key: Key, value: Value) -> usize {
        let position = self.entries.len();
        if position == 0 {
            self.origin = key.folded.body;
        }
        if let Some(whole) = key.value.as_scaled() {
            self.highest = self.highest.max(Some(whole));
            self.sorted.as_mut().map(|sorted| sorted.insert(whole));
        }
        let hash = key.hash(self.seed);
        self.entries.push(Entry { key: key.value, value });
        self.length += 1;
        if self.index.len() < self.index.capacity() && !self.index.is_empty() {
            let Self { index, entries, seed, .. } = self;
            index.insert_unique(hash, position as u32, |&at| {
                Key::stored(&entries[at as usize].key).hash(*seed)
            });
        } else if self.length > SMALL || !self.index.is_empty() {
            self.reindex();
        }
        position
    }

    pub(super) fn remove(&mut self, key: &Key, position: usize) {
        if let Ok(found) = self.index.find_entry(key.hash(self.seed), |&at| at as usize == position)
        {
            found.remove();
        }
        self.entries[position] =
            Entry { key: Plain::new(tag::HOLE, 0).into(), value: Value::EMPTY };
        self.length -= 1;
        while self.entries.last().is_some_and(Entry::is_hole) {
            self.entries.pop();
        }
        while self.entries.get(self.first).is_some_and(Entry::is_hole) {
            self.first += 1;
        }
        if self.entries.len() > 2 * self.length + SMALL
            || self.entries.capacity() > 8 * (self.length + SMALL)
        {
            self.compact();
        }
        if let Some(whole) = key.value.as_scaled() {
            self.forget_whole(whole);
        }
    }

    /// The highest integer key, scaled.
    pub(super) fn highest(&self) -> Option<i64> {
        self.highest
    }

    pub(super) fn dismantle(self, mut let_go: impl FnMut(Value)) {
        for entry in Vec::from(self.entries) {
            let_go(entry.key);
            let_go(entry.value);
        }
    }

    fn forget_whole(&mut self, whole: i64) {
        self.sorted.as_mut().map(|sorted| sorted.remove(&whole));
        if self.highest != Some(whole) {
            return;
        }
        let below = whole.checked_sub(1 << SCALE);
        let present =
            |&below: &i64| self.find(&Key::stored(&Plain::scaled(below).into())).is_some();
        self.highest = below.filter(present).or_else(|| {
            let wholes = || self.entries.iter().filter_map(|entry| entry.key.as_scaled()).collect();
            self.sorted.get_or_insert_with(wholes).last().copied()
        });
    }

    fn compact(&mut self) {
        self.entries.edit(|entries| {
            entries.retain(|entry| !entry.is_hole());
            entries.shrink_to(2 * entries.len());
        });
        self.first = 0;
        self.origin = self.entries.first().map_or(0, |entry| entry.key.body());
        self.index = HashTable::new();
        if self.length > SMALL {
            self.reindex();
        }
    }

    /// Builds the index afresh with room to grow. Going through the entries in order is kinder to
    /// the cache than letting the index rehash itself.
    fn reindex(&mut self) {
        let Self { entries, seed, .. } = self;
        let hash = |&position: &u32| Key::stored(&entries[position as usize].key).hash(*seed);
        self.index = HashTable::with_capacity(self.length * 2);
        for position in
            (0..entries.len() as u32).filter(|&position| !entries[position as usize].is_hole())
        {
            self.index.insert_unique(hash(&position), position, hash);
        }
    }
}
