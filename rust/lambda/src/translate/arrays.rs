//! Builds the uses of local arrays, captured arrays and lists, each with its check of the index.

use super::aliases::UseKind;
use super::builder::Builder;
use crate::classfile::{Arithmetic, Descriptor, Member, Relation, Scalar};
use crate::ir::{Action, Array, Element, Expression, Operation, Type, VariableId};
use crate::refusal::{Refusal, Result, refuse};

/// How many variables and operators the constant length of an array may be made of.
const MAX_LENGTH_STEPS: usize = 64;

impl Builder<'_, '_> {
    pub fn new_array(&mut self, element: &Descriptor, length: &Expression) -> Result<Expression> {
        let element = self.translator.array_element(element, 0)?;
        let length = self.constant(length, &mut { MAX_LENGTH_STEPS }).ok_or_else(varying_length)?;
        let Ok(length) = usize::try_from(length) else {
            refuse!("the array's length is {length}", "make it 0 or more");
        };
        let storage = self.translator.require_small(Type::Storage(Array { element, length }))?;
        Ok(self.allocate(Expression::zero(storage)))
    }

    /// Returns an integer's value, on the assumption that no variable in it is assigned again.
    fn constant(&mut self, value: &Expression, steps: &mut usize) -> Option<i32> {
        *steps = steps.checked_sub(1)?;
        match value.operation {
            Operation::Variable(variable) => {
                self.lengths.push((variable, self.place.clone()));
                self.constant(&self.definitions.get(&variable)?.clone(), steps)
            }
            Operation::Arithmetic(operator) => {
                let a = self.constant(&value.operands[0], steps)?;
                let b = self.constant(&value.operands[1], steps)?;
                match operator {
                    Arithmetic::Add => a.checked_add(b),
                    Arithmetic::Subtract => a.checked_sub(b),
                    Arithmetic::Multiply => a.checked_mul(b),
                    Arithmetic::Divide => a.checked_div(b),
                    Arithmetic::ShiftLeft => Some(a.wrapping_shl(b as u32)),
                    Arithmetic::ShiftRight => Some(a.wrapping_shr(b as u32)),
                    _ => None,
                }
            }
            _ => value.as_integer()?.try_into().ok(),
        }
    }

    /// Checks the assumption of [`Self::constant`], once all of the function is known.
    pub fn require_constant_lengths(&self, webs: &[VariableId]) -> Result<()> {
        let mut assignments = vec![0; webs.len()];
        webs.iter().for_each(|&web| assignments[web] += 1);
        match self.lengths.iter().find(|(variable, _)| assignments[webs[*variable]] > 1) {
            Some((_, place)) => Err(varying_length().at(place.clone())),
            None => Ok(()),
        }
    }

    /// Returns a new local array that holds `contents`, if that is an array's storage.
    pub fn allocate(&mut self, contents: Expression) -> Expression {
        let Type::Storage(array) = contents.ty else { return contents };
        let variable = self.declare(Type::Array(array), None, None);
        let statement = self.blocks[self.current].statements.len();
        self.add(Action::Allocate(variable), [contents]);
        let pointer = self.read(variable);
        self.note(UseKind::Allocate { statement }, &pointer);
        pointer
    }

    /// Returns what a struct holds of `value`, which for a local array is a copy.
    pub fn keep(&mut self, value: Expression) -> Expression {
        let Type::Array(array) = value.ty else { return value };
        self.note(UseKind::Keep, &value);
        Expression::new(Operation::Contents, [value], Type::Storage(array))
    }

    pub fn clone_array(&mut self, value: Expression) -> Result<Expression> {
        let Type::Array(array) = value.ty else {
            refuse!(
                "a captured array can't be cloned, because its length isn't a constant",
                "copy its elements to a local array of constant length",
            );
        };
        Ok(self.allocate(Expression::new(Operation::Contents, [value], Type::Storage(array))))
    }

    pub fn length(&mut self, array: Expression) -> Result<Expression> {
        Ok(match array.ty {
            Type::Array(array) => Expression::int(array.length as i32),
            Type::View(_) => self.evaluate(length_of(&array).convert(Scalar::Int)),
            ty => return Err(self.types().misuse(ty, "an array")),
        })
    }

    pub fn load_element(&mut self, array: Expression, index: Expression) -> Result<Expression> {
        let (Type::Array(Array { element, .. }) | Type::View(element)) = array.ty else {
            return Err(self.types().misuse(array.ty, "an array"));
        };
        self.check_index(&array, &index)?;
        let ty = element.stored().widened();
        Ok(self.evaluate(Expression::new(Operation::Element, [array, index], ty)))
    }

    pub fn store_element(
        &mut self,
        array: Expression,
        index: Expression,
        value: Expression,
    ) -> Result<()> {
        match array.ty {
            Type::Array(it) => self.require_type(&value, it.element.stored().widened())?,
            Type::View(_) => refuse!(
                "a captured or static array is read-only on a device",
                "capture a CLList, and call its set method",
            ),
            ty => return Err(self.types().misuse(ty, "an array")),
        }
        self.check_index(&array, &index)?;
        self.note(UseKind::Write, &array);
        self.add(Action::SetElement, [array, index, value]);
        Ok(())
    }

    /// Builds a call of one of `CLList`'s methods. The list is the first of the `arguments`.
    pub fn call_list(
        &mut self,
        element: Element,
        method: &Member,
        arguments: Vec<Expression>,
    ) -> Result<Expression> {
        match (method.name.as_str(), arguments.as_slice()) {
            ("size", [list]) => Ok(self.evaluate(length_of(list))),
            ("get", [list, index]) => {
                self.check_index(list, index)?;
                Ok(self.evaluate(Expression::new(Operation::Element, arguments, element.boxed())))
            }
            ("set", [list, index, value]) => {
                self.require_type(value, element.boxed())?;
                self.check_index(list, index)?;
                self.effects.writes_lists = true;
                self.add(Action::SetElement, arguments);
                Ok(Expression::zero(Type::Void))
            }
            (name, _) => refuse!(
                "CLList.{name} can't run on a device",
                "inside a lambda, a list has get, set and size",
            ),
        }
    }

    fn check_index(&mut self, array: &Expression, index: &Expression) -> Result<()> {
        let is_list = matches!(array.ty, Type::List(_));
        self.require_type(index, if is_list { Type::LONG } else { Type::INT })?;
        let length = length_of(array);
        if let (Some(index), Some(length)) = (index.as_integer(), length.as_integer())
            && (0..length).contains(&index)
        {
            return Ok(());
        }
        let outside = [
            Expression::relation(Relation::Less, index.clone(), Expression::int(0)),
            Expression::relation(Relation::GreaterOrEqual, index.clone(), length.clone()),
        ];
        let class = match is_list {
            true => "java/lang/IndexOutOfBoundsException",
            false => "java/lang/ArrayIndexOutOfBoundsException",
        };
        self.check(
            Expression::new(Operation::Or, outside, Type::INT),
            class,
            "Index {index} out of bounds for length {length}",
            &[index.clone(), length],
        );
        Ok(())
    }
}

fn length_of(array: &Expression) -> Expression {
    match array.ty {
        Type::Array(array) => Expression::int(array.length as i32),
        _ => Expression::new(Operation::Length, [array.clone()], Type::LONG),
    }
}

fn varying_length() -> Refusal {
    Refusal::new(
        "the length of a local array isn't a constant",
        "use a literal, a static final, or another local array's length",
    )
}
