//! What a routine needs or can touch through the routines that it calls.

use super::{HandlerId, Program, Root, Routine, Special, Variable};

/// Gives `me` and `the target` to each routine that calls one which uses them.
pub(crate) fn spread_context(routines: &mut [Routine]) {
    let mut callers = vec![Vec::new(); routines.len()];
    for (caller, routine) in routines.iter().enumerate() {
        routine
            .calls
            .iter()
            .filter(|edge| edge.plain)
            .for_each(|edge| callers[edge.callee.index()].push(caller));
    }
    for special in [Special::Me, Special::Target] {
        let mut needs: Vec<u128> =
            routines.iter().map(|routine| routine.specials.has(special).into()).collect();
        spread(&mut needs, &callers);
        for (routine, _) in routines.iter_mut().zip(needs).filter(|(_, needs)| *needs != 0) {
            routine.given.add(special);
            routine.specials.add(special);
        }
    }
}

/// Each routine changes at most once for each bit, so this is linear in the calls.
fn spread(bits: &mut [u128], callers: &[Vec<usize>]) {
    let mut changed: Vec<usize> = (0..bits.len()).filter(|&routine| bits[routine] != 0).collect();
    while let Some(callee) = changed.pop() {
        for &caller in &callers[callee] {
            if bits[callee] & !bits[caller] != 0 {
                bits[caller] |= bits[callee];
                changed.push(caller);
            }
        }
    }
}

/// Which of the watched globals each routine can reach. Past 127 they share bits, which can only
/// cost a copy.
pub(crate) struct Reach {
    by_global: Vec<u128>,
    by_routine: Vec<u128>,
}

const OBJECT_VARIABLES: u128 = 1 << 127;

impl Reach {
    pub fn new(program: &Program) -> Self {
        let mut by_global = vec![0; program.tables.globals.len()];
        let mut bits = (0..127).cycle();
        for global in &program.watched {
            if by_global[global.index()] == 0 {
                by_global[global.index()] = 1 << bits.next().unwrap_or_default();
            }
        }
        let own_bits = |routine: &Routine| {
            let objects = if routine.uses_object_variables { OBJECT_VARIABLES } else { 0 };
            routine.globals.iter().fold(objects, |bits, global| bits | by_global[global.index()])
        };
        let mut by_routine: Vec<u128> = program.routines.iter().map(own_bits).collect();
        spread(&mut by_routine, &callers(program));
        Self { by_global, by_routine }
    }

    /// Whether `callee` may read or write the variable without being passed it.
    pub fn touches(&self, callee: HandlerId, root: &Root) -> bool {
        let bit = match root {
            Root::Variable(Variable::Global(global)) => self.by_global[global.index()],
            Root::Variable(_) => return false,
            Root::Object(..) => OBJECT_VARIABLES,
        };
        bit == 0 || self.by_routine[callee.index()] & bit != 0
    }
}

fn callers(program: &Program) -> Vec<Vec<usize>> {
    let mut callers = vec![Vec::new(); program.routines.len()];
    for (caller, routine) in program.routines.iter().enumerate() {
        let events = program.events.iter().copied().filter(|_| routine.pauses);
        routine
            .calls
            .iter()
            .map(|edge| edge.callee)
            .chain(events)
            .for_each(|callee| callers[callee.index()].push(caller));
    }
    callers
}
