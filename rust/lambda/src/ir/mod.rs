//! The intermediate representation: typed functions that are close to C, with Java's meaning.
//!
//! Expressions and statements each have one shape, an operation with a list of operands, so a pass
//! walks them without knowing every kind. An expression never fails and, except for a call that is
//! a whole statement's operand, changes nothing. Each of Java's checks is a statement of its own.

pub mod builtins;
mod expression;
mod function;
mod statement;
mod types;

pub use builtins::Builtin;
pub use expression::{Expression, Operation};
pub use function::{Effects, Function, FunctionId, Variable, VariableId};
pub use statement::{Action, Block, BlockId, Exit, Statement};
pub use types::{Array, Element, Field, Struct, StructId, Type, Types, simple_name};

/// All that one request was translated to. A function comes after those that it calls.
#[derive(Default)]
pub struct Module {
    pub types: Types,
    pub functions: Vec<Function>,
    /// The types of the job's members: the request's arguments, and then static fields.
    pub arguments: Vec<Type>,
}
