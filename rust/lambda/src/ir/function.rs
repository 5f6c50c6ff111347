//! Functions, their variables, and what a caller must know of them.

use super::{Statement, Type};
use crate::refusal::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionId(pub usize);

/// A variable's index in its function.
pub type VariableId = usize;

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    /// Its slot among the JVM's locals. A temporary, which holds a value of the stack, has none.
    pub slot: Option<usize>,
    /// Its name in Java, if the class was compiled with names.
    pub name: Option<String>,
}

/// What a function, with all that it calls, may do besides returning a value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    /// It reads a member of the job.
    pub reads_job: bool,
    pub can_fail: bool,
    pub writes_lists: bool,
    pub has_loops: bool,
    /// It writes to a local array that it was given.
    pub writes_arguments: bool,
    /// It puts a local array that it was given into a record or a lambda, or returns it.
    pub keeps_arguments: bool,
    /// It returns an array that something else may refer to.
    pub returns_shared: bool,
}

impl Effects {
    /// Returns whether a call may be moved, or left out if its value isn't used.
    pub fn is_pure(self) -> bool {
        !(self.can_fail || self.writes_lists || self.writes_arguments)
    }
}

/// A method, translated for one list of argument types.
pub struct Function {
    /// What to call it, before that is made a unique name in C.
    pub name: String,
    /// Whether the kernel calls it, by exactly that name, and always with the job.
    pub is_entry: bool,
    /// Where it starts, unless it is the JDK's or an entry.
    pub place: Option<Place>,
    pub parameters: Vec<VariableId>,
    pub variables: Vec<Variable>,
    pub result: Type,
    pub body: Vec<Statement>,
    pub effects: Effects,
    /// The bytes of its local arrays, with those of the calls that need most.
    pub private_bytes: usize,
    /// The length of the longest chain of calls that starts with it.
    pub height: usize,
}

impl Function {
    /// Returns whether its first parameter in C is the job.
    pub fn takes_job(&self) -> bool {
        self.is_entry || self.effects.reads_job || self.effects.can_fail
    }
}
