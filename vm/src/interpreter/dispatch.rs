//! The interpreter's loop.
//!
//! Every offset and edge in an instruction comes from verified bytecode, so it stays within the
//! frame, the globals and constants, or the handler. That is the argument for all of this file.
#![allow(unsafe_code)]

use std::cmp::Ordering;
use std::hint::cold_path;

use super::instruction::{Edge, Instruction, Item, Offset, Opcode, Operator};
use super::quick;
use super::translation::ABSENT;
use crate::bytecode::{Binary, Walk};
use crate::machine::frame::Frame;
use crate::machine::{Machine, Stop};
use crate::operations::joining::Short;
use crate::value::{SCALE, tag};
use crate::{Outcome, Plain, Value};

/// What the loop keeps in the processor's registers.
struct Cursor {
    at: *const Instruction,
    base: *mut Value,
    /// The end of the globals and constants.
    statics: *mut Value,
    /// The part of the budget that may be spent before the next plain step.
    fuel: i64,
}

impl Machine {
    /// As [`Self::run`], as fast as interpreting goes.
    pub(crate) fn interpret(&mut self, floor: usize) -> Result<Value, Stop> {
        loop {
            self.dispatch(floor)?;
            if let Some(value) = self.step_adaptively(floor)? {
                return Ok(value);
            }
        }
    }

    /// Runs instructions until one needs a plain step.
    #[inline(never)]
    fn dispatch(&mut self, floor: usize) -> Outcome<()> {
        let Frame { at, base, .. } = self.frames[self.top];
        let mut cursor = Cursor { at, base, statics: self.frames[0].base, fuel: self.take_fuel() };
        self.floor = floor;
        // SAFETY: see the module.
        while unsafe { cursor.run(self) }.is_some() {}
        cold_path();
        self.frames[self.top].at = cursor.at;
        self.return_fuel(cursor.fuel);
        self.fault.take().map_or(Ok(()), Err)
    }

    /// Keeps the loop's registers out of the way of an opcode with no fast case.
    #[inline(never)]
    fn perform_instruction(
        &mut self,
        instruction: &Instruction,
        base: *mut Value,
        fuel: i64,
    ) -> i64 {
        let handler = self.frames[self.top].routine().handler();
        self.return_fuel(fuel);
        let before = self.account.remaining;
        self.fault =
            self.perform(handler, base, &handler.code[instruction.position as usize]).err();
        // Work charged by size would be no faster in native code, so it does not make code hot.
        self.until_sample += before - self.account.remaining;
        self.take_fuel()
    }
}

#[allow(unsafe_op_in_unsafe_fn)]
impl Cursor {
    /// Runs one instruction, or gives `None` having changed nothing.
    #[inline(always)]
    unsafe fn run(&mut self, machine: &mut Machine) -> Option<()> {
        let instruction = &*self.at;
        // Closures would not always be inlined.
        macro_rules! left {
            () => {
                self.read(instruction.left)
            };
        }
        macro_rules! right {
            () => {
                self.read(instruction.right)
            };
        }
        match instruction.opcode() {
            Opcode::Step => return None,
            Opcode::Perform => {
                self.fuel = machine.perform_instruction(instruction, self.base, self.fuel);
                if machine.fault.is_some() {
                    return None;
                }
                self.advance();
            }
            Opcode::Charge => {
                self.fuel -= i64::from(instruction.number);
                self.advance();
            }
            Opcode::Checkpoint => {
                self.afford(instruction.number)?;
                self.fuel -= i64::from(instruction.number);
                self.advance();
            }
            Opcode::Jump => self.follow(instruction.yes),
            Opcode::Repeat => {
                self.afford(instruction.yes.ops)?;
                self.follow(instruction.yes);
            }
            Opcode::RepeatNext => {
                self.afford(instruction.yes.ops)?;
                let goes_on = self.count(instruction, true)?;
                self.branch(goes_on, instruction);
            }
            Opcode::Next => {
                let goes_on = self.count(instruction, instruction.number as i32 >= 0)?;
                self.branch(!goes_on, instruction);
            }
            Opcode::Each => self.each(instruction)?,
            Opcode::JumpIf => self.branch(quick::condition(left!())?, instruction),
            Opcode::JumpLess => self.order::<false>(instruction, left!(), right!())?,
            Opcode::JumpLessOrEqual => self.order::<true>(instruction, left!(), right!())?,
            Opcode::JumpLessRegisters => self.order::<false>(
                instruction,
                self.local(instruction.left),
                self.local(instruction.right),
            )?,
            Opcode::JumpLessOrEqualRegisters => self.order::<true>(
                instruction,
                self.local(instruction.left),
                self.local(instruction.right),
            )?,
            Opcode::JumpBelowInteger => {
                self.test_integer(instruction, instruction.left, Ordering::Less)?
            }
            Opcode::JumpAboveInteger => {
                self.test_integer(instruction, instruction.right, Ordering::Greater)?
            }
            Opcode::JumpEqualInteger => {
                self.test_integer(instruction, instruction.left, Ordering::Equal)?
            }
            Opcode::JumpEqual => {
                let equal = quick::equal(left!(), right!())?;
                self.consume(instruction);
                self.branch(equal, instruction);
            }
            Opcode::Compare => {
                let Operator::Comparison(comparison) = instruction.operator else { return None };
                self.finish(instruction, quick::compare(comparison, left!(), right!())?.into());
            }
            Opcode::Copy => self.transfer(instruction, left!().clone()),
            Opcode::Take => {
                self.transfer(instruction, self.slot(instruction.left).replace(Value::EMPTY))
            }
            Opcode::Add => self.arithmetic(instruction, Binary::Add, left!(), right!())?,
            Opcode::Subtract => {
                self.arithmetic(instruction, Binary::Subtract, left!(), right!())?
            }
            Opcode::Multiply => {
                self.arithmetic(instruction, Binary::Multiply, left!(), right!())?
            }
            Opcode::Mod => self.arithmetic(instruction, Binary::Mod, left!(), right!())?,
            Opcode::Divide => self.result(instruction, quick::quotient(left!(), right!())?),
            Opcode::AddRegisters => self.with_registers(instruction, Binary::Add)?,
            Opcode::SubtractRegisters => self.with_registers(instruction, Binary::Subtract)?,
            Opcode::MultiplyRegisters => self.with_registers(instruction, Binary::Multiply)?,
            Opcode::AddInteger => self.with_integer(instruction, Binary::Add)?,
            Opcode::MultiplyInteger => self.with_integer(instruction, Binary::Multiply)?,
            Opcode::ModInteger => self.with_integer(instruction, Binary::Mod)?,
            Opcode::Unary => {
                let Operator::Unary(operator) = instruction.operator else { return None };
                self.finish(instruction, quick::unary(operator, left!())?.into());
            }
            Opcode::Binary => {
                let Operator::Binary(operator) = instruction.operator else { return None };
                self.finish(instruction, quick::binary(operator, left!(), right!())?.into());
            }
            Opcode::Join => {
                let joined = instruction
                    .items
                    .iter()
                    .try_fold(Short::default(), |text, item| text.with(self.read(item.offset)))?;
                self.result(instruction, joined.finish());
            }
            Opcode::Index => self.index(instruction, left!(), right!())?,
            Opcode::IndexRegisters => self.index(
                instruction,
                self.local(instruction.left),
                self.local(instruction.right),
            )?,
            Opcode::Field => match quick::in_record(left!(), right!()) {
                Some(element) => self.finish(instruction, element.clone()),
                None => self
                    .finish(instruction, look_up(left!(), right!())?.cloned().unwrap_or_default()),
            },
            Opcode::Store => {
                let element = element_mut(self.slot(instruction.to), right!().as_plain()?)?;
                self.store(instruction, element);
            }
            Opcode::StoreRegisters => {
                let element = element_mut(
                    self.register(instruction.to),
                    self.local(instruction.right).as_plain()?,
                )?;
                assign(element, fetch(self.register(instruction.left), instruction.consumes[0]));
                self.advance();
            }
            Opcode::StoreNested => {
                let (last, path) = instruction.items.split_last()?;
                let key = self.read(last.offset).as_plain()?;
                let element = element_mut(self.descend(instruction, path)?, key)?;
                self.store(instruction, element);
            }
            Opcode::Append => {
                let element =
                    (*self.descend(instruction, &instruction.items)?).ready_after_list()?;
                self.store(instruction, element);
            }
            Opcode::Items => {
                let items = new_items(machine, instruction, self.base, self.statics)?;
                self.result(instruction, items);
            }
            Opcode::Call => self.call(instruction, machine)?,
            Opcode::Return => self.leave(instruction, machine)?,
            Opcode::Count => self.result(
                instruction,
                quick::members(&*machine.view, instruction.number, left!())?.len() as u32,
            ),
            Opcode::BySequence => {
                let members = quick::members(&*machine.view, instruction.number, left!())?;
                self.result(
                    instruction,
                    *members.get(((right!().as_scaled()? >> SCALE) - 1) as usize)?,
                );
            }
            Opcode::Property => {
                let row = (&*machine.view).rows.get(left!().as_object()?.index())?;
                self.result(instruction, *row.fields.get(instruction.number as usize)?);
            }
        }
        Some(())
    }

    #[inline(always)]
    unsafe fn slot(&self, offset: Offset) -> *mut Value {
        slot(self.base, self.statics, offset)
    }

    #[inline(always)]
    unsafe fn register(&self, offset: Offset) -> *mut Value {
        self.base.byte_offset(offset.0 as isize)
    }

    #[inline(always)]
    unsafe fn read<'a>(&self, offset: Offset) -> &'a Value {
        &*self.slot(offset)
    }

    #[inline(always)]
    unsafe fn advance(&mut self) {
        self.at = self.at.add(1);
    }

    #[inline(always)]
    fn afford(&self, ops: u32) -> Option<()> {
        (self.fuel >= i64::from(ops)).then_some(())
    }

    #[inline(always)]
    unsafe fn follow(&mut self, edge: Edge) {
        self.fuel -= i64::from(edge.ops);
        self.at = self.at.byte_offset(edge.distance as isize);
    }

    #[inline(always)]
    unsafe fn branch(&mut self, holds: bool, instruction: &Instruction) {
        if holds {
            // A conditional move here would hide the outcome from the branch predictor.
            std::hint::black_box(());
            self.follow(instruction.yes);
        } else {
            self.follow(instruction.no);
        }
    }

    #[inline(always)]
    unsafe fn local<'a>(&self, offset: Offset) -> &'a Value {
        &*self.register(offset)
    }

    #[inline(always)]
    unsafe fn with_registers(&mut self, instruction: &Instruction, operator: Binary) -> Option<()> {
        self.arithmetic(
            instruction,
            operator,
            self.local(instruction.left),
            self.local(instruction.right),
        )
    }

    #[inline(always)]
    unsafe fn arithmetic(
        &mut self,
        instruction: &Instruction,
        operator: Binary,
        left: &Value,
        right: &Value,
    ) -> Option<()> {
        if left.tag() | right.tag() <= tag::INTEGER {
            self.result(
                instruction,
                quick::on_integers(operator, left.body() as i64, right.body() as i64)?,
            );
        } else if left.tag() == tag::FLOAT && right.tag() == tag::FLOAT && operator != Binary::Mod {
            self.result(
                instruction,
                quick::on_floats(
                    operator,
                    f64::from_bits(left.body()),
                    f64::from_bits(right.body()),
                ),
            );
        } else {
            cold_path();
            self.result(instruction, mixed_arithmetic(instruction, left, right)?);
        }
        Some(())
    }

    #[inline(always)]
    unsafe fn with_integer(&mut self, instruction: &Instruction, operator: Binary) -> Option<()> {
        let (left, integer) = (self.local(instruction.left), i64::from(instruction.number as i32));
        if left.tag() <= tag::INTEGER {
            self.result(
                instruction,
                quick::on_integers(operator, left.body() as i64, integer << SCALE)?,
            );
        } else {
            cold_path();
            self.result(
                instruction,
                mixed_arithmetic(instruction, left, self.read(instruction.right))?,
            );
        }
        Some(())
    }

    #[inline(always)]
    unsafe fn order<const OR_EQUAL: bool>(
        &mut self,
        instruction: &Instruction,
        left: &Value,
        right: &Value,
    ) -> Option<()> {
        if left.tag() | right.tag() <= tag::INTEGER {
            let (left, right) = (left.body() as i64, right.body() as i64);
            self.branch(if OR_EQUAL { left <= right } else { left < right }, instruction);
        } else {
            cold_path();
            self.branch(quick::less::<OR_EQUAL>(left, right)?, instruction);
        }
        Some(())
    }

    #[inline(always)]
    unsafe fn test_integer(
        &mut self,
        instruction: &Instruction,
        register: Offset,
        wanted: Ordering,
    ) -> Option<()> {
        let value = self.local(register);
        if value.tag() == tag::INTEGER {
            let (own, integer) =
                (value.body() as i64, i64::from(instruction.number as i32) << SCALE);
            self.branch(own.cmp(&integer) == wanted, instruction);
        } else {
            cold_path();
            let holds = mixed_comparison(
                instruction,
                self.read(instruction.left),
                self.read(instruction.right),
            )?;
            self.branch(holds, instruction);
        }
        Some(())
    }

    #[inline(always)]
    unsafe fn index(
        &mut self,
        instruction: &Instruction,
        array: &Value,
        key: &Value,
    ) -> Option<()> {
        match quick::in_list(array, key) {
            Some(element) if !element.is_heap() && !instruction.consumes[0] => {
                self.result(instruction, element.as_plain()?)
            }
            Some(element) => self.finish(instruction, element.clone()),
            None => {
                cold_path();
                self.finish(instruction, look_up(array, key)?.cloned().unwrap_or_default());
            }
        }
        Some(())
    }

    /// Ends an instruction whose operands own nothing.
    #[inline(always)]
    unsafe fn result(&mut self, instruction: &Instruction, value: impl Into<Value>) {
        assign(self.register(instruction.to), value.into());
        self.advance();
    }

    #[inline(always)]
    unsafe fn finish(&mut self, instruction: &Instruction, value: Value) {
        let value = std::mem::ManuallyDrop::new(value);
        self.consume(instruction);
        self.result(instruction, std::mem::ManuallyDrop::into_inner(value));
    }

    #[inline(always)]
    unsafe fn consume(&mut self, instruction: &Instruction) {
        if instruction.consumes[0] {
            release(self.register(instruction.left));
        }
        if instruction.consumes[1] {
            release(self.register(instruction.right));
        }
    }

    #[inline(always)]
    unsafe fn transfer(&mut self, instruction: &Instruction, value: Value) {
        assign(self.slot(instruction.to), value);
        self.advance();
    }

    #[inline(always)]
    unsafe fn store(&mut self, instruction: &Instruction, element: *mut Value) {
        assign(element, fetch(self.slot(instruction.left), instruction.consumes[0]));
        self.advance();
    }

    /// Follows keys that are there through arrays that are not shared.
    #[inline(always)]
    unsafe fn descend(&self, instruction: &Instruction, path: &[Item]) -> Option<*mut Value> {
        let mut array = self.slot(instruction.to);
        for item in path {
            let key = self.read(item.offset).as_plain()?;
            array = match Value::from(key)
                .as_scaled()
                .and_then(|scaled| (*array).ready_in_list(scaled))
            {
                Some(element) => element,
                None => existing_mut(array, key)?,
            };
        }
        Some(array)
    }

    /// Takes a counted loop's step, and says whether there is another pass.
    #[inline(always)]
    unsafe fn count(&mut self, instruction: &Instruction, upward: bool) -> Option<bool> {
        let counter = self.register(instruction.left);
        let (now, limit) = ((*counter).as_scaled()?, self.read(instruction.right).as_scaled()?);
        if if upward { now > limit } else { now < limit } {
            return Some(false);
        }
        let next = now.checked_add((instruction.number as i32).into())?;
        // With no variable this is the counter, so it is written first.
        assign(self.register(instruction.to), Plain::scaled(now).into());
        counter.write(Plain::scaled(next).into());
        Some(true)
    }

    #[inline(always)]
    unsafe fn each(&mut self, instruction: &Instruction) -> Option<()> {
        let (array, cursor) =
            (self.read(instruction.left).as_array()?, self.register(instruction.right));
        let reached = (quick::integers(&*cursor, &Value::EMPTY)?.0 >> SCALE) as usize;
        let position = reached.max(array.extent().start);
        if position >= array.extent().end {
            self.follow(instruction.yes);
            return Some(());
        }
        array.is_used(position).then_some(())?;
        let value = if instruction.number == Walk::Keys as u32 {
            array.key_at(position)
        } else {
            array.value_at(position).clone()
        };
        cursor.write(Plain::scaled((position as i64 + 1) << SCALE).into());
        assign(self.register(instruction.to), value);
        self.follow(instruction.no);
        Some(())
    }

    #[inline(always)]
    unsafe fn call(&mut self, instruction: &Instruction, machine: &mut Machine) -> Option<()> {
        let routine = machine.tier().routines.get_unchecked(instruction.number as usize);
        let caller = machine.frames.as_mut_ptr().add(machine.top);
        let (level, base) = ((*caller).level.deeper(routine.step)?, (*caller).end());
        for (position, item) in instruction.items.iter().enumerate() {
            base.add(position).write(fetch(self.slot(item.offset), item.taken));
        }
        for register in &routine.cleared {
            base.add(register.index()).write(Value::EMPTY);
        }
        (*caller).at = self.at;
        (self.at, self.base) = (routine.code.as_ptr(), base);
        caller.add(1).write(Frame { routine, base, at: self.at, level });
        machine.top += 1;
        let entry = &*self.at;
        if entry.opcode() == Opcode::Checkpoint && self.fuel >= i64::from(entry.number) {
            self.fuel -= i64::from(entry.number);
            self.advance();
        }
        Some(())
    }

    #[inline(always)]
    unsafe fn leave(&mut self, instruction: &Instruction, machine: &mut Machine) -> Option<()> {
        let frame = machine.frames.as_ptr().add(machine.top);
        let caller = &*frame.sub(1);
        if machine.top == machine.floor || (*caller.at).quick != Opcode::Call {
            return None;
        }
        let value = std::mem::ManuallyDrop::new(fetch(
            self.slot(instruction.left),
            instruction.consumes[0],
        ));
        for register in &(*frame).routine().owned {
            release(self.base.add(register.index()));
        }
        let (callee, call) = (self.base, &*caller.at);
        (self.at, self.base) = (caller.at, caller.base);
        machine.top -= 1;
        if call.lends {
            for (position, item) in call.items.iter().enumerate().filter(|(_, item)| item.lent) {
                assign(self.slot(item.offset), callee.add(position).replace(Value::EMPTY));
            }
        }
        // A call consumes its own result when it has nowhere to put it.
        if call.consumes[0] {
            drop(std::mem::ManuallyDrop::into_inner(value));
            self.advance();
        } else {
            self.result(call, std::mem::ManuallyDrop::into_inner(value));
        }
        Some(())
    }
}

#[inline(always)]
fn slot(base: *mut Value, statics: *mut Value, offset: Offset) -> *mut Value {
    std::hint::select_unpredictable(offset.0 < 0, statics, base)
        .wrapping_byte_offset(offset.0 as isize)
}

#[inline(always)]
unsafe fn fetch(slot: *mut Value, taken: bool) -> Value {
    // SAFETY: see the module.
    unsafe { if taken { slot.replace(Value::EMPTY) } else { (*slot).clone() } }
}

/// Stores a value, looking at no more of the old one than it must.
#[inline(always)]
unsafe fn assign(slot: *mut Value, value: Value) {
    // SAFETY: see the module.
    unsafe {
        if (*slot).is_heap() {
            cold_path();
            drop(slot.replace(value));
        } else {
            slot.write(value);
        }
    }
}

/// Leaves the slot owning nothing.
#[inline(always)]
unsafe fn release(slot: *mut Value) {
    // SAFETY: see the module.
    unsafe {
        if (*slot).is_heap() {
            drop(slot.replace(Value::EMPTY));
        }
    }
}

#[inline(always)]
unsafe fn element_mut(array: *mut Value, key: Plain) -> Option<*mut Value> {
    // SAFETY: see the module.
    let array = unsafe { &mut *array };
    match Value::from(key).as_scaled().and_then(|scaled| array.ready_in_list(scaled)) {
        Some(element) => Some(element),
        None => {
            cold_path();
            made_mut(array, key)
        }
    }
}

// The rarer cases are kept out of line, so that the loop stays small.

#[inline(never)]
fn mixed_arithmetic(instruction: &Instruction, left: &Value, right: &Value) -> Option<Plain> {
    let Operator::Binary(operator) = instruction.operator else { return None };
    quick::arithmetic(operator, left, right)
}

#[inline(never)]
fn mixed_comparison(instruction: &Instruction, left: &Value, right: &Value) -> Option<bool> {
    let Operator::Comparison(comparison) = instruction.operator else { return None };
    quick::compare(comparison, left, right).filter(|_| !left.is_heap() && !right.is_heap())
}

#[inline(never)]
fn look_up<'a>(array: &'a Value, key: &Value) -> Option<Option<&'a Value>> {
    quick::element(array, key)
}

#[inline(never)]
fn made_mut(array: &mut Value, key: Plain) -> Option<*mut Value> {
    array.ready_or_added_mut(&key.into()).map(std::ptr::from_mut)
}

#[inline(never)]
unsafe fn existing_mut(array: *mut Value, key: Plain) -> Option<*mut Value> {
    // SAFETY: see the module.
    unsafe { &mut *array }.ready_mut(&key.into()).map(std::ptr::from_mut)
}

#[inline(never)]
unsafe fn new_items(
    machine: &Machine,
    instruction: &Instruction,
    base: *mut Value,
    statics: *mut Value,
) -> Option<Value> {
    let shape = (instruction.number != ABSENT).then_some(instruction.number as usize);
    // SAFETY: see the module.
    let element = |at: usize| unsafe {
        fetch(slot(base, statics, instruction.items[at].offset), instruction.items[at].taken)
    };
    Value::new_items(machine.account.memory(), shape, instruction.items.len(), element).ok()
}
