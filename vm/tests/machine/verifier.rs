//! Each way in which bytecode could do harm is refused.

use muster_vm::bytecode::*;
use muster_vm::{Console, Engine, FaultKind, Machine, Program, Random, Vocabulary};

const ZERO: Source = Source::Constant(ConstantId(0));
const ENTRY: Op = Op::Checkpoint { ops: 1 };
const RETURN: Op = Op::Return { value: ZERO };

fn program(code: Vec<Op>) -> Bytecode {
    let handler = Handler {
        registers: 2,
        spans: vec![Span::default(); code.len()],
        code,
        ..Handler::default()
    };
    Bytecode {
        handlers: vec![handler],
        constants: vec![Constant::Number(0.0)],
        ..Bytecode::default()
    }
}

fn body(ops: impl IntoIterator<Item = Op>) -> Bytecode {
    program([ENTRY].into_iter().chain(ops).chain([RETURN]).collect())
}

fn changed(mut bytecode: Bytecode, change: impl FnOnce(&mut Bytecode)) -> Bytecode {
    change(&mut bytecode);
    bytecode
}

#[test]
fn harmful_bytecode_is_refused() {
    let (to, temporary) = (To(Register(0)), Source::Temporary(Register(1)));
    let call = |arguments| Op::Call { to: None, handler: HandlerId(0), arguments };
    let lent = Argument::Lent {
        place: Place { root: Root::Register(Register(0)), keys: Vec::new() },
        moved: true,
    };
    let catch = Catch {
        start: Target(0),
        end: Target(2),
        target: Target(0),
        register: Register(0),
        finally: false,
    };
    let cases = [
        (program(vec![RETURN]), "does not start with a checkpoint"),
        (program(vec![ENTRY]), "runs off its end"),
        (body([Op::Clear { to: To(Register(2)) }]), "out of bounds"),
        (body([Op::Move { to, from: Source::Global(Global(0)) }]), "out of bounds"),
        (body([Op::Jump { target: Target(3) }]), "out of bounds"),
        (body([Op::Jump { target: Target(1) }]), "a way back"),
        (body([Op::Jump { target: Target(0) }]), "a way back"),
        (
            body([Op::Checkpoint { ops: 0 }, Op::Jump { target: Target(1) }]),
            "charge is out of range",
        ),
        (body(vec![Op::Clear { to }; 100]), "more work than has been charged"),
        (body([Op::List { to, elements: vec![ZERO; 100] }]), "more work than has been charged"),
        (body([Op::List { to, elements: vec![temporary; 2] }]), "also another operand"),
        (body([call(vec![lent])]), "lent arguments"),
        (
            changed(body([call(Vec::new())]), |code| code.handlers[0].parameters = vec![true]),
            "lent arguments",
        ),
        (
            changed(body([]), |code| code.handlers[0].catches = vec![catch]),
            "catch is out of bounds",
        ),
        (changed(body([]), |code| code.handlers[0].spans[0].end = 9), "span is out of bounds"),
        (
            changed(body([]), |code| code.constants.push(Constant::List(vec![ConstantId(1)]))),
            "before one of its parts",
        ),
        (changed(body([]), |code| code.words.push("launch".to_owned())), "does not have"),
    ];
    for (bytecode, problem) in cases {
        let refusal =
            Program::link(bytecode, &Vocabulary::default()).expect_err(problem).to_string();
        assert!(refusal.contains(problem), "{refusal:?} does not say {problem:?}");
    }
}

#[test]
fn what_is_accepted_still_meets_the_limits() {
    let recursion = body([Op::Call { to: None, handler: HandlerId(0), arguments: Vec::new() }]);
    let cases = [
        (body([ENTRY, Op::Jump { target: Target(1) }]), FaultKind::OutOfBudget),
        (recursion.clone(), FaultKind::TooDeep),
        (changed(recursion, |code| code.handlers[0].generated = true), FaultKind::TooDeep),
    ];
    for (bytecode, limit) in cases {
        let program = Program::link(bytecode, &Vocabulary::default()).unwrap();
        for engine in [Engine::Off, Engine::Auto, Engine::Always, Engine::Stress] {
            let mut machine = Machine::new(&program, engine, 1000, Random::new(0, 0));
            machine.account_mut().grant(Some(10_000));
            assert_eq!(
                machine.call(&mut Console::default(), HandlerId(0), &[]).unwrap_err().kind,
                limit
            );
        }
    }
}
