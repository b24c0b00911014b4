//! From what stands for a script on the command line to a program.

use std::path::{Path, PathBuf};

use muster_compiler::Compilation;
use muster_compiler::diagnostics::{Diagnostic, JsonDiagnostic, Sources, closest};
use muster_loader::{STOCK_BOTS, folder, musterc};
use muster_vm::Program;
use muster_vm::bytecode::File;

use crate::failure::{Failure, Result};
use crate::files;
use crate::terminal::{Terminal, one_line};

/// A script that has been read, and not yet compiled or verified.
pub struct Script {
    /// What results call it: the file's name with no folder or extension.
    pub name: String,
    path: PathBuf,
    content: Content,
}

enum Content {
    Stock(File),
    Source(Vec<u8>),
    Compiled(Vec<u8>),
}

impl Script {
    pub fn read(path: &Path) -> Result<Self> {
        let stock = path.to_str().and_then(muster_loader::stock_bot);
        let file = stock.as_ref().map_or_else(|| files::name_of(path), |file| file.name.clone());
        let name = Path::new(&file).file_stem().unwrap_or_default().display().to_string();
        let content = match stock {
            Some(file) => Content::Stock(file),
            None => match files::read(path).map_err(|failure| with_hint(path, failure))? {
                bytes if is_compiled(path, &bytes) => Content::Compiled(bytes),
                bytes => Content::Source(bytes),
            },
        };
        Ok(Self { name, path: path.to_owned(), content })
    }

    pub fn is_compiled(&self) -> bool {
        matches!(self.content, Content::Compiled(_))
    }

    /// Compiles the source, even that of a `.musterc` file.
    pub fn compile(&self, ordering: Option<&str>) -> Result<Compilation> {
        let path = &self.path;
        Ok(match &self.content {
            Content::Stock(file) => {
                muster_loader::compile_files(std::slice::from_ref(file), ordering)
            }
            Content::Compiled(bytes) => {
                let files = musterc::source(bytes).map_err(|it| self.refused(it))?;
                muster_loader::compile_files(&files, ordering)
            }
            Content::Source(bytes) => {
                let text = files::decode(path, bytes.clone())?;
                let read = |used: &str| folder::read_used(path, used);
                muster_loader::compile(&files::name_of(path), &text, &read, ordering)
            }
        })
    }

    /// The program, or nothing if the script has errors. Those and its warnings go to `findings`.
    pub fn load(&self, ordering: Option<&str>, findings: &mut Findings) -> Result<Option<Program>> {
        if let (Content::Compiled(bytes), None) = (&self.content, ordering) {
            return musterc::load(bytes).map(Some).map_err(|it| self.refused(it));
        }
        let compilation = self.compile(ordering)?;
        findings.add(&compilation.diagnostics, &compilation.sources);
        Ok(compilation.bytecode.map(muster_loader::link))
    }

    fn refused(&self, refusal: musterc::Refusal) -> Failure {
        Failure::unreadable(files::name_of(&self.path).as_ref(), refusal)
    }
}

fn is_compiled(path: &Path, bytes: &[u8]) -> bool {
    bytes.starts_with(musterc::MAGIC) || files::has_extension(path, "musterc")
}

/// Adds what a name with no extension may have meant.
fn with_hint(path: &Path, failure: Failure) -> Failure {
    let (Failure::Call(message), None, false) = (&failure, path.extension(), path.exists()) else {
        return failure;
    };
    let source = path.with_extension("muster");
    let hint = match closest(&path.to_string_lossy(), STOCK_BOTS) {
        _ if source.exists() => format!("did you mean {}?", one_line(source.display())),
        Some(stock) => format!("did you mean the stock bot {stock}?"),
        None => format!("the stock bots are {}", STOCK_BOTS.join(", ")),
    };
    Failure::Call(format!("{message}\n{hint}"))
}

/// The errors and warnings of a command's files, drawn as they are found and kept for JSON.
pub struct Findings<'a> {
    terminal: &'a Terminal,
    pub all: Vec<JsonDiagnostic>,
    /// Warnings quote the source, so they are not for those who may not see it.
    pub takes_warnings: bool,
}

impl<'a> Findings<'a> {
    pub fn new(terminal: &'a Terminal) -> Self {
        Self { terminal, all: Vec::new(), takes_warnings: true }
    }

    /// A file that two scripts use has its mistakes shown once.
    pub fn add(&mut self, found: &[Diagnostic], sources: &Sources) {
        for diagnostic in found.iter().filter(|it| self.takes_warnings || it.is_error()) {
            let json = diagnostic.to_json(sources);
            if !self.all.contains(&json) {
                self.terminal.draw(diagnostic, sources);
                self.all.push(json);
            }
        }
    }

    pub fn errors(&self) -> Vec<&JsonDiagnostic> {
        let error = muster_compiler::diagnostics::Severity::Error;
        self.all.iter().filter(|it| it.severity == error).collect()
    }

    /// Ends a command whose files have mistakes. They join `result` as its `errors`.
    pub fn give_up(&self, mut result: serde_json::Value) -> Failure {
        result["errors"] = serde_json::json!(self.errors());
        self.terminal.object(result).err().unwrap_or(Failure::Mistakes)
    }
}
