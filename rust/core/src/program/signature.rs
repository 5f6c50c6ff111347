//! A kernel's parameters, as the driver describes them.
//!
//! These types are stored in wrapped binaries, so their serialised form is kept for good.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::types::{Layout, Type};
use crate::driver::Kernel;
use crate::driver::cl::*;

/// Where a parameter lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Space {
    /// Passed by value.
    Private,
    /// A `global` pointer, or an image.
    Global,
    /// A `constant` pointer.
    Constant,
    /// A `local` pointer.
    Local,
    /// The program keeps no signatures.
    Unknown,
}

/// One parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name in the source; empty if the program keeps no signatures.
    pub name: String,
    /// Its type as the source spells it, with `*` for a pointer.
    pub type_name: String,
    /// Where it lives.
    pub space: Space,
    /// Whether it points to `const` data.
    pub is_const: bool,
    /// What `type_name` stands for.
    pub resolved: Type,
    /// The struct that it holds or points to, if the compiler could be asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
}

impl Parameter {
    /// # Safety
    /// The kernel's devices have OpenCL 1.2.
    unsafe fn query(kernel: &Kernel, index: u32) -> Result<Self> {
        // SAFETY: the caller's promise.
        let info = |property| unsafe { kernel.parameter_info(index, property) };
        let type_name = info(CL_KERNEL_ARG_TYPE_NAME)?.text();
        let qualifiers = info(CL_KERNEL_ARG_TYPE_QUALIFIER)?.number()? as u32;
        let space = match info(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?.number()? as u32 {
            CL_KERNEL_ARG_ADDRESS_GLOBAL => Space::Global,
            CL_KERNEL_ARG_ADDRESS_CONSTANT => Space::Constant,
            CL_KERNEL_ARG_ADDRESS_LOCAL => Space::Local,
            _ => Space::Private,
        };
        let has_access =
            info(CL_KERNEL_ARG_ACCESS_QUALIFIER)?.number()? as u32 != CL_KERNEL_ARG_ACCESS_NONE;
        let resolved = match Type::named(&type_name) {
            _ if qualifiers & CL_KERNEL_ARG_TYPE_PIPE != 0 => Type::Unsupported,
            Some(known) => known,
            None if has_access && !type_name.ends_with('*') => Type::Image,
            None => Type::Unknown,
        };
        let is_const = space == Space::Global && qualifiers & CL_KERNEL_ARG_TYPE_CONST != 0;
        let name = info(CL_KERNEL_ARG_NAME)?.text();
        Ok(Self { name, type_name, space, is_const, resolved, layout: None })
    }

    fn undescribed() -> Self {
        Self {
            name: String::new(),
            type_name: String::new(),
            space: Space::Unknown,
            is_const: false,
            resolved: Type::Unknown,
            layout: None,
        }
    }

    /// Returns whether a kernel may write to the memory that it is given here.
    pub(crate) fn is_writable(&self) -> bool {
        !self.is_const && self.space != Space::Constant
    }

    /// Returns the `sizeof` of what it holds or points to, where that is known.
    pub fn element_size(&self) -> Option<usize> {
        let size = self.resolved.size().or(self.layout.as_ref().map(|layout| layout.size));
        size.filter(|size| *size > 0)
    }

    /// Whether only the compiler knows what it takes. The type of `local` memory matters only
    /// where launches are checked.
    pub(crate) fn needs_probe(&self, is_checked: bool) -> bool {
        let is_built_in = Type::named(&self.type_name).is_some();
        self.resolved == Type::Unknown
            && match self.space {
                Space::Private => true,
                Space::Global | Space::Constant => !is_built_in,
                Space::Local => is_checked && !is_built_in,
                Space::Unknown => false,
            }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = match self.space {
            Space::Unknown => return f.write_str("?"),
            Space::Global if self.resolved != Type::Image => "global ",
            Space::Constant => "constant ",
            Space::Local => "local ",
            Space::Global | Space::Private => "",
        };
        write!(
            f,
            "{space}{}{} {}",
            if self.is_const { "const " } else { "" },
            self.type_name,
            self.name
        )
    }
}

/// A kernel's name and parameters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// The kernel's name.
    pub name: String,
    /// Its parameters, in order.
    pub parameters: Vec<Parameter>,
}

impl Signature {
    /// Asks the driver. Without `described`, as before OpenCL 1.2, only the count is known.
    ///
    /// # Safety
    /// With `described`, the kernel's devices have OpenCL 1.2.
    pub(super) unsafe fn query(kernel: &Kernel, name: &str, described: bool) -> Result<Self> {
        let count = kernel.info(CL_KERNEL_NUM_ARGS)?.number()? as u32;
        let parameter = |index| {
            // SAFETY: the caller's promise.
            let known = described.then(|| unsafe { Parameter::query(kernel, index) }.ok());
            known.flatten().unwrap_or_else(Parameter::undescribed)
        };
        Ok(Self { name: name.to_owned(), parameters: (0..count).map(parameter).collect() })
    }

    /// Returns how messages refer to an argument: `saxpy(float a): argument 0 'a'`.
    pub fn argument(&self, index: usize) -> String {
        match self.parameters[index].name.as_str() {
            "" => format!("{self}: argument {index}"),
            name => format!("{self}: argument {index} '{name}'"),
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(Parameter::to_string).collect();
        write!(f, "{}({})", self.name, parameters.join(", "))
    }
}
