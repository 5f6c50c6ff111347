//! Hides from a driver's compiler what it would simplify wrongly.

use super::rewrite_all;
use crate::classfile::{Arithmetic, Constant, Scalar};
use crate::ir::{Expression, Operation, Statement, Type, builtins};

/// Mesa takes `x * 0` for 0 and `x + 0` for `x`, which is wrong for NaN and for −0. Mesa 22 also
/// gets `(long) i < 3` wrong. It leaves both alone if it can't know the constant's value.
pub fn hide_constants(body: &mut [Statement]) {
    rewrite_all(body, hide_constant);
}

/// NVIDIA's compiler takes an absolute value never to be negative or NaN. But that of the least
/// integer is negative, and the compiler finds one in `a < 0 ? -a : a`.
pub fn hide_absolutes(body: &mut [Statement]) {
    rewrite_all(body, hide_negation);
    rewrite_all(body, hide_float_absolute);
}

fn hide_negation(value: &mut Expression) {
    let negated = match (value.operation, value.operands.as_slice()) {
        _ if value.is_floating() => return,
        (Operation::Negate, [only]) => only,
        (Operation::Arithmetic(Arithmetic::Subtract), [left, right])
            if left.as_integer() == Some(0) =>
        {
            right
        }
        _ => return,
    };
    let builtin = match value.ty.number() {
        Some(Scalar::Long) => &builtins::HIDDEN_LONG_NEGATION,
        _ => &builtins::HIDDEN_INT_NEGATION,
    };
    *value = Expression::new(Operation::Builtin(builtin), [negated.clone()], value.ty);
}

fn hide_float_absolute(value: &mut Expression) {
    if value.ty == Type::FLOAT
        && matches!(value.operation, Operation::Builtin(it) if it.name == "fabs")
    {
        value.operation = Operation::Builtin(&builtins::HIDDEN_FLOAT_ABSOLUTE);
    }
}

fn hide_constant(value: &mut Expression) {
    let builtin = match value.as_constant() {
        Some(Constant::Long(_)) => &builtins::HIDDEN_LONG,
        Some(Constant::Float(_)) => &builtins::HIDDEN_FLOAT,
        Some(Constant::Double(_)) => &builtins::HIDDEN_DOUBLE,
        _ => return,
    };
    *value = Expression::new(Operation::Builtin(builtin), [value.clone()], value.ty);
}
