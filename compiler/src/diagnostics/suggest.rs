//! "Did you mean".

/// Comparing takes the product of the lengths, and no one misspells a word this long.
const LONGEST_WORD: usize = 64;

/// The candidate that `word` is most likely a slip for, ignoring case. Ties go to the first in
/// the alphabet, so the order of the candidates does not matter.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    if !(2..=LONGEST_WORD).contains(&length) {
        return None;
    }
    let allowed = (length / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(slips, _)| (1..=allowed).contains(slips))
        .min()
        .map(|(_, candidate)| candidate)
}
