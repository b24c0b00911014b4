//! The way from a script's text to its bytecode.

use muster_vm::Vocabulary;
use muster_vm::bytecode::{Bytecode, File, Handler};

use crate::checked::{Pool, Program};
use crate::diagnostics::{Diagnostic, Sources, codes};
use crate::generate::{Purpose, generate};
use crate::report::Report;
use crate::syntax::tree::Script;
use crate::{check, constants, load};

/// What a script is compiled with.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub vocabulary: &'a Vocabulary,
    /// The text of a stock script such as "orderings/kind".
    pub stock: fn(&str) -> Option<&'static str>,
    /// Reads a path such as "lib/paths.muster" in the main script's folder, which it never leaves
    /// by `..`. Gives `None` if there is no such file, or else why it cannot be read.
    pub read: &'a dyn Fn(&str) -> Result<Option<String>, String>,
    /// A stock ordering such as "kind", for a script that neither has nor uses one.
    pub ordering: Option<&'a str>,
}

#[derive(Debug)]
pub struct Compilation {
    /// The main script, and then what it uses.
    pub sources: Sources,
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// Present if no diagnostic is an error.
    pub bytecode: Option<Bytecode>,
    /// The tree of each of `sources`. A stock script's name starts with [`crate::STOCK_FOLDER`].
    pub scripts: Vec<Script>,
}

impl<'a> Options<'a> {
    /// Options under which only stock scripts can be used.
    pub fn new(vocabulary: &'a Vocabulary, stock: fn(&str) -> Option<&'static str>) -> Self {
        Self { vocabulary, stock, read: &|_| Ok(None), ordering: None }
    }
}

/// Checks and compiles a script, which reports call `name`.
pub fn compile(name: &str, text: &str, options: &Options<'_>) -> Compilation {
    let mut report = Report::default();
    let loaded = load::load(name, text, options, &mut report);
    let mut program = check::check(&loaded, options.vocabulary, &mut report);
    let file = |(file, (_, source)): (&load::File, (_, &crate::diagnostics::Source))| File {
        name: file.path.clone(),
        text: source.text().to_owned(),
    };
    program.tables.files = loaded.files.iter().zip(loaded.sources.iter()).map(file).collect();
    let bytecode = lower(program, options.vocabulary, &mut report);
    let scripts = loaded.files.into_iter().map(|file| file.script).collect();
    Compilation { diagnostics: report.finish(), sources: loaded.sources, bytecode, scripts }
}

fn lower(mut program: Program, vocabulary: &Vocabulary, report: &mut Report) -> Option<Bytecode> {
    let values = constants::work_out(&mut program, vocabulary, report)?;
    if report.errors() > 0 {
        return None;
    }
    let (handlers, words) =
        generate_or_report(&program, vocabulary, Purpose::Final(&values), report)?;
    let Pool { constants, shapes, .. } = program.pool;
    Some(Bytecode { handlers, words, constants, shapes, ..program.tables })
}

pub(crate) fn generate_or_report(
    program: &Program,
    vocabulary: &Vocabulary,
    purpose: Purpose<'_>,
    report: &mut Report,
) -> Option<(Vec<Handler>, Vec<String>)> {
    let too_complex = |span| {
        Diagnostic::new(codes::TOO_COMPLEX, span, "too many values are needed at once here")
            .with_note("work out some of them on earlier lines, or pass them in a list")
    };
    generate(program, vocabulary, purpose)
        .map_err(|spans| spans.into_iter().for_each(|span| report.add(too_complex(span))))
        .ok()
}
