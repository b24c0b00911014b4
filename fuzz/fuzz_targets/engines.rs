//! The engines agree. An input that is text is a script; any other steers the writer of scripts.
#![no_main]
// The tests use more of their modules than this does.
#![allow(dead_code)]

#[path = "../../tests/scripts/trial.rs"]
mod trial;
#[path = "../../tests/scripts/generated/writer/mod.rs"]
mod writer;

use self::trial::Trial;
use self::writer::{Dice, Plan};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let script = std::str::from_utf8(bytes).map(str::to_owned).unwrap_or_else(|_| {
        writer::script(Dice { bytes: Vec::from(bytes).into_iter(), ..Dice::seeded(0) }, Plan::SMALL)
    });
    let Ok(program) = trial::program(&script) else { return };
    let world = program.entry("main").is_none().then(|| trial::world("america"));
    let trial =
        Trial { world, opponent: None, days: 2, budget: Some(20_000), memory: Some(50_000) };
    if let Err(complaint) = trial.run(&program) {
        panic!("{complaint}\n{script}");
    }
});
