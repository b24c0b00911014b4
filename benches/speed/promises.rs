//! What the language promises to do in amortised constant time. Doing it n times to something of
//! size n must take at most 15 times as long when n is ten times as large.

use muster_runtime::Run;
use muster_vm::Engine;

use crate::measure::{self, Rows, least, timed};

const GOAL: f64 = 15.0;
const SIZES: [usize; 2] = [2_000, 20_000];
/// Each run does it all several times, so that compiling counts for little.
const ROUNDS: usize = 10;
const RUNS: usize = 3;

const LIST: &str = "append i to t";
const TABLE: &str = "put i into t[\"k\" & i]";
const TEXT: &str = "put \"ab\" after t";

/// A name, what builds `t` a step at a time, and what is promised.
const PROMISES: &[(&str, &str, &str)] = &[
    ("append to a list", "", LIST),
    ("append to a table", TABLE, LIST),
    ("append to an element", "", "append i to t[\"inner\"]"),
    ("append to a global", "", "append i to shared"),
    (
        "append after deleting the highest",
        "put i into t[i * 3]",
        "delete t[(n + 1 - i) * 3]\nappend 1 to t\ndelete t[(n - i) * 3 + 1]",
    ),
    ("delete from the end", LIST, "delete t[n + 1 - i]"),
    ("delete from the front", LIST, "delete t[i]"),
    ("delete from a table", TABLE, "delete t[\"k\" & i]"),
    ("first element of a queue", LIST, "get first element of t\ndelete t[i]\nappend it to t"),
    ("last element of a table", TABLE, "get last element of t\ndelete t[\"k\" & it]"),
    ("count", TABLE, "get the number of elements in t"),
    ("is empty", TABLE, "get t is empty"),
    ("passing to a reader", LIST, "put peek(t, i) + 1 into t[i]"),
    ("lending", "", "push t, i"),
    ("put x after t", "", "put i after t"),
    ("put x after an element", "", "put i after t[1]"),
    ("put t & x into t", "", "put t & \"é\" & i into t"),
    ("char i of ASCII text", TEXT, "get char i of t & char -i of t"),
    ("put f(t) into t", "", "put pushed(t, i) into t"),
];

const HELPERS: &str = "\
global shared
function peek list, i\n  return list[i]\nend peek
function pushed list, i\n  append i to list\n  return list\nend pushed
on push @list, i\n  append i to list\nend push
";

pub fn run(rows: &Rows) -> bool {
    println!("{:36}{:>12}{:>8}", "times as long at ten times the size", "interpreter", "native");
    let mut worst: f64 = 0.0;
    for (name, building, promised) in PROMISES.iter().filter(|(name, ..)| rows.include(name)) {
        let each = |statements| format!("repeat with i = 1 to n\n{statements}\nend repeat");
        let round = format!(
            "put empty into t\nput empty into shared\n{}\n{}",
            each(building),
            each(promised)
        );
        let script = format!(
            "{HELPERS}on main n\nadd 0 to n\nrepeat {ROUNDS} times\n{round}\nend repeat\nend main\n"
        );
        let [interpreted, native] =
            [Engine::Off, Engine::Auto].map(|engine| growth(&script, engine));
        println!("{name:36}{interpreted:12.1}{native:8.1}");
        worst = worst.max(interpreted).max(native);
    }
    println!("worst {worst:.1} (goal {GOAL})");
    worst <= GOAL
}

fn growth(script: &str, engine: Engine) -> f64 {
    let [small, large] = SIZES.map(|size| {
        let arguments = [size.to_string()];
        let run = Run { arguments: &arguments, engine, ..Run::default() };
        least((0..RUNS).map(|_| timed(|| measure::output(script, run)).0))
    });
    large / small
}
