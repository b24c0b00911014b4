//! From text to a tree that spells it.
//!
//! A script's own names decide how its lines parse, and some are declared in the files that it
//! uses. So there are two steps: [`scan`] each file for its [`Outline`], then [`Scan::parse`] it.

mod grammar;
mod keywords;
mod lexer;
mod outline;
mod parser;
mod phrases;
mod scan;
mod token;
pub mod tree;

pub use grammar::Grammar;
pub use keywords::{LONE_PROPERTIES, RESERVED_CONSTANTS, STATEMENT_WORDS, TYPES};
pub use outline::{Outline, OwnNames};
pub use parser::MAX_NESTING;
pub use phrases::{PHRASES, Phrase};
pub use scan::{Scan, scan};
pub use token::{Role, Token, TokenKind};

use crate::diagnostics::FileId;

/// Parses a file by itself, knowing nothing of the names in the files that it uses.
pub fn parse(file: FileId, text: &str, grammar: &Grammar) -> tree::Script {
    let scan = scan(file, text);
    let mut own = OwnNames::default();
    own.add(&scan.outline);
    scan.parse(grammar, &own)
}

/// Whether `text` can name a variable, a handler or a class.
pub fn is_name(text: &str) -> bool {
    matches!(lexer::tokens(text)[..], [Token { kind: TokenKind::Word, .. }])
        && !keywords::is_reserved(&text.to_lowercase())
}
