//! Checks constants. One that folds to a literal is known at once, and any other gets a routine.

use muster_vm::bytecode::{Binary, Global};

use super::Checker;
use crate::checked::{
    Action, Block, Computed, Expression, Kind, Operation, Place, Routine, Statement, Variable,
};
use crate::diagnostics::Span;

impl Checker<'_> {
    /// Gives the routines with the numbers of their constants.
    pub(super) fn check_constants(&mut self) -> Vec<(u32, Routine)> {
        let mut routines = Vec::new();
        for index in 0..self.declared.constants.len() {
            let tree = self.declared.constants[index].tree;
            self.begin(tree.name.text(), tree.name.span);
            let value = self.expression(&tree.value);
            if value.literal().is_some() && self.declared.constants[index].value.is_none() {
                self.declared.constants[index].value = Some(value.priced(0));
                continue;
            }
            let reader = self.constant_value(index);
            self.declared.constants[index].value = Some(reader.clone().giving(value.gives));
            if let Kind::Computed(number) = reader.kind {
                let body = self.remembered(number, value);
                routines.push((number, self.end(body)));
            }
        }
        routines
    }

    /// A constant is worked out when it is first needed, and kept in the scratch program's global.
    fn remembered(&mut self, number: u32, value: Expression) -> Block {
        let span = value.span;
        let (key, table) = (self.number(span, number), Place::from(Variable::Global(Global(0))));
        let operands = vec![key.clone(), table.clone().read(span)];
        let is_known =
            Expression::apply(span, Operation::Binary(Binary::IsKey), operands).priced(0);
        let place = table.element(key);
        let give = Statement::new(span, Action::Return(place.clone().read(span).priced(0)));
        vec![Statement::when(is_known, vec![give.clone()]), Statement::assign(place, value), give]
    }

    fn constant_value(&mut self, index: usize) -> Expression {
        let (constant, computed) =
            (&mut self.declared.constants[index], &mut self.declared.computed);
        let number = || {
            *computed += 1;
            Expression::new(constant.tree.name.span, Kind::Computed(*computed - 1))
        };
        constant.value.get_or_insert_with(number).clone()
    }

    pub(super) fn read_constant(&mut self, index: usize, span: Span) -> Expression {
        let value = self.constant_value(index);
        if let Kind::Computed(number) = value.kind {
            self.frame.routine.constants.push(number);
        }
        Expression { span, ..value }
    }

    pub(super) fn add_constants(&mut self, mut routines: Vec<(u32, Routine)>) {
        routines.sort_by_key(|(number, _)| *number);
        for (_, routine) in routines {
            let computed = Computed { name: routine.span, routine: self.add_routine(routine) };
            self.program.computed.push(computed);
        }
    }
}
