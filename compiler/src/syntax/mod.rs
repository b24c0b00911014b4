//! From text to a tree that spells it.

mod token;
pub mod tree;

pub use token::{Role, Token, TokenKind};
