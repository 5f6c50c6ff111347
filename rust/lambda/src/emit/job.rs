//! Writes the struct `Job`, which carries the host's values to the code and a fault back from it.
//!
//! A kernel can't take a struct that holds pointers, so each number and each pointer is a parameter
//! of its own, and the kernel puts them together. The compiler then takes the struct apart again.

use super::declarations::{Declarations, typedef};
use crate::ir::{Array, Type};
use crate::limits;
use crate::refusal::{Result, refuse};

pub fn write(declarations: &mut Declarations, arguments: &[Type]) -> Result<String> {
    let mut members =
        ["int fault", "int place", "long index", "long length"].map(String::from).to_vec();
    let mut values = vec!["0".to_owned(); members.len()];
    let mut parameters = Parameters { declarations, declared: Vec::new() };
    for (index, &ty) in arguments.iter().enumerate().filter(|(_, ty)| !ty.is_erased()) {
        members.push(format!("{} argument_{index}", parameters.declarations.type_name(ty)));
        values.push(parameters.initialiser(ty)?);
    }
    let (job, declared) = (typedef("Job", &members), parameters.declared.concat());
    Ok(format!("{job}\n#define JOB_PARAMETERS {declared}\n#define JOB_VALUES {}\n", braces(values)))
}

struct Parameters<'d, 'm> {
    declarations: &'d mut Declarations<'m>,
    declared: Vec<String>,
}

impl Parameters<'_, '_> {
    /// Declares the parameters for a value, and returns what makes the value of them.
    fn initialiser(&mut self, ty: Type) -> Result<String> {
        match ty {
            Type::Struct(id) => {
                let fields = self.declarations.types[id].fields.iter();
                let fields = fields.filter(|it| !it.ty.is_erased()).map(|field| match field.ty {
                    Type::Storage(array) => self.elements(array, field.lanes),
                    ty => self.initialiser(ty),
                });
                Ok(braces(fields.collect::<Result<_>>()?))
            }
            Type::View(_) | Type::List(_) => Ok(braces(vec![self.add(ty)?, self.add(Type::LONG)?])),
            Type::Boxed(scalar) => self.add(Type::Scalar(scalar)),
            _ => self.add(ty),
        }
    }

    fn elements(&mut self, array: Array, lanes: usize) -> Result<String> {
        let mut values = Vec::new();
        for index in 0..array.length {
            values.push(self.initialiser(array.element.stored())?);
            values.extend((lanes == 3 && index % 3 == 2).then(|| "0".into()));
        }
        Ok(braces(vec![braces(values)]))
    }

    fn add(&mut self, ty: Type) -> Result<String> {
        if self.declared.len() == limits::PARAMETERS {
            let limit = limits::PARAMETERS;
            refuse!(
                "the lambdas capture more than {limit} numbers, counting two for an array or a list",
                "put the numbers in an array",
            );
        }
        let name = format!("parameter_{}", self.declared.len());
        let ty = match ty {
            // The host keeps elements of any type in buffers of bytes.
            Type::View(_) | Type::List(_) => "global void*".into(),
            _ => self.declarations.type_name(ty),
        };
        self.declared.push(format!(", {ty} {name}"));
        Ok(name)
    }
}

/// Returns an initialiser. An empty struct has one unused member.
pub fn braces(values: Vec<String>) -> String {
    if values.is_empty() { "{0}".into() } else { format!("{{{}}}", values.join(", ")) }
}
