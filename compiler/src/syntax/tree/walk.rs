//! Visiting the expressions of a tree.

use super::*;

impl Script {
    /// The expressions that a cursor at `offset` touches, outermost first.
    pub fn expressions_at(&self, offset: u32) -> Vec<&Expression> {
        let mut candidates = Vec::new();
        for item in &self.items {
            item.expressions(offset, &mut candidates);
        }
        let mut path = Vec::new();
        while let Some(expression) =
            candidates.iter().copied().rfind(|each| each.span.touches(offset))
        {
            path.push(expression);
            candidates = expression.parts();
        }
        path
    }

    /// Every handler, those in `script of` blocks too.
    pub fn handlers(&self) -> impl Iterator<Item = &Handler> {
        self.items.iter().flat_map(|item| match item {
            Item::Handler(handler) => std::slice::from_ref(handler),
            Item::ScriptOf(block) => &block.handlers[..],
            _ => &[],
        })
    }
}

impl Item {
    fn expressions<'a>(&'a self, offset: u32, found: &mut Vec<&'a Expression>) {
        match self {
            Item::Handler(handler) => handler.expressions(offset, found),
            Item::Constant(constant) => found.push(&constant.value),
            Item::ScriptOf(block) => {
                found.push(&block.subject);
                block.handlers.iter().for_each(|handler| handler.expressions(offset, found));
            }
            Item::When(rule) => {
                found.push(&rule.condition);
                in_block(&rule.body.statements, offset, found);
            }
            Item::Global(_) | Item::Use(_) | Item::Class(_) => {}
        }
    }
}

impl Handler {
    fn expressions<'a>(&'a self, offset: u32, found: &mut Vec<&'a Expression>) {
        found.extend(self.filter.iter().flat_map(|filter| filter.parts()));
        in_block(&self.body.statements, offset, found);
    }
}

/// Adds the expressions of each statement that `offset` is in.
fn in_block<'a>(block: &'a Block, offset: u32, found: &mut Vec<&'a Expression>) {
    for statement in block.iter().filter(|statement| statement.span.touches(offset)) {
        found.extend(statement.expressions());
        statement.blocks().into_iter().for_each(|block| in_block(block, offset, found));
    }
}

impl Statement {
    /// Its own expressions, not those of the statements inside it.
    pub fn expressions(&self) -> Vec<&Expression> {
        use StatementKind::*;
        match &self.kind {
            Print(value) | Get(value) | Delete(value) | Throw(value) | Return(Some(value)) => {
                vec![value]
            }
            Put { value, target, .. }
            | Set { value, target }
            | Update { value, target, .. }
            | Append { value, target } => {
                vec![value, target]
            }
            Sort(sort) => [&sort.target].into_iter().chain(&sort.key).collect(),
            If(node) => node.arms.iter().map(|arm| &arm.condition).collect(),
            Repeat(repeat) => repeat.kind.expressions(),
            Switch(switch) => switch
                .subject
                .iter()
                .chain(switch.cases.iter().flat_map(|case| &case.value))
                .collect(),
            Call { arguments, .. } => arguments.iter().collect(),
            Send { arguments, target, .. } => arguments.iter().chain([target]).collect(),
            Command(command) => command.slots.iter().flatten().collect(),
            Error | Global(_) | Try(_) | Return(None) | ExitRepeat | NextRepeat | Break
            | Exit(_) | ExitToTop | Pass(_) => Vec::new(),
        }
    }

    pub fn blocks(&self) -> Vec<&Block> {
        match &self.kind {
            StatementKind::If(node) => {
                node.arms.iter().map(|arm| &arm.body).chain(&node.otherwise).collect()
            }
            StatementKind::Repeat(repeat) => vec![&repeat.body],
            StatementKind::Switch(switch) => switch.cases.iter().map(|case| &case.body).collect(),
            StatementKind::Try(node) => {
                let caught = node.catch.iter().map(|catch| &catch.body);
                [&node.body].into_iter().chain(caught).chain(&node.finally).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl RepeatKind {
    fn expressions(&self) -> Vec<&Expression> {
        match self {
            Self::Error | Self::Forever => Vec::new(),
            Self::Times(value)
            | Self::While(value)
            | Self::Until(value)
            | Self::Each { source: value, .. } => vec![value],
            Self::With { from, to, step, .. } => [from, to].into_iter().chain(step).collect(),
            Self::Objects { selector, .. } => selector.parts(),
        }
    }
}

impl Expression {
    /// The expressions directly inside it.
    pub fn parts(&self) -> Vec<&Expression> {
        use ExpressionKind::*;
        match &self.kind {
            Error | Number(_) | Text(_) | Boolean(_) | Name(_) | It | Me | Each | This(_) => {
                Vec::new()
            }
            Parenthesized(part)
            | Count { of: part, .. }
            | Prefix { operand: part, .. }
            | ThereIs { object: part, .. } => vec![part],
            Point(first, second) | Subscript { base: first, key: second } => vec![first, second],
            List(parts) | Call { arguments: parts, .. } => parts.iter().collect(),
            Record(fields) => fields.iter().map(|field| &field.value).collect(),
            Property { of, .. } => of.as_deref().into_iter().collect(),
            Chunk { position, of, .. } => [position.parts(), vec![of]].concat(),
            Chain { first, links } => {
                [&**first].into_iter().chain(links.iter().filter_map(Link::operand)).collect()
            }
            Reference(reference) => {
                reference.position.parts().into_iter().chain(&reference.container).collect()
            }
            CountObjects { selector, .. } | Every(selector) | ThereIsAny { selector, .. } => {
                selector.parts()
            }
            Nearest { selector, to } => selector.parts().into_iter().chain(to.as_deref()).collect(),
        }
    }
}

impl Link {
    fn operand(&self) -> Option<&Expression> {
        match &self.kind {
            LinkKind::Binary(_, operand) => Some(operand),
            LinkKind::IsType { .. } | LinkKind::IsObject { .. } => None,
        }
    }
}

impl Position {
    fn parts(&self) -> Vec<&Expression> {
        match self {
            Self::Index(index) => vec![index],
            Self::Range(first, last) => vec![first, last],
            Self::Ordinal(_) | Self::Middle | Self::Last | Self::Any => Vec::new(),
        }
    }
}

impl Selector {
    pub fn parts(&self) -> Vec<&Expression> {
        let filters = self.filters.iter().flat_map(|filter| match filter {
            Filter::In(part) | Filter::MadeIn(part) | Filter::Named(part) => vec![part],
            Filter::Within { distance, of } => vec![distance, of],
        });
        filters.chain(&self.condition).collect()
    }
}
