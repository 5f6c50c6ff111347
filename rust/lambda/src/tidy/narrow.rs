//! Computes with floats where Java's doubles would give the same result.
//!
//! `Math` and literals such as `0.5` bring doubles into code that works on floats. Some devices
//! have none, and most are slow at them. A double has more than twice a float's precision, so one
//! `+`, `-`, `*`, `/` or square root of floats, rounded first to a double and then to a float, is
//! the float operation's own result.

use super::rewrite_all;
use crate::classfile::{Arithmetic, Constant, Relation, Scalar};
use crate::ir::builtins::Precision;
use crate::ir::{Expression, Operation, Statement, Type};

pub fn narrow(body: &mut [Statement]) {
    rewrite_all(body, |part| {
        if let Some(narrower) = narrowed(part) {
            *part = narrower.typed(part.ty);
        }
    });
}

/// Returns the same value without doubles, for an expression that makes something else of them.
fn narrowed(expression: &Expression) -> Option<Expression> {
    let first = expression.operands.first().filter(|it| is_double(it))?;
    match expression.operation {
        Operation::Convert(Scalar::Float) => rounded(first),
        Operation::Convert(_) | Operation::Compare(_) => on_floats(expression, expression.ty),
        Operation::Relation(relation) => on_floats(expression, expression.ty)
            .or_else(|| against_constant(relation, first, &expression.operands[1])),
        _ => None,
    }
}

fn is_double(value: &Expression) -> bool {
    value.ty.number() == Some(Scalar::Double)
}

/// Returns the same operation on floats, if each of its doubles is exactly a float.
fn on_floats(expression: &Expression, ty: Type) -> Option<Expression> {
    let operands = expression.operands.iter();
    let operands = operands.map(|it| if is_double(it) { exact(it) } else { Some(it.clone()) });
    Some(Expression::new(expression.operation, operands.collect::<Option<Vec<_>>>()?, ty))
}

/// Returns a float that always equals the double `value`.
fn exact(value: &Expression) -> Option<Expression> {
    match value.operation {
        Operation::Constant(Constant::Double(wide)) => {
            Some(float(wide as f32)).filter(|_| f64::from(wide as f32) == wide || wide.is_nan())
        }
        Operation::Convert(_) => match &value.operands[0] {
            narrow if narrow.ty.number() == Some(Scalar::Float) => Some(narrow.clone()),
            narrow => exact(&Expression::constant(Constant::Double(narrow.as_integer()? as f64))),
        },
        Operation::Negate | Operation::Select | Operation::Arithmetic(Arithmetic::Remainder) => {
            on_floats(value, Type::FLOAT)
        }
        Operation::Builtin(builtin) if builtin.precision == Precision::Exact => {
            on_floats(value, Type::FLOAT)
        }
        _ => None,
    }
}

/// Returns a float that is always the double `value`, rounded.
fn rounded(value: &Expression) -> Option<Expression> {
    let operands = &value.operands;
    match value.operation {
        Operation::Constant(Constant::Double(wide)) => Some(float(wide as f32)),
        Operation::Convert(_) if operands[0].ty.number() == Some(Scalar::Int) => {
            Some(operands[0].clone().convert(Scalar::Float))
        }
        Operation::Arithmetic(_) => on_floats(value, Type::FLOAT),
        Operation::Builtin(builtin) if builtin.precision == Precision::Rounded => {
            on_floats(value, Type::FLOAT)
        }
        Operation::Negate => {
            Some(Expression::new(Operation::Negate, [rounded(&operands[0])?], Type::FLOAT))
        }
        Operation::Select => {
            let operands = [operands[0].clone(), rounded(&operands[1])?, rounded(&operands[2])?];
            Some(Expression::new(Operation::Select, operands, Type::FLOAT))
        }
        _ => exact(value),
    }
}

/// Compares a float with a constant that lies between two floats, such as 0.1, by one of those two.
fn against_constant(relation: Relation, a: &Expression, b: &Expression) -> Option<Expression> {
    let is_less = match relation {
        Relation::Less | Relation::LessOrEqual => true,
        Relation::Greater | Relation::GreaterOrEqual => false,
        Relation::Equal | Relation::NotEqual => return None,
    };
    let (value, limit, is_below) = match (a.as_constant(), b.as_constant()) {
        (_, Some(Constant::Double(limit))) => (exact(a)?, limit, is_less),
        (Some(Constant::Double(limit)), _) => (exact(b)?, limit, !is_less),
        _ => return None,
    };
    let nearest = limit as f32;
    let below = if f64::from(nearest) < limit { nearest } else { nearest.next_down() };
    Some(match is_below {
        true => Expression::relation(Relation::LessOrEqual, value, float(below)),
        false => Expression::relation(Relation::Greater, value, float(below)),
    })
}

fn float(value: f32) -> Expression {
    Expression::constant(Constant::Float(value))
}
