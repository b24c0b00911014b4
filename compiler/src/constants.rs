//! Works out the constants that do not fold, by running them on the machine.

use muster_vm::bytecode::{Bytecode, Constant, ConstantId, HandlerId};
use muster_vm::{
    Account, Console, Engine, Failure, FaultKind, Machine, Memory, Random, Step, Value, Vocabulary,
};

use crate::checked::{Computed, Program};
use crate::compile::generate_or_report;
use crate::diagnostics::{Diagnostic, Span, codes};
use crate::generate::Purpose;
use crate::report::Report;

/// What all of a script's constants may take together.
const BUDGET: u64 = 1_000_000;
const MEMORY: usize = 4 << 20;

/// Gives the value of each of [`Program::computed`], unless there is a mistake in one.
pub(crate) fn work_out(
    program: &mut Program,
    vocabulary: &Vocabulary,
    report: &mut Report,
) -> Option<Vec<ConstantId>> {
    if program.computed.is_empty() {
        return Some(Vec::new());
    }
    let needed = needed_routines(program, report)?;
    let (handlers, words) =
        generate_or_report(program, vocabulary, Purpose::Constants(&needed), report)?;
    let scratch = Bytecode {
        handlers,
        words,
        constants: program.pool.constants.clone(),
        shapes: program.pool.shapes.clone(),
        globals: vec!["constants".to_owned()],
        files: program.tables.files.clone(),
        ..Bytecode::default()
    };
    let scratch = muster_vm::Program::link(scratch, vocabulary)
        .expect("what checks cleanly passes the verifier");
    let mut machine = Machine::new(&scratch, Engine::Off, MEMORY, Random::new(0, 0));
    machine.account_mut().grant(Some(BUDGET));
    let values = run(program, &mut machine, report)?;
    Some(keep(program, values))
}

/// The routines that the constants can reach, if all of them can be run.
fn needed_routines(program: &Program, report: &mut Report) -> Option<Vec<bool>> {
    let mut needed = vec![false; program.routines.len()];
    let mut can_run = true;
    for constant in &program.computed {
        let mut waiting = vec![(constant.routine, constant.name)];
        while let Some((index, name)) = waiting.pop() {
            if std::mem::replace(&mut needed[index.index()], true) {
                continue;
            }
            let routine = &program.routines[index.index()];
            can_run &= !routine.broken && routine.impure.is_none();
            match routine.impure {
                _ if routine.broken => continue,
                Some(cause) => report.add(not_constant(name, cause, routine.span)),
                None => waiting.extend(routine.calls.iter().map(|edge| (edge.callee, name))),
            }
            let read = routine.constants.iter().map(|&number| &program.computed[number as usize]);
            waiting.extend(read.map(|constant| (constant.routine, constant.name)));
        }
    }
    can_run.then_some(needed)
}

fn not_constant(name: Span, cause: Span, routine: Span) -> Diagnostic {
    let message = "a constant is worked out before the script runs";
    let error = match routine == name {
        true => Diagnostic::new(codes::NOT_CONSTANT, cause, message)
            .with_pointer("this cannot be known then"),
        false => Diagnostic::new(codes::NOT_CONSTANT, name, message)
            .with_label(cause, "it needs this, which cannot be done then"),
    };
    error.with_note(
        "a constant cannot use globals, the game, chance or printing; set a global in `on start`",
    )
}

/// It stops at the first failure, which others that read the same constant would only repeat.
fn run(program: &Program, machine: &mut Machine, report: &mut Report) -> Option<Vec<Value>> {
    let mut console = Console::default();
    let mut values = Vec::new();
    for constant in &program.computed {
        match machine.call(&mut console, constant.routine, &[]) {
            Ok(Step::Returned(value) | Step::Paused(value)) => values.push(value),
            Err(failure) => {
                report.add(failed(program, constant, &failure));
                return None;
            }
        }
    }
    Some(values)
}

fn failed(program: &Program, outermost: &Computed, failure: &Failure) -> Diagnostic {
    let is_constant = |handler: HandlerId| handler >= program.computed[0].routine;
    let mut constants = failure.calls.iter().filter(|call| is_constant(call.handler));
    let Some(innermost) = constants.next() else {
        return Diagnostic::new(codes::CONSTANT_FAILED, outermost.name, &failure.message);
    };
    let routine = &program.routines[innermost.handler.index()];
    let name = &routine.name;
    if constants.any(|call| call.handler == innermost.handler) {
        return Diagnostic::new(
            codes::CONSTANT_FAILED,
            routine.span,
            format!("the constant `{name}` needs its own value"),
        );
    }
    let message = format!("the constant `{name}` cannot be worked out: {}", failure.message);
    let mut error = Diagnostic::new(codes::CONSTANT_FAILED, innermost.span.into(), message);
    if let Some(inside) = failure.calls.first().filter(|call| !is_constant(call.handler)) {
        error = error.with_label(inside.span.into(), "it fails here");
    }
    let is_limit = matches!(failure.kind, FaultKind::OutOfBudget | FaultKind::OutOfMemory);
    error.notes.extend(
        is_limit.then(|| {
            format!("all the constants together have {BUDGET} ops and {} MiB", MEMORY >> 20)
        }),
    );
    error
}

/// Adds the values as one list, so that what they share stays shared, and then takes it apart.
fn keep(program: &mut Program, values: Vec<Value>) -> Vec<ConstantId> {
    let mut account = Account::new(Memory::new(usize::MAX / 2), Random::new(0, 0));
    let list = account.new_list(values).expect("this memory has no limit");
    let mut bytecode =
        Bytecode { constants: std::mem::take(&mut program.pool.constants), ..Bytecode::default() };
    bytecode.add_value(&list);
    let Some(Constant::List(constants)) = bytecode.constants.pop() else {
        unreachable!("a list comes after its parts")
    };
    program.pool.constants = bytecode.constants;
    constants
}
