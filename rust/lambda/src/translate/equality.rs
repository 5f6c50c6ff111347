//! Builds the comparing and the hashing of records, component by component.

use super::builder::Builder;
use super::numbers::unboxed;
use super::unusual;
use crate::classfile::{Arithmetic, Constant, Dispatch, Instruction, Member, Relation, Scalar};
use crate::ir::{Expression, Field, StructId, Type};
use crate::refusal::{Result, refuse};

/// The class whose method `digest` stands for [`Builder::digest`].
pub const DISTINCT: &str = "dev/clu/stream/Distinct";

const EQUALS: &str = "(Ljava/lang/Object;)Z";

impl Builder<'_, '_> {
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
                    None => self.call_object("equals", EQUALS, vec![a, b])?,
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

    /// Builds a `long` that is the same for equal values, and that unlike their `hashCode` seldom is
    /// for any others.
    pub fn digest(&mut self, value: Expression) -> Result<Expression> {
        let hash = match value.ty {
            Type::Struct(id) if self.has_default_equals(id)? => {
                let mut digest = Expression::constant(Constant::Long(0));
                for (_, component) in self.components(value)? {
                    let next = self.digest(component)?;
                    let sum = self.arithmetic(Arithmetic::Add, digest, next)?;
                    digest = self.call_static(DISTINCT, "scramble", "(J)J", sum)?;
                }
                digest
            }
            Type::Struct(_) => self.call_object("hashCode", "()I", vec![value])?,
            _ => match (value.ty.number(), unboxed(value)) {
                (Some(Scalar::Float), it) => self.call_box(Scalar::Float, "hashCode", vec![it])?,
                (Some(Scalar::Double), it) => {
                    self.call_static("java/lang/Double", "doubleToLongBits", "(D)J", it)?
                }
                (_, integer) => integer,
            },
        };
        self.convert(hash, Scalar::Long)
    }

    fn has_default_equals(&mut self, id: StructId) -> Result<bool> {
        let class = self.translator.class(&self.types()[id].class.clone())?;
        let code = class.code("equals", EQUALS)?;
        Ok(code
            .iter()
            .flat_map(|it| &it.instructions)
            .any(|it| matches!(it, Instruction::RecordMethod(_))))
    }

    fn call_static(
        &mut self,
        class: &str,
        name: &str,
        types: &str,
        value: Expression,
    ) -> Result<Expression> {
        let method = Member { class: class.into(), name: name.into(), descriptor: types.into() };
        self.invoke(Dispatch::Static, &method, vec![value])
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
