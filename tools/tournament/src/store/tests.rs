use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::records::samples::{conditions, entry, pair, tally};

const BOTS: [&str; 2] = ["a", "b'); DROP TABLE games; --"];

fn entries() -> [Entry; 2] {
    BOTS.map(|name| entry(name, "on turn\n  put 1\nend turn\n"))
}

fn new_store() -> (TempDir, PathBuf, Store) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.db");
    let store = Store::join(&path, &mut conditions(), true, &entries()).unwrap();
    (folder, path, store)
}

fn refusal(path: &Path, mut conditions: Conditions, entries: &[Entry]) -> String {
    Store::join(path, &mut conditions, true, entries).err().expect("a refusal").to_string()
}

#[test]
fn what_is_saved_is_read_back() {
    let (_folder, path, store) = new_store();
    let mut pairs = [pair(0, BOTS, [Some(2), None]), pair(1, BOTS, [Some(1), Some(1)])];
    pairs[1].games[1].seats[1] = crate::SeatRecord { cities: 7, errors: vec![tally(2, 5)] };
    store.save(&pairs).unwrap();

    let (store, stored) = Store::open(&path).unwrap();
    assert_eq!(stored, conditions());
    assert_eq!(store.entries().unwrap(), entries());
    assert_eq!(store.pairs().unwrap(), pairs);
    let last = store.games().unwrap().pop().unwrap();
    assert_eq!((last.number, &*last.bots[1]), (4, "a"));
}

#[test]
fn a_result_that_comes_twice_is_kept_once_and_must_agree() {
    let (_folder, _, store) = new_store();
    let first = pair(0, BOTS, [None, None]);
    store.save(&[first.clone(), first.clone()]).unwrap();
    let mut other = first.clone();
    other.games[1].hash = 5;
    let saved = store.save(&[pair(1, BOTS, [None, None]), other]);
    assert!(matches!(saved, Err(Error::Disagreement(_))));
    assert_eq!(store.pairs().unwrap(), [first]);
}

#[test]
fn a_full_disk_loses_nothing_and_leaves_no_half_pair() {
    let (_folder, path, store) = new_store();
    let kept = [pair(0, BOTS, [None, None])];
    store.save(&kept).unwrap();
    // SQLite raises this limit to the present size, so the file cannot grow.
    store.connection.pragma_update(None, "max_page_count", 1).unwrap();
    let mut large = pair(1, BOTS, [None, None]);
    large.games[1].seats[0].errors = (0..500).map(|line| tally(line, 1)).collect();

    let message = store.save(std::slice::from_ref(&large)).unwrap_err().to_string();
    assert!(message.contains("store.db cannot be written: database or disk is full"), "{message}");
    let (store, _) = Store::open(&path).unwrap();
    assert_eq!(store.pairs().unwrap(), kept);
    store.save(&[large]).unwrap();
    assert_eq!(store.games().unwrap().len(), 4);
}

#[test]
fn a_refusal_says_all_that_changed_and_admits_nobody() {
    let (_folder, path, store) = new_store();
    let world = Some(String::new());
    let changed = Conditions { rules_version: 2, seed: 4, world, days: None, budget: Some(5) };
    let given = [entry("late", ""), entry("a", "on turn\n  put 2\nend turn\n")];
    let message = refusal(&path, changed, &given);
    for part in [
        "the rules version was 1, and is now 2",
        "--seed was 18446744073709551615, and is now 4",
        "--days was 9, and is now not given",
        "--budget was not given, and is now 5",
        "--world was not given, and now is",
        "the bot a has changed: a.muster differs at line 2",
    ] {
        assert!(message.contains(part), "{message}");
    }
    assert_eq!(store.entries().unwrap(), entries());
}

#[test]
fn other_line_ends_a_late_entry_and_no_seed_are_welcome() {
    let (_folder, path, _) = new_store();
    let given = [entry("a", "\u{feff}on turn\r\n  put 1\r\nend turn"), entry("late", "")];
    let mut drawn = Conditions { seed: 77, ..conditions() };
    let store = Store::join(&path, &mut drawn, false, &given).unwrap();
    assert_eq!(drawn, conditions());
    assert_eq!(store.entries().unwrap().len(), 3);
}

#[test]
fn foreign_and_newer_files_are_refused_untouched() {
    let (folder, newer, store) = new_store();
    store.connection.pragma_update(None, "user_version", 2).unwrap();
    let (text, database) = (folder.path().join("notes"), folder.path().join("other.db"));
    fs::write(&text, "on turn\nend turn\n").unwrap();
    Connection::open(&database).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();

    for (path, reason) in [(newer, "has schema 2"), (text, FOREIGN), (database, FOREIGN)] {
        let before = fs::read(&path).unwrap();
        let message = refusal(&path, conditions(), &entries());
        assert!(message.contains(reason), "{message}");
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn reading_makes_no_store() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("missing.db");
    assert!(Store::open(&path).err().unwrap().to_string().contains("missing.db cannot be read"));
    assert!(!path.exists());
}
