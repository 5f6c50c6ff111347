//! Builds arithmetic, comparisons, conversions, boxing and unboxing.

use super::builder::Builder;
use crate::classfile::{Arithmetic, Descriptor, Relation, Scalar};
use crate::ir::{Expression, Function, Operation, Type};
use crate::refusal::{Place, Refusal, Result};

impl Builder<'_, '_> {
    /// Returns the type of an operand that must be a primitive.
    pub fn scalar_of(&self, value: &Expression) -> Result<Scalar> {
        match value.ty {
            Type::Scalar(scalar) => Ok(scalar),
            ty => Err(self.types().misuse(ty, "a number")),
        }
    }

    pub fn require_type(&self, value: &Expression, ty: Type) -> Result<()> {
        match value.ty == ty {
            true => Ok(()),
            false => Err(self.types().misuse(value.ty, &self.types().describe(ty))),
        }
    }

    pub fn arithmetic(
        &mut self,
        operator: Arithmetic,
        a: Expression,
        b: Expression,
    ) -> Result<Expression> {
        use Arithmetic::*;
        let (scalar, ty) = (self.scalar_of(&a)?, a.ty);
        let is_shift = matches!(operator, ShiftLeft | ShiftRight | ShiftRightUnsigned);
        self.require_type(&b, if is_shift { Type::INT } else { ty })?;
        if scalar.is_floating() && (is_shift || matches!(operator, And | Or | Xor)) {
            return Err(self.types().misuse(ty, "an integer"));
        }
        let divides = matches!(operator, Divide | Remainder) && !scalar.is_floating();
        if divides && b.as_integer().is_none_or(|divisor| divisor == 0) {
            let is_zero = Expression::relation(Relation::Equal, b.clone(), Expression::zero(ty));
            self.check(is_zero, "java/lang/ArithmeticException", "/ by zero", &[]);
        }
        Ok(self.evaluate(Expression::new(Operation::Arithmetic(operator), [a, b], ty)))
    }

    pub fn negate(&mut self, value: Expression) -> Result<Expression> {
        let ty = Type::Scalar(self.scalar_of(&value)?);
        Ok(self.evaluate(Expression::new(Operation::Negate, [value], ty)))
    }

    pub fn compare(&mut self, if_nan: i32, a: Expression, b: Expression) -> Result<Expression> {
        self.require_type(&b, Type::Scalar(self.scalar_of(&a)?))?;
        Ok(self.evaluate(Expression::new(Operation::Compare(if_nan), [a, b], Type::INT)))
    }

    /// Casts a number as Java does, which takes it to `int` first if the target is narrower.
    pub fn convert(&mut self, mut value: Expression, to: Scalar) -> Result<Expression> {
        if self.scalar_of(&value)? != to.widened() {
            value = self.evaluate(value.convert(to.widened()));
        }
        Ok(if to == to.widened() { value } else { self.evaluate(value.convert(to)) })
    }

    /// Boxes, unboxes or widens a value that is declared as `from` to suit `to`, as the call of a
    /// lambda does.
    pub fn adapt(
        &mut self,
        value: Expression,
        from: &Descriptor,
        to: &Descriptor,
    ) -> Result<Expression> {
        match (value.ty, from, to) {
            (_, _, Descriptor::Scalar(to)) => self.convert(unboxed(value), to.widened()),
            (Type::Scalar(_), Descriptor::Scalar(from), _) => self.boxed(value, *from),
            _ => Ok(value),
        }
    }

    pub fn boxed(&self, value: Expression, scalar: Scalar) -> Result<Expression> {
        self.require_type(&value, Type::Scalar(scalar.widened()))?;
        Ok(value.typed(Type::Boxed(scalar)))
    }
}

/// Returns the number in a box, or any other value as it is.
pub fn unboxed(value: Expression) -> Expression {
    match value.ty.number() {
        Some(scalar) => value.typed(Type::Scalar(scalar)),
        None => value,
    }
}

/// Refuses a function that still computes with doubles after all that could be was narrowed.
pub fn require_no_doubles(function: &Function) -> Result<()> {
    let mut first = None;
    for statement in &function.body {
        statement.visit(&mut |statement| {
            for operand in &statement.operands {
                operand.visit(&mut |part| {
                    if part.ty.number() == Some(Scalar::Double) {
                        first.get_or_insert(statement.line);
                    }
                });
            }
        });
    }
    let Some(line) = first else { return Ok(()) };
    let place = function.place.clone().map(|start| Place { line: line.or(start.line), ..start });
    Err(Refusal::lacks_doubles().at(place))
}
