//! Indentation never changes what a correct script means. It is consulted only to guess, in a
//! wrong one, which single mistake was made.

use super::Parser;

/// Indentation is compared up to here, so that a huge line costs no more than a long one.
const WIDEST_INDENT: usize = 2000;

impl<'a> Parser<'a> {
    pub(super) fn is_indented_in_block(&self) -> bool {
        self.blocks
            .open
            .last()
            .is_some_and(|open| self.indent(self.position) > self.line_indent(open.start))
    }

    /// The characters before a lexeme on its line, last first.
    fn before_on_line(&self, position: usize) -> impl Iterator<Item = char> + use<'a> {
        let before = &self.lexemes.text[..self.lexemes.span(position).start as usize];
        before
            .chars()
            .rev()
            .take(WIDEST_INDENT)
            .take_while(|before| !matches!(before, '\r' | '\n' | '\u{feff}'))
    }

    /// The column of a lexeme, from 0.
    pub(super) fn indent(&self, position: usize) -> usize {
        self.before_on_line(position).map(width).sum()
    }

    /// The indentation of the line that holds a lexeme.
    pub(super) fn line_indent(&self, position: usize) -> usize {
        let blanks =
            |sum, before: char| if before.is_whitespace() { sum + width(before) } else { 0 };
        self.before_on_line(position).fold(0, blanks)
    }
}

fn width(character: char) -> usize {
    if character == '\t' { 4 } else { 1 }
}
