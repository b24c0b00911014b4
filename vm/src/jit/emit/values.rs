//! Reading values, and testing their types.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder, InstructionData, MemFlagsData, Opcode};

use super::state::{Bits, Location, Slot, UNBOUNDED};
use super::{Emitter, layout};
use crate::Plain;
use crate::bytecode::{Register, Source};
use crate::jit::backend;
use crate::jit::types::Types;
use crate::value::{SCALE, tag};

pub(super) const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// A pointer and a constant distance from it.
#[derive(Clone, Copy)]
pub(super) struct Address(pub(super) ir::Value, pub(super) i32);

impl Bits {
    /// A value of one type whose head is just its tag.
    pub(super) fn new(types: Types, body: ir::Value) -> Self {
        Self { types, head: None, body, magnitude: UNBOUNDED }
    }

    pub(super) fn with_head(types: Types, head: Option<ir::Value>, body: ir::Value) -> Self {
        Self { head: head.filter(|_| types.head().is_none()), ..Self::new(types, body) }
    }

    pub(super) fn within(self, magnitude: u32) -> Self {
        Self { magnitude: magnitude.min(UNBOUNDED), ..self }
    }
}

impl Emitter<'_> {
    pub(super) fn word(&mut self, word: i64) -> ir::Value {
        self.builder.ins().iconst(I64, word)
    }

    /// Native code embeds only the addresses of its own program, of helpers and of statics.
    pub(super) fn pointer<T>(&mut self, pointer: *const T) -> ir::Value {
        self.word(pointer.expose_provenance() as i64)
    }

    pub(super) fn load(&mut self, pointer: ir::Value, offset: i32) -> ir::Value {
        self.builder.ins().load(I64, TRUSTED, pointer, offset)
    }

    /// After any store, running earlier opcodes again would no longer be harmless.
    pub(super) fn store(&mut self, value: ir::Value, pointer: ir::Value, offset: i32) {
        self.builder.ins().store(TRUSTED, value, pointer, offset);
        self.forget_exit();
    }

    pub(super) fn test(&mut self, condition: IntCC, value: ir::Value, constant: i64) -> ir::Value {
        self.builder.ins().icmp_imm_s(condition, value, constant)
    }

    pub(super) fn call_helper(&mut self, helper: *const (), arguments: &[ir::Value]) -> ir::Value {
        let address = self.pointer(helper);
        self.call_address(address, arguments)
    }

    pub(super) fn call_address(
        &mut self,
        address: ir::Value,
        arguments: &[ir::Value],
    ) -> ir::Value {
        self.state.lists.clear();
        let convention = self.builder.func.signature.call_conv;
        let import =
            || self.builder.import_signature(backend::signature(convention, arguments.len()));
        let signature = *self.signatures.entry(arguments.len()).or_insert_with(import);
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)[0]
    }

    /// The number that an `i64` is known to be.
    pub(super) fn known(&self, value: ir::Value) -> Option<i64> {
        let graph = &self.builder.func.dfg;
        match graph.insts[graph.value_def(value).inst()?] {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits()),
            _ => None,
        }
    }

    /// `usual` if the condition holds, and otherwise `rare`. Neither may change what
    /// is known of a register.
    pub(super) fn either(
        &mut self,
        condition: ir::Value,
        usual: impl FnOnce(&mut Self) -> ir::Value,
        rare: impl FnOnce(&mut Self) -> ir::Value,
    ) -> ir::Value {
        let [first, second, join] = [(); 3].map(|()| self.next_block());
        self.builder.set_cold_block(second);
        self.builder.ins().brif(condition, first, &[], second, &[]);
        self.arm(first, join, usual);
        let value = self.arm(second, join, rare);
        self.builder.switch_to_block(join);
        self.builder.append_block_param(join, self.builder.func.dfg.value_type(value))
    }

    fn is_cold(&self) -> bool {
        self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block))
    }

    /// A block that goes on from the present one, and so is as rare as that.
    pub(super) fn next_block(&mut self) -> Block {
        let block = self.builder.create_block();
        if self.is_cold() {
            self.builder.set_cold_block(block);
        }
        block
    }

    fn arm(
        &mut self,
        block: Block,
        join: Block,
        make: impl FnOnce(&mut Self) -> ir::Value,
    ) -> ir::Value {
        self.builder.switch_to_block(block);
        let value = make(self);
        self.builder.ins().jump(join, &[value.into()]);
        value
    }

    /// Runs `body`, which may not change what is known of a register, only if the condition holds.
    pub(super) fn when(
        &mut self,
        condition: ir::Value,
        is_rare: bool,
        body: impl FnOnce(&mut Self),
    ) {
        let (inside, after) = (self.builder.create_block(), self.next_block());
        if is_rare || self.is_cold() {
            self.builder.set_cold_block(inside);
        }
        self.builder.ins().brif(condition, inside, &[], after, &[]);
        self.builder.switch_to_block(inside);
        body(self);
        self.builder.ins().jump(after, &[]);
        self.builder.switch_to_block(after);
    }

    pub(super) fn register(&self, register: Register) -> usize {
        self.scope().offset + register.index()
    }

    pub(super) fn location(&self, source: Source) -> Location {
        match source {
            Source::Register(register) | Source::Temporary(register) => {
                Location::Register(self.register(register))
            }
            Source::Global(global) => Location::Static(global.index()),
            Source::Constant(constant) => {
                Location::Static(self.unit.linked.bytecode.globals.len() + constant.index())
            }
        }
    }

    pub(super) fn address(&mut self, location: Location) -> Address {
        match location {
            Location::Register(register) => Address(self.base, register as i32 * layout::VALUE),
            Location::Static(index) => {
                let statics = self.builder.ins().load(
                    I64,
                    TRUSTED.with_readonly().with_can_move(),
                    self.machine,
                    layout::STATICS,
                );
                Address(statics, index as i32 * layout::VALUE)
            }
        }
    }

    pub(super) fn flatten(&mut self, Address(pointer, offset): Address) -> ir::Value {
        self.builder.ins().iadd_imm_s(pointer, i64::from(offset))
    }

    pub(super) fn constant(&self, source: Source) -> Option<Plain> {
        if let Source::Constant(constant) = source {
            self.unit.linked.plain_constants[constant.index()]
        } else {
            None
        }
    }

    /// The types that a source is known to have.
    pub(super) fn types(&self, source: Source) -> Types {
        self.constant(source).map_or_else(
            || self.state.get(self.location(source)).types,
            |plain| Types::tag(plain.tag()),
        )
    }

    /// The types to compile for: those that are possible and have been `seen`, or else a `guess`.
    pub(super) fn expected(&self, source: Source, seen: Types, guess: Types) -> Types {
        let known = self.types(source);
        let guess = if known.meets(Types::HEAP) { guess } else { Types::NONE };
        [known & seen, known & guess]
            .into_iter()
            .find(|&types| types != Types::NONE)
            .unwrap_or(known)
    }

    /// The part of `expected` that fast code handles. The rest will take the slow path, so this
    /// must come before the opcode's first guard.
    pub(super) fn narrow(&mut self, expected: Types, handled: Types) -> Option<Types> {
        self.careful |= !expected.is_within(handled);
        expected.meets(handled).then_some(expected & handled)
    }

    /// The source's value, guarded to be of the `wanted` types.
    pub(super) fn read(&mut self, source: Source, wanted: Types) -> Bits {
        match self.constant(source) {
            Some(plain) if wanted.meets(Types::tag(plain.tag())) => self.plain(plain),
            Some(_) => self.impossible(wanted),
            None => self.read_at(self.location(source), wanted),
        }
    }

    pub(super) fn read_at(&mut self, location: Location, wanted: Types) -> Bits {
        let slot = self.state.get(location);
        if !slot.types.meets(wanted) {
            return self.impossible(wanted);
        }
        let bits = match slot.bits {
            _ if slot.types == Types::EMPTY => self.plain(Plain::EMPTY),
            Some(bits) => self.refine(bits, wanted),
            None => {
                let address = self.address(location);
                self.load_value(address, slot.types, wanted)
            }
        };
        self.state.set(location, Slot::holding(bits, slot.dirty));
        bits
    }

    /// Stands in for a value that cannot be of the `wanted` types, as when `t[t]` wants one variable
    /// as two. What follows never runs.
    fn impossible(&mut self, wanted: Types) -> Bits {
        let never = self.word(0);
        self.guard(never);
        self.plain(Plain::new(wanted.0.trailing_zeros() as u8, 0))
    }

    pub(super) fn plain(&mut self, plain: Plain) -> Bits {
        let types = Types::tag(plain.tag());
        let body = if types == Types::FLOAT {
            self.builder.ins().f64const(f64::from_bits(plain.body))
        } else {
            self.word(plain.body as i64)
        };
        let head = types.head().is_none().then(|| self.word(plain.head as i64));
        let size = (plain.body as i64 >> SCALE).unsigned_abs();
        Bits::with_head(types, head, body).within(if types.is_within(Types::WHOLE) {
            size.next_power_of_two().ilog2()
        } else {
            UNBOUNDED
        })
    }

    /// Loads a value that is of the `known` types, and guards that it is of the `wanted` ones.
    pub(super) fn load_value(
        &mut self,
        Address(pointer, offset): Address,
        known: Types,
        wanted: Types,
    ) -> Bits {
        let head = known.head().is_none().then(|| self.load(pointer, offset));
        let types = self.guard_types(head, known, wanted);
        let body = self.builder.ins().load(
            if types == Types::FLOAT { F64 } else { I64 },
            TRUSTED,
            pointer,
            offset + layout::BODY,
        );
        Bits::with_head(types, head, body)
    }

    /// Loads the result of an opcode, guarded to be what it has been, where that is of any use.
    pub(super) fn load_result(&mut self, address: Address, known: Types) -> Bits {
        let seen = self.seen.result & known;
        if seen == Types::NUMBER && !self.careful {
            return self.load_as_float(address);
        }
        let is_useful = seen.without(Types::EMPTY).head().is_some()
            || (seen != Types::NONE && !seen.meets(Types::HEAP));
        self.load_value(address, known, if is_useful && !self.careful { seen } else { Types::ANY })
    }

    fn load_as_float(&mut self, Address(pointer, offset): Address) -> Bits {
        let head = self.load(pointer, offset);
        let is_float = self.test(IntCC::Equal, head, tag::FLOAT.into());
        let body = self.either(
            is_float,
            |emitter| emitter.builder.ins().load(F64, TRUSTED, pointer, offset + layout::BODY),
            |emitter| {
                emitter.guard_types(Some(head), Types::ANY, Types::INTEGER);
                let scaled = emitter.load(pointer, offset + layout::BODY);
                emitter.scaled_to_float(scaled)
            },
        );
        Bits::new(Types::FLOAT, body)
    }

    pub(super) fn refine(&mut self, bits: Bits, wanted: Types) -> Bits {
        let types = self.guard_types(bits.head, bits.types, wanted);
        let body = if types == Types::FLOAT && bits.types != types {
            self.builder.ins().bitcast(F64, MemFlagsData::new(), bits.body)
        } else {
            bits.body
        };
        Bits::with_head(types, bits.head, body).within(bits.magnitude)
    }

    /// Gives the types that are left.
    fn guard_types(&mut self, head: Option<ir::Value>, known: Types, wanted: Types) -> Types {
        let types = known & wanted;
        assert!(types != Types::NONE, "a guard that cannot pass was asked for");
        let Some(head) = head.filter(|_| types != known) else { return known };
        let holds = match types.head() {
            Some(tag) => self.test(IntCC::Equal, head, tag.into()),
            // The tags from 0 up to some point, none of which has more in its head.
            None if (types.0 + 1).is_power_of_two() && !types.meets(Types::SHORT) => {
                self.test(IntCC::UnsignedLessThan, head, types.0.count_ones().into())
            }
            // A shift takes only the low bits of its count, which are the tag.
            None => {
                let set = self.word(types.0.into());
                let shifted = self.builder.ins().ushr(set, head);
                self.builder.ins().band_imm_s(shifted, 1)
            }
        };
        self.guard(holds);
        types
    }

    pub(super) fn head(&mut self, bits: Bits) -> ir::Value {
        bits.head.unwrap_or_else(|| {
            self.word(bits.types.head().expect("a head is absent only where it is fixed").into())
        })
    }

    /// The head and the body, both as words.
    pub(super) fn words(&mut self, bits: Bits) -> [ir::Value; 2] {
        let body = if bits.types == Types::FLOAT {
            self.builder.ins().bitcast(I64, MemFlagsData::new(), bits.body)
        } else {
            bits.body
        };
        [self.head(bits), body]
    }

    pub(super) fn boolean(&mut self, condition: ir::Value) -> Bits {
        Bits::new(Types::BOOLEAN, self.builder.ins().uextend(I64, condition))
    }

    /// An integer from a word that is known to be small enough.
    pub(super) fn integer(&mut self, unscaled: ir::Value) -> Bits {
        Bits::new(Types::INTEGER, self.builder.ins().ishl_imm_u(unscaled, i64::from(SCALE)))
    }

    pub(super) fn unscaled(&mut self, scaled: ir::Value) -> ir::Value {
        match self.known(scaled) {
            Some(constant) => self.word(constant >> SCALE),
            None => self.builder.ins().sshr_imm_u(scaled, i64::from(SCALE)),
        }
    }
}
