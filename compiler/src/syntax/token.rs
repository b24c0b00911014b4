//! The smallest parts of a script.

/// A run of bytes. A file's tokens, in order, spell all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub role: Role,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Blank,
    Comment,
    LineEnd,
    Word,
}

/// What the parser took a token for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    None,
}
