//! The protocol's positions and addresses, and the parameters that this server reads.

use std::path::{Path, PathBuf};

use muster_compiler::diagnostics::{Source, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

/// Both count from 0, and `character` in UTF-16 units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TextEdit {
    pub range: Range,
    pub new_text: String,
}

/// The parameters of any message about a document. Each method reads the fields that it has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameters {
    pub text_document: TextDocument,
    #[serde(default)]
    pub position: Position,
    #[serde(default)]
    pub range: Range,
    #[serde(default)]
    pub content_changes: Vec<Change>,
    #[serde(default)]
    pub new_name: String,
    #[serde(default)]
    pub context: Context,
}

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: String,
    pub version: Option<i64>,
    #[serde(default)]
    pub text: String,
}

#[derive(Deserialize)]
pub struct Change {
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Context {
    pub include_declaration: bool,
}

/// A text as the editor counts it.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    pub source: &'a Source,
    /// An editor counts a byte-order mark that it sent, but hides one that it reads from a file.
    pub is_buffer: bool,
}

impl Lines<'_> {
    /// The bytes of a line, counted from 0.
    fn line(&self, line: u32) -> std::ops::Range<usize> {
        let range = self.source.line_range(line.saturating_add(1));
        if line == 0 && self.is_buffer { 0..range.end } else { range }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> u32 {
        let line = self.line(position.line);
        let mut units = 0;
        let mut characters = self.source.text()[line.clone()].char_indices();
        let found = characters.find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize
        });
        found.map_or(line.end, |(at, _)| line.start + at) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.source.line_of(offset) - 1;
        let before = self.source.text().get(self.line(line).start..offset as usize);
        Position { line, character: utf16_length(before.unwrap_or_default()) }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }
}

pub fn utf16_length(text: &str) -> u32 {
    if text.is_ascii() { text.len() as u32 } else { text.encode_utf16().count() as u32 }
}

/// The file behind a URI. An `untitled:` or bare `file://` buffer has none.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let rest = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    let path = Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path });
    (path.is_absolute() && path.file_name().is_some()).then(|| path.to_owned())
}

pub fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}
