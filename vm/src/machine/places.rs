//! Changing a variable or an element of one.
#![allow(unsafe_code)]

use super::Machine;
use super::frame::Operands;
use crate::bytecode::{Place, Root, Source};
use crate::value::key::Key;
use crate::{Outcome, Value};

impl Machine {
    pub(super) fn store(&mut self, operands: Operands, place: &Place, value: Value) -> Outcome<()> {
        self.change(operands, place, |_, slot| {
            *slot = value;
            Ok(())
        })
    }

    pub(super) fn append(
        &mut self,
        operands: Operands,
        place: &Place,
        value: Value,
    ) -> Outcome<()> {
        self.change(operands, place, |machine, slot| slot.append(value, &mut machine.account))
    }

    pub(super) fn extend(
        &mut self,
        operands: Operands,
        place: &Place,
        more: &Value,
    ) -> Outcome<()> {
        self.change(operands, place, |machine, slot| machine.context().extend(slot, more))
    }

    pub(super) fn delete(&mut self, operands: Operands, place: &Place, key: Source) -> Outcome<()> {
        let key = Key::new(&operands.take(key), &mut self.account)?;
        if let Some(slot) = self.existing(operands, place)? {
            // SAFETY: as in `change`.
            unsafe { &mut *slot }.remove(&key, &mut self.account)?;
        }
        used(operands, place);
        Ok(())
    }

    /// The value at a place, which is left empty if it is `moved`.
    pub(super) fn borrow(
        &mut self,
        operands: Operands,
        place: &Place,
        moved: bool,
    ) -> Outcome<Value> {
        if moved {
            // SAFETY: as in `change`.
            return Ok(self
                .existing(operands, place)?
                .map_or(Value::EMPTY, |slot| unsafe { slot.replace(Value::EMPTY) }));
        }
        // SAFETY: the slot is valid, and is only read.
        let mut value = unsafe { &*self.root(operands, place.root)? }.clone();
        for &key in &place.keys {
            value = value
                .subscripted()?
                .get(operands.read(key), &mut self.account)?
                .cloned()
                .unwrap_or_default();
        }
        Ok(value)
    }

    /// Makes the place if it is missing, and lets `change` at it. That must not touch the variables
    /// on objects, among which the place may be.
    fn change(
        &mut self,
        operands: Operands,
        place: &Place,
        change: impl FnOnce(&mut Self, &mut Value) -> Outcome<()>,
    ) -> Outcome<()> {
        // A bad key must not leave the levels before it made.
        for &key in place.keys.iter().skip(1) {
            Key::new(operands.read(key), &mut self.account)?;
        }
        let mut slot = self.root(operands, place.root)?;
        for &key in &place.keys {
            let key = Key::new(operands.read(key), &mut self.account)?;
            // SAFETY: the slot is a variable or lies in an unshared array inside one, and keys and
            // values are owned before it is borrowed, so nothing else refers to it.
            slot = unsafe { &mut *slot }.element_mut(key, &mut self.account)?;
        }
        // SAFETY: as above.
        change(self, unsafe { &mut *slot })?;
        used(operands, place);
        Ok(())
    }

    /// The place, ready to be changed, if it exists.
    fn existing(&mut self, operands: Operands, place: &Place) -> Outcome<Option<*mut Value>> {
        let mut slot = self.root(operands, place.root)?;
        for &key in &place.keys {
            let key = Key::new(operands.read(key), &mut self.account)?;
            // SAFETY: as in `change`.
            let Some(element) = unsafe { &mut *slot }.existing_mut(&key, &mut self.account)? else {
                return Ok(None);
            };
            slot = element;
        }
        Ok(Some(slot))
    }

    #[inline]
    fn root(&mut self, operands: Operands, root: Root) -> Outcome<*mut Value> {
        Ok(match root {
            Root::Register(register) => operands.slot(register),
            Root::Global(global) => operands.globals.wrapping_add(global.index()),
            Root::Object(object, slot) => {
                let object = self.object(operands.read(object))?;
                self.account.variable_mut(object, slot.index())?
            }
        })
    }
}

#[inline]
fn used(operands: Operands, place: &Place) {
    if let Root::Object(object, _) = place.root {
        operands.used([object]);
    }
    operands.used(place.keys.iter().copied());
}
