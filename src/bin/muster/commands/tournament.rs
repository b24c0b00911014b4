use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use muster_loader::STOCK_BOTS;
use muster_tournament::{Results, Standing, Store, Summary};
use serde_json::json;

use crate::competition::{Competition, CompetitionOptions, Entrant, MOST_PAIRS, show_errors};
use crate::failure::{Failure, Result};
use crate::files;
use crate::scripts::{Findings, Script};
use crate::terminal::{Terminal, count, one_line, percent, table};

const DEFAULT_PAIRS: u32 = 5;

/// Play every bot against every other, and rate them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  muster tournament --report report.html
  muster tournament scout.muster militia raider --pairs 50
  muster tournament entries/ --pairs 500 --store league.db")]
pub struct Arguments {
    /// Bots, or folders of them [default: those in the store, or else the stock bots]
    #[arg(value_name = "BOT")]
    bots: Vec<PathBuf>,
    /// Pairs of games for each two bots: one map, with the seats swapped [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_PAIRS))]
    pairs: Option<u32>,
    #[command(flatten)]
    options: CompetitionOptions,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> Result {
        let mut findings = Findings::new(terminal);
        let stored = self.stored_bots();
        let paths = self.paths(&stored)?;
        let (entrants, left_out) = enter(&read_scripts(&paths)?, &mut findings, terminal)?;
        let newcomers = entrants.iter().filter(|it| !stored.contains(&it.entry.name)).count();
        if stored.len() + newcomers < 2 {
            if left_out.is_empty() {
                return Err(Failure::Call("a tournament needs at least two bots".into()));
            }
            terminal.note("fewer than two bots are left, so there is no tournament");
            return Err(
                findings.give_up(json!({ "games": 0, "standings": [], "left_out": left_out }))
            );
        }
        let mut competition = Competition::new(&self.options, entrants, &paths, &mut findings)?;
        competition.recall_entries()?;
        let rounds = self.pairs.unwrap_or(DEFAULT_PAIRS.max(competition.stored_rounds()?));
        let summary = play(&competition, rounds, terminal)?;
        competition.write_report(&summary, terminal)?;

        show(&summary, competition.conditions.seed, terminal)?;
        let mut result = json!(summary);
        result["seed"] = json!(competition.conditions.seed);
        result["left_out"] = json!(left_out);
        result["errors"] = json!(findings.errors());
        terminal.object(result)
    }

    /// Whatever is wrong with the store is reported when it is joined.
    fn stored_bots(&self) -> Vec<String> {
        let entries =
            self.options.store.as_deref().and_then(|path| Store::open(path).ok()?.0.entries().ok());
        entries.into_iter().flatten().map(|entry| entry.name).collect()
    }

    fn paths(&self, stored: &[String]) -> Result<Vec<PathBuf>> {
        if self.bots.is_empty() && stored.is_empty() {
            return Ok(STOCK_BOTS.map(PathBuf::from).to_vec());
        }
        let mut paths = Vec::new();
        for path in &self.bots {
            let is_stock = path.to_str().and_then(muster_loader::stock_bot).is_some();
            if is_stock || !path.is_dir() {
                paths.push(path.clone());
                continue;
            }
            match files::in_folder(path, &["muster", "musterc"])? {
                none if none.is_empty() => {
                    return Err(Failure::unreadable(path, "it has no .muster or .musterc files"));
                }
                entries => paths.extend(entries),
            }
        }
        Ok(paths)
    }
}

fn read_scripts(paths: &[PathBuf]) -> Result<Vec<Script>> {
    let scripts = paths.iter().map(|path| Script::read(path)).collect::<Result<Vec<_>>>()?;
    let mut named = BTreeMap::new();
    for (script, path) in scripts.iter().zip(paths) {
        if let Some(other) = named.insert(&script.name, path) {
            let (name, other, path) = (&script.name, other.display(), path.display());
            let message = format!("two entries have the name {name}: {other} and {path}");
            return Err(Failure::Call(one_line(message)));
        }
    }
    Ok(scripts)
}

/// The bots that compile, and the name and the reason of each that is left out.
fn enter(
    scripts: &[Script],
    findings: &mut Findings,
    terminal: &Terminal,
) -> Result<(Vec<Entrant>, Vec<serde_json::Value>)> {
    let (mut entrants, mut left_out) = (Vec::new(), Vec::new());
    for script in scripts {
        let reason = match Entrant::new(script, findings) {
            Ok(Some(entrant)) => {
                entrants.push(entrant);
                continue;
            }
            Ok(None) => "it does not compile".to_owned(),
            Err(Failure::Call(message)) => message,
            Err(failure) => return Err(failure),
        };
        terminal.note(format_args!("{} is left out: {reason}", one_line(&script.name)));
        left_out.push(json!({ "bot": script.name, "reason": reason }));
    }
    Ok((entrants, left_out))
}

fn play(competition: &Competition, rounds: u32, terminal: &Terminal) -> Result<Summary> {
    let bots = competition.bots().len() as u64;
    let games = bots * (bots - 1) * u64::from(rounds);
    let seed = competition.conditions.seed;
    terminal.note(format_args!("playing {games} games among {bots} bots, with seed {seed}"));
    let bar = terminal.progress(games, "[{bar:40}] {pos}/{len} games, {eta} left");
    competition.play(rounds, |_| {
        bar.inc(2);
        ControlFlow::Continue(())
    })
}

fn show(summary: &Summary, seed: u64, terminal: &Terminal) -> Result {
    let ranked = || (1..).zip(&summary.standings);
    let titles =
        [">", "bot", ">won", ">drawn", ">lost", ">score", ">elo", "95% interval", ">errors"];
    terminal.line(table(&titles, ranked().map(standing_row)))?;

    let ranks = ranked().map(|(rank, _)| format!(">{rank}"));
    let titles: Vec<String> =
        [">", "score against"].map(String::from).into_iter().chain(ranks).collect();
    terminal.line(format_args!("\n{}\n", table(&titles, ranked().map(cross_row))))?;
    terminal.line(format_args!(
        "{}, in which seat 1 scored {}; seed {seed}, hash {}",
        count(summary.games, "game"),
        percent(summary.first_seat_score),
        summary.hash
    ))?;
    show_errors(summary, terminal)
}

fn standing_row((rank, standing): (usize, &Standing)) -> Vec<String> {
    let Standing { bot, results, rating, errors, .. } = standing;
    vec![
        rank.to_string(),
        bot.clone(),
        results.wins.to_string(),
        results.draws.to_string(),
        results.losses.to_string(),
        percent(results.score()),
        rating.estimate(),
        rating.interval(),
        errors.to_string(),
    ]
}

fn cross_row((rank, standing): (usize, &Standing)) -> Vec<String> {
    let cell = |results: &Results| match results.games() {
        0 => "-".to_owned(),
        _ => percent(results.score()),
    };
    [rank.to_string(), standing.bot.clone()]
        .into_iter()
        .chain(standing.against.iter().map(cell))
        .collect()
}
