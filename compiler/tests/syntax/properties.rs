//! What holds for any text at all.

use muster_compiler::diagnostics::Sources;
use muster_compiler::{Options, compile};
use muster_vm::Program;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{cases, parse, script};

pub fn config(cases: u32) -> ProptestConfig {
    // PROPTEST_CASES asks for a longer run.
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() {
        ProptestConfig::default().cases
    } else {
        cases
    };
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A sample script with some of its words replaced by words of others, and perhaps cut short.
pub fn mangled_script() -> impl Strategy<Value = String> {
    let samples = concat!(include_str!("shapes.txt"), include_str!("mistakes.txt"));
    let scripts: Vec<String> = cases(samples).map(script).collect();
    let mut words: Vec<&str> = samples.split_whitespace().collect();
    words.extend(["", "\n", "\r", "\u{feff}"].repeat(60));
    let changes = prop::collection::vec((any::<Index>(), select(words)), 0..4);
    (select(scripts), changes, prop::option::weighted(0.2, any::<Index>())).prop_map(
        |(script, changes, cut)| {
            let mut words: Vec<String> =
                script.split_inclusive([' ', '\n']).map(str::to_owned).collect();
            for (at, word) in changes {
                *at.get_mut(&mut words) = format!("{word} ");
            }
            let text = words.concat();
            let end = cut.map_or(text.len(), |cut| text.floor_char_boundary(cut.index(text.len())));
            text[..end].to_owned()
        },
    )
}

fn check(text: &str) {
    let script = parse(text);
    assert_eq!(script.tokens.iter().map(|token| &text[token.range()]).collect::<String>(), text);
    let mut sources = Sources::new();
    sources.add("any", text);
    for diagnostic in &script.diagnostics {
        assert!(text.get(diagnostic.span.range()).is_some());
        assert!(diagnostic.draw(&sources, false).contains(diagnostic.code.name));
        diagnostic.fixes.iter().for_each(|fix| assert_ne!(fix.apply(text), text));
    }
    if format!("{:?}", script.items).contains("kind: Error") {
        assert!(script.diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn any_text_parses_into_a_tree_that_spells_it(characters in any::<Vec<char>>()) {
        check(&String::from_iter(characters));
    }

    #[test]
    fn any_mangled_script_gets_an_error_or_valid_bytecode(text in mangled_script()) {
        let vocabulary = muster_runtime::vocabulary();
        // With these declared, many of the samples compile.
        let text = format!("{text}\nglobal a, b, c, d, i, j, k, n, p, t, u, x, y, z\nclass raider\n");
        let compilation = compile("any", &text, &Options::new(vocabulary, |_| None));
        match compilation.bytecode {
            Some(bytecode) => assert!(Program::link(bytecode, vocabulary).is_ok()),
            None => assert!(compilation.diagnostics.iter().any(|diagnostic| diagnostic.is_error())),
        }
    }

    #[test]
    fn any_mangled_script_parses_into_a_tree_that_spells_it(text in mangled_script()) {
        check(&text);
    }
}
