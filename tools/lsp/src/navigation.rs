//! Definitions, references and renaming.

use std::collections::{BTreeMap, BTreeSet};

use muster_compiler::diagnostics::{Edit, Fix, Span};
use muster_compiler::syntax;
use muster_compiler::syntax::tree::Item;
use serde_json::{Value, json};

use crate::analysis::{Analysis, File};
use crate::manual;
use crate::protocol::TextEdit;
use crate::symbols::{Kind, Occurrence, Symbol};
use crate::workspace::Workspace;

pub fn definition(file: File, offset: u32) -> Value {
    let symbols = file.analysis.symbols();
    let Some(occurrence) = symbols.at(file.id, offset) else {
        return used_file(file, offset).unwrap_or_default();
    };
    let all = symbols.of(&occurrence.symbol);
    let mut found: Vec<&Occurrence> = all.clone().filter(|each| each.is_definition).collect();
    if found.is_empty() && matches!(occurrence.symbol.kind, Kind::Local(..)) {
        found.extend(all.take(1));
    }
    found.iter().filter_map(|each| file.analysis.location(each.span)).collect()
}

/// The start of the file that the `use` line at `offset` brings in.
fn used_file(file: File, offset: u32) -> Option<Value> {
    let path = file.script().items.iter().find_map(|item| match item {
        Item::Use(used) if used.span.touches(offset) => {
            Some(used.path.trim_start_matches("./").trim_end_matches(".muster"))
        }
        _ => None,
    })?;
    let is_it = |other: &File| {
        std::path::Path::new(other.source().name()).ends_with(format!("{path}.muster"))
    };
    let used =
        file.analysis.files().filter(is_it).min_by_key(|other| other.source().name().len())?;
    file.analysis.location(Span::new(used.id, 0..0))
}

pub fn highlights(file: File, offset: u32) -> Value {
    let symbols = file.analysis.symbols();
    let found = symbols
        .at(file.id, offset)
        .into_iter()
        .flat_map(|occurrence| symbols.of(&occurrence.symbol));
    found
        .filter(|each| each.span.file == file.id)
        .map(|each| json!({"range": file.lines().range(each.span)}))
        .collect()
}

/// A symbol in every script that shares it: the one at hand, and those that use a file of it.
struct Everywhere<'a> {
    first: &'a Analysis,
    others: Vec<Analysis>,
    symbol: &'a Symbol,
}

impl<'a> Everywhere<'a> {
    fn new(workspace: &Workspace, file: File<'a>, symbol: &'a Symbol) -> Self {
        let found =
            file.analysis.symbols().of(symbol).filter(|_| !matches!(symbol.kind, Kind::Local(..)));
        let uris: BTreeSet<&str> =
            found.filter_map(|each| file.analysis.at(each.span.file).uri()).collect();
        let others = uris.into_iter().flat_map(|uri| workspace.users_of(uri)).collect();
        Self { first: file.analysis, others, symbol }
    }

    fn analyses(&self) -> impl Iterator<Item = &Analysis> {
        [self.first].into_iter().chain(&self.others)
    }

    /// Each occurrence once, by its file's URI and its offset.
    fn occurrences(&self) -> BTreeMap<(&str, u32), (File<'_>, &Occurrence)> {
        let found = self.analyses().flat_map(|analysis| {
            analysis.symbols().of(self.symbol).map(|each| (analysis.at(each.span.file), each))
        });
        found
            .filter_map(|(file, each)| Some(((file.uri()?, each.span.start), (file, each))))
            .collect()
    }
}

pub fn references(workspace: &Workspace, file: File, offset: u32, with_definitions: bool) -> Value {
    let Some(occurrence) = file.analysis.symbols().at(file.id, offset) else { return Value::Null };
    let everywhere = Everywhere::new(workspace, file, &occurrence.symbol);
    let found = everywhere
        .occurrences()
        .into_values()
        .filter(|(_, each)| with_definitions || !each.is_definition);
    found.filter_map(|(file, each)| file.analysis.location(each.span)).collect()
}

fn renamable(file: File<'_>, offset: u32) -> Result<&Occurrence, String> {
    let symbols = file.analysis.symbols();
    let occurrence =
        symbols.at(file.id, offset).ok_or("only the script's own names can be renamed")?;
    let (symbol, name) = (&occurrence.symbol, file.analysis.slice(occurrence.span));
    if manual::is_called_by_game(symbol) {
        return Err(format!("the game calls `{name}` by that name"));
    }
    let definitions = symbols.of(symbol).filter(|each| each.is_definition);
    let (stock, own): (Vec<_>, Vec<_>) =
        definitions.partition(|each| file.analysis.at(each.span.file).is_stock());
    if !stock.is_empty() && (own.is_empty() || symbol.kind == Kind::ObjectVariable) {
        return Err(format!("`{name}` belongs to a stock script"));
    }
    Ok(occurrence)
}

pub fn prepare_rename(file: File, offset: u32) -> Result<Value, String> {
    Ok(json!(file.lines().range(renamable(file, offset)?.span)))
}

pub fn rename(workspace: &Workspace, file: File, offset: u32, name: &str) -> Result<Value, String> {
    let symbol = &renamable(file, offset)?.symbol;
    if !syntax::is_name(name) {
        return Err(format!(
            "`{name}` cannot be a name: it must be one word, and not a reserved one"
        ));
    }
    let everywhere = Everywhere::new(workspace, file, symbol);
    let mut edits: BTreeMap<&str, (File, Vec<Span>)> = BTreeMap::new();
    for ((uri, _), (file, occurrence)) in everywhere.occurrences() {
        edits.entry(uri).or_insert((file, Vec::new())).1.push(occurrence.span);
    }
    let texts = edits.iter().map(|(uri, (file, spans))| {
        let edits = spans.iter().map(|&span| Edit { span, text: name.to_owned() }).collect();
        (uri.to_string(), Fix { message: String::new(), edits }.apply(file.text()))
    });
    let renamed = Symbol { kind: symbol.kind, key: name.to_lowercase() };
    let after = workspace.with_texts(texts.collect());
    if manual::is_called_by_game(&renamed)
        || everywhere.analyses().any(|before| !means_the_same(before, &after))
    {
        return Err(format!("`{name}` already means something else here"));
    }
    let change = |(uri, (file, spans)): (&str, (File, Vec<Span>))| {
        let edit = |&span| TextEdit { range: file.lines().range(span), new_text: name.to_owned() };
        (uri.to_owned(), json!(spans.iter().map(edit).collect::<Vec<_>>()))
    };
    Ok(json!({"changes": edits.into_iter().map(change).collect::<Value>()}))
}

/// Whether a script has no new error in the workspace `after`, and the same words still go together.
fn means_the_same(before: &Analysis, after: &Workspace) -> bool {
    let text = after
        .documents()
        .get(before.uri())
        .map_or(before.at(Default::default()).text(), |document| &document.text);
    let after = Analysis::new(after, before.uri(), text);
    let errors =
        |analysis: &Analysis| analysis.diagnostics().iter().filter(|each| each.is_error()).count();
    errors(&after) <= errors(before) && grouping(&after) == grouping(before)
}

/// For each occurrence, the first one of its symbol.
fn grouping(analysis: &Analysis) -> Vec<usize> {
    let mut firsts = BTreeMap::new();
    let occurrences =
        analysis.symbols().all().iter().filter(|each| !analysis.at(each.span.file).is_stock());
    occurrences
        .enumerate()
        .map(|(index, each)| *firsts.entry(&each.symbol).or_insert(index))
        .collect()
}
