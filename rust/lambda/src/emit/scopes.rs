//! Decides where each variable is declared: in the innermost body that holds all its uses.

use std::collections::{BTreeSet, HashMap};

use crate::ir::{Action, Function, Statement, VariableId};

/// Returns the variables to declare at each statement, by the statement's number in the order of
/// [`Statement::visit`].
pub fn declarations(function: &Function) -> HashMap<usize, BTreeSet<VariableId>> {
    let mut search = Search::default();
    search.body(&function.body);
    let mut declarations: HashMap<_, BTreeSet<_>> = HashMap::new();
    for (variable, path) in search.homes {
        if !function.parameters.contains(&variable) {
            // A `goto` may leave a body and come back for a value, so then all are declared first.
            let home = path.last().filter(|_| !search.has_goto).map_or(0, |step| step.statement);
            declarations.entry(home).or_default().insert(variable);
        }
    }
    declarations
}

/// A statement, and the body that it stands in, which has the number of its first statement.
#[derive(Clone, Copy)]
struct Step {
    body: usize,
    statement: usize,
}

#[derive(Default)]
struct Search {
    /// The statement being looked at, after those that it is nested in.
    path: Vec<Step>,
    /// The path to each variable's first use, as far as all its uses share the bodies.
    homes: HashMap<VariableId, Vec<Step>>,
    count: usize,
    has_goto: bool,
}

impl Search {
    fn body(&mut self, statements: &[Statement]) {
        let body = self.count;
        for statement in statements {
            self.path.push(Step { body, statement: self.count });
            self.count += 1;
            self.has_goto |= matches!(statement.action, Action::Goto(_));
            statement.target().into_iter().for_each(|variable| self.note(variable));
            statement.visit_reads(&mut |variable| self.note(variable));
            statement.bodies.iter().for_each(|inner| self.body(inner));
            self.path.pop();
        }
    }

    fn note(&mut self, variable: VariableId) {
        let home = self.homes.entry(variable).or_insert_with(|| self.path.clone());
        home.truncate(home.iter().zip(&self.path).take_while(|(a, b)| a.body == b.body).count());
    }
}
