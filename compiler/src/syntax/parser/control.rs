//! `switch`, `try`, and the statements that jump.

use super::{Parsed, Parser};
use crate::diagnostics::{Diagnostic, codes};
use crate::syntax::Role;
use crate::syntax::tree::*;

impl Parser<'_> {
    pub(super) fn switch(&mut self) -> Parsed<StatementKind> {
        self.open("switch", &["case", "default"])?;
        let mut switch = self.switch_header();
        self.blocks.depth += 1;
        while let Some(mut case) = self.case_header() {
            case.body = self.block();
            switch.cases.push(*case);
        }
        self.blocks.depth -= 1;
        self.close(Role::Keyword);
        Ok(StatementKind::Switch(switch))
    }

    fn switch_header(&mut self) -> Box<Switch> {
        self.take(Role::Keyword);
        let subject = (!self.at_line_end()).then(|| self.expression_line());
        if let Some(first) =
            self.block().first().filter(|first| !matches!(first.kind, StatementKind::Error))
        {
            let message = "a statement in a `switch` must follow a `case` or `default`";
            self.report(Diagnostic::new(codes::UNEXPECTED, first.span, message));
        }
        Box::new(Switch { subject, cases: Vec::new() })
    }

    fn case_header(&mut self) -> Option<Box<Case>> {
        let start = self.position;
        let value = if self.eat("case") {
            Some(self.expression_line())
        } else if self.innermost().parts.contains(&"default") && self.eat("default") {
            self.innermost().parts = &["case"];
            self.whole_line(|_| Ok(()));
            None
        } else {
            return None;
        };
        Some(Box::new(Case { header: self.span_from(start), value, body: Vec::new() }))
    }

    pub(super) fn try_statement(&mut self) -> Parsed<StatementKind> {
        self.open("try", &["catch", "finally"])?;
        self.take(Role::Keyword);
        self.whole_line(|_| Ok(()));
        let mut node = Box::new(Try { body: self.block(), catch: None, finally: None });
        if self.eat("catch") {
            self.innermost().parts = &["finally"];
            let variable = self.caught_variable();
            node.catch = Some(Catch { variable, body: self.block() });
        }
        if self.eat("finally") {
            self.innermost().parts = &[];
            self.whole_line(|_| Ok(()));
            node.finally = Some(self.block());
        }
        self.close(Role::Keyword);
        Ok(StatementKind::Try(node))
    }

    fn caught_variable(&mut self) -> Option<Name> {
        if self.at_line_end() {
            return None;
        }
        self.whole_line(|parser| parser.expect_name(Role::Variable, "a variable"))
    }

    pub(super) fn exit(&mut self) -> Parsed<StatementKind> {
        let start = self.position;
        self.take(Role::Keyword);
        if self.eat("repeat") {
            return Ok(StatementKind::ExitRepeat);
        }
        if self.eat("to") {
            self.expect_instead_of("top", &["hypercard"])?;
            return Ok(StatementKind::ExitToTop);
        }
        if self.eat("switch") {
            self.report(self.respelling(self.span_from(start), "break"));
            return Ok(StatementKind::Break);
        }
        if !self.is_name(self.position) {
            return Err(self.expected("`repeat`, `to top` or the handler's name"));
        }
        let in_function =
            self.blocks.open.iter().any(|open| self.lexemes.key(open.start) == "function");
        Ok(StatementKind::Exit(self.take_name(if in_function {
            Role::Function
        } else {
            Role::Handler
        })))
    }

    pub(super) fn next_repeat(&mut self) -> Parsed<StatementKind> {
        self.take(Role::Keyword);
        self.expect("repeat")?;
        Ok(StatementKind::NextRepeat)
    }

    pub(super) fn return_statement(&mut self) -> Parsed<StatementKind> {
        self.take(Role::Keyword);
        let value = if self.at_statement_end() { None } else { Some(self.whole_value()?) };
        Ok(StatementKind::Return(value))
    }
}
