//! What the compiler needs to know of a handler's shape.

use std::collections::{BTreeMap, BTreeSet};

use crate::bytecode::liveness::Liveness;
use crate::bytecode::{Handler, Op, Part, Register};

pub(super) struct Plan {
    pub(super) liveness: Liveness,
    /// By the position of the head.
    pub(super) loops: BTreeMap<usize, Loop>,
}

pub(super) struct Loop {
    /// The last jump back to the head.
    pub(super) end: usize,
    /// 1 for an outermost loop.
    pub(super) depth: u32,
    pub(super) written: BTreeSet<Register>,
}

impl Plan {
    /// `None` if something jumps into the middle of a loop, which only forged bytecode does.
    pub(super) fn new(handler: &Handler) -> Option<Self> {
        let jumps: Vec<(usize, usize)> = handler
            .code
            .iter()
            .enumerate()
            .filter_map(|(from, op)| Some((from, op.target()?.index())))
            .collect();
        let ends: BTreeMap<usize, usize> =
            jumps.iter().filter(|(from, to)| to <= from).map(|&(from, to)| (to, from)).collect();
        let describe = |(&head, &end): (&usize, &usize)| {
            let intrudes = |(from, to): &(usize, usize)| {
                (head + 1..=end).contains(to) && !(head..=end).contains(from)
            };
            let depth = ends.range(..=head).filter(|&(_, &outer)| outer >= end).count() as u32;
            (!jumps.iter().any(intrudes))
                .then(|| (head, Loop { end, depth, written: written(&handler.code[head..=end]) }))
        };
        Some(Self {
            loops: ends.iter().map(describe).collect::<Option<_>>()?,
            liveness: Liveness::new(handler),
        })
    }
}

fn written(code: &[Op]) -> BTreeSet<Register> {
    let mut written = BTreeSet::new();
    for op in code {
        op.parts(|part| {
            if let Part::Writes(register) | Part::Changes(register) | Part::Consumes(register) =
                part
            {
                written.insert(register);
            }
        });
    }
    written
}

/// For each handler, whether it or anything that it calls has a `pause`.
pub(super) fn pausing(handlers: &[Handler]) -> Box<[bool]> {
    let (mut callers, mut pending) = (vec![Vec::new(); handlers.len()], Vec::new());
    for (caller, handler) in handlers.iter().enumerate() {
        for op in &handler.code {
            match op {
                Op::Call { handler: callee, .. } => callers[callee.index()].push(caller),
                Op::Pause { .. } => pending.push(caller),
                _ => {}
            }
        }
    }
    let mut pauses = vec![false; handlers.len()];
    while let Some(handler) = pending.pop() {
        pauses[handler] = true;
        pending.append(&mut callers[handler]);
    }
    pauses.into()
}
