//! How much faster two jobs play a tournament than one. It needs two idle cores.
//!
//! `cargo bench --bench jobs`

use std::process::{Command, ExitCode};
use std::time::Instant;

const GOAL: f64 = 1.8;
const RUNS: usize = 3;
const PAIRS: &str = "10";

fn main() -> ExitCode {
    // The runs take turns, and the best of each counts.
    let runs: Vec<_> = (0..RUNS).map(|_| [tournament("1"), tournament("2")]).collect();
    assert!(runs.iter().flatten().all(|run| run.results == runs[0][0].results), "results differ");
    let [one, two] =
        [0, 1].map(|jobs| runs.iter().map(|run| run[jobs].seconds).fold(f64::MAX, f64::min));
    let games = runs[0][0].results["games"].as_f64().expect("a count of games");
    println!("{games} games among the stock bots, the best of {RUNS} runs, by the clock");
    println!("one job   {one:6.2} s  {:6.1} games a second", games / one);
    println!("two jobs  {two:6.2} s  {:6.1} games a second", games / two);
    println!("two jobs are {:.2} times as fast; the goal is {GOAL}", one / two);
    if one / two >= GOAL { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

struct Run {
    seconds: f64,
    results: serde_json::Value,
}

fn tournament(jobs: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_muster"));
    command.args(["tournament", "--json", "--seed", "1", "--pairs", PAIRS, "--jobs", jobs]);
    let start = Instant::now();
    let done = command.output().expect("the command starts");
    let seconds = start.elapsed().as_secs_f64();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    Run { seconds, results: serde_json::from_slice(&done.stdout).expect("JSON") }
}
