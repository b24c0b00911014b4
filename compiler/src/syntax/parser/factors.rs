//! Literals, names, calls, brackets and prefixes.

use super::{Context, Failed, Parsed, Parser};
use crate::diagnostics::{Diagnostic, codes};
use crate::syntax::grammar::Traits;
use crate::syntax::tree::*;
use crate::syntax::{Role, TokenKind, keywords};

/// A way to parse a factor. One is chosen and then called, which keeps the frames of the
/// recursion small.
pub(super) type Rule<'a> = fn(&mut Parser<'a>) -> Parsed<ExpressionKind>;

impl<'a> Parser<'a> {
    pub(super) fn factor(&mut self) -> Parsed<Expression> {
        self.factor_by(self.factor_rule())
    }

    pub(super) fn factor_by(&mut self, rule: Rule<'a>) -> Parsed<Expression> {
        let start = self.position;
        let kind = rule(self)?;
        let factor = self.node(start, kind);
        if self.at("[") { self.subscripts(factor) } else { Ok(factor) }
    }

    /// A factor inside another, such as the one after `of`.
    pub(super) fn operand(&mut self) -> Parsed<Box<Expression>> {
        self.nested(self.context, Self::factor).map(Box::new)
    }

    pub(super) fn factor_rule(&self) -> Rule<'a> {
        match self.kind() {
            TokenKind::Number => Self::number,
            TokenKind::Text | TokenKind::MisquotedText => Self::text,
            TokenKind::Word if self.is_name(self.position) => {
                self.phrase_rule().unwrap_or(Self::name)
            }
            _ => match self.key() {
                "(" => Self::parenthesized,
                "[" => Self::list,
                "{" => Self::record,
                "-" | "+" | "not" | "!" => Self::prefix,
                "the" => Self::the,
                "its" => Self::its,
                "there" => Self::there_is,
                key if keywords::chunk(key).is_some() => Self::chunk,
                _ => Self::reserved_value,
            },
        }
    }

    fn number(&mut self) -> Parsed<ExpressionKind> {
        let Ok(number) = self.lexemes.spelling(self.position).parse() else {
            return Err(self.expected("a number"));
        };
        self.take(Role::None);
        Ok(ExpressionKind::Number(number))
    }

    fn text(&mut self) -> Parsed<ExpressionKind> {
        let kind = match self.bad_token() {
            Some(error) => {
                self.report(error);
                ExpressionKind::Error
            }
            None => ExpressionKind::Text(self.lexemes.unquoted(self.position).into()),
        };
        self.take(Role::None);
        Ok(kind)
    }

    fn reserved_value(&mut self) -> Parsed<ExpressionKind> {
        let (kind, role) = match self.key() {
            "it" => (ExpressionKind::It, Role::Keyword),
            "me" => (ExpressionKind::Me, Role::Keyword),
            key => (keywords::constant(key).ok_or_else(|| self.expected_value())?, Role::Constant),
        };
        self.take(role);
        Ok(kind)
    }

    fn expected_value(&mut self) -> Failed {
        let error = self.expectation("a value");
        self.fail(match self.key() {
            "@" => error.with_fix(
                "remove `@`, which only the handler's own line needs",
                self.span(),
                "",
            ),
            "" if self.at_line_end()
                && self.lexemes.kind(self.position - 1) == TokenKind::Symbol =>
            {
                error.with_note("to go on on the next line, end this one with `¬` or `\\`")
            }
            _ => error,
        })
    }

    /// A variable, a constant or a call.
    pub(super) fn name(&mut self) -> Parsed<ExpressionKind> {
        if self.at_call() {
            let name = self.take_name(Role::Function);
            let arguments = self.bracketed(Role::Suffix, ")", Self::whole_value)?;
            return Ok(ExpressionKind::Call { name, arguments });
        }
        if self.context.has_candidate && self.at("each") && !self.is_own_value(self.position) {
            self.take(Role::Keyword);
            return Ok(ExpressionKind::Each);
        }
        Ok(ExpressionKind::Name(self.take_name(Role::Variable)))
    }

    pub(super) fn at_call(&self) -> bool {
        self.peek(1) == "(" && (!self.context.value_follows || self.is_attached(self.position + 1))
    }

    /// Whether the name that is next is the script's own, and is called or is to be a variable.
    pub(super) fn is_own_use(&self) -> bool {
        self.forced_variable == Some(self.position)
            || (self.has(self.position, Traits::OWN_FUNCTION) && self.at_call())
    }

    fn prefix(&mut self) -> Parsed<ExpressionKind> {
        let (operator, role) = match self.key() {
            "-" => (Prefix::Minus, Role::Prefix),
            "+" => (Prefix::Plus, Role::Prefix),
            _ => (Prefix::Not, Role::Keyword),
        };
        if self.at("!") {
            self.report_respelling("not");
        }
        self.take(role);
        Ok(ExpressionKind::Prefix { operator, operand: self.operand()? })
    }

    /// Inside brackets, no outer phrase is waiting for a word.
    fn in_brackets(&self) -> Context {
        Context { has_candidate: self.context.has_candidate, ..Context::default() }
    }

    /// An opening bracket, any number of parts with commas between, and `closing`.
    fn bracketed<T>(
        &mut self,
        role: Role,
        closing: &str,
        part: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let opening = self.take(role);
        let mut parts = Vec::new();
        self.nested(self.in_brackets(), |parser| {
            // A list or a record may end in a comma, as suits one with a part on each line.
            while !parser.at(closing) || (closing == ")" && !parts.is_empty()) {
                parts.push(part(parser)?);
                if !parser.eat(",") {
                    break;
                }
            }
            Ok(())
        })?;
        self.expect_closing(closing, opening)?;
        Ok(parts)
    }

    fn parenthesized(&mut self) -> Parsed<ExpressionKind> {
        let start = self.position;
        let parts = self.bracketed(Role::None, ")", Self::whole_value)?;
        self.point_or_group(start, parts)
    }

    fn point_or_group(&mut self, start: usize, parts: Vec<Expression>) -> Parsed<ExpressionKind> {
        let mut parts = parts.into_iter().map(Box::new);
        let message = match (parts.next(), parts.next(), parts.next()) {
            (Some(inner), None, _) => return Ok(ExpressionKind::Parenthesized(inner)),
            (Some(x), Some(y), None) => return Ok(ExpressionKind::Point(x, y)),
            (None, ..) => "expected a value between these parentheses",
            _ => "parentheses hold one value, or the two of a point",
        };
        let error = Diagnostic::new(codes::UNEXPECTED, self.span_from(start), message);
        Err(self.fail(
            error.with_note("a list goes in `[ ]`, and a command's arguments in no brackets"),
        ))
    }

    fn list(&mut self) -> Parsed<ExpressionKind> {
        self.bracketed(Role::None, "]", Self::whole_value).map(ExpressionKind::List)
    }

    fn record(&mut self) -> Parsed<ExpressionKind> {
        self.bracketed(Role::None, "}", Self::field).map(ExpressionKind::Record)
    }

    fn field(&mut self) -> Parsed<Field> {
        let key = self.field_key()?;
        Ok(Field { key, value: self.whole_value()? })
    }

    /// A key and its colon.
    fn field_key(&mut self) -> Parsed<Expression> {
        let start = self.position;
        let kind = match self.kind() {
            TokenKind::Word => ExpressionKind::Text(self.take_name(Role::Field).text().into()),
            TokenKind::Number => self.number()?,
            TokenKind::Text | TokenKind::MisquotedText => self.text()?,
            _ => return Err(self.expected("a key")),
        };
        let key = self.node(start, kind);
        self.expect_instead_of(":", &["=", "=>"])?;
        Ok(key)
    }

    fn subscripts(&mut self, mut base: Expression) -> Parsed<Expression> {
        let nesting = self.nesting;
        let subscripted = loop {
            if !self.at("[") {
                break Ok(base);
            }
            let Ok(key) = self.subscript() else { break Err(Failed) };
            let span = base.span.to(self.previous_span());
            base =
                Expression { span, kind: ExpressionKind::Subscript { base: Box::new(base), key } };
        };
        self.nesting = nesting;
        subscripted
    }

    fn subscript(&mut self) -> Parsed<Box<Expression>> {
        self.deepen()?;
        let opening = self.take(Role::Suffix);
        let key = self.within(self.in_brackets(), Self::whole_value)?;
        self.expect_closing("]", opening)?;
        Ok(Box::new(key))
    }
}
