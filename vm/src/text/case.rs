//! Ignoring case.

use std::cmp::Ordering;

/// The character that stands for all cases of this one. It always has the same length in UTF-8,
/// and only ASCII folds to ASCII, which keys and searches rely on.
#[inline]
pub fn fold(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_lowercase();
    }
    let mut lower = character.to_lowercase();
    match (lower.next(), lower.next()) {
        (Some(lower), None) if lower.len_utf8() == character.len_utf8() => lower,
        _ => character,
    }
}

pub fn equal(left: &str, right: &str) -> bool {
    left.len() == right.len() && (left.eq_ignore_ascii_case(right) || compare(left, right).is_eq())
}

pub fn compare(left: &str, right: &str) -> Ordering {
    left.chars().map(fold).cmp(right.chars().map(fold))
}
