//! From opcodes to instructions, one for one, so that either engine can take over at any of them.

use super::instruction::{Edge, Instruction, Item, Offset, Opcode, Operator};
use crate::bytecode::liveness::Liveness;
use crate::bytecode::*;
use crate::machine::routine::price;
use crate::program::Linked;
use crate::value::key::Key;
use crate::value::tag;
use crate::{Body, Form, Plain, When, limits};

/// In [`Instruction::number`], where there is no shape or no container.
pub(crate) const ABSENT: u32 = u32::MAX;

pub(crate) struct Translation<'a> {
    pub(crate) linked: &'a Linked,
    pub(crate) handler: &'a Handler,
    pub(crate) liveness: &'a Liveness,
}

impl Translation<'_> {
    pub(crate) fn instructions(&self) -> Box<[Instruction]> {
        let translate = |(position, op)| {
            let mut instruction = Instruction::default();
            instruction.position = position as u32;
            instruction.quick =
                self.translate(position, op, &mut instruction).unwrap_or_else(|| fallback(op));
            instruction.quick = self.specialise(op, &mut instruction).unwrap_or(instruction.quick);
            instruction.set_quick(true);
            instruction
        };
        self.handler.code.iter().enumerate().map(translate).collect()
    }

    fn translate(&self, position: usize, op: &Op, out: &mut Instruction) -> Option<Opcode> {
        out.to = op.destination().map_or(Offset::default(), register);
        if let Some(target) = op.target() {
            (out.yes, out.no) =
                (self.edge(position, target.index()), self.edge(position, position + 1));
        }
        Some(match op {
            Op::Charge { ops } | Op::Checkpoint { ops } => {
                out.number = price(self.handler, position, *ops);
                if matches!(op, Op::Charge { .. }) { Opcode::Charge } else { Opcode::Checkpoint }
            }
            Op::Move { from, .. } => self.transfer(*from, out),
            Op::Clear { .. } => {
                out.left = EMPTY;
                Opcode::Copy
            }
            Op::Unary { operator, operand, .. } => {
                out.operator = Operator::Unary(*operator);
                self.operands(position, &[*operand], out, Opcode::Unary)?
            }
            Op::Binary { operator, left, right, .. } => {
                out.operator = Operator::Binary(*operator);
                self.operands(position, &[*left, *right], out, binary(*operator))?
            }
            Op::Compare { comparison, left, right, .. } => {
                out.operator = Operator::Comparison(*comparison);
                self.operands(position, &[*left, *right], out, Opcode::Compare)?
            }
            Op::Index { array, key, .. } => {
                let is_field = self.constant(*key).is_some_and(|key| {
                    key.tag() == tag::SHORT && Key::simple(&key.into()).is_some()
                });
                self.operands(
                    position,
                    &[*array, *key],
                    out,
                    if is_field { Opcode::Field } else { Opcode::Index },
                )?
            }
            Op::Join { parts, .. } if self.handler.options.is_none() => {
                self.list(position, parts, out, Opcode::Join)?
            }
            Op::List { elements, .. } if !elements.is_empty() => {
                out.number = ABSENT;
                self.list(position, elements, out, Opcode::Items)?
            }
            Op::Record { shape, elements, .. } => {
                out.number = self.linked.literal_shapes[shape.index()]? as u32;
                self.list(position, elements, out, Opcode::Items)?
            }
            Op::Store { place, value } => self.store(position, place, *value, out, false)?,
            Op::Append { place, value } => self.store(position, place, *value, out, true)?,
            _ => self.control(position, op, out).or_else(|| self.resolver(position, op, out))?,
        })
    }

    /// A form of the instruction that knows more about its operands, if there is one.
    fn specialise(&self, op: &Op, out: &mut Instruction) -> Option<Opcode> {
        let in_registers = out.left.0 >= 0 && out.right.0 >= 0 && out.to.0 >= 0;
        let (Op::Binary { left, right, .. } | Op::JumpCompare { left, right, .. }) = *op else {
            return match out.quick {
                Opcode::Index if in_registers => Some(Opcode::IndexRegisters),
                Opcode::Store if in_registers => Some(Opcode::StoreRegisters),
                _ => None,
            };
        };
        if in_registers {
            return match out.quick {
                Opcode::Add => Some(Opcode::AddRegisters),
                Opcode::Subtract => Some(Opcode::SubtractRegisters),
                Opcode::Multiply => Some(Opcode::MultiplyRegisters),
                Opcode::JumpLess => Some(Opcode::JumpLessRegisters),
                Opcode::JumpLessOrEqual => Some(Opcode::JumpLessOrEqualRegisters),
                _ => None,
            };
        }
        let integer = crate::Value::from(self.constant(right)?).as_scaled()? >> crate::value::SCALE;
        // A test for greater has had its operands swapped.
        let (opcode, integer) = match (out.quick, out.left == register(left.register()?)) {
            (Opcode::Add, _) => (Opcode::AddInteger, integer),
            (Opcode::Subtract, _) => (Opcode::AddInteger, -integer),
            (Opcode::Multiply, _) => (Opcode::MultiplyInteger, integer),
            (Opcode::Mod, _) if integer > 0 => (Opcode::ModInteger, integer),
            (Opcode::JumpEqual, _) => (Opcode::JumpEqualInteger, integer),
            (Opcode::JumpLess, true) => (Opcode::JumpBelowInteger, integer),
            (Opcode::JumpLessOrEqual, true) => (Opcode::JumpBelowInteger, integer + 1),
            (Opcode::JumpLess, false) => (Opcode::JumpAboveInteger, integer),
            (Opcode::JumpLessOrEqual, false) => (Opcode::JumpAboveInteger, integer - 1),
            _ => return None,
        };
        out.number = i32::try_from(integer).ok()? as u32;
        Some(opcode)
    }

    fn control(&self, position: usize, op: &Op, out: &mut Instruction) -> Option<Opcode> {
        Some(match op {
            Op::Jump { target } if target.index() > position => Opcode::Jump,
            Op::Jump { target } => self.repeat(position, target.index(), out),
            Op::JumpIf { condition, when, .. } => {
                swap_edges(out, !when);
                self.operands(position, &[*condition], out, Opcode::JumpIf)?
            }
            Op::JumpCompare { comparison, left, right, when, .. } => {
                let (opcode, operands) = match comparison {
                    Comparison::Equal | Comparison::NotEqual => {
                        (Opcode::JumpEqual, [*left, *right])
                    }
                    Comparison::Less => (Opcode::JumpLess, [*left, *right]),
                    Comparison::Greater => (Opcode::JumpLess, [*right, *left]),
                    Comparison::LessOrEqual => (Opcode::JumpLessOrEqual, [*left, *right]),
                    Comparison::GreaterOrEqual => (Opcode::JumpLessOrEqual, [*right, *left]),
                };
                out.operator = Operator::Comparison(match opcode {
                    Opcode::JumpLess => Comparison::Less,
                    Opcode::JumpLessOrEqual => Comparison::LessOrEqual,
                    _ => Comparison::Equal,
                });
                swap_edges(out, *when == (*comparison == Comparison::NotEqual));
                self.operands(position, &operands, out, opcode)?
            }
            Op::Next { counter, limit, step, variable, .. } => {
                (out.left, out.right) = (register(*counter), self.offset(*limit));
                out.to = register(variable.map_or(*counter, |variable| variable.0));
                out.number = i32::try_from(crate::Value::from(self.constant(*step)?).as_scaled()?)
                    .ok()? as u32;
                Opcode::Next
            }
            Op::Each { walk, array, cursor, .. } => {
                (out.left, out.right, out.number) =
                    (self.offset(*array), register(*cursor), *walk as u32);
                Opcode::Each
            }
            Op::Call { to, handler, arguments } => {
                out.number = handler.0;
                out.items =
                    self.arguments(&self.linked.bytecode.handlers[handler.index()], arguments)?;
                out.lends = out.items.iter().any(|item| item.lent);
                out.consumes[0] = to.is_none();
                Opcode::Call
            }
            Op::Return { value }
                if self.handler.code.len() <= limits::LONG_HANDLER
                    && self.handler.options.is_none() =>
            {
                self.transfer(*value, out);
                out.consumes[0] = matches!(value, Source::Temporary(_));
                Opcode::Return
            }
            _ => return None,
        })
    }

    fn resolver(&self, position: usize, op: &Op, out: &mut Instruction) -> Option<Opcode> {
        let list = |when: &When, selector: &Selector| {
            Some((selector.category()?.index() * 2 + *when as usize) as u32)
        };
        let mut with_container = |container: Option<Source>, index: Option<Source>, opcode| {
            let sources: Vec<Source> = container.into_iter().chain(index).collect();
            self.operands(position, &sources, out, opcode)?;
            if container.is_none() {
                (out.left, out.right) = (PLAYER, out.left);
            }
            Some(opcode)
        };
        let (opcode, number) = match op {
            Op::Count { when, selector, filters, .. } => match filters[..] {
                [] => (with_container(None, None, Opcode::Count)?, list(when, selector)?),
                [Filter::In(container)] => {
                    (with_container(Some(container), None, Opcode::Count)?, list(when, selector)?)
                }
                _ => return None,
            },
            Op::BySequence { when, selector, position: Position::At(index), container, .. } => (
                with_container(*container, Some(*index), Opcode::BySequence)?,
                list(when, selector)?,
            ),
            Op::Variable { slot, object, .. } => {
                (with_container(Some(*object), None, Opcode::Variable)?, slot.0)
            }
            Op::Word { to: Some(_), word, arguments } => {
                match (self.linked.words[word.index()].body, &arguments[..]) {
                    (Body::Distance { field, .. }, &[from, to]) => {
                        (with_container(Some(from), Some(to), Opcode::Distance)?, field.into())
                    }
                    _ => return None,
                }
            }
            Op::Property { word, object, .. } => {
                let Form::Property { field, .. } = self.linked.words[word.index()].form else {
                    return None;
                };
                (with_container(Some(*object), None, Opcode::Property)?, field?.into())
            }
            _ => return None,
        };
        out.number = number;
        Some(opcode)
    }

    /// Fuses a jump back with as much of the loop's head as it can.
    fn repeat(&self, position: usize, head: usize, out: &mut Instruction) -> Opcode {
        let Op::Checkpoint { ops } = self.handler.code[head] else { return Opcode::Step };
        let mut next = Instruction::default();
        let test = &self.handler.code[head + 1];
        let counts_up = matches!(test, Op::Next { .. })
            && self.translate(head + 1, test, &mut next).is_some()
            && next.number as i32 > 0;
        let (edge, opcode) =
            if counts_up { (head + 2, Opcode::RepeatNext) } else { (head + 1, Opcode::Repeat) };
        if counts_up {
            (out.to, out.left, out.right, out.number) =
                (next.to, next.left, next.right, next.number);
        }
        let exit = test.target().map_or(edge, Target::index);
        (out.yes, out.no) = (self.edge(position, edge), self.edge(position, exit));
        (out.yes.ops, out.no.ops) = (out.yes.ops + ops, out.no.ops + ops);
        opcode
    }

    fn store(
        &self,
        position: usize,
        place: &Place,
        value: Source,
        out: &mut Instruction,
        appends: bool,
    ) -> Option<Opcode> {
        self.transfer(value, out);
        out.consumes[0] = matches!(value, Source::Temporary(_));
        if let Root::Object(object, slot) = place.root {
            (out.right, out.number) = (self.offset(object), slot.0);
            return (place.keys.is_empty() && !appends && self.may_skip(position, &[object]))
                .then_some(Opcode::StoreVariable);
        }
        out.to = self.root(place.root)?;
        // The value would be counted too late to make a copy of the array that it is.
        if out.left == out.to {
            return None;
        }
        match (&place.keys[..], appends) {
            ([], false) => Some(self.transfer(value, out)),
            ([key], false) if self.may_skip(position, &[*key]) => {
                out.right = self.offset(*key);
                Some(Opcode::Store)
            }
            (keys, _) => self.list(
                position,
                keys,
                out,
                if appends { Opcode::Append } else { Opcode::StoreNested },
            ),
        }
    }

    /// An item for each parameter, unless the call needs more than moving values between slots.
    fn arguments(&self, callee: &Handler, arguments: &[Argument]) -> Option<Box<[Item]>> {
        if callee.arguments.is_some()
            || arguments.len() > callee.parameters.len()
            || callee.parameters.len() > 32
        {
            return None;
        }
        let item = |position| match arguments.get(position) {
            None => Some(Item { offset: EMPTY, taken: false, lent: false }),
            Some(Argument::Value(source)) => Some(self.item(*source)),
            Some(Argument::Lent { place, moved }) if place.keys.is_empty() => {
                Some(Item { offset: self.root(place.root)?, taken: *moved, lent: true })
            }
            Some(Argument::Lent { .. }) => None,
        };
        let items: Box<[Item]> = (0..callee.parameters.len()).map(item).collect::<Option<_>>()?;
        let is_alone =
            |lent: &Item| items.iter().filter(|item| item.offset == lent.offset).count() == 1;
        items.iter().filter(|item| item.lent).all(is_alone).then_some(items)
    }

    fn transfer(&self, from: Source, out: &mut Instruction) -> Opcode {
        out.left = self.offset(from);
        if matches!(from, Source::Temporary(_)) { Opcode::Take } else { Opcode::Copy }
    }

    fn operands(
        &self,
        position: usize,
        sources: &[Source],
        out: &mut Instruction,
        opcode: Opcode,
    ) -> Option<Opcode> {
        let destination = self.handler.code[position].destination();
        for ((&source, offset), consumes) in
            sources.iter().zip([&mut out.left, &mut out.right]).zip(&mut out.consumes)
        {
            *offset = self.offset(source);
            *consumes =
                matches!(source, Source::Temporary(register) if Some(register) != destination);
        }
        self.may_skip(position, sources).then_some(opcode)
    }

    fn list(
        &self,
        position: usize,
        sources: &[Source],
        out: &mut Instruction,
        opcode: Opcode,
    ) -> Option<Opcode> {
        out.items = sources.iter().map(|&source| self.item(source)).collect();
        self.may_skip(position, sources).then_some(opcode)
    }

    /// Instructions do not bother to empty a temporary that owns nothing, so nothing may look.
    fn may_skip(&self, position: usize, sources: &[Source]) -> bool {
        let destination = self.handler.code[position].destination();
        sources.iter().all(|source| match *source {
            Source::Temporary(register) => {
                Some(register) == destination
                    || !self.liveness.is_live_after(self.handler, position, register)
            }
            _ => true,
        })
    }

    fn edge(&self, from: usize, to: usize) -> Edge {
        let (to, ops) = match self.handler.code.get(to) {
            Some(Op::Charge { ops }) => (to + 1, *ops),
            _ => (to, 0),
        };
        Edge { distance: (to as i32 - from as i32) * size_of::<Instruction>() as i32, ops }
    }

    fn item(&self, source: Source) -> Item {
        Item {
            offset: self.offset(source),
            taken: matches!(source, Source::Temporary(_)),
            lent: false,
        }
    }

    fn root(&self, root: Root) -> Option<Offset> {
        match root {
            Root::Register(at) => Some(register(at)),
            Root::Global(global) => Some(self.offset(Source::Global(global))),
            Root::Object(..) => None,
        }
    }

    fn offset(&self, source: Source) -> Offset {
        let Bytecode { globals, constants, .. } = &self.linked.bytecode;
        let from_end = |count: usize| Offset::of(-((count + FIXED_STATICS.len()) as isize));
        match source {
            Source::Register(at) | Source::Temporary(at) => register(at),
            Source::Global(global) => from_end(globals.len() + constants.len() - global.index()),
            Source::Constant(constant) => from_end(constants.len() - constant.index()),
        }
    }

    fn constant(&self, source: Source) -> Option<Plain> {
        if let Source::Constant(constant) = source {
            self.linked.plain_constants[constant.index()]
        } else {
            None
        }
    }
}

/// The values that follow the constants in every machine, for operands that opcodes only imply.
pub(crate) const FIXED_STATICS: [Plain; 2] = [Plain::new(tag::OBJECT, 0), Plain::EMPTY];
const PLAYER: Offset = Offset(-32);
const EMPTY: Offset = Offset(-16);

fn register(register: Register) -> Offset {
    Offset::of(register.index() as isize)
}

fn swap_edges(instruction: &mut Instruction, swapped: bool) {
    if swapped {
        std::mem::swap(&mut instruction.yes, &mut instruction.no);
    }
}

fn binary(operator: Binary) -> Opcode {
    match operator {
        Binary::Add => Opcode::Add,
        Binary::Subtract => Opcode::Subtract,
        Binary::Multiply => Opcode::Multiply,
        Binary::Divide => Opcode::Divide,
        Binary::Mod => Opcode::Mod,
        _ => Opcode::Binary,
    }
}

fn fallback(op: &Op) -> Opcode {
    let leaves = matches!(op, Op::Call { .. } | Op::Pause { .. })
        || op.target().is_some()
        || !op.continues();
    if leaves { Opcode::Step } else { Opcode::Perform }
}
