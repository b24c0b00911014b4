//! A file's outline, its folds and its layout.

use muster_compiler::diagnostics::Span;
use muster_compiler::syntax::tree::{
    Block, Handler, HandlerKind, Item, Name, Statement, StatementKind,
};
use muster_compiler::syntax::{Token, TokenKind};
use serde_json::{Value, json};

use crate::analysis::File;
use crate::protocol::TextEdit;

/// The protocol's `SymbolKind`.
#[derive(Clone, Copy)]
enum Icon {
    Class = 5,
    Method = 6,
    Function = 12,
    Variable = 13,
    Constant = 14,
    Object = 19,
    Event = 24,
}

pub fn outline(file: File) -> Value {
    let named = |name: &Name, icon| entry(file, icon, name.span, name.span, Vec::new());
    let entries = |item: &Item| match item {
        Item::Handler(handler) => vec![handler_entry(file, handler)],
        Item::Global(names) => names.iter().map(|name| named(name, Icon::Variable)).collect(),
        Item::Constant(constant) => vec![named(&constant.name, Icon::Constant)],
        Item::Class(class) => vec![named(&class.name, Icon::Class)],
        Item::ScriptOf(block) => {
            let handlers =
                block.handlers.iter().map(|handler| handler_entry(file, handler)).collect();
            vec![entry(
                file,
                Icon::Object,
                block.span,
                heading(block.span, block.subject.span),
                handlers,
            )]
        }
        Item::When(rule) => vec![entry(
            file,
            Icon::Event,
            rule.span,
            heading(rule.span, rule.condition.span),
            Vec::new(),
        )],
        Item::Use(_) => Vec::new(),
    };
    file.script().items.iter().flat_map(entries).collect()
}

fn heading(whole: Span, last_part: Span) -> Span {
    Span { end: last_part.end.min(whole.end), ..whole }
}

fn handler_entry(file: File, handler: &Handler) -> Value {
    let icon = if handler.kind == HandlerKind::Function { Icon::Function } else { Icon::Method };
    let name = handler
        .filter
        .as_ref()
        .map_or(handler.name.span, |filter| handler.name.span.to(filter.span));
    entry(file, icon, handler.span, name, Vec::new())
}

fn entry(file: File, icon: Icon, whole: Span, name: Span, children: Vec<Value>) -> Value {
    json!({
        "name": file.analysis.slice(name).split_whitespace().collect::<Vec<_>>().join(" "),
        "kind": icon as u8,
        "range": file.lines().range(whole),
        "selectionRange": file.lines().range(name),
        "children": children,
    })
}

/// A fold leaves the line that closes it in sight.
pub fn folds(file: File) -> Value {
    let mut folds = Folds { file, found: Vec::new() };
    for item in &file.script().items {
        if let Item::ScriptOf(block) = item {
            folds.add(block.span.start, block.span.end);
        }
    }
    for (span, body) in crate::symbols::bodies(file) {
        folds.add(span.start, span.end);
        folds.block(&body.statements);
    }
    folds.brackets();
    folds.comments();
    folds.found.sort();
    folds.found.dedup_by_key(|(start, ..)| *start);
    let fold = |&(start, end, is_comment): &(u32, u32, bool)| match is_comment {
        true => json!({"startLine": start, "endLine": end, "kind": "comment"}),
        false => json!({"startLine": start, "endLine": end}),
    };
    folds.found.iter().map(fold).collect()
}

struct Folds<'a> {
    file: File<'a>,
    /// The first and last line, from 0, and whether they are comments.
    found: Vec<(u32, u32, bool)>,
}

impl Folds<'_> {
    fn line(&self, offset: u32) -> u32 {
        self.file.source().line_of(offset) - 1
    }

    fn add(&mut self, opening: u32, closing: u32) {
        let (start, end) = (self.line(opening), self.line(closing));
        if end > start + 1 {
            self.found.push((start, end - 1, false));
        }
    }

    fn block(&mut self, block: &Block) {
        for statement in block {
            self.statement(statement);
            statement.blocks().into_iter().for_each(|inner| self.block(inner));
        }
    }

    /// Each arm or case folds by itself, from the line of code above its first statement.
    fn statement(&mut self, statement: &Statement) {
        if matches!(statement.kind, StatementKind::Switch(_) | StatementKind::Repeat(_)) {
            self.add(statement.span.start, statement.span.end);
        }
        for (first, last) in
            statement.blocks().into_iter().filter_map(|block| block.first().zip(block.last()))
        {
            let mut before = self.file.tokens_before(first.span.start).iter();
            let heading =
                before.rfind(|token| !token.kind.is_trivia() && token.kind != TokenKind::LineEnd);
            let start = self.line(heading.map_or(0, |token| token.start));
            if start < self.line(first.span.start) {
                self.found.push((start, self.line(last.span.end), false));
            }
        }
    }

    fn brackets(&mut self) {
        let mut open = Vec::new();
        for token in &self.file.script().tokens {
            match self.file.spelling(token) {
                "[" | "{" => open.push(token.start),
                "]" | "}" => {
                    open.pop().into_iter().for_each(|opening| self.add(opening, token.start))
                }
                _ if token.kind == TokenKind::LineEnd => open.clear(),
                _ => {}
            }
        }
    }

    fn comments(&mut self) {
        let is_alone = |token: &&Token| {
            let line = self.file.source().line_text(self.line(token.start) + 1);
            line.trim_start().len() == token.range().len()
        };
        let comments =
            self.file.script().tokens.iter().filter(|token| token.kind == TokenKind::Comment);
        let lines: Vec<u32> =
            comments.filter(is_alone).map(|token| self.line(token.start)).collect();
        let runs = lines.chunk_by(|above, below| above + 1 == *below).filter(|run| run.len() > 1);
        self.found.extend(runs.map(|run| (run[0], run[run.len() - 1], true)));
    }
}

/// An edit for each line that changes, so that cursors and marks stay where they are.
pub fn format(file: File) -> Value {
    let Some(formatted) = muster_compiler::format::format(file.script(), file.text()) else {
        return Value::Null;
    };
    let (old, new) = (file.source(), muster_compiler::diagnostics::Source::new("", formatted));
    let edit = |line| {
        let range = old.line_range(line);
        // The last line may gain a line end.
        let end =
            if line == old.line_count() { new.text().len() } else { new.line_range(line).end };
        let new_text = new.text()[new.line_range(line).start..end].to_owned();
        (new_text != old.line_text(line))
            .then(|| TextEdit { range: file.lines().range(Span::new(file.id, range)), new_text })
    };
    json!((1..=old.line_count()).filter_map(edit).collect::<Vec<_>>())
}
