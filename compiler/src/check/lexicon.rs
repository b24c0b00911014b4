//! The vocabulary, looked up by name.

use hashbrown::HashMap;
use muster_vm::{Form, Noun, NounRole, NounWord, Vocabulary, Word};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Function,
    Property,
    Setter,
    Command,
    Constant,
    Internal,
}

pub(super) struct Lexicon<'a> {
    pub vocabulary: &'a Vocabulary,
    by_key: HashMap<String, Vec<usize>>,
}

impl<'a> Lexicon<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for (index, word) in vocabulary.words.iter().enumerate() {
            by_key.entry(word.name.to_lowercase()).or_default().push(index);
        }
        Self { vocabulary, by_key }
    }

    pub fn find(&self, class: Class, key: &str) -> Option<usize> {
        self.by_key.get(key)?.iter().copied().find(|&index| class_of(self.word(index)) == class)
    }

    pub fn word(&self, index: usize) -> &'a Word {
        &self.vocabulary.words[index]
    }

    pub fn names(&self, class: Class) -> impl Iterator<Item = &'a str> + use<'a> {
        self.vocabulary
            .words
            .iter()
            .filter(move |word| class_of(word) == class)
            .map(|word| word.name)
    }

    pub fn noun(&self, noun: Noun) -> &'a NounWord {
        &self.vocabulary.nouns[usize::from(noun.0)]
    }

    /// Whether any of `nouns` is `noun`, or like it names pieces, or like it names cells.
    pub fn overlaps(&self, noun: Noun, nouns: u16) -> bool {
        use NounRole::{Cell, Kind, Piece};
        let role = self.noun(noun).role;
        let related = |other: &NounWord| {
            matches!((role, other.role), (Piece | Kind, Piece | Kind) | (Cell, Cell))
        };
        let mut all = self.vocabulary.nouns.iter().zip(0..);
        nouns & noun.bit() != 0
            || all.any(|(other, index)| nouns & Noun(index).bit() != 0 && related(other))
    }

    /// A region is a site that does not itself lie in a region.
    pub fn is_region(&self, noun: Noun) -> bool {
        let region = self.find(Class::Property, "region").map(|index| self.word(index).form);
        self.noun(noun).role == NounRole::Site
            && !matches!(region, Some(Form::Property { nouns, .. }) if nouns & noun.bit() != 0)
    }
}

fn class_of(word: &Word) -> Class {
    match word.form {
        Form::Function => Class::Function,
        Form::Property { .. } => Class::Property,
        Form::Setter => Class::Setter,
        Form::Command(_) => Class::Command,
        Form::Constant => Class::Constant,
        Form::Internal => Class::Internal,
    }
}
