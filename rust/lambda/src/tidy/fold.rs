//! Moves the value of each temporary to the one place where it is used.

use std::collections::{HashMap, HashSet};

use super::MAX_EXPRESSION_DEPTH;
use super::simplify::simplify;
use crate::ir::{Action, Expression, Function, Operation, Statement, VariableId};

/// How many statements a value may move past.
const REACH: usize = 16;

pub struct Folder<'a> {
    function: &'a Function,
    earlier: &'a [Function],
    /// How often each variable is read, and how often it is given a value.
    reads: Vec<usize>,
    writes: Vec<usize>,
}

/// What the statements that a value would move past change.
#[derive(Default)]
struct Changes {
    variables: Vec<VariableId>,
    memory: bool,
}

impl<'a> Folder<'a> {
    pub fn new<'s>(
        function: &'a Function,
        earlier: &'a [Function],
        statements: impl Iterator<Item = &'s Statement>,
    ) -> Self {
        let mut reads = vec![0; function.variables.len()];
        let mut writes = reads.clone();
        function.parameters.iter().for_each(|&parameter| writes[parameter] += 1);
        for statement in statements {
            statement.visit_reads(&mut |variable| reads[variable] += 1);
            statement.target().into_iter().for_each(|variable| writes[variable] += 1);
        }
        Self { function, earlier, reads, writes }
    }

    /// Removes the assignments that nothing reads, but keeps the effects of their calls.
    pub fn drop_unused(&mut self, statements: &mut Vec<Statement>) {
        statements.reverse();
        statements.retain_mut(|statement| {
            if !matches!(statement.action, Action::Assign(it) if self.reads[it] == 0) {
                return true;
            }
            statement.action = Action::Evaluate;
            let is_needed = self.has_effects(statement);
            if !is_needed {
                statement.visit_reads(&mut |variable| self.reads[variable] -= 1);
            }
            is_needed
        });
        statements.reverse();
    }

    pub fn fold(&mut self, statements: &mut Vec<Statement>) {
        for mut statement in std::mem::take(statements) {
            statement.bodies.iter_mut().for_each(|body| self.fold(body));
            self.make_select(&mut statement);
            self.pull_values(&mut statement, statements);
            statement.operands.iter_mut().for_each(|operand| operand.rewrite(&mut simplify));
            if !self.retarget(&statement, statements) {
                statements.push(statement);
            }
        }
    }

    /// Returns whether a variable is a temporary with one value and one use.
    fn is_passing(&self, variable: VariableId) -> bool {
        let is_temporary = self.function.variables[variable].slot.is_none();
        is_temporary && self.reads[variable] == 1 && self.writes[variable] == 1
    }

    /// Returns whether a statement makes a call that must stay where it is.
    fn has_effects(&self, statement: &Statement) -> bool {
        statement.operands.iter().any(|operand| match operand.operation {
            Operation::Call(id) => !self.earlier[id.0].effects.is_pure(),
            _ => false,
        })
    }

    /// Replaces the temporaries in `statement` with their values, which it takes out of `before`.
    fn pull_values(&self, statement: &mut Statement, before: &mut Vec<Statement>) {
        let mut wanted = HashSet::new();
        statement.visit_reads(&mut |it| wanted.extend(self.is_passing(it).then_some(it)));
        let (mut values, mut changes) = (HashMap::new(), Changes::default());
        for at in (0..before.len()).rev() {
            let (other, passed) = (&before[at], before.len() - 1 - at);
            let is_plain = other.bodies.is_empty() && !matches!(other.action, Action::Label(_));
            if wanted.is_empty() || passed == REACH || !is_plain {
                break;
            }
            let has_effects = self.has_effects(other);
            if let Action::Assign(variable) = other.action
                && wanted.remove(&variable)
                && !has_effects
                && can_move(&other.operands[0], &changes)
            {
                values.insert(variable, before.remove(at).operands.remove(0));
                continue;
            }
            changes.variables.extend(other.target());
            changes.memory |=
                has_effects || matches!(other.action, Action::SetElement | Action::Allocate(_));
        }
        for operand in &mut statement.operands {
            operand.rewrite(&mut |part| {
                if let Some(value) = part.as_variable().and_then(|it| values.remove(&it)) {
                    *part = value.typed(part.ty);
                }
            });
        }
    }

    /// If `statement` only copies the temporary that was just made, has that made in its place.
    fn retarget(&self, statement: &Statement, before: &mut [Statement]) -> bool {
        let Action::Assign(target) = statement.action else { return false };
        let source = statement.operands[0].as_variable().filter(|&it| self.is_passing(it));
        let is_maker = |it: &&mut Statement| !matches!(it.action, Action::Propagate { .. });
        match before.iter_mut().rev().take(2).find(is_maker).map(|it| &mut it.action) {
            Some(Action::Assign(made) | Action::Allocate(made)) if Some(*made) == source => {
                *made = target;
                true
            }
            _ => false,
        }
    }

    /// Turns `if (c) x = a; else x = b;` into `x = c ? a : b`.
    fn make_select(&mut self, statement: &mut Statement) {
        let (Action::If, [first, second]) = (&statement.action, statement.bodies.as_slice()) else {
            return;
        };
        let ([first], [second]) = (first.as_slice(), second.as_slice()) else { return };
        let Action::Assign(target) = first.action else { return };
        let ty = self.function.variables[target].ty;
        let fits = |it: &Statement| {
            it.action == first.action
                && !self.has_effects(it)
                && it.operands[0].depth() < MAX_EXPRESSION_DEPTH
        };
        if ty.number().is_some() && fits(first) && fits(second) {
            let values = statement.bodies.drain(..).flatten().flat_map(|it| it.operands);
            let operands: Vec<_> = statement.operands.drain(..).chain(values).collect();
            statement.operands.push(Expression::new(Operation::Select, operands, ty));
            statement.action = Action::Assign(target);
            self.writes[target] -= 1;
        }
    }
}

fn can_move(value: &Expression, changes: &Changes) -> bool {
    let mut is_affected = false;
    value.visit(&mut |part| {
        is_affected |= match part.operation {
            Operation::Variable(variable) => changes.variables.contains(&variable),
            Operation::Element | Operation::Contents | Operation::Call(_) => changes.memory,
            _ => false,
        }
    });
    !is_affected && value.depth() < MAX_EXPRESSION_DEPTH
}
