//! Builds the uses of records, lambdas and static fields.

use super::aliases::UseKind;
use super::builder::Builder;
use super::numbers::unboxed;
use super::{display_name, unusual};
use crate::classfile::{Arithmetic, Dispatch, Member, Relation, Scalar};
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

    /// Builds the `equals` that the compiler gives a record.
    pub fn record_equals(&mut self, a: Expression, b: Expression) -> Result<Expression> {
        let mut all = Expression::int((a.ty == b.ty).into());
        if a.ty == b.ty {
            for ((scalar, a), (_, b)) in self.components(a)?.into_iter().zip(self.components(b)?) {
                let equal = match scalar {
                    Some(scalar) => {
                        let order = self.call_box(scalar, "compare", vec![a, b])?;
                        self.evaluate(Expression::relation(
                            Relation::Equal,
                            order,
                            Expression::int(0),
                        ))
                    }
                    None => self.call_object("equals", "(Ljava/lang/Object;)Z", vec![a, b])?,
                };
                all = self.arithmetic(Arithmetic::And, all, equal)?;
            }
        }
        Ok(all)
    }

    /// Builds the `hashCode` that OpenJDK gives a record.
    pub fn record_hash(&mut self, record: Expression) -> Result<Expression> {
        let mut hash = Expression::int(0);
        for (scalar, value) in self.components(record)? {
            let next = match scalar {
                Some(scalar) => self.call_box(scalar, "hashCode", vec![value])?,
                None => self.call_object("hashCode", "()I", vec![value])?,
            };
            hash = self.arithmetic(Arithmetic::Multiply, hash, Expression::int(31))?;
            hash = self.arithmetic(Arithmetic::Add, hash, next)?;
        }
        Ok(hash)
    }

    /// Returns a record's components, each with its declared type if that is a primitive.
    fn components(&mut self, record: Expression) -> Result<Vec<(Option<Scalar>, Expression)>> {
        let Type::Struct(id) = record.ty else { return Err(unusual("no record")) };
        let fields = self.types()[id].fields.clone();
        self.translator.count_instructions(fields.len())?;
        let component = |(index, Field { name, ty, .. })| match ty {
            Type::Storage(_) | Type::View(_) => refuse!(
                "a record's equals and hashCode use the identity of its array '{name}'",
                "write methods that use the elements",
            ),
            Type::Scalar(scalar) => Ok((Some(scalar), self.field(record.clone(), id, index))),
            _ => Ok((None, self.field(record.clone(), id, index))),
        };
        fields.into_iter().enumerate().map(component).collect()
    }

    fn call_object(&mut self, name: &str, types: &str, all: Vec<Expression>) -> Result<Expression> {
        let (class, name, descriptor) = ("java/lang/Object".into(), name.into(), types.into());
        self.invoke(Dispatch::Virtual, &Member { class, name, descriptor }, all)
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
