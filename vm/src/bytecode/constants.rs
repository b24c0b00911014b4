//! Between values and the flat constants that stand for them.

use std::collections::BTreeMap;

use super::{Bytecode, Constant, ConstantId};
use crate::{Account, Handle, Kind, Outcome, Value};

impl Bytecode {
    /// Adds a value and its parts as constants. Parts that are shared stay shared, and any object
    /// becomes the player, since no other exists before a game.
    pub fn add_value(&mut self, value: &Value) -> ConstantId {
        let mut added = BTreeMap::new();
        let mut pending = vec![(value, false)];
        while let Some((array, ready)) = pending.pop() {
            let Kind::Array(parts) = array.kind() else { continue };
            if ready {
                self.add_part(array, &mut added);
            } else if !added.contains_key(&array.body()) {
                pending.push((array, true));
                pending.extend(parts.values().map(|part| (part, false)));
            }
        }
        self.add_part(value, &mut added)
    }

    /// The arrays inside `value` have been added already, so this recurses one level at most.
    fn add_part(&mut self, value: &Value, added: &mut BTreeMap<u64, ConstantId>) -> ConstantId {
        if let Some(&id) = added.get(&value.body()).filter(|_| value.is_heap()) {
            return id;
        }
        let mut add = |part: &Value| self.add_part(part, added);
        let constant = match value.kind() {
            Kind::Empty => Constant::Text(String::new()),
            Kind::Number(number) => {
                Constant::Number(if number.is_nan() { f64::NAN } else { number })
            }
            Kind::Boolean(flag) => Constant::Boolean(flag),
            Kind::Point(point) => Constant::Point(point),
            Kind::Object(_) => Constant::Player,
            Kind::Text(text) => Constant::Text(text.to_owned()),
            Kind::Array(array) if array.is_list() => {
                Constant::List(array.values().map(add).collect())
            }
            Kind::Array(array) => Constant::Table(
                array.entries().map(|(key, value)| (add(&key), add(value))).collect(),
            ),
        };
        let id = ConstantId(self.constants.len() as u32);
        self.constants.push(constant);
        if value.is_heap() {
            added.insert(value.body(), id);
        }
        id
    }
}

impl Constant {
    /// `earlier` holds the values of the constants before this one.
    pub(crate) fn to_value(&self, earlier: &[Value], account: &mut Account) -> Outcome<Value> {
        match self {
            Self::Number(number) => Ok((*number).into()),
            Self::Text(text) => account.new_text(text),
            Self::Boolean(flag) => Ok((*flag).into()),
            Self::Point(point) => Ok((*point).into()),
            Self::Player => Ok(Handle::PLAYER.into()),
            Self::List(elements) => {
                account.new_list(elements.iter().map(|element| earlier[element.index()].clone()))
            }
            Self::Table(entries) => {
                entries.iter().try_fold(Value::EMPTY, |mut table, (key, value)| {
                    table
                        .insert(&earlier[key.index()], earlier[value.index()].clone(), account)
                        .map(|()| table)
                })
            }
        }
    }
}
