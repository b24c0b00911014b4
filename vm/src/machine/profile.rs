//! Where a script's ops went.

use std::collections::BTreeMap;

use super::Machine;
use super::frame::Frame;
use super::routine::price;
use crate::bytecode::{Handler, HandlerId, Op, Span};

/// The ops charged for one piece of source in one handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    pub handler: HandlerId,
    pub span: Span,
    pub ops: u64,
}

/// Ops by handler, then by opcode.
pub(super) struct Tally(Vec<Vec<u64>>);

impl Tally {
    pub(super) fn add(&mut self, frame: Frame, ops: i64) {
        self.0[frame.routine().id.index()][frame.position()] += ops as u64;
    }
}

impl Machine {
    /// From now on counts ops by place. That runs slower and never natively, with the same results.
    pub fn start_profile(&mut self) {
        self.profile = Some(Tally(
            self.program
                .bytecode()
                .handlers
                .iter()
                .map(|handler| vec![0; handler.code.len()])
                .collect(),
        ));
    }

    /// All that has been charged inside handlers since [`Self::start_profile`], in source order.
    pub fn profile(&self) -> Vec<Cost> {
        let tallies = self.profile.iter().flat_map(|tally| &tally.0);
        let handlers = (0..).map(HandlerId).zip(&self.program.bytecode().handlers).zip(tallies);
        let costs = handlers.flat_map(|((id, handler), tally)| {
            by_span(handler, tally).into_iter().map(move |(span, ops)| Cost {
                handler: id,
                span,
                ops,
            })
        });
        costs.filter(|cost| cost.ops > 0).collect()
    }
}

/// Deals each charge out among the statements that it paid for.
fn by_span(handler: &Handler, tally: &[u64]) -> BTreeMap<Span, u64> {
    let (mut left, mut spans) = (tally.to_vec(), BTreeMap::new());
    for share in &handler.shares {
        let position = share.charge.index();
        if let Op::Charge { ops } | Op::Checkpoint { ops } = handler.code[position] {
            let times = tally[position] / u64::from(price(handler, position, ops));
            let dealt = times.saturating_mul(share.ops.into()).min(left[position]);
            left[position] -= dealt;
            *spans.entry(share.span).or_default() += dealt;
        }
    }
    for (&span, ops) in handler.spans.iter().zip(left) {
        *spans.entry(span).or_default() += ops;
    }
    spans
}
