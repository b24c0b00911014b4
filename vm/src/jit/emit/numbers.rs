//! Arithmetic on numbers and points.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};

use super::Emitter;
use super::state::{Bits, UNBOUNDED};
use crate::bytecode::{Binary, Source, Unary};
use crate::jit::types::Types;
use crate::value::{SCALE, tag};

impl Emitter<'_> {
    pub(super) fn unary(&mut self, operator: Unary, operand: Source) -> Option<Bits> {
        match operator {
            Unary::Not | Unary::Condition => {
                let body = self.condition(operand)?;
                let holds = self.test(
                    if operator == Unary::Not { IntCC::Equal } else { IntCC::NotEqual },
                    body,
                    0,
                );
                Some(self.boolean(holds))
            }
            Unary::X | Unary::Y => {
                let point = self.operand(operand, self.seen.left, Types::POINT)?;
                let coordinate = self.coordinates(point.body)[usize::from(operator == Unary::Y)];
                let coordinate = self.builder.ins().sextend(I64, coordinate);
                Some(self.integer(coordinate).within(31))
            }
            Unary::Length => self.length(operand),
            Unary::Count => self.count(operand),
            Unary::Exists => self.exists(operand),
            Unary::FirstElement | Unary::LastElement => {
                self.end_element(operand, operator == Unary::LastElement)
            }
            _ => {
                let types = self.numeric(operand, self.seen.left)?;
                let number = self.read(operand, types);
                let is_whole = types.is_within(Types::WHOLE)
                    && !self.seen.irregular
                    && operator != Unary::Sqrt;
                Some(if is_whole {
                    self.unary_integer(operator, number)
                } else {
                    self.unary_float(operator, number)
                })
            }
        }
    }

    /// Reads an opcode's only guarded operand, which fast code handles in these types.
    pub(super) fn operand(&mut self, source: Source, seen: Types, handled: Types) -> Option<Bits> {
        let types = self.narrow(self.expected(source, seen, handled), handled)?;
        Some(self.read(source, types))
    }

    /// The types to compile an operand of arithmetic for.
    pub(super) fn numeric(&mut self, source: Source, seen: Types) -> Option<Types> {
        let expected = self.expected(source, seen, Types::WHOLE);
        let is_guess = !expected.meets(seen)
            && !expected.is_within(Types::NUMERIC)
            && expected.meets(Types::WHOLE);
        self.narrow(expected, if is_guess { Types::WHOLE } else { Types::NUMERIC })
    }

    fn unary_integer(
        &mut self,
        operator: Unary,
        Bits { body: scaled, magnitude, .. }: Bits,
    ) -> Bits {
        if matches!(operator, Unary::Negate | Unary::Abs | Unary::Step) && magnitude == UNBOUNDED {
            let is_lowest = self.test(IntCC::Equal, scaled, i64::MIN);
            self.guard_not(is_lowest);
        }
        if operator == Unary::Step {
            self.guard(scaled);
        }
        let result = match operator {
            Unary::Negate => self.builder.ins().ineg(scaled),
            Unary::Abs | Unary::Step => self.builder.ins().iabs(scaled),
            _ => scaled,
        };
        Bits::new(Types::INTEGER, result).within(magnitude)
    }

    fn unary_float(&mut self, operator: Unary, number: Bits) -> Bits {
        if let Some(rounded) = self.rounded_quotient(operator, number) {
            return Bits::new(Types::INTEGER, rounded);
        }
        let number = self.float(number);
        let result = match operator {
            Unary::Negate => self.builder.ins().fneg(number),
            Unary::Abs | Unary::Step => self.builder.ins().fabs(number),
            Unary::Floor => self.builder.ins().floor(number),
            Unary::Ceiling => self.builder.ins().ceil(number),
            Unary::Trunc => self.builder.ins().trunc(number),
            Unary::Round => self.builder.ins().nearest(number),
            Unary::Sqrt => self.builder.ins().sqrt(number),
            _ => number,
        };
        match operator {
            Unary::Step => self.guard_sign(FloatCC::GreaterThan, result),
            Unary::Sqrt => self.guard_sign(FloatCC::GreaterThanOrEqual, number),
            Unary::Negate | Unary::Abs => {}
            _ if operator != Unary::Number && self.seen.result == Types::INTEGER => {
                return self.rounded_integer(result);
            }
            _ => return self.as_seen(result),
        }
        Bits::new(Types::FLOAT, result)
    }

    fn guard_sign(&mut self, condition: FloatCC, number: ir::Value) {
        let zero = self.builder.ins().f64const(0.0);
        let holds = self.builder.ins().fcmp(condition, number, zero);
        self.guard(holds);
    }

    /// `floor(a / b)` of integers, with no float in between. A quotient of integers within ±2^53
    /// never rounds to a whole number that it is not, so the result is the same.
    fn rounded_quotient(&mut self, operator: Unary, number: Bits) -> Option<ir::Value> {
        let &[dividend, divisor] = self.quotients.get(&number.body)?;
        let divisor =
            self.known(divisor).map(|scaled| scaled >> SCALE).filter(|&divisor| divisor > 0)?;
        let dividend = self.unscaled(dividend);
        let quotient = match operator {
            Unary::Floor if divisor.count_ones() == 1 => {
                self.builder.ins().sshr_imm_u(dividend, i64::from(divisor.trailing_zeros()))
            }
            // Below zero, rounding down is the complement of the complement's quotient.
            Unary::Floor => {
                let sign = self.builder.ins().sshr_imm_u(dividend, 63);
                let size = self.builder.ins().bxor(dividend, sign);
                let quotient = self.builder.ins().udiv_imm_u(size, divisor);
                self.builder.ins().bxor(quotient, sign)
            }
            Unary::Trunc => self.builder.ins().sdiv_imm_s(dividend, divisor),
            _ => return None,
        };
        Some(self.integer(quotient).body)
    }

    /// A float with no fraction as an integer, guarded to fit.
    fn rounded_integer(&mut self, rounded: ir::Value) -> Bits {
        const MAGNITUDE: u32 = UNBOUNDED - 1;
        let (size, limit) = (
            self.builder.ins().fabs(rounded),
            self.builder.ins().f64const((1_u64 << MAGNITUDE) as f64),
        );
        let fits = self.builder.ins().fcmp(FloatCC::LessThanOrEqual, size, limit);
        self.guard(fits);
        let unscaled = self.builder.ins().fcvt_to_sint_sat(I64, rounded);
        self.integer(unscaled).within(MAGNITUDE)
    }

    /// A float result, as an integer if it has always been one.
    fn as_seen(&mut self, number: ir::Value) -> Bits {
        let bits = Bits::new(Types::FLOAT, number);
        if self.seen.result == Types::INTEGER {
            Bits::new(Types::INTEGER, self.whole(bits))
        } else {
            bits
        }
    }

    pub(super) fn binary(&mut self, operator: Binary, left: Source, right: Source) -> Option<Bits> {
        let has_point = (self.expected(left, self.seen.left, Types::WHOLE)
            & self.expected(right, self.seen.right, Types::WHOLE))
            == Types::POINT;
        match operator {
            Binary::Character => return self.character(left, right),
            Binary::IsKey => return self.is_key(left, right),
            Binary::Add | Binary::Subtract if has_point => {
                return self.shift(operator, left, right);
            }
            Binary::Power if self.constant(right) != Some(2.into()) => return None,
            _ => {}
        }
        let types = [self.numeric(left, self.seen.left)?, self.numeric(right, self.seen.right)?];
        let needs_wholes = matches!(operator, Binary::Div | Binary::Mod | Binary::Point);
        self.careful |= needs_wholes && (self.seen.left | self.seen.right).meets(Types::FLOAT);
        let (left, right) = (self.read(left, types[0]), self.read(right, types[1]));
        let (operator, right) =
            if operator == Binary::Power { (Binary::Multiply, left) } else { (operator, right) };
        let are_whole = (types[0] | types[1]).is_within(Types::WHOLE);
        if needs_wholes || (are_whole && !self.seen.irregular && operator != Binary::Divide) {
            let [left, right] = [left, right].map(|number| {
                Bits::new(Types::INTEGER, self.whole(number)).within(number.magnitude)
            });
            return Some(self.binary_integer(operator, left, right));
        }
        let result = self.binary_float(operator, left, right);
        if operator == Binary::Divide && are_whole {
            self.quotients.insert(result, [left.body, right.body]);
            return Some(self.as_seen(result));
        }
        Some(Bits::new(Types::FLOAT, result))
    }

    pub(super) fn binary_integer(&mut self, operator: Binary, left: Bits, right: Bits) -> Bits {
        let commutes = matches!(operator, Binary::Add | Binary::Multiply);
        let (left, right) =
            if commutes && self.known(left.body).is_some() { (right, left) } else { (left, right) };
        let magnitude = match operator {
            Binary::Add | Binary::Subtract => left.magnitude.max(right.magnitude) + 1,
            Binary::Multiply => left.magnitude + right.magnitude,
            Binary::Mod => left.magnitude.min(right.magnitude),
            _ => left.magnitude.max(right.magnitude),
        };
        let (left, right, fits) = (left.body, right.body, magnitude < UNBOUNDED);
        let result = match (operator, self.known(right).filter(|&constant| constant != i64::MIN)) {
            (Binary::Add, Some(constant)) => self.add_constant(left, constant, fits),
            (Binary::Subtract, Some(constant)) => self.add_constant(left, -constant, fits),
            (Binary::Add, _) if fits => self.builder.ins().iadd(left, right),
            (Binary::Subtract, _) if fits => self.builder.ins().isub(left, right),
            (Binary::Add, _) => {
                self.checked(|emitter| emitter.builder.ins().sadd_overflow(left, right))
            }
            (Binary::Subtract, _) => {
                self.checked(|emitter| emitter.builder.ins().ssub_overflow(left, right))
            }
            (Binary::Multiply, _) => match self.unscaled(right) {
                right if fits => self.builder.ins().imul(left, right),
                right => self.checked(|emitter| emitter.builder.ins().smul_overflow(left, right)),
            },
            (Binary::Min, _) => self.builder.ins().smin(left, right),
            (Binary::Max, _) => self.builder.ins().smax(left, right),
            (Binary::Point, _) => {
                let (x, y) = (self.coordinate(left), self.coordinate(right));
                return self.point(x, y);
            }
            _ => self.divide(operator, left, right),
        };
        Bits::new(Types::INTEGER, result).within(magnitude)
    }

    /// Cranelift does not branch on the overflow flag directly, so a comparison is cheaper.
    fn add_constant(&mut self, scaled: ir::Value, constant: i64, fits: bool) -> ir::Value {
        let sum = self.builder.ins().iadd_imm_s(scaled, constant);
        if !fits {
            let wraps = self.builder.ins().icmp(
                if constant < 0 { IntCC::SignedGreaterThan } else { IntCC::SignedLessThan },
                sum,
                scaled,
            );
            self.guard_not(wraps);
        }
        self.sums.extend(i16::try_from(constant >> SCALE).ok().map(|small| (sum, (scaled, small))));
        sum
    }

    fn checked(
        &mut self,
        operation: impl FnOnce(&mut Self) -> (ir::Value, ir::Value),
    ) -> ir::Value {
        let (result, overflows) = operation(self);
        self.guard_not(overflows);
        result
    }

    /// `div` or `mod`.
    fn divide(&mut self, operator: Binary, left: ir::Value, right: ir::Value) -> ir::Value {
        let is_constant = self.known(right).is_some_and(|divisor| divisor > 0);
        if !is_constant {
            self.guard(right);
        }
        if !is_constant && operator == Binary::Mod {
            return self.builder.ins().srem(left, right);
        }
        let (left, right) = (self.unscaled(left), self.unscaled(right));
        let result = if operator == Binary::Mod {
            self.builder.ins().srem(left, right)
        } else {
            self.builder.ins().sdiv(left, right)
        };
        if is_constant { self.integer(result).body } else { self.scaled(result) }
    }

    pub(super) fn binary_float(&mut self, operator: Binary, left: Bits, right: Bits) -> ir::Value {
        let is_nonzero = self.known(right.body).is_some_and(|body| body != 0);
        let (left, right) = (self.float(left), self.float(right));
        match operator {
            Binary::Add => self.builder.ins().fadd(left, right),
            Binary::Subtract => self.builder.ins().fsub(left, right),
            Binary::Multiply => self.builder.ins().fmul(left, right),
            Binary::Min => self.builder.ins().fmin(left, right),
            Binary::Max => self.builder.ins().fmax(left, right),
            _ => {
                if !is_nonzero {
                    self.guard_sign(FloatCC::NotEqual, right);
                }
                self.builder.ins().fdiv(left, right)
            }
        }
    }

    fn shift(&mut self, operator: Binary, left: Source, right: Source) -> Option<Bits> {
        self.narrow(
            self.expected(left, self.seen.left, Types::POINT)
                | self.expected(right, self.seen.right, Types::POINT),
            Types::POINT,
        )?;
        let [left, right] = [left, right].map(|source| {
            let point = self.read(source, Types::POINT);
            self.coordinates(point.body)
        });
        let [x, y] = [0, 1].map(|axis| {
            self.checked(|emitter| match operator {
                Binary::Add => emitter.builder.ins().sadd_overflow(left[axis], right[axis]),
                _ => emitter.builder.ins().ssub_overflow(left[axis], right[axis]),
            })
        });
        Some(self.point(x, y))
    }

    pub(super) fn coordinates(&mut self, point: ir::Value) -> [ir::Value; 2] {
        let high = self.builder.ins().ushr_imm_u(point, 32);
        [point, high].map(|half| self.builder.ins().ireduce(I32, half))
    }

    fn coordinate(&mut self, scaled: ir::Value) -> ir::Value {
        let wide = self.unscaled(scaled);
        let narrow = self.builder.ins().ireduce(I32, wide);
        let widened = self.builder.ins().sextend(I64, narrow);
        self.guard_equal(widened, wide);
        narrow
    }

    fn point(&mut self, x: ir::Value, y: ir::Value) -> Bits {
        let [x, y] = [x, y].map(|half| self.builder.ins().uextend(I64, half));
        let high = self.builder.ins().ishl_imm_u(y, 32);
        Bits::new(Types::POINT, self.builder.ins().bor(x, high))
    }

    pub(super) fn guard_equal(&mut self, left: ir::Value, right: ir::Value) {
        let holds = self.builder.ins().icmp(IntCC::Equal, left, right);
        self.guard(holds);
    }

    /// A number or `empty` as an `f64`.
    pub(super) fn float(&mut self, number: Bits) -> ir::Value {
        match number.head.filter(|_| number.types.meets(Types::FLOAT)) {
            None if number.types == Types::FLOAT => number.body,
            None => self.scaled_to_float(number.body),
            Some(head) => {
                let is_float = self.test(IntCC::Equal, head, tag::FLOAT.into());
                let as_float = |emitter: &mut Self| {
                    emitter.builder.ins().bitcast(F64, MemFlagsData::new(), number.body)
                };
                self.either(is_float, as_float, |emitter| emitter.scaled_to_float(number.body))
            }
        }
    }

    pub(super) fn scaled_to_float(&mut self, scaled: ir::Value) -> ir::Value {
        if let Some(constant) = self.known(scaled) {
            return self.builder.ins().f64const((constant >> SCALE) as f64);
        }
        let unscaled = self.unscaled(scaled);
        self.builder.ins().fcvt_from_sint(F64, unscaled)
    }

    /// A number or `empty` as a scaled integer, guarded to be whole.
    pub(super) fn whole(&mut self, number: Bits) -> ir::Value {
        if !number.types.meets(Types::FLOAT) {
            return number.body;
        }
        let float = self.float(number);
        let unscaled = self.builder.ins().fcvt_to_sint_sat(I64, float);
        let back = self.builder.ins().fcvt_from_sint(F64, unscaled);
        let is_whole = self.builder.ins().fcmp(FloatCC::Equal, back, float);
        self.guard(is_whole);
        self.scaled(unscaled)
    }

    /// Scales an integer, guarded to fit.
    fn scaled(&mut self, unscaled: ir::Value) -> ir::Value {
        let scaled = self.integer(unscaled).body;
        let back = self.unscaled(scaled);
        self.guard_equal(back, unscaled);
        scaled
    }
}
