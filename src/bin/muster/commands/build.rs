use std::path::PathBuf;

use muster_loader::musterc;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::files::{self, Output};
use crate::scripts::{Findings, Script};
use crate::terminal::Terminal;

/// Compile a script, with all that it uses, into one .musterc file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  muster build scout.muster
  muster build scout.muster -o entries/scout.musterc")]
pub struct Arguments {
    script: PathBuf,
    /// The file to write [default: the script's name, ending in .musterc]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> Result {
        let path = match self.output {
            Some(path) => path,
            None if files::is_standard_input(&self.script) => {
                return Err(Failure::Call("a script from standard input needs -o FILE".into()));
            }
            None => self.script.with_extension("musterc"),
        };
        let mut findings = Findings::new(terminal);
        let program = Script::read(&self.script)?.load(None, &mut findings)?;
        let program = program.ok_or_else(|| findings.give_up(json!({ "output": null })))?;
        let bytecode = program.bytecode();
        let sources = muster_compiler::sources_of(bytecode);
        let sources = sources.iter().map(|(_, source)| PathBuf::from(source.name()));
        let output = Output::new(&path, sources.chain([self.script]))?;
        output.write(&musterc::save(bytecode).map_err(|it| Failure::unwritable(&path, it))?)?;
        terminal.note(format_args!("wrote {}", output.name()));
        terminal.object(json!({ "output": files::name_of(&path), "errors": [] }))
    }
}
