//! Expressions, which compute a value from their operands.

use super::{Builtin, FunctionId, Type, VariableId};
use crate::classfile::{Arithmetic, Constant, Relation, Scalar};

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub operation: Operation,
    pub operands: Vec<Expression>,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Constant(Constant),
    /// The value of its type whose bytes are all zero.
    Zero,
    Variable(VariableId),
    /// The member of the job that has this index.
    Argument(usize),
    /// Java's operator. An integer's divisor has been checked.
    Arithmetic(Arithmetic),
    Negate,
    /// Java's cast of a number.
    Convert(Scalar),
    /// Gives −1, 0 or 1 by the order of two numbers, or this value if one is NaN.
    Compare(i32),
    Relation(Relation),
    Not,
    And,
    Or,
    /// Chooses its second operand if the first holds, and otherwise its third.
    Select,
    /// Makes a struct of its fields.
    Construct,
    /// The field of a struct that has this index.
    Field(usize),
    /// An element of an array or a list, at an index that has been checked.
    Element,
    /// The length of a captured array or a list.
    Length,
    /// The storage that a local array points to.
    Contents,
    /// Adds or drops the padding after each vector of three in an array's storage.
    Repack,
    Call(FunctionId),
    Builtin(&'static Builtin),
}

impl Expression {
    pub fn new(operation: Operation, operands: impl Into<Vec<Self>>, ty: Type) -> Self {
        Self { operation, operands: operands.into(), ty }
    }

    pub fn constant(constant: Constant) -> Self {
        Self::new(Operation::Constant(constant), [], Type::Scalar(constant.scalar()))
    }

    pub fn int(value: i32) -> Self {
        Self::constant(Constant::Int(value))
    }

    pub fn zero(ty: Type) -> Self {
        match ty.number() {
            Some(scalar) => Self::constant(Constant::from_bits(scalar, 0)).typed(ty),
            None => Self::new(Operation::Zero, [], ty),
        }
    }

    pub fn relation(relation: Relation, a: Self, b: Self) -> Self {
        Self::new(Operation::Relation(relation), [a, b], Type::INT)
    }

    pub fn convert(self, to: Scalar) -> Self {
        Self::new(Operation::Convert(to), [self], Type::Scalar(to.widened()))
    }

    /// Returns the same value as another type that C holds in the same way, such as its box.
    pub fn typed(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn as_constant(&self) -> Option<Constant> {
        match self.operation {
            Operation::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// Returns its value if it is an `int` or a `long` constant.
    pub fn as_integer(&self) -> Option<i64> {
        self.as_constant().filter(|it| !it.scalar().is_floating()).map(Constant::to_bits)
    }

    pub fn as_variable(&self) -> Option<VariableId> {
        match self.operation {
            Operation::Variable(id) => Some(id),
            _ => None,
        }
    }

    pub fn is_floating(&self) -> bool {
        self.ty.number().is_some_and(Scalar::is_floating)
    }

    /// Returns whether its value is always 0 or 1.
    pub fn is_condition(&self) -> bool {
        use Operation::{And, Not, Or, Relation};
        matches!(self.operation, Relation(_) | Not | And | Or)
    }

    /// Returns the condition that holds when this one doesn't.
    pub fn negated(mut self) -> Self {
        match self.operation {
            Operation::Not => self.operands.remove(0),
            Operation::Relation(relation)
                if matches!(relation, Relation::Equal | Relation::NotEqual)
                    || !self.operands[0].is_floating() =>
            {
                Self { operation: Operation::Relation(relation.opposite()), ..self }
            }
            Operation::And | Operation::Or => {
                let dual =
                    if self.operation == Operation::And { Operation::Or } else { Operation::And };
                let operands: Vec<_> = self.operands.into_iter().map(Self::negated).collect();
                Self::new(dual, operands, Type::INT)
            }
            _ => Self::new(Operation::Not, [self], Type::INT),
        }
    }

    /// Calls `visit` with each of its operands, at any depth, and then with itself.
    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        self.operands.iter().for_each(|operand| operand.visit(visit));
        visit(self);
    }

    /// Lets `change` replace each of its operands, at any depth, and then itself.
    pub fn rewrite(&mut self, change: &mut impl FnMut(&mut Self)) {
        self.operands.iter_mut().for_each(|operand| operand.rewrite(change));
        change(self);
    }

    pub fn depth(&self) -> usize {
        1 + self.operands.iter().map(Self::depth).max().unwrap_or(0)
    }
}
