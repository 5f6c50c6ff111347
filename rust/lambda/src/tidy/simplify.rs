//! Undoes the roundabout ways in which bytecode compares numbers and makes booleans.

use crate::classfile::{Relation, Scalar};
use crate::ir::{Expression, Operation};

/// Simplifies an expression whose operands are simple already.
pub fn simplify(expression: &mut Expression) {
    let ty = expression.ty;
    let simpler = match (expression.operation, expression.operands.as_slice()) {
        (Operation::Relation(relation), [value, zero]) if zero.as_integer() == Some(0) => {
            against_zero(relation, value)
        }
        (Operation::Select, [condition, a, b]) if ty.number() == Some(Scalar::Int) => {
            match (a.as_integer(), b.as_integer()) {
                (Some(1), Some(0)) => Some(condition.clone()),
                (Some(0), Some(1)) => Some(condition.clone().negated()),
                _ => None,
            }
        }
        _ => None,
    };
    if let Some(simpler) = simpler {
        *expression = simpler.typed(ty);
    }
}

/// Returns a shorter way to say that `relation` holds between `value` and 0.
fn against_zero(relation: Relation, value: &Expression) -> Option<Expression> {
    match (value.operation, relation) {
        (Operation::Compare(if_nan), _) => {
            let [a, b] = [0, 1].map(|index| value.operands[index].clone());
            // In C, the only relation that holds for a NaN is `!=`.
            let is_same_for_nan = relation.holds(if_nan, 0) == (relation == Relation::NotEqual);
            Some(match is_same_for_nan || !a.is_floating() {
                true => Expression::relation(relation, a, b),
                false => Expression::relation(relation.opposite(), a, b).negated(),
            })
        }
        (_, Relation::NotEqual) if value.is_condition() => Some(value.clone()),
        (_, Relation::Equal) if value.is_condition() => Some(value.clone().negated()),
        _ => None,
    }
}
