//! Arrays against a plain model, and the count of memory.

use muster_vm::{Account, FaultKind, Memory, Plain, Point, Random, Value};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn account(limit: usize) -> Account {
    Account::new(Memory::new(limit), Random::new(0, 0))
}

/// Several spellings of the key with this number.
fn key(number: u8, spelling: u8, account: &mut Account) -> Value {
    let text = match (number % 4, spelling % 2) {
        (0, 0) => return i32::from(number / 4).into(),
        (0, _) => (number / 4).to_string(),
        (1, 0) => return Point { x: -1, y: number.into() }.into(),
        (1, _) => format!("-1,{number}"),
        (2, 0) => format!("Été {number}"),
        (2, _) => format!("éTÉ {number}"),
        (_, 0) => format!("a key too long to be short {number}"),
        _ => format!("A KEY TOO LONG TO BE SHORT {number}"),
    };
    account.new_text(&text).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_array_keeps_one_element_for_all_spellings_of_a_key(writes in prop::collection::vec((0..60_u8, any::<u8>()), 0..200)) {
        let (mut account, mut array, mut model) = (account(1 << 20), Value::EMPTY, Vec::<(u8, u8)>::new());
        for (number, value) in writes {
            let (before, length) = (array.clone(), model.len());
            array.insert(&key(number, value, &mut account), i32::from(value).into(), &mut account).unwrap();
            match model.iter_mut().find(|(known, _)| *known == number) {
                Some(entry) => entry.1 = value,
                None => model.push((number, value)),
            }
            prop_assert_eq!(before.as_array().unwrap().len(), length);
        }
        let values: Vec<_> = array.as_array().unwrap().values().map(Value::as_number).collect();
        prop_assert_eq!(values, model.iter().map(|&(_, value)| Some(value.into())).collect::<Vec<_>>());
        drop(array);
        prop_assert_eq!(account.memory().used(), 0);
    }
}

#[test]
fn memory_is_a_formula_over_lengths() {
    let mut account = account(64 + 16 * 3);
    let mut list = account.new_list([1, 2]).unwrap();
    assert_eq!(account.memory().used(), 64 + 16 * 2);
    list.append(Plain::EMPTY.into(), &mut account).unwrap();
    assert_eq!(list.append(4.into(), &mut account).unwrap_err().kind(), FaultKind::OutOfMemory);
    assert_eq!(list.as_array().unwrap().len(), 3);
}

#[test]
fn deep_nesting_is_freed_without_recursion() {
    let mut account = account(1 << 30);
    let depth = if cfg!(miri) { 100 } else { 500_000 };
    drop((0..depth).fold(Value::from(1), |inner, _| account.new_list([inner]).unwrap()));
    assert_eq!(account.memory().used(), 0);
}

#[test]
fn a_value_can_outlive_its_account() {
    let text = account(1000).new_text("longer than fits inside a value").unwrap();
    assert_eq!(text.as_text(), Some("longer than fits inside a value"));
}
