//! A function under construction.
//!
//! Every operation stores its result in a new temporary, and takes only constants and variables as
//! operands. That keeps Java's order of evaluation; `tidy` puts the expressions together again.

use std::collections::HashMap;

use super::Translator;
use super::aliases::{Use, UseKind};
use crate::ir::{Action, Block, BlockId, Effects, Expression, Function, Operation, Statement};
use crate::ir::{Type, Types, Variable, VariableId};
use crate::refusal::{Place, Result, refuse};
use crate::request::Fault;
use crate::{limits, tidy};

pub struct Builder<'t, 'a> {
    pub translator: &'t mut Translator<'a>,
    /// The Java that is being translated. It is none in the JDK's code, and in an entry.
    pub place: Option<Place>,
    pub variables: Vec<Variable>,
    pub parameters: Vec<VariableId>,
    pub blocks: Vec<Block>,
    /// The block that new statements go into.
    pub current: BlockId,
    /// The type of the values that it has returned so far.
    pub result: Option<Type>,
    pub effects: Effects,
    /// What each integer variable was first given.
    pub definitions: HashMap<VariableId, Expression>,
    /// The variables whose first value was taken for an array's length, and where.
    pub lengths: Vec<(VariableId, Option<Place>)>,
    /// What is done to local arrays, in the order of each block.
    pub array_uses: Vec<Use>,
    /// The most private memory and the longest chain of calls among the functions that it calls.
    pub callee_bytes: usize,
    pub callee_height: usize,
}

impl<'t, 'a> Builder<'t, 'a> {
    pub fn new(translator: &'t mut Translator<'a>, blocks: usize) -> Self {
        Self {
            translator,
            place: None,
            variables: Vec::new(),
            parameters: Vec::new(),
            blocks: std::iter::repeat_with(Block::default).take(blocks).collect(),
            current: 0,
            result: None,
            effects: Effects::default(),
            definitions: HashMap::new(),
            lengths: Vec::new(),
            array_uses: Vec::new(),
            callee_bytes: 0,
            callee_height: 0,
        }
    }

    pub fn types(&self) -> &Types {
        &self.translator.module.types
    }

    pub fn declare(&mut self, ty: Type, slot: Option<usize>, name: Option<&str>) -> VariableId {
        self.variables.push(Variable { ty, slot, name: name.map(Into::into) });
        self.variables.len() - 1
    }

    pub fn read(&self, variable: VariableId) -> Expression {
        match self.variables[variable].ty {
            ty if ty.is_erased() => Expression::zero(ty),
            ty => Expression::new(Operation::Variable(variable), [], ty),
        }
    }

    pub fn add(&mut self, action: Action, operands: impl Into<Vec<Expression>>) {
        let line = self.place.as_ref().and_then(|place| place.line);
        let statement = Statement { line, ..Statement::new(action, operands) };
        self.blocks[self.current].statements.push(statement);
    }

    pub fn assign(&mut self, variable: VariableId, value: Expression) {
        if value.ty == Type::INT {
            self.definitions.insert(variable, value.clone());
        }
        if !value.ty.is_erased() {
            self.add(Action::Assign(variable), [value]);
        }
    }

    /// Evaluates `value` here, and returns the temporary that holds it.
    pub fn evaluate(&mut self, value: Expression) -> Expression {
        let temporary = self.declare(value.ty, None, None);
        self.assign(temporary, value);
        self.read(temporary)
    }

    /// Makes the function throw `class` if `fails` holds. The `details` are an index and a length.
    pub fn check(&mut self, fails: Expression, class: &str, message: &str, details: &[Expression]) {
        let fault = Fault { class: class.into(), message: message.into() };
        let fault = self.translator.faults.insert_full(fault).0 + 1;
        let place = self.place_number();
        self.effects.can_fail = true;
        self.add(Action::Check { fault, place }, [&[fails], details].concat());
    }

    /// Returns the number that `job->place` has for the current place.
    pub fn place_number(&mut self) -> usize {
        self.place.clone().map_or(0, |place| self.translator.places.insert_full(place).0 + 1)
    }

    /// Notes what is done to `array`, if it is a local one.
    pub fn note(&mut self, kind: UseKind, array: &Expression) {
        if let (Type::Array(_), Some(variable)) = (array.ty, array.as_variable()) {
            let (block, place) = (self.current, self.place.clone());
            self.array_uses.push(Use { kind, variable, block, place });
        }
    }

    pub fn return_value(&mut self, mut value: Expression) -> Result<()> {
        if let Type::Array(array) = value.ty {
            self.note(UseKind::Return, &value);
            value = Expression::new(Operation::Contents, [value], Type::Storage(array));
        } else if value.ty.is_erased() && value.ty != Type::Void {
            return Err(self.types().misuse(value.ty, "a value"));
        }
        if let Some(earlier) = self.result.replace(value.ty) {
            self.require_alike(earlier, value.ty)?;
        }
        self.add(Action::Return, Vec::from_iter(Some(value).filter(|it| it.ty != Type::Void)));
        Ok(())
    }

    /// Refuses a value whose type depends on the path that leads to it.
    pub fn require_alike(&self, a: Type, b: Type) -> Result<()> {
        if a == b {
            return Ok(());
        }
        if let Some(&erased) = [a, b].iter().find(|ty| ty.is_erased()) {
            return Err(self.types().misuse(erased, "a value"));
        }
        let (a, b) = (self.types().describe(a), self.types().describe(b));
        let b = if a == b { "another".into() } else { b };
        refuse!(
            "a value is {a} on one path and {b} on another, but on a device it needs one type",
            "use each in its own branch",
        )
    }

    /// Returns the finished function. Each variable is replaced by its entry in `webs`.
    pub fn finish(mut self, name: String, webs: &[VariableId]) -> Result<Function> {
        self.require_constant_lengths(webs)?;
        self.check_aliases(webs)?;
        let private_bytes = self.callee_bytes + self.storage_bytes();
        if private_bytes > limits::PRIVATE_BYTES {
            let limit = limits::PRIVATE_BYTES;
            let refusal = crate::Refusal::new(
                format!("the local arrays take more than {limit} bytes"),
                "keep large data in a captured array or a CLList",
            );
            return Err(refusal.at(self.place));
        }
        self.join_webs(webs);
        let mut function = Function {
            name,
            is_entry: false,
            place: self.place,
            parameters: self.parameters.iter().map(|&parameter| webs[parameter]).collect(),
            variables: self.variables,
            result: self.result.unwrap_or(Type::Void),
            body: Vec::new(),
            effects: self.effects,
            private_bytes,
            height: self.callee_height + 1,
        };
        function.body = tidy::tidy(self.blocks, &function, &self.translator.module.functions);
        if !self.translator.request.has_doubles {
            super::numbers::require_no_doubles(&function)?;
        }
        if self.translator.request.hides_absolutes {
            tidy::hide_absolutes(&mut function.body);
        }
        if self.translator.request.hides_constants {
            tidy::hide_constants(&mut function.body);
        }
        Ok(function)
    }

    /// Makes one variable of all those that are stored in one slot and meet where paths join.
    fn join_webs(&mut self, webs: &[VariableId]) {
        for (variable, &web) in webs.iter().enumerate() {
            let name = self.variables[variable].name.take();
            self.variables[web].name = self.variables[web].name.take().or(name);
        }
        for statement in self.blocks.iter_mut().flat_map(|block| &mut block.statements) {
            if let Action::Assign(target) | Action::SetField(target, _) = &mut statement.action {
                *target = webs[*target];
            }
            for operand in &mut statement.operands {
                operand.rewrite(&mut |part| {
                    if let Operation::Variable(variable) = &mut part.operation {
                        *variable = webs[*variable];
                    }
                });
            }
        }
    }
}
