//! Hides constants from a driver's compiler that folds them wrongly.
//!
//! Mesa's takes `x * 0` for 0 and `x + 0` for `x`, which is wrong for NaN and for −0. Mesa 22 also
//! gets `(long) i < 3` wrong. It leaves both alone if it can't know the constant's value.

use crate::classfile::Constant;
use crate::ir::{Expression, Operation, Statement, builtins};

pub fn hide_constants(body: &mut [Statement]) {
    for statement in body {
        statement.bodies.iter_mut().for_each(|inner| hide_constants(inner));
        statement.operands.iter_mut().for_each(|operand| operand.rewrite(&mut hide));
    }
}

fn hide(value: &mut Expression) {
    let builtin = match value.as_constant() {
        Some(Constant::Long(_)) => &builtins::HIDDEN_LONG,
        Some(Constant::Float(_)) => &builtins::HIDDEN_FLOAT,
        Some(Constant::Double(_)) => &builtins::HIDDEN_DOUBLE,
        _ => return,
    };
    *value = Expression::new(Operation::Builtin(builtin), [value.clone()], value.ty);
}
