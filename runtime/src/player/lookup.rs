//! From a reference to an object, or to an error that says what does exist.

use muster_compiler::diagnostics::closest;
use muster_vm::bytecode::{Filter, Position, Selector};
use muster_vm::{
    Account, Category, Fault, FaultKind, Handle, Kind as Shape, Noun, Outcome, Query, Reference,
    Value, When,
};

use super::Player;
use crate::ids::Id;
use crate::nouns::{self, CITY, CONTINENT, PIECE};
use crate::prices::LOOKUP;
use crate::rules::Kind;

/// How many of the objects that do exist a message lists.
const EXAMPLES: usize = 4;
/// How many names, and how long, are compared with a misspelt one.
const SUGGESTIONS: usize = 200;
const SUGGESTION_BYTES: usize = 40;

impl Player {
    pub fn find(
        &mut self,
        account: &mut Account,
        reference: Reference<'_>,
        optional: bool,
    ) -> Outcome<Option<Handle>> {
        match reference {
            Reference::Id(noun, id) => self.find_by_id(account, noun, id, optional),
            Reference::Name(noun, name) => self.find_by_value(account, noun, name, optional),
            Reference::Value(value) => self.find_by_value(account, None, value, optional),
            Reference::Sequence(query, position) => {
                self.find_by_sequence(account, query, position, optional)
            }
        }
    }

    /// The object that a value is or names.
    #[inline]
    pub fn object(&mut self, account: &mut Account, value: &Value) -> Outcome<Handle> {
        match value.as_object() {
            Some(object) => Ok(object),
            None => self.find_by_value(account, None, value, false).map(Option::unwrap_or_default),
        }
    }

    /// The object that a value is or names, if there is one.
    pub fn try_object(&mut self, account: &mut Account, value: &Value) -> Outcome<Option<Handle>> {
        self.find_by_value(account, None, value, true)
    }

    fn find_by_id(
        &mut self,
        account: &mut Account,
        noun: Option<Noun>,
        id: &Value,
        optional: bool,
    ) -> Outcome<Option<Handle>> {
        let number = account.with(&self.view).read_number(id)?;
        let text = match number
            .filter(|number| number.fract() == 0.0 && (0.0..10_000.0).contains(number))
        {
            Some(_) if id.as_text().is_some_and(Id::has_shape) && noun != Some(CITY) => None,
            Some(number) if noun == Some(CITY) || number > 99.0 => Some(format!("{number:04}")),
            Some(number) => Some(format!("{number:02}")),
            None => None,
        };
        let id = text.map_or_else(|| id.clone(), |text| nouns::short(&text).into());
        if id.as_text().is_some_and(|text| !text.starts_with('#') && !Id::has_shape(text)) {
            return if optional {
                Ok(None)
            } else {
                Err(account.with(&self.view).is_not(FaultKind::NotFound, &id, "an ID"))
            };
        }
        self.find_by_value(account, noun, &id, optional)
    }

    fn find_by_value(
        &mut self,
        account: &mut Account,
        noun: Option<Noun>,
        value: &Value,
        optional: bool,
    ) -> Outcome<Option<Handle>> {
        let found = match value.kind() {
            Shape::Object(object) if noun.is_none() => Some(object),
            Shape::Object(object) => {
                Some(object).filter(|&object| self.is_gone(object) || self.can_be_found(object))
            }
            Shape::Text(text) => {
                account.charge(LOOKUP)?;
                account.charge_scan(text.len())?;
                self.look_up(text, noun)
            }
            _ if optional => None,
            _ => {
                return Err(account.with(&self.view).is_not(
                    FaultKind::WrongType,
                    value,
                    "an object, an ID or a name",
                ));
            }
        };
        match (found, noun) {
            (Some(object), None) => Ok(Some(object)),
            (Some(object), Some(noun)) if self.view[object].nouns & noun.bit() != 0 => {
                Ok(Some(object))
            }
            _ if optional => Ok(None),
            (Some(object), Some(noun)) => {
                Err(not_found(format!("{} is not {}", self.label(object), with_article(noun))))
            }
            (None, _) => Err(self.nothing_called(account, noun, value)?),
        }
    }

    fn nothing_called(
        &mut self,
        account: &mut Account,
        noun: Option<Noun>,
        value: &Value,
    ) -> Outcome<Fault> {
        let text = account.with(&self.view).text(value)?.into_owned();
        let shown: String = text.chars().take(SUGGESTION_BYTES).collect();
        let what = noun.map_or("object", |noun| nouns::word(noun).singular);
        let is_id = Id::has_shape(&text) || text.starts_with('#');
        let missing = format!(
            "you know of no {what} {} \"{shown}\"",
            if is_id { "with the ID" } else { "named" }
        );
        let help = if !is_id && muster_vm::text::read_number(&text).is_some() {
            "text is a name or an ID, so for a sequence number that is held as text in x, write `x + 0`".into()
        } else if let Some(kind) = Kind::from_name(&text).map(Kind::name) {
            format!("that is a kind, so for pieces write `{kind} 1` or `every {kind}`")
        } else if let Some(name) = self.similar_name(account, noun, &text)?.filter(|_| !is_id) {
            format!("did you mean \"{name}\"?")
        } else {
            self.examples(noun.unwrap_or_else(|| likely_noun(&text)), is_id)
        };
        Ok(not_found(format!("{missing}; {help}")))
    }

    fn similar_name(
        &self,
        account: &mut Account,
        noun: Option<Noun>,
        text: &str,
    ) -> Outcome<Option<String>> {
        if text.len() > SUGGESTION_BYTES {
            return Ok(None);
        }
        let is_likely = |&(object, name): &(Handle, &str)| {
            name.len().abs_diff(text.len()) <= 3
                && noun.is_none_or(|noun| self.view[object].nouns & noun.bit() != 0)
        };
        let names: Vec<&str> =
            self.given_names().take(SUGGESTIONS).filter(is_likely).map(|(_, name)| name).collect();
        account.charge(
            names.len() * (LOOKUP + text.len() * text.len() / 4)
                + self.given_names().take(SUGGESTIONS).count(),
        )?;
        Ok(closest(text, names).map(str::to_owned))
    }

    fn examples(&mut self, noun: Noun, by_id: bool) -> String {
        let plural = nouns::word(noun).plural;
        let category = Category { owner: None, noun };
        let count = self.members(When::Present, Handle::PLAYER, category).len();
        let first = self.built(When::Present, Handle::PLAYER, category).iter().take(EXAMPLES);
        let quote = |&object: &Handle| {
            format!("\"{}\"", if by_id { self.text(object).into() } else { self.name(object) })
        };
        let listed = first.map(quote).collect::<Vec<_>>().join(", ");
        let whose = if nouns::is_piece(noun) { "your" } else { "the known" };
        match count {
            0 => format!("there are no {plural} to choose from"),
            1..=EXAMPLES => format!("{whose} {plural} are {listed}"),
            _ => format!("{whose} {plural} are {listed} and {} more", count - EXAMPLES),
        }
    }

    fn find_by_sequence(
        &mut self,
        account: &mut Account,
        query: Query<'_>,
        position: Position<&Value>,
        optional: bool,
    ) -> Outcome<Option<Handle>> {
        let Some(tests) = self.tests(account, query, optional)? else { return Ok(None) };
        if let Position::At(index) = position
            && index.as_number().is_none()
        {
            let found = self.find_by_value(account, query.selector.noun, index, optional)?;
            return match found.filter(|&object| !self.passes_now(object, query.selector, &tests)) {
                None => Ok(found),
                Some(_) if optional => Ok(None),
                Some(object) => Err(not_found(format!(
                    "{} is not among the {}",
                    self.label(object),
                    self.phrase(account, query, true)
                ))),
            };
        }
        let written = if let Position::At(index) = position {
            account.with(&self.view).whole(index)?
        } else {
            0
        };
        let list = self.fitting(account, query.when, query.selector, &tests)?;
        let number = match position {
            Position::At(_) => written,
            Position::Middle => list.len() as i64 / 2 + 1,
            Position::Last => list.len() as i64,
            Position::Any if list.is_empty() => 0,
            Position::Any => account.random.below(list.len() as u64) as i64 + 1,
        };
        let found = usize::try_from(number.saturating_sub(1))
            .ok()
            .and_then(|index| list.get(index).copied());
        if found.is_some() || optional {
            return Ok(found);
        }
        let time = if query.when == When::Roll { "the roll has" } else { "at present you know of" };
        let count = list.len();
        let existing = format!("{time} {count} {}", self.phrase(account, query, count != 1));
        let singular = query.selector.noun.map_or("object", |noun| nouns::word(noun).singular);
        Err(not_found(match position {
            Position::At(_) => format!("there is no {singular} {number}: {existing}"),
            _ => format!("there is no {singular} to pick: {existing}"),
        }))
    }

    /// A selector in words: `enemy raider fighters in continent "Europe"`.
    fn phrase(&self, account: &mut Account, query: Query<'_>, plural: bool) -> String {
        let Selector { owner, classes, noun } = query.selector;
        let mut words: Vec<String> =
            owner.map(nouns::owner_name).into_iter().map(Into::into).collect();
        words.extend(
            (0..64)
                .zip(&self.classes)
                .filter(|(bit, _)| classes >> bit & 1 == 1)
                .map(|(_, class)| class.name.clone()),
        );
        let word = nouns::word(noun.unwrap_or(PIECE));
        words.push(if plural { word.plural } else { word.singular }.into());
        if let [Filter::In(container)] = query.filters {
            let described = container.as_object().map(|object| self.label(object));
            words.push(format!(
                "in {}",
                described.unwrap_or_else(|| account.with(&self.view).describe(container))
            ));
        }
        words.join(" ")
    }
}

fn not_found(message: String) -> Fault {
    Fault::new(FaultKind::NotFound, message)
}

fn with_article(noun: Noun) -> String {
    let singular = nouns::word(noun).singular;
    format!("{} {singular}", if singular.starts_with(['a', 'o']) { "an" } else { "a" })
}

/// The noun whose objects are most worth listing to one who wrote this text with none.
fn likely_noun(text: &str) -> Noun {
    match Id::parse(text) {
        Some(Id::Region(_)) => CONTINENT,
        _ if text.len() > 4 && text.ends_with(|last: char| last.is_ascii_digit()) => PIECE,
        _ => CITY,
    }
}
