//! Writes a function and its statements.

use std::collections::{BTreeSet, HashMap};

use super::declarations::Declarations;
use super::expression::int_literal;
use super::names::{Names, comment};
use super::scopes;
use crate::ir::{Action, Expression, Function, Statement, Type, VariableId};

pub struct FunctionWriter<'w, 'm> {
    pub declarations: &'w mut Declarations<'m>,
    pub functions: &'w [Function],
    pub function_names: &'w [String],
    function: &'w Function,
    names: Names,
    variable_names: HashMap<VariableId, String>,
    /// The variables to declare at each statement, by its number.
    homes: HashMap<usize, BTreeSet<VariableId>>,
    next_statement: usize,
    /// What is declared first: the copies of parameters, and arrays, which outlive their blocks.
    storage: Vec<String>,
    text: String,
    indent: usize,
}

/// Returns the definition of the function that has this index.
pub fn write(
    declarations: &mut Declarations,
    functions: &[Function],
    function_names: &[String],
    index: usize,
) -> String {
    let function = &functions[index];
    let mut writer = FunctionWriter {
        declarations,
        functions,
        function_names,
        function,
        names: Names::default(),
        variable_names: HashMap::new(),
        homes: scopes::declarations(function),
        next_statement: 0,
        storage: Vec::new(),
        text: String::new(),
        indent: 0,
    };
    let job = function.takes_job().then(|| "Job* job".to_owned());
    let parameters =
        function.parameters.iter().filter(|&&it| !function.variables[it].ty.is_erased());
    let parameters: Vec<_> =
        job.into_iter().chain(parameters.map(|&it| writer.parameter(it))).collect();
    let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
    writer.body(&function.body);

    let origin =
        function.place.as_ref().map(|place| format!("// {}\n", comment(&place.to_string())));
    let (origin, result) =
        (origin.unwrap_or_default(), writer.declarations.type_name(function.result));
    let (name, storage, body) = (&function_names[index], writer.storage.concat(), writer.text);
    format!("{origin}static inline {result} {name}({parameters}) {{\n{storage}{body}}}\n")
}

impl FunctionWriter<'_, '_> {
    pub fn variable_name(&mut self, id: VariableId) -> String {
        let variable = &self.function.variables[id];
        let unnamed = if variable.slot.is_some() { "v" } else { "t" };
        let name = || self.names.local(variable.name.as_deref().unwrap_or(unnamed));
        self.variable_names.entry(id).or_insert_with(name).clone()
    }

    fn declarator(&mut self, variable: VariableId) -> String {
        let ty = self.declarations.type_name(self.function.variables[variable].ty);
        format!("{ty} {}", self.variable_name(variable))
    }

    /// Declares a parameter. A struct that the body assigns to is copied first, because Mesa 22
    /// hands a function the caller's own struct.
    fn parameter(&mut self, variable: VariableId) -> String {
        let declarator = self.declarator(variable);
        let mut is_assigned = false;
        for statement in &self.function.body {
            statement.visit(&mut |inner| is_assigned |= inner.target() == Some(variable));
        }
        if !is_assigned || !matches!(self.function.variables[variable].ty, Type::Struct(_)) {
            return declarator;
        }
        let name = self.variable_name(variable);
        self.storage.push(format!("  {declarator} = {name}given;\n"));
        format!("{declarator}given")
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{:1$}{line}\n", "", 2 * self.indent);
    }

    fn body(&mut self, statements: &[Statement]) {
        self.indent += 1;
        statements.iter().for_each(|statement| self.statement(statement));
        self.indent -= 1;
    }

    fn statement(&mut self, statement: &Statement) {
        let target = self.declare_variables(statement);
        let operands = statement.operands.as_slice();
        let line = match &statement.action {
            Action::Assign(_) => format!("{target} = {};", self.expression(&operands[0])),
            Action::Evaluate => format!("{};", self.expression(&operands[0])),
            Action::SetField(record, index) => {
                let record = self.function.variables[*record].ty;
                let Type::Struct(id) = record else { unreachable!("it has fields") };
                let value = self.part(&operands[0]);
                format!("{target}.{} = {value};", self.declarations.field_name(id, *index))
            }
            Action::SetElement => {
                let element = self.element(&operands[0], &operands[1]);
                format!("{element} = {};", self.part(&operands[2]))
            }
            Action::Allocate(_) => return self.allocate(&target, &operands[0], &operands[1..]),
            Action::Check { fault, place } => {
                let mut values: Vec<_> = operands.iter().map(|it| self.expression(it)).collect();
                values.resize(3, "0".into());
                let (throw, details) = (self.declarations.thrower(), values[1..].join(", "));
                let throw =
                    format!("{throw}(job, {fault}, {place}, {details}); {}", self.abandon());
                match operands[0].as_integer() {
                    Some(1) => throw,
                    _ => format!("if ({}) {{ {throw} }}", values[0]),
                }
            }
            Action::Propagate { place: 0 } => format!("if (job->fault) {}", self.abandon()),
            Action::Propagate { place } => {
                format!("if (job->fault) {{ job->place = {place}; {} }}", self.abandon())
            }
            Action::Return => self.returning(operands.first()),
            Action::If => return self.branches("", statement),
            Action::Loop => return self.repetition(&statement.bodies[0]),
            Action::Switch(keys) => return self.switch(statement, keys),
            Action::Break => "break;".into(),
            Action::Continue => "continue;".into(),
            Action::Goto(block) => format!("goto block{block};"),
            Action::Label(block) => format!("block{block}:;"),
        };
        self.line(&line);
    }

    /// Returns a value for a field or an element. A struct goes through a function, because NVIDIA's
    /// compiler takes a copy between the first members of two structs to replace the other members.
    fn part(&mut self, value: &Expression) -> String {
        let text = self.expression(value);
        match value.ty {
            Type::Struct(_) | Type::Storage(_) => {
                format!("{}({text})", self.declarations.copier(value.ty))
            }
            _ => text,
        }
    }

    /// Declares the variables that are due at a statement, and returns the statement's target. That
    /// is a declarator if the statement can itself declare it.
    fn declare_variables(&mut self, statement: &Statement) -> String {
        let mut due = self.homes.remove(&self.next_statement).unwrap_or_default();
        self.next_statement += 1;
        let target = match (statement.target(), &statement.action) {
            (Some(it), Action::Assign(_) | Action::Allocate(_)) if due.remove(&it) => {
                self.declarator(it)
            }
            (Some(it), _) => self.variable_name(it),
            (None, _) => String::new(),
        };
        for variable in due {
            let declarator = self.declarator(variable);
            self.line(&format!("{declarator};"));
        }
        target
    }

    fn returning(&mut self, value: Option<&Expression>) -> String {
        value.map_or("return;".into(), |value| format!("return {};", self.expression(value)))
    }

    /// Returns the statement that leaves the function after a fault.
    fn abandon(&mut self) -> String {
        let result = Some(self.function.result).filter(|ty| !ty.is_erased());
        self.returning(result.map(Expression::zero).as_ref())
    }

    /// Points `target` at storage that none of the `rivals` is using, and fills that.
    fn allocate(&mut self, target: &str, contents: &Expression, rivals: &[Expression]) {
        let ty = self.declarations.type_name(contents.ty);
        let mut storage = format!("storage{}", self.storage.len());
        if rivals.is_empty() {
            self.storage.push(format!("  {ty} {storage};\n"));
        } else {
            let free = format!("free{}", self.storage.len());
            let pieces = rivals.len() + 1;
            self.storage.push(format!("  {ty} {storage}[{pieces}];\n  int {free};\n"));
            storage = format!("{storage}[{free}]");
            let is_taken = rivals.iter().map(|it| format!("&{storage} == {}", self.expression(it)));
            let is_taken = is_taken.collect::<Vec<_>>().join(" || ");
            self.line(&format!("for ({free} = 0; {is_taken}; {free}++) {{}}"));
        }
        let contents = self.expression(contents);
        self.line(&format!("{storage} = {contents};"));
        self.line(&format!("{target} = &{storage};"));
    }

    fn branches(&mut self, before: &str, statement: &Statement) {
        let condition = self.expression(&statement.operands[0]);
        self.line(&format!("{before}if ({condition}) {{"));
        self.body(&statement.bodies[0]);
        match statement.bodies[1].as_slice() {
            [] => {}
            [only] if only.action == Action::If && self.skip_if_bare() => {
                return self.branches("} else ", only);
            }
            second => {
                self.line("} else {");
                self.body(second);
            }
        }
        self.line("}");
    }

    /// Passes over the next statement's number, unless variables are declared there.
    fn skip_if_bare(&mut self) -> bool {
        let is_bare = !self.homes.contains_key(&self.next_statement);
        self.next_statement += usize::from(is_bare);
        is_bare
    }

    fn repetition(&mut self, mut body: &[Statement]) {
        let mut opening = "for (;;) {".to_owned();
        if let Some((first, rest)) = body.split_first()
            && let Some(condition) = break_condition(first)
            && self.skip_if_bare()
        {
            self.next_statement += 1;
            opening = format!("while ({}) {{", self.expression(&condition.clone().negated()));
            body = rest;
        }
        self.line(&opening);
        self.body(body);
        self.line("}");
    }

    fn switch(&mut self, statement: &Statement, keys: &[Vec<Option<i32>>]) {
        let key = self.expression(&statement.operands[0]);
        self.line(&format!("switch ({key}) {{"));
        self.indent += 1;
        for (keys, body) in keys.iter().zip(&statement.bodies) {
            let label = |key: &Option<i32>| {
                key.map_or("default: ".into(), |key| format!("case {}: ", int_literal(key)))
            };
            self.line(&(keys.iter().map(label).collect::<String>() + "{"));
            self.body(body);
            self.line("}");
        }
        self.indent -= 1;
        self.line("}");
    }
}

/// Returns `c` of `if (c) break;`.
fn break_condition(statement: &Statement) -> Option<&Expression> {
    let [first, second] = statement.bodies.as_slice() else { return None };
    let is_break = matches!(first.as_slice(), [only] if only.action == Action::Break);
    statement
        .operands
        .first()
        .filter(|_| statement.action == Action::If && is_break && second.is_empty())
}
