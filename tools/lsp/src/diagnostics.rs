//! Errors and warnings as the editor shows them, and their quick fixes.

use std::collections::BTreeMap;

use lsp_server::{Message, Notification};
use muster_compiler::diagnostics::{Diagnostic, Edit, Fix, Label};
use serde_json::{Value, json};

use crate::analysis::{Analysis, File};
use crate::protocol::{Range, TextEdit};
use crate::workspace::Workspace;

/// Remembers what the editor has been told of each file, so that only changes are sent.
#[derive(Default)]
pub struct Publisher {
    told: BTreeMap<String, Report>,
}

#[derive(Default, PartialEq)]
struct Report {
    /// Of an open buffer, whose every change gets an answer.
    revision: Option<u64>,
    diagnostics: Vec<Value>,
}

impl Publisher {
    pub fn news(&mut self, workspace: &Workspace) -> Vec<Message> {
        let reports = reports(workspace);
        let message = |uri: &String, diagnostics: &[Value]| {
            let mut parameters = json!({"uri": uri, "diagnostics": diagnostics});
            if let Some(version) =
                workspace.documents().get(uri).and_then(|document| document.version)
            {
                parameters["version"] = version.into();
            }
            Notification::new("textDocument/publishDiagnostics".to_owned(), parameters).into()
        };
        let cleared =
            self.told.keys().filter(|uri| !reports.contains_key(*uri)).map(|uri| message(uri, &[]));
        let changed = reports.iter().filter(|(uri, report)| self.told.get(*uri) != Some(report));
        let news =
            cleared.chain(changed.map(|(uri, report)| message(uri, &report.diagnostics))).collect();
        self.told = reports;
        news
    }
}

fn reports(workspace: &Workspace) -> BTreeMap<String, Report> {
    let mut reports: BTreeMap<String, Report> = BTreeMap::new();
    for (uri, document) in workspace.documents() {
        reports.entry(uri.clone()).or_default().revision = Some(document.revision);
    }
    for analysis in workspace.programs() {
        for diagnostic in analysis.diagnostics() {
            let uri = analysis.at(diagnostic.span.file).uri().unwrap_or(analysis.uri());
            let known = &mut reports.entry(uri.to_owned()).or_default().diagnostics;
            let shown = shown(analysis, diagnostic);
            // Two scripts may use one library.
            if !known.contains(&shown) {
                known.push(shown);
            }
        }
    }
    reports
}

fn shown(analysis: &Analysis, diagnostic: &Diagnostic) -> Value {
    const UNNECESSARY: u8 = 1;
    let file = analysis.at(diagnostic.span.file);
    let related = |label: &Label| {
        Some(json!({"location": analysis.location(label.span)?, "message": label.message}))
    };
    let mut lines = vec![diagnostic.message.clone()];
    lines.extend(diagnostic.fixes.iter().map(|fix| fix.message.clone()));
    lines.extend(diagnostic.notes.iter().cloned());
    lines.extend(file.is_stock().then(|| format!("in {}", file.source().name())));
    let is_idle =
        ["unused", "unreachable"].iter().any(|start| diagnostic.code.name.starts_with(start));
    json!({
        "range": if file.is_stock() { Range::default() } else { file.lines().range(diagnostic.span) },
        "severity": if diagnostic.is_error() { 1 } else { 2 },
        "code": diagnostic.code.name,
        "source": "muster",
        "message": lines.join("\n"),
        "tags": Vec::from_iter(is_idle.then_some(UNNECESSARY)),
        "relatedInformation": Vec::from_iter(diagnostic.labels.iter().filter_map(related)),
    })
}

/// The fixes for the diagnostics on the lines of `range`.
pub fn quick_fixes(file: File, range: Range) -> Value {
    let is_near = |diagnostic: &&Diagnostic| {
        diagnostic.span.file == file.id && {
            let place = file.lines().range(diagnostic.span);
            place.start.line <= range.end.line && range.start.line <= place.end.line
        }
    };
    let near = file.analysis.diagnostics().iter().filter(is_near);
    near.flat_map(|diagnostic| {
        diagnostic.fixes.iter().map(move |fix| action(file.analysis, diagnostic, fix))
    })
    .collect()
}

fn action(analysis: &Analysis, diagnostic: &Diagnostic, fix: &Fix) -> Value {
    let mut changes: BTreeMap<&str, Vec<TextEdit>> = BTreeMap::new();
    for Edit { span, text } in &fix.edits {
        let file = analysis.at(span.file);
        let edit = TextEdit { range: file.lines().range(*span), new_text: text.clone() };
        changes.entry(file.uri().unwrap_or_default()).or_default().push(edit);
    }
    json!({
        "title": fix.message,
        "kind": "quickfix",
        "isPreferred": diagnostic.fixes.len() == 1,
        "diagnostics": [shown(analysis, diagnostic)],
        "edit": {"changes": changes},
    })
}
