//! Writes a module as OpenCL C 1.2.
//!
//! - `names` makes Java's names safe in C.
//! - `declarations` defines each type and each helper function when it is first used.
//! - `expression` and `function` write the code, and `scopes` says where variables are declared.
//! - `job` writes the struct that carries the host's values, and the parameters that fill it.

mod declarations;
mod expression;
mod function;
mod job;
mod names;
mod scopes;

use crate::ir::{Element, Module};
use crate::refusal::{Refusal, Result};
use crate::request::ValueType;
use declarations::Declarations;

pub struct Writer<'m> {
    module: &'m Module,
    declarations: Declarations<'m>,
}

impl<'m> Writer<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, declarations: Declarations::new(&module.types) }
    }

    /// Describes a type that the kernel's own code will name, and has the source define it.
    pub fn value_type(&mut self, element: Element) -> ValueType {
        let class = match element {
            Element::Scalar(scalar) => scalar.box_class(),
            Element::Record(id) => &self.module.types[id].class,
        };
        ValueType {
            descriptor: format!("L{class};"),
            name: self.declarations.type_name(element.stored()),
            size: self.module.types.layout(element.stored()).size,
        }
    }

    /// Returns the whole source.
    pub fn finish(mut self, has_doubles: bool) -> Result<String> {
        let job = job::write(&mut self.declarations, &self.module.arguments)?;
        let functions = &self.module.functions;
        let names: Vec<_> = functions
            .iter()
            .map(|it| match it.is_entry {
                true => it.name.clone(),
                false => self.declarations.names.global(&it.name),
            })
            .collect();
        let code: Vec<_> = (0..functions.len())
            .map(|index| function::write(&mut self.declarations, functions, &names, index))
            .collect();

        let mut source = String::from("#pragma OPENCL FP_CONTRACT OFF\n");
        if self.declarations.uses_doubles {
            if !has_doubles {
                return Err(Refusal::lacks_doubles());
            }
            source += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
        }
        let Declarations { definitions, helpers, .. } = self.declarations;
        let parts = definitions.into_iter().chain([job]).chain(helpers.into_values()).chain(code);
        Ok(parts.fold(source, |source, part| source + "\n" + &part))
    }
}
