//! What each instruction does to the frame, and asks of the builder.

use super::aliases::UseKind;
use super::method::Interpreter;
use super::{display_name, library, unusual};
use crate::classfile::{Arithmetic, Constant, Descriptor, Dispatch, Instruction, Member};
use crate::classfile::{Relation, Signature};
use crate::ir::{Exit, Expression, Type, simple_name};
use crate::limits;
use crate::refusal::{Refusal, Result, refuse};

/// How a block ends, with the value that decides where it leads.
type Ending = (Exit, Option<Expression>);

impl Interpreter<'_, '_, '_> {
    /// Translates one instruction, and returns how the block ends if it does.
    pub fn step(&mut self, index: usize) -> Result<Option<Ending>> {
        let uses_before = self.builder.array_uses.len();
        let instruction = &self.code.instructions[index];
        if let Some(ending) = self.jump(index, instruction)? {
            return Ok(Some(ending));
        }
        let value = self.compute(index, instruction)?;
        self.note_rivals(index, uses_before);
        self.frame.stack.extend(value.filter(|value| value.ty != Type::Void));
        if self.frame.stack.len() > limits::SLOTS {
            let limit = limits::SLOTS;
            refuse!("an expression holds more than {limit} values at once", "split it");
        }
        Ok(None)
    }

    /// Translates an instruction if it ends its block.
    fn jump(&mut self, index: usize, instruction: &Instruction) -> Result<Option<Ending>> {
        Ok(Some(match instruction {
            Instruction::Jump(target) => (Exit::Jump(self.block_at(*target)), None),
            Instruction::JumpIf(relation, target) => {
                let [a, b] = self.take()?;
                self.branch(*relation, a, b, [*target, index + 1])?
            }
            Instruction::JumpIfZero(relation, target) => {
                let [a] = self.take()?;
                self.branch(*relation, a, Expression::int(0), [*target, index + 1])?
            }
            Instruction::JumpIfNull(relation, target) => {
                let [value] = self.take()?;
                if value.ty.is_erased() {
                    return Err(self.builder.types().misuse(value.ty, "a record"));
                }
                self.branch(
                    *relation,
                    Expression::int(1),
                    Expression::int(0),
                    [*target, index + 1],
                )?
            }
            Instruction::Switch { cases, default } => {
                let [key] = self.take()?;
                self.builder.require_type(&key, Type::INT)?;
                let cases = cases.iter().filter(|(_, target)| target != default);
                let cases = cases.map(|&(key, target)| (key, self.block_at(target))).collect();
                (Exit::Switch { cases, default: self.block_at(*default) }, Some(key))
            }
            Instruction::Return { has_value } => {
                let value = match (has_value, self.own) {
                    (true, _) => self.take_all(1)?.remove(0),
                    (false, Some(own)) => self.builder.read(own),
                    (false, None) => Expression::zero(Type::Void),
                };
                self.builder.return_value(value)?;
                (Exit::End, None)
            }
            // The JDK's arithmetic makes an exception only to throw it at once.
            Instruction::New(class) if library::is_jdk(&self.method.class) && is_thrown(class) => {
                let message = match self.after(index) {
                    [_, Instruction::PushString(text), Instruction::Invoke(_, it), ..]
                        if it.class == *class =>
                    {
                        text.clone()
                    }
                    _ => format!("{} was given an illegal value", display_name(self.method)),
                };
                self.builder.check(Expression::int(1), class, &message, &[]);
                (Exit::End, None)
            }
            _ => return Ok(None),
        }))
    }

    fn branch(
        &mut self,
        relation: Relation,
        a: Expression,
        b: Expression,
        targets: [usize; 2],
    ) -> Result<Ending> {
        self.builder.require_type(&a, Type::INT)?;
        self.builder.require_type(&b, Type::INT)?;
        let [taken, otherwise] = targets.map(|target| self.block_at(target));
        // Code that a constant rules out is never translated, such as a disabled `assert`.
        Ok(match a.as_integer().zip(b.as_integer()).map(|(a, b)| relation.holds(a, b)) {
            Some(holds) => (Exit::Jump(if holds { taken } else { otherwise }), None),
            None => (Exit::Branch { taken, otherwise }, Some(Expression::relation(relation, a, b))),
        })
    }

    /// Translates an instruction that goes on to the next, and returns what it pushes.
    fn compute(&mut self, index: usize, instruction: &Instruction) -> Result<Option<Expression>> {
        use Instruction as I;
        Ok(Some(match instruction {
            I::Push(constant) => Expression::constant(*constant),
            I::PushString(_) => Expression::zero(
                self.builder
                    .translator
                    .module
                    .types
                    .add_foreign("a string", "work with numbers, and make the text on the host"),
            ),
            I::Load(slot) => self.load(*slot)?,
            I::Arithmetic(operator) => {
                let [a, b] = self.take()?;
                self.builder.arithmetic(*operator, a, b)?
            }
            I::Negate => self.take().and_then(|[value]| self.builder.negate(value))?,
            I::Convert(to) => self.take().and_then(|[value]| self.builder.convert(value, *to))?,
            I::Compare(nan) => self.take().and_then(|[a, b]| self.builder.compare(*nan, a, b))?,
            I::NewArray(element) => self.new_array(index, element)?,
            I::ArrayLength => self.take().and_then(|[array]| self.builder.length(array))?,
            I::LoadElement => self.take().and_then(|[it, at]| self.builder.load_element(it, at))?,
            I::New(class) => self.new_object(index, class)?,
            I::GetField(field) => self.take().and_then(|[it]| self.builder.get_field(it, field))?,
            I::GetStatic(field) => self.builder.get_static(field)?,
            I::Invoke(dispatch, method) => self.invoke(*dispatch, method)?,
            I::NewLambda(lambda, captures) => {
                let captures = self.take_all(*captures)?;
                self.builder.new_lambda(lambda, captures)?
            }
            I::RecordMethod(name) if name == "equals" => {
                self.take().and_then(|[a, b]| self.builder.record_equals(a, b))?
            }
            I::RecordMethod(_) => self.take().and_then(|[it]| self.builder.record_hash(it))?,
            I::InstanceOf(class) => {
                let [value] = self.take()?;
                Expression::int(self.builder.is_instance(&value, class)?.into())
            }
            I::CheckCast(class) => {
                let [value] = self.take()?;
                self.builder.check_cast(&value, class)?;
                value
            }
            _ => return self.perform(index, instruction).map(|()| None),
        }))
    }

    /// Translates an instruction that computes no new value.
    fn perform(&mut self, index: usize, instruction: &Instruction) -> Result<()> {
        use Instruction as I;
        match instruction {
            I::Store(slot) => self.take().and_then(|[value]| self.store(index, *slot, value))?,
            I::Increment(slot, step) => {
                let old = self.load(*slot)?;
                let operator = if *step < 0 { Arithmetic::Subtract } else { Arithmetic::Add };
                self.spill(|other| other == *slot);
                let new = self.builder.arithmetic(operator, old, Expression::int(step.abs()))?;
                self.store(index, *slot, new)?;
            }
            I::Pop(words) => drop(self.take_words(*words)?),
            I::Duplicate { words, under } => {
                let (top, under) = (self.take_words(*words)?, self.take_words(*under)?);
                self.frame.stack.extend([top.clone(), under, top].concat());
            }
            I::Swap => {
                let [a, b] = self.take()?;
                self.frame.stack.extend([b, a]);
            }
            I::StoreElement => {
                let [array, index, value] = self.take()?;
                self.builder.store_element(array, index, value)?;
            }
            I::PutField(field) => match (self.take()?, self.own) {
                ([record, value], Some(own)) if record.as_variable() == Some(own) => {
                    self.builder.set_field(own, field, value)?;
                }
                _ => return Err(changes_the_host(field)),
            },
            I::PutStatic(field) => return Err(changes_the_host(field)),
            I::Unsupported { problem, advice } => refuse!("{problem}", "{advice}"),
            _ => {}
        }
        Ok(())
    }

    fn load(&mut self, slot: usize) -> Result<Expression> {
        let unset = || Refusal::damaged("a variable is read before it has a value");
        let variable = self.local(slot)?.ok_or_else(unset)?;
        Ok(self.builder.read(variable))
    }

    fn store(&mut self, index: usize, slot: usize, value: Expression) -> Result<()> {
        if matches!(value.ty, Type::Unbuilt(_)) || (slot == 0 && self.own.is_some()) {
            return Err(unusual("a record is stored before it is made"));
        }
        self.spill(|other| other == slot);
        let name = self.code.variable_name(slot, index + 1);
        let variable = self.builder.declare(value.ty, Some(slot), name);
        self.builder.assign(variable, value);
        *self.local(slot)? = Some(variable);
        Ok(())
    }

    fn new_array(&mut self, index: usize, element: &Descriptor) -> Result<Expression> {
        let [length] = self.take()?;
        let array = self.builder.new_array(element, &length)?;
        let is_initialised = matches!(
            self.after(index),
            [Instruction::Duplicate { .. }, Instruction::Push(Constant::Int(0)), ..]
        );
        if matches!(element, Descriptor::Object(_)) && !is_initialised {
            refuse!(
                "a new array of records holds nulls, which have no form on a device",
                "list its elements in braces",
            );
        }
        Ok(array)
    }

    fn new_object(&mut self, index: usize, class: &str) -> Result<Expression> {
        if is_thrown(class) {
            let name = simple_name(class);
            refuse!(
                "'throw new {name}' can't run on a device",
                "return a value that marks the failure, and test for it with anyMatch",
            );
        }
        self.builder.translator.record(class)?;
        Ok(Expression::zero(Type::Unbuilt(index)))
    }

    fn invoke(&mut self, dispatch: Dispatch, method: &Member) -> Result<Expression> {
        let count = Signature::parse(&method.descriptor)?.parameters.len();
        let mut arguments = self.take_all(count + usize::from(dispatch != Dispatch::Static))?;
        if method.name != "<init>" || dispatch != Dispatch::Special {
            return self.builder.invoke(dispatch, method, arguments);
        }
        let receiver = arguments.remove(0);
        if method.class != "java/lang/Record" {
            let record = self.builder.construct(method, arguments)?;
            match (receiver.ty, self.own) {
                (Type::Unbuilt(_), _) => {
                    let copies = self.frame.stack.iter_mut().filter(|it| **it == receiver);
                    copies.for_each(|copy| *copy = record.clone());
                }
                // One constructor calls another with `this(...)`.
                (_, Some(own)) if receiver.as_variable() == Some(own) => {
                    self.builder.require_type(&record, receiver.ty)?;
                    self.builder.assign(own, record);
                }
                _ => return Err(Refusal::damaged("a record is made twice")),
            }
        }
        Ok(Expression::zero(Type::Void))
    }

    /// Tells each array that the last instruction made which others of its type are in use.
    fn note_rivals(&mut self, index: usize, first_use: usize) {
        for at in first_use..self.builder.array_uses.len() {
            let it = &self.builder.array_uses[at];
            let UseKind::Allocate { statement } = it.kind else { continue };
            let (block, ty) = (it.block, self.builder.variables[it.variable].ty);
            let locals = self.flow.live_at(index + 1).filter_map(|slot| self.frame.locals[slot]);
            let all = locals.map(|local| self.builder.read(local)).chain(self.frame.stack.clone());
            let rivals: Vec<_> = all.filter(|value| value.ty == ty).collect();
            self.builder.blocks[block].statements[statement].operands.extend(rivals);
        }
    }

    /// Pops `N` values, and returns them in the order in which they were pushed.
    fn take<const N: usize>(&mut self) -> Result<[Expression; N]> {
        self.take_all(N)?.try_into().map_err(|_| empty_stack())
    }

    fn take_all(&mut self, count: usize) -> Result<Vec<Expression>> {
        let rest = self.frame.stack.len().checked_sub(count).ok_or_else(empty_stack)?;
        Ok(self.frame.stack.split_off(rest))
    }

    fn take_words(&mut self, mut words: usize) -> Result<Vec<Expression>> {
        let mut taken = Vec::new();
        while words > 0 {
            let [value] = self.take()?;
            words = words.checked_sub(value.ty.words()).ok_or_else(empty_stack)?;
            taken.insert(0, value);
        }
        Ok(taken)
    }
}

fn is_thrown(class: &str) -> bool {
    library::is_jdk(class) && (class.ends_with("Exception") || class.ends_with("Error"))
}

fn changes_the_host(field: &Member) -> Refusal {
    Refusal::new(
        format!("the field {} can't be changed from a device", display_name(field)),
        "return the value, or set it in a captured CLList",
    )
}

fn empty_stack() -> Refusal {
    Refusal::damaged("an instruction lacks its operands")
}
