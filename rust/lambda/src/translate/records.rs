//! Builds the uses of records, lambdas and static fields.

use super::aliases::UseKind;
use super::builder::Builder;
use super::numbers::unboxed;
use super::{display_name, unusual};
use crate::classfile::Member;
use crate::ir::{Action, Expression, Field, Operation, Struct, StructId, Type, VariableId};
use crate::refusal::{Result, refuse};
use crate::request::Lambda;

impl Builder<'_, '_> {
    pub fn get_field(&mut self, object: Expression, field: &Member) -> Result<Expression> {
        match object.ty {
            Type::Boxed(_) => Ok(unboxed(object)),
            Type::Struct(id) => Ok(self.field(object, id, self.field_index(id, field)?)),
            Type::Foreign(index) => {
                let (name, owner) = (&field.name, &self.types().foreign(index).description);
                refuse!(
                    "the field '{name}' is read through {owner}, which has no form on a device",
                    "copy the field to a local variable before the lambda, and use that",
                )
            }
            ty => Err(self.types().misuse(ty, "a record")),
        }
    }

    fn field_index(&self, id: StructId, field: &Member) -> Result<usize> {
        let index = self.types()[id].fields.iter().position(|it| it.name == field.name);
        index.ok_or_else(|| self.types().misuse(Type::Struct(id), &display_name(field)))
    }

    /// Returns the field of a struct that has this index.
    pub fn field(&mut self, object: Expression, id: StructId, index: usize) -> Expression {
        let field = self.types()[id].fields[index].clone();
        let stored = Expression::new(Operation::Field(index), [object], field.padded().widened());
        if !matches!(field.ty, Type::Storage(_)) {
            return self.evaluate(stored);
        }
        let array = self.allocate(repacked(stored, field.ty));
        self.note(UseKind::Keep, &array);
        array
    }

    /// Sets a field of the record in `own`, which its constructor is making.
    pub fn set_field(&mut self, own: VariableId, field: &Member, value: Expression) -> Result<()> {
        let Type::Struct(id) = self.variables[own].ty else { return Err(unusual("no record")) };
        let index = self.field_index(id, field)?;
        let (name, field) = (display_name(field), self.types()[id].fields[index].clone());
        let value = self.keep(value);
        match (field.ty, value.ty) {
            (Type::View(_), Type::Storage(_)) => refuse!(
                "{name} is given a local array, but its length isn't declared",
                "mark it @CLArray or @CLVector",
            ),
            (Type::Storage(array), Type::View(_) | Type::Storage(_)) if field.ty != value.ty => {
                let (length, given) = (array.length, self.types().describe(value.ty));
                refuse!("{name} is given {given}", "give it a local array of {length} elements")
            }
            _ => self.require_type(&value, field.ty.widened())?,
        }
        self.add(Action::SetField(own, index), [repacked(value, field.padded().widened())]);
        Ok(())
    }

    pub fn new_lambda(&mut self, lambda: &Lambda, captures: Vec<Expression>) -> Result<Expression> {
        let captures: Vec<_> = captures.into_iter().map(|value| self.keep(value)).collect();
        let ty = self.translator.lambda_type(lambda, captures.iter().map(|it| it.ty))?;
        Ok(self.evaluate(Expression::new(Operation::Construct, captures, ty)))
    }

    pub fn get_static(&mut self, field: &Member) -> Result<Expression> {
        let value = self.translator.static_field(field)?;
        self.effects.reads_job |= matches!(value.operation, Operation::Argument(_));
        Ok(value)
    }

    /// Returns whether a value is of `class`. Its own class is known, and it is never null.
    pub fn is_instance(&mut self, value: &Expression, class: &str) -> Result<bool> {
        match self.translator.class_of(value.ty) {
            Some(own) => self.translator.is_subtype(&own, class),
            None => Err(self.types().misuse(value.ty, "a record or a box")),
        }
    }

    pub fn check_cast(&mut self, value: &Expression, class: &str) -> Result<()> {
        // A lambda may have more interfaces than its own, and any misuse of the rest is refused.
        let is_judged = match value.ty {
            Type::Struct(id) => self.types()[id].lambda.is_none(),
            ty => matches!(ty, Type::Boxed(_)),
        };
        if is_judged && !self.is_instance(value, class)? {
            return Err(self.types().misuse(value.ty, crate::ir::simple_name(class)));
        }
        Ok(())
    }
}

impl super::Translator<'_> {
    pub(super) fn lambda_type(
        &mut self,
        lambda: &Lambda,
        captures: impl Iterator<Item = Type>,
    ) -> Result<Type> {
        let field = |(index, ty)| Field { name: format!("captured{index}"), ty, lanes: 1 };
        let id = self.module.types.add_struct(Struct {
            class: lambda.interface.clone(),
            lambda: Some(lambda.clone()),
            fields: captures.enumerate().map(field).collect(),
        });
        super::require_shallow(self.module.types.layout(Type::Struct(id)).depth)?;
        self.require_small(Type::Struct(id))
    }
}

fn repacked(value: Expression, ty: Type) -> Expression {
    if value.ty == ty { value } else { Expression::new(Operation::Repack, [value], ty) }
}
