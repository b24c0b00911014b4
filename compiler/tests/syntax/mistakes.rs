//! Each case in `mistakes.txt` holds one mistake.

use muster_compiler::diagnostics::{Diagnostic, Sources};

use crate::{cases, parse, script};

fn errors(text: &str) -> Vec<Diagnostic> {
    parse(text).diagnostics.into_iter().filter(Diagnostic::is_error).collect()
}

fn describe(case: &str) -> String {
    let mut sources = Sources::new();
    let text = script(case);
    sources.add("", &text);
    let mut lines = format!("{case}\n");
    for error in errors(&text) {
        let line = sources.location(error.span).line;
        let place = sources.slice(error.span);
        lines += &format!("    {line} «{place}» {}: {}\n", error.code.name, error.message);
    }
    lines
}

#[test]
fn mistakes_get_these_messages() {
    insta::assert_snapshot!(cases(include_str!("mistakes.txt")).map(describe).collect::<String>());
}

#[test]
fn one_mistake_gives_one_error_and_its_fix_removes_it() {
    let mut wrong = Vec::new();
    for case in cases(include_str!("mistakes.txt")) {
        for line_end in ["\n", "\r\n", "\r"] {
            let text = script(case).replace('\n', line_end);
            let found = errors(&text);
            let mut fixes = found.iter().flat_map(|error| &error.fixes);
            if found.len() != 1 || fixes.any(|fix| !errors(&fix.apply(&text)).is_empty()) {
                wrong.push(case);
            }
        }
    }
    wrong.dedup();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_fix_for_a_stolen_else_gives_it_back() {
    let text = script("if a then /   if b then put 1 -- why / else /   put 2 / end if");
    let mended =
        script("if a then /   if b then /     put 1 -- why /   end if / else /   put 2 / end if");
    assert_eq!(errors(&text)[0].fixes[0].apply(&text), mended);
}

#[test]
fn parsing_goes_on_after_each_mistake() {
    let all: String = cases(include_str!("mistakes.txt"))
        .filter(|case| !case.starts_with('!'))
        .map(script)
        .collect();
    assert_eq!(errors(&all).len(), all.matches("on main").count());
}

#[test]
fn a_broken_line_still_declares_its_variable() {
    let text =
        script("put 1 + into a / b = 2 / add ) to item 2 of c[k] / repeat with d = / end repeat");
    let tree = format!("{:?}", parse(&text).items);
    assert!(tree.contains("damaged: true, assigned: [a, b, c, d]"), "{tree}");
}
