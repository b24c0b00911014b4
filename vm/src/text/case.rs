//! Changing and ignoring case, by one fixed table.

use std::cmp::Ordering;
use std::sync::LazyLock;

use super::case_table::{Run, TO_LOWER, TO_UPPER};

static LOWER: LazyLock<Mapping> = LazyLock::new(|| Mapping::of(TO_LOWER));
static UPPER: LazyLock<Mapping> = LazyLock::new(|| Mapping::of(TO_UPPER));
static FOLDED: LazyLock<Mapping> = LazyLock::new(|| {
    let mut folded = Mapping::default();
    for (from, _) in pairs(TO_LOWER).chain(pairs(TO_UPPER)) {
        // Going through the capital brings together forms such as σ and ς.
        let choices = [to_lower(to_upper(from)), to_lower(from)];
        folded.set(
            from,
            choices.into_iter().find(|to| to.len_utf8() == from.len_utf8()).unwrap_or(from),
        );
    }
    folded
});

/// For each character, the low bits that differ in what it maps to. No mapping leaves its plane.
#[derive(Default)]
struct Mapping(Vec<u16>);

/// The character that stands for all cases of this one. It always has the same length in UTF-8,
/// and only ASCII folds to ASCII, which keys and searches rely on.
#[inline]
pub fn fold(character: char) -> char {
    if character.is_ascii() { character.to_ascii_lowercase() } else { FOLDED.get(character) }
}

pub fn to_lower(character: char) -> char {
    if character.is_ascii() { character.to_ascii_lowercase() } else { LOWER.get(character) }
}

pub fn to_upper(character: char) -> char {
    if character.is_ascii() { character.to_ascii_uppercase() } else { UPPER.get(character) }
}

/// Adds the text to `out` with each character folded.
pub fn push_folded(out: &mut String, text: &str) {
    if text.is_ascii() {
        let start = out.len();
        out.push_str(text);
        out[start..].make_ascii_lowercase();
    } else {
        out.extend(text.chars().map(fold));
    }
}

pub fn equal(left: &str, right: &str) -> bool {
    left.len() == right.len() && (left == right || compare(left, right).is_eq())
}

pub fn compare(left: &str, right: &str) -> Ordering {
    let differs = |(left, right): (u8, u8)| !left.eq_ignore_ascii_case(&right);
    let Some(position) = left.bytes().zip(right.bytes()).position(differs) else {
        return left.len().cmp(&right.len());
    };
    let start = left.floor_char_boundary(position);
    left[start..].chars().map(fold).cmp(right[start..].chars().map(fold))
}

impl Mapping {
    fn of(runs: &[Run]) -> Self {
        let mut mapping = Self::default();
        pairs(runs).for_each(|(from, to)| mapping.set(from, to));
        mapping
    }

    fn set(&mut self, from: char, to: char) {
        self.0.resize(self.0.len().max(from as usize + 1), 0);
        self.0[from as usize] = (from as u32 ^ to as u32) as u16;
    }

    #[inline]
    fn get(&self, from: char) -> char {
        self.0
            .get(from as usize)
            .and_then(|&bits| char::from_u32(from as u32 ^ u32::from(bits)))
            .unwrap_or(from)
    }
}

fn pairs(runs: &[Run]) -> impl Iterator<Item = (char, char)> {
    let codes =
        runs.iter().flat_map(|&(first, last, step, to)| (first..=last).zip(to..).step_by(step));
    codes.filter_map(|(from, to)| char::from_u32(from).zip(char::from_u32(to)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_keeps_lengths_and_is_final() {
        for character in '\0'..=char::MAX {
            let folded = fold(character);
            assert_eq!(folded.len_utf8(), character.len_utf8(), "{character:?}");
            assert_eq!(fold(folded), folded, "{character:?}");
        }
    }

    #[test]
    fn the_mappings_hold_all_of_the_table() {
        assert!(pairs(TO_LOWER).all(|(from, to)| to_lower(from) == to));
        assert!(pairs(TO_UPPER).all(|(from, to)| to_upper(from) == to));
    }
}
