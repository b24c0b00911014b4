//! The opcodes that find and count objects. Plain cases are read from the view, and the rest go to
//! the host.

use super::Machine;
use super::frame::Operands;
use crate::bytecode::{Filter, Op, Position, Selector, Source, WordId};
use crate::value::SCALE;
use crate::{Fault, FaultKind, Form, Handle, Outcome, Query, Reference, Value, When};

impl Machine {
    #[inline(never)]
    pub(super) fn resolve(&mut self, operands: Operands, op: &Op) -> Outcome<()> {
        let take = |source: &Source| operands.take(*source);
        let (to, value) = match op {
            Op::ById { to, noun, id, optional } => {
                (to, self.find(Reference::Id(*noun, &take(id)), *optional)?)
            }
            Op::ByName { to, noun, name, optional } => {
                (to, self.find(Reference::Name(*noun, &take(name)), *optional)?)
            }
            Op::ByValue { to, value, optional } => match take(value) {
                object if object.as_object().is_some() => (to, object),
                other => (to, self.find(Reference::Value(&other), *optional)?),
            },
            Op::BySequence { to, when, selector, position, container, optional } => {
                let container = container.as_ref().map(take).map(Filter::In);
                let query =
                    Query { selector: *selector, filters: container.as_slice(), when: *when };
                (to, self.by_sequence(query, operands, *position, *optional)?)
            }
            Op::Count { to, when, selector, filters } => (
                to,
                with_query(operands, *when, *selector, filters, |query| self.count(query))?.into(),
            ),
            Op::Select { to, when, selector, filters } => {
                let select =
                    |query: Query<'_>| self.ask(|host, account| host.select(account, query));
                (to, with_query(operands, *when, *selector, filters, select)?)
            }
            Op::Fits { to, candidate, selector, filters } => {
                let candidate = take(candidate);
                (
                    to,
                    with_query(operands, When::Present, *selector, filters, |query| {
                        self.fits(&candidate, query)
                    })?
                    .into(),
                )
            }

            Op::Variable { to, slot, object } => {
                let object = self.object(&take(object))?;
                (to, self.account.variables(object).get(slot.index()).cloned().unwrap_or_default())
            }
            Op::Hears { to, receiver, target, other } => {
                let receiver = &self.linked().bytecode.receivers[receiver.index()];
                let (target, other) = (self.object(&take(target))?, take(other));
                (to, self.ask(|host, account| host.hears(account, receiver, target, &other)).into())
            }
            _ => unreachable!("`{}` is not a resolver", op.name()),
        };
        operands.replace(to.0, value);
        Ok(())
    }

    /// The object that a value is or names.
    pub(super) fn object(&mut self, value: &Value) -> Outcome<Handle> {
        let object = match value.as_object() {
            Some(object) => return Ok(object),
            None => self.find(Reference::Value(value), false)?.as_object(),
        };
        object.ok_or_else(|| self.context().is_not(FaultKind::WrongType, value, "an object"))
    }

    fn find(&mut self, reference: Reference<'_>, optional: bool) -> Outcome<Value> {
        match self.ask(|host, account| host.find(account, reference, optional))? {
            None if !optional => Err(Fault::new(FaultKind::NotFound, "there is no such object")),
            found => Ok(found.into()),
        }
    }

    fn by_sequence(
        &mut self,
        query: Query<'_>,
        operands: Operands,
        position: Position<Source>,
        optional: bool,
    ) -> Outcome<Value> {
        let index =
            if let Position::At(index) = position { operands.take(index) } else { Value::EMPTY };
        // A whole number takes the same road, at the same price, however it is stored.
        let index = index.as_number().map_or(index, Value::from);
        if let Some(scaled) = index.as_scaled()
            && let Some(&member) = self
                .members(query)
                .and_then(|members| members.get(((scaled >> SCALE) - 1) as usize))
        {
            return Ok(member.into());
        }
        let position = match position {
            Position::At(_) => Position::At(&index),
            Position::Middle => Position::Middle,
            Position::Last => Position::Last,
            Position::Any => Position::Any,
        };
        self.find(Reference::Sequence(query, position), optional)
    }

    fn count(&mut self, query: Query<'_>) -> Outcome<usize> {
        match self.members(query) {
            Some(members) => Ok(members.len()),
            None => self.ask(|host, account| host.count(account, query)),
        }
    }

    /// The member list that answers a query, if it is plain enough to have one.
    #[inline]
    fn members(&mut self, query: Query<'_>) -> Option<&[Handle]> {
        let category = query.selector.category()?;
        let container = match query.filters {
            [] => Handle::PLAYER,
            [Filter::In(container)] => container.as_object()?,
            _ => return None,
        };
        if self.context().view.roster(query.when).members(container, category).is_none() {
            self.ask(|host, _| host.build(query.when, container, category));
        }
        self.context().view.roster(query.when).members(container, category)
    }

    fn fits(&mut self, candidate: &Value, query: Query<'_>) -> Outcome<bool> {
        let Some(object) = candidate.as_object().filter(|_| query.filters.is_empty()) else {
            return self.ask(|host, account| host.fits(account, candidate, query));
        };
        let (row, Selector { owner, classes, noun }) =
            (&self.context().view[object], query.selector);
        Ok(row.classes & classes == classes
            && noun.is_none_or(|noun| row.nouns & noun.bit() != 0)
            && (owner.is_none() || row.owner == owner))
    }

    pub(super) fn property(
        &mut self,
        operands: Operands,
        word: WordId,
        source: Source,
    ) -> Outcome<Value> {
        match (self.linked().words[word.index()].form, operands.read(source).as_object()) {
            (Form::Property { field: Some(field), .. }, Some(object)) => {
                operands.used([source]);
                Ok(self.context().view[object].fields[usize::from(field)].into())
            }
            _ => self.word(operands, word, &[source]),
        }
    }
}

/// Most queries have one filter at most, and need no allocation.
#[inline]
fn with_query<T>(
    operands: Operands,
    when: When,
    selector: Selector,
    filters: &[Filter<Source>],
    ask: impl FnOnce(Query<'_>) -> T,
) -> T {
    let take = |filter: &Filter<Source>| filter.map(|source| operands.take(source));
    match filters {
        [] | [_] => ask(Query { selector, filters: filters.first().map(take).as_slice(), when }),
        _ => ask(Query { selector, filters: &filters.iter().map(take).collect::<Vec<_>>(), when }),
    }
}
