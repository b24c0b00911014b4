//! Follows `use` lines, and parses each file with the names that it can see.

use hashbrown::HashMap;

use crate::Options;
use crate::diagnostics::{Diagnostic, FileId, Sources, Span, codes};
use crate::report::Report;
use crate::syntax::tree::{Script, Use};
use crate::syntax::{Grammar, Outline, OwnNames, scan};

/// The most text in a script with all that it uses.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;
/// What the name of a stock script's file starts with.
pub const STOCK_FOLDER: &str = "<stock>/";
const EXTENSION: &str = ".muster";

/// One space of names: all of the script's own files together, or one stock script.
pub(crate) type Unit = usize;
pub(crate) const OWN: Unit = 0;

pub(crate) struct Loaded {
    pub sources: Sources,
    /// By [`FileId`].
    pub files: Vec<File>,
    /// Each file after those that it uses, but for circles.
    pub order: Vec<usize>,
    /// For each unit, the stock scripts that it uses, and where it says so.
    pub imports: Vec<Vec<(Unit, Span)>>,
    /// The ordering that was asked for from outside, which the script cannot see.
    pub ordering: Option<Unit>,
    /// Whether a file could not be had, so that any name may be missing.
    pub incomplete: bool,
}

pub(crate) struct File {
    pub path: String,
    pub unit: Unit,
    pub script: Script,
}

struct Found {
    path: String,
    unit: Unit,
    outline: Outline,
}

struct Loader<'a> {
    options: &'a Options<'a>,
    report: &'a mut Report,
    loaded: Loaded,
    found: Vec<Found>,
    by_path: HashMap<String, usize>,
    bytes: usize,
}

pub(crate) fn load(name: &str, text: &str, options: &Options<'_>, report: &mut Report) -> Loaded {
    let (sources, files, order) = Default::default();
    let loaded = Loaded {
        sources,
        files,
        order,
        imports: vec![Vec::new()],
        ordering: None,
        incomplete: false,
    };
    let mut loader =
        Loader { options, report, loaded, found: Vec::new(), by_path: HashMap::new(), bytes: 0 };
    let main = loader.loaded.sources.add(name, text);
    let fits = loader.make_room(text, Span::new(main, 0..0));
    let scanned = scan(main, if fits { text } else { "" });
    loader.by_path.insert(name[folder_of(name).len()..].to_owned(), 0);
    loader.found.push(Found { path: name.to_owned(), unit: OWN, outline: scanned.outline.clone() });
    loader.follow_uses(0);
    loader.add_ordering();

    let grammar = Grammar::new(options.vocabulary);
    let names: Vec<OwnNames> =
        (0..loader.loaded.imports.len()).map(|unit| loader.names_seen_by(unit)).collect();
    let Loader { mut loaded, found, report, .. } = loader;
    let mut scanned = Some(scanned);
    for (Found { path, unit, .. }, (file, source)) in found.into_iter().zip(loaded.sources.iter()) {
        let script = scanned
            .take()
            .unwrap_or_else(|| scan(file, source.text()))
            .parse(&grammar, &names[unit]);
        report.read_comments(file, source, &script.tokens);
        script.diagnostics.iter().cloned().for_each(|diagnostic| report.add(diagnostic));
        loaded.files.push(File { path, unit, script });
    }
    loaded
}

/// What reports call a used file.
pub(crate) fn shown_name(main: &str, path: &str) -> String {
    let folder = if path.starts_with(STOCK_FOLDER) { "" } else { folder_of(main) };
    format!("{folder}{path}")
}

fn folder_of(path: &str) -> &str {
    path.rfind(['/', '\\']).map_or("", |slash| &path[..=slash])
}

/// `path` as seen from `folder`, with no `.`, `..` or extension, or why it is no path to a script.
fn clean(folder: &str, path: &str) -> Result<String, &'static str> {
    if path.starts_with(['/', '\\', '~']) || path.contains(':') {
        return Err(
            "a script can only use what is in the main script's folder, so the path cannot be absolute",
        );
    }
    if path.contains(|character: char| character.is_control() || "<>".contains(character)) {
        return Err("this path has a character that no file name should");
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or("this path leaves the main script's folder")?),
            _ => parts.push(part),
        }
    }
    let path = parts.join("/");
    match path.strip_suffix(EXTENSION).unwrap_or(&path) {
        "" => Err("this path names no script"),
        stem => Ok(stem.to_owned()),
    }
}

impl Loader<'_> {
    fn fail(&mut self, error: Diagnostic) {
        self.loaded.incomplete = true;
        self.report.add(error);
    }

    fn make_room(&mut self, text: &str, span: Span) -> bool {
        let was_full = self.bytes > MAX_SOURCE_BYTES;
        self.bytes += text.len();
        if self.bytes > MAX_SOURCE_BYTES && !was_full {
            let message = format!(
                "a script with all that it uses can be {} MiB at most",
                MAX_SOURCE_BYTES >> 20
            );
            let note = format!("this makes {} bytes", self.bytes);
            self.fail(Diagnostic::new(codes::SOURCE_TOO_LARGE, span, message).with_note(note));
        }
        self.bytes <= MAX_SOURCE_BYTES
    }

    fn follow_uses(&mut self, root: usize) {
        let mut open = vec![(root, 0)];
        while let Some((file, next)) = open.pop() {
            let Some(line) = self.found[file].outline.uses.get(next).cloned() else {
                self.loaded.order.push(file);
                continue;
            };
            open.push((file, next + 1));
            let known = self.found.len();
            let Some(used) = self.find(file, &line) else { continue };
            let (user, unit) = (self.found[file].unit, self.found[used].unit);
            if unit != user && !self.loaded.imports[user].iter().any(|(known, _)| *known == unit) {
                self.loaded.imports[user].push((unit, line.span));
            }
            open.extend((used >= known).then_some((used, 0)));
        }
    }

    fn find(&mut self, user: usize, line: &Use) -> Option<usize> {
        if self.bytes > MAX_SOURCE_BYTES {
            return None;
        }
        let is_own = self.found[user].unit == OWN;
        let folder = if user == 0 { "" } else { folder_of(&self.found[user].path) };
        // A stock script finds what is beside it too, so that a copy of its folder means the same.
        let folder = folder.trim_start_matches(STOCK_FOLDER);
        let path = match clean(folder, &line.path) {
            Ok(stem) => stem + EXTENSION,
            Err(reason) => {
                self.fail(Diagnostic::new(codes::BAD_PATH, line.span, reason));
                return None;
            }
        };
        let stock = [if is_own { "" } else { folder }, ""]
            .into_iter()
            .filter_map(|folder| clean(folder, &line.path).ok())
            .find(|name| (self.options.stock)(name).is_some());
        // A script that is named like a stock one means the stock one by that name.
        let beside = match self.by_path.get(&path) {
            _ if !is_own => Ok(None),
            Some(&file) if file == user && stock.is_some() => Ok(None),
            Some(&file) => return Some(file),
            None => (self.options.read)(&path),
        };
        let message = match (beside, stock) {
            (Ok(Some(text)), _) => return self.add(path, OWN, text, line.span),
            (Ok(None), Some(name)) => return self.add_stock(&name, line.span),
            (Ok(None), None) => {
                format!("there is no file `{path}`, and no stock script `{}`", line.path)
            }
            (Err(reason), _) => format!("`{path}` cannot be used: {reason}"),
        };
        self.fail(Diagnostic::new(codes::SCRIPT_NOT_FOUND, line.span, message));
        None
    }

    fn add_stock(&mut self, name: &str, span: Span) -> Option<usize> {
        let path = format!("{STOCK_FOLDER}{name}{EXTENSION}");
        if let Some(&file) = self.by_path.get(&path) {
            return Some(file);
        }
        let file = self.add(
            path,
            self.loaded.imports.len(),
            (self.options.stock)(name)?.to_owned(),
            span,
        )?;
        self.loaded.imports.push(Vec::new());
        self.report.quieten(FileId(file as u32));
        Some(file)
    }

    fn add(&mut self, path: String, unit: Unit, text: String, span: Span) -> Option<usize> {
        if !self.make_room(&text, span) {
            return None;
        }
        let file = self.loaded.sources.add(shown_name(&self.found[0].path, &path), text);
        let outline = scan(file, self.loaded.sources.get(file).text()).outline;
        self.by_path.insert(path.clone(), self.found.len());
        self.found.push(Found { path, unit, outline });
        Some(self.found.len() - 1)
    }

    fn add_ordering(&mut self) {
        let mut functions = self.found.iter().flat_map(|file| &file.outline.functions);
        let Some(name) =
            self.options.ordering.filter(|_| !functions.any(|name| name.key() == "ordering"))
        else {
            return;
        };
        let (path, span) =
            (format!("orderings/{}", name.trim_start_matches("orderings/")), Span::default());
        if (self.options.stock)(&path).is_none() {
            let message = format!("there is no stock ordering `{name}`");
            return self.fail(Diagnostic::new(codes::SCRIPT_NOT_FOUND, span, message));
        }
        if let Some(file) = self.add_stock(&path, span) {
            self.loaded.ordering = Some(self.found[file].unit);
            self.follow_uses(file);
        }
    }

    fn names_seen_by(&self, unit: Unit) -> OwnNames {
        let mut seen = vec![false; self.loaded.imports.len()];
        let mut waiting = vec![unit];
        while let Some(unit) = waiting.pop() {
            if !std::mem::replace(&mut seen[unit], true) {
                waiting.extend(self.loaded.imports[unit].iter().map(|(used, _)| *used));
            }
        }
        let mut names = OwnNames::default();
        self.found.iter().filter(|file| seen[file.unit]).for_each(|file| names.add(&file.outline));
        names
    }
}
