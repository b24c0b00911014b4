//! What `tournament` and `compare` share: entries, a store, a place to play and a report.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::Args;
use muster_tournament::{
    Arena, Cluster, Conditions, Contest, Cores, Entry, Pair, Store, Summary, Venue,
};
use muster_vm::Program;
use serde_json::json;

use crate::failure::Result;
use crate::files::Output;
use crate::options::GameOptions;
use crate::scripts::{Findings, Script};
use crate::terminal::{Terminal, count, one_line};

pub const MOST_PAIRS: i64 = 1_000_000;
/// A bot's errors are listed for this many places. JSON has them all.
const MOST_PLACES: usize = 5;

#[derive(Args)]
pub struct CompetitionOptions {
    /// How many games to play at once, without a cluster [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Keep the games in this SQLite file. The same command then resumes, and can add bots or pairs
    #[arg(long, value_name = "FILE")]
    pub store: Option<PathBuf>,
    /// Write a page with the standings
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Play on the Dask cluster whose scheduler has this address
    #[arg(long, value_name = "ADDRESS")]
    cluster: Option<String>,
    #[command(flatten)]
    game: GameOptions,
}

/// A bot that compiles.
pub struct Entrant {
    pub entry: Entry,
    program: Program,
}

impl Entrant {
    /// Always compiles the source, because the prices in a `.musterc` file can be forged.
    pub fn new(script: &Script, findings: &mut Findings) -> Result<Option<Self>> {
        let compilation = script.compile(None)?;
        findings.takes_warnings = false;
        findings.add(&compilation.diagnostics, &compilation.sources);
        Ok(compilation.bytecode.map(|mut bytecode| {
            // Errors then name the same files in any folder, and on any worker.
            muster_loader::forget_folder(&mut bytecode.files);
            let files = muster_loader::own_files(&bytecode.files);
            let entry = Entry { name: script.name.clone(), files };
            Self { entry, program: muster_loader::link(bytecode) }
        }))
    }
}

pub struct Competition<'a> {
    options: &'a CompetitionOptions,
    pub conditions: Conditions,
    entries: Vec<Entry>,
    arena: Arena,
    store: Option<Store>,
    report: Option<Output<'a>>,
}

impl<'a> Competition<'a> {
    /// `inputs` are the bots' files, which the report must not replace.
    pub fn new(
        options: &'a CompetitionOptions,
        entrants: Vec<Entrant>,
        inputs: &[PathBuf],
        findings: &mut Findings,
    ) -> Result<Self> {
        let (mut conditions, world) = options.game.settle(findings)?;
        world.ok_or_else(|| findings.give_up(json!({})))?;
        let inputs = inputs.iter().chain(&options.store).chain(&options.game.world);
        let report = options.report.as_deref().map(|path| Output::new(path, inputs)).transpose()?;
        let entries: Vec<Entry> = entrants.iter().map(|it| it.entry.clone()).collect();
        let seed_is_chosen = options.game.seed.is_some();
        let join = |path| Store::join(path, &mut conditions, seed_is_chosen, &entries);
        let store = options.store.as_deref().map(join).transpose()?;
        let mut arena = Arena::new(&conditions, options.game.engine.jit())?;
        entrants.into_iter().for_each(|it| arena.seat(it.entry.name, it.program));
        Ok(Self { options, conditions, entries, arena, store, report })
    }

    /// Brings in the bots that entered the store in earlier runs.
    pub fn recall_entries(&mut self) -> Result {
        for entry in self.store.as_ref().map(Store::entries).transpose()?.unwrap_or_default() {
            if !self.bots().contains(&entry.name.as_str()) {
                self.arena.admit(&entry)?;
                self.entries.push(entry);
            }
        }
        Ok(())
    }

    /// How many rounds the store has begun.
    pub fn stored_rounds(&self) -> Result<u32> {
        Ok(self.store.as_ref().map(Store::rounds).transpose()?.unwrap_or(0))
    }

    pub fn bots(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.name.as_str()).collect()
    }

    pub fn play(
        &self,
        rounds: u32,
        watch: impl FnMut(&Pair) -> ControlFlow<()>,
    ) -> Result<Summary> {
        let venue = self.venue();
        let contest =
            Contest { bots: self.bots(), rounds, venue: &*venue, store: self.store.as_ref() };
        Ok(Summary::new(&contest.bots, &contest.run(watch)?))
    }

    pub fn write_report(&self, summary: &Summary, terminal: &Terminal) -> Result {
        if let Some(report) = &self.report {
            report.write(muster_viewer::report(summary, &self.conditions).as_bytes())?;
            terminal.note(format_args!("wrote {}: open it in a browser", report.name()));
        }
        Ok(())
    }

    fn venue(&self) -> Box<dyn Venue + '_> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        match &self.options.cluster {
            None => Box::new(Cores {
                arena: &self.arena,
                jobs: self.options.jobs.map_or_else(cores, usize::from),
            }),
            Some(address) => Box::new(Cluster {
                address,
                python: std::env::var_os("MUSTER_PYTHON").unwrap_or_else(|| "python3".into()),
                conditions: &self.conditions,
                entries: &self.entries,
                jit: self.options.game.engine.jit(),
            }),
        }
    }
}

/// Lists each bot's errors by place.
pub fn show_errors(summary: &Summary, terminal: &Terminal) -> Result {
    for standing in summary.standings.iter().filter(|standing| standing.errors > 0) {
        let (bot, errors) = (one_line(&standing.bot), count(standing.errors, "error"));
        terminal.line(format_args!("\n{bot} had {errors}:"))?;
        for tally in standing.error_places.iter().take(MOST_PLACES) {
            let place = match tally.line {
                0 => "elsewhere".to_owned(),
                line => format!("{}:{line}:{}", tally.file, tally.column),
            };
            let times = count(tally.count, "time");
            terminal.line(one_line(format_args!("  {place}: {} ({times})", tally.message)))?;
        }
        if let Some(more @ 1..) = standing.error_places.len().checked_sub(MOST_PLACES) {
            terminal.line(format_args!("  and others at {}", count(more, "more place")))?;
        }
    }
    Ok(())
}
