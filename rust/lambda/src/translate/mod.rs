//! Translates bytecode to the intermediate representation.
//!
//! Translation starts at the request's entries, and follows their calls. A method is translated
//! once for each list of argument types that it is called with, so generic code, interfaces and
//! lambdas all end as direct calls on structs.
//!
//! - [`Translator`] holds what the whole request shares: classes, types and finished functions.
//! - `builder` makes one function. `numbers`, `arrays`, `records`, `equality`, `calls` and
//!   `library` add the operations that it can build.
//! - `method` runs a method's bytecode on a stack of expressions, block by block as `flow` finds
//!   them, and `step` says what each instruction asks of the builder.
//! - `aliases` checks that local arrays, which C holds in place, behave as Java's do.

mod aliases;
mod arrays;
mod builder;
mod calls;
mod classes;
mod entries;
mod equality;
mod flow;
mod library;
mod method;
mod numbers;
mod records;
mod step;

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexSet;

use crate::classfile::{ClassFile, Member};
use crate::ir::{Expression, FunctionId, Module, StructId, Type, simple_name};
use crate::limits;
use crate::refusal::{Place, Refusal, Result, refuse};
use crate::request::{Environment, Fault, Request};

/// A method, with the types that it is called with.
#[derive(Clone, Hash, PartialEq, Eq)]
struct Instance {
    method: Member,
    arguments: Vec<Type>,
}

pub struct Translator<'a> {
    request: &'a Request,
    environment: &'a mut dyn Environment,
    pub module: Module,
    pub faults: IndexSet<Fault>,
    pub places: IndexSet<Place>,
    classes: HashMap<String, Rc<ClassFile>>,
    records: HashMap<String, StructId>,
    statics: HashMap<(String, String), Expression>,
    /// Each finished function, with the instructions that a call of it counts for.
    functions: HashMap<Instance, (FunctionId, usize)>,
    /// The calls that lead to the method being translated.
    callers: Vec<Instance>,
    /// How many instructions the request has come to, with every call inlined.
    instructions: usize,
}

impl<'a> Translator<'a> {
    pub fn new(request: &'a Request, environment: &'a mut dyn Environment) -> Self {
        Self {
            request,
            environment,
            module: Module::default(),
            faults: IndexSet::new(),
            places: IndexSet::new(),
            classes: HashMap::new(),
            records: HashMap::new(),
            statics: HashMap::new(),
            functions: HashMap::new(),
            callers: Vec::new(),
            instructions: 0,
        }
    }

    /// Returns the function for a method that `method.class` itself declares.
    fn function(&mut self, method: &Member, arguments: Vec<Type>) -> Result<FunctionId> {
        let instance = Instance { method: method.clone(), arguments };
        if let Some(&(id, instructions)) = self.functions.get(&instance) {
            require_shallow(self.callers.len() + self.module.functions[id.0].height)?;
            self.count_instructions(instructions)?;
            return Ok(id);
        }
        if self.callers.contains(&instance) {
            let name = display_name(method);
            refuse!("{name} is recursive, which no device allows", "write it as a loop");
        }
        require_shallow(self.callers.len() + 1)?;
        let before = self.instructions;
        self.callers.push(instance.clone());
        let function = method::translate(self, method, &instance.arguments)?;
        self.callers.pop();
        let id = FunctionId(self.module.functions.len());
        self.module.functions.push(function);
        self.functions.insert(instance, (id, self.instructions - before));
        Ok(id)
    }

    fn count_instructions(&mut self, count: usize) -> Result<()> {
        self.instructions += count;
        if self.instructions > limits::INSTRUCTIONS {
            let limit = limits::INSTRUCTIONS;
            refuse!(
                "the code has more than {limit} bytecode instructions once its calls are inlined",
                "call long methods from a loop, or split the stream with toList()",
            );
        }
        Ok(())
    }
}

fn require_shallow(depth: usize) -> Result<()> {
    if depth > limits::DEPTH {
        let limit = limits::DEPTH;
        refuse!("calls, records or lambdas nest more than {limit} deep", "flatten them");
    }
    Ok(())
}

/// Returns a member's name for a message, such as `Math.random`.
fn display_name(member: &Member) -> String {
    match member.name.as_str() {
        "<init>" => format!("new {}", simple_name(&member.class)),
        name => format!("{}.{name}", simple_name(&member.class)),
    }
}

/// Returns the refusal of bytecode that is valid, but that no known compiler writes.
fn unusual(detail: &str) -> Refusal {
    Refusal::new(
        format!("the bytecode is unusual ({detail})"),
        "compile it with javac, and keep obfuscators away from this class",
    )
}
