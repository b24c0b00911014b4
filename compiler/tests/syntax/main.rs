//! The parser and the formatter, with the game's real vocabulary.

mod formatting;
mod limits;
mod mistakes;
mod properties;
mod shapes;

use std::sync::LazyLock;

use muster_compiler::diagnostics::FileId;
use muster_compiler::syntax::tree::Script;
use muster_compiler::syntax::{self, Grammar};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(muster_runtime::vocabulary()));

fn parse(text: &str) -> Script {
    syntax::parse(FileId(0), text, &GRAMMAR)
}

/// A handler that holds `lines`, in which ` / ` is a line end.
fn in_main(lines: &str) -> String {
    let body: String = lines.split(" / ").map(|line| format!("  {line}\n")).collect();
    format!("on main\n{body}end main\n")
}

/// The cases of a data file: its lines, but for blank ones and headings.
fn cases(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with("# "))
}

/// A case as a script. One that starts with `!` is the whole file.
fn script(case: &str) -> String {
    case.strip_prefix("! ").map_or_else(|| in_main(case), |whole| whole.replace(" / ", "\n") + "\n")
}
