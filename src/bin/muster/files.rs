//! Reading, finding and writing the files that a command is given. `-` is standard input.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use muster_loader::folder;
use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};
use crate::terminal::one_line;

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// What reports call the file.
pub fn name_of(path: &Path) -> String {
    if is_standard_input(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    static INPUT_IS_SPENT: AtomicBool = AtomicBool::new(false);
    let bytes = if !is_standard_input(path) {
        File::open(path).and_then(folder::read_bytes)
    } else if INPUT_IS_SPENT.swap(true, Ordering::Relaxed) {
        return Err(Failure::Call(
            "`-` is given twice, and standard input can be read once".into(),
        ));
    } else {
        folder::read_bytes(io::stdin())
    };
    bytes.map_err(|error| Failure::unreadable(name_of(path).as_ref(), error))
}

pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<String> {
    folder::decode(bytes).map_err(|error| Failure::unreadable(name_of(path).as_ref(), error))
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(path, read(path)?)
}

/// The files with one of these extensions that stand directly in a folder, in order.
pub fn in_folder(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    Ok(children(folder)?.into_iter().filter(|path| is_wanted(path, extensions)).collect())
}

/// The path itself or, for a folder, the files with one of these extensions at any depth in it.
pub fn under(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for child in children(path)? {
        if is_wanted(&child, extensions) {
            found.push(child);
        } else if child.is_dir() && !child.is_symlink() {
            found.extend(under(&child, extensions)?);
        }
    }
    Ok(found)
}

fn is_wanted(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| has_extension(path, extension)) && path.is_file()
}

/// Hidden ones are left out: they belong to editors and to version control.
fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)
        .and_then(Iterator::collect::<io::Result<Vec<_>>>)
        .map_err(|error| Failure::unreadable(folder, error))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    Ok(entries.iter().map(fs::DirEntry::path).collect())
}

/// A file that a command is going to write, whole or not at all.
pub struct Output<'a> {
    path: &'a Path,
}

impl<'a> Output<'a> {
    /// Fails now, before any long work, if the file cannot be written or is one of the inputs.
    pub fn new(path: &'a Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        if is_standard_input(path) {
            return Err(Failure::Call("`-` is for input; name a file to write".into()));
        } else if inputs.into_iter().any(|input| real_path(input.as_ref()) == real_path(path)) {
            return Err(Failure::unwritable(path, "this command reads it"));
        } else if path.is_dir() {
            return Err(Failure::unwritable(path, "it is a folder"));
        }
        let output = Self { path };
        if !output.is_device() {
            output.draft().map_err(|error| Failure::unwritable(path, error.kind()))?;
        }
        Ok(output)
    }

    pub fn name(&self) -> String {
        one_line(self.path.display())
    }

    pub fn write(&self, bytes: &[u8]) -> Result {
        let written =
            if self.is_device() { fs::write(self.path, bytes) } else { self.replace(bytes) };
        written.map_err(|error| Failure::unwritable(self.path, error))
    }

    /// Such as `/dev/null`, which a rename would destroy.
    fn is_device(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| !metadata.is_file())
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let mut draft = self.draft()?;
        draft.write_all(bytes)?;
        if let Ok(old) = self.path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(real_path(self.path)).map(drop).map_err(|error| error.error)
    }

    /// Made as any new file is, and not private as a temporary one would be.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let target = real_path(self.path);
        let folder = target.parent().unwrap_or(Path::new(""));
        tempfile::Builder::new().prefix(".muster-").make_in(folder, |path| File::create_new(path))
    }
}

/// With links followed, even if the file itself has yet to be made.
fn real_path(path: &Path) -> PathBuf {
    let by_folder = || {
        let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(by_folder).unwrap_or_else(|| path.to_owned())
}
