//! A kernel's parameters, as the driver describes them.
//!
//! These types are stored in wrapped binaries, so their serialised form is kept for good.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::driver::Kernel;
use crate::driver::cl::*;

/// OpenCL C's scalar types, with their sizes in bytes.
pub(crate) const SCALARS: [(&str, usize); 11] = [
    ("char", 1),
    ("uchar", 1),
    ("short", 2),
    ("ushort", 2),
    ("int", 4),
    ("uint", 4),
    ("long", 8),
    ("ulong", 8),
    ("half", 2),
    ("float", 4),
    ("double", 8),
];

/// The widths that a number can have; 1 is a scalar.
pub(crate) const LANES: [usize; 6] = [1, 2, 3, 4, 8, 16];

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

/// The type of a value, or the type that a pointer points to, with typedefs resolved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    /// A scalar or a vector.
    Number {
        /// One of OpenCL C's scalar type names.
        scalar: String,
        /// 1 for a scalar.
        lanes: usize,
    },
    /// A struct or union passed by value.
    Struct {
        /// Its `sizeof`.
        size: usize,
    },
    /// Any of the image types.
    Image,
    /// `sampler_t`.
    Sampler,
    /// A pipe or a device-side queue.
    Unsupported,
    /// `void`, a struct behind a pointer, or a name that no compiler could be asked about.
    Unknown,
}

impl Type {
    /// Returns the built-in type called `name`, however the driver spells it.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.trim_end_matches(['*', ' ']);
        let is_qualifier = |word: &&str| {
            ["const", "volatile", "restrict", "global", "constant", "local", "private"]
                .contains(&word.trim_start_matches("__"))
        };
        let words: Vec<_> = name.split_whitespace().filter(|word| !is_qualifier(word)).collect();
        let canonical = match words[..] {
            ["void"] => return Some(Self::Unknown),
            ["sampler_t"] => return Some(Self::Sampler),
            ["queue_t"] => return Some(Self::Unsupported),
            ["unsigned"] => "uint".to_owned(),
            ["signed"] => "int".to_owned(),
            ["unsigned", base] | ["unsigned", base, "int"] => format!("u{base}"),
            ["signed", base] | [base @ ("short" | "long"), "int"] | [base] => base.to_owned(),
            _ => return None,
        };
        let scalar = canonical.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = match &canonical[scalar.len()..] {
            "" => 1,
            digits => *LANES[1..].iter().find(|lanes| lanes.to_string() == digits)?,
        };
        SCALARS
            .iter()
            .any(|(known, _)| *known == scalar)
            .then(|| Self::Number { scalar: scalar.to_owned(), lanes })
    }

    /// Returns its `sizeof`, where that is known. A vector of three is as large as one of four.
    pub fn size(&self) -> Option<usize> {
        match self {
            Self::Number { scalar, lanes } => SCALARS
                .iter()
                .find(|(name, _)| name == scalar)
                .map(|(_, size)| size * lanes.next_power_of_two()),
            Self::Struct { size } => Some(*size),
            _ => None,
        }
    }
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
        Ok(Self { name: info(CL_KERNEL_ARG_NAME)?.text(), type_name, space, is_const, resolved })
    }

    fn undescribed() -> Self {
        Self {
            name: String::new(),
            type_name: String::new(),
            space: Space::Unknown,
            is_const: false,
            resolved: Type::Unknown,
        }
    }

    /// Whether only the compiler knows what it takes. A pointer to a struct takes any buffer, and
    /// `local` memory has no type to check.
    pub(crate) fn needs_probe(&self) -> bool {
        let is_record =
            self.type_name.starts_with("struct ") || self.type_name.starts_with("union ");
        self.resolved == Type::Unknown
            && match self.space {
                Space::Private => true,
                Space::Global | Space::Constant => {
                    !is_record && Type::named(&self.type_name).is_none()
                }
                Space::Local | Space::Unknown => false,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_types_are_known_in_any_spelling() {
        for (name, scalar, lanes) in [
            ("float", "float", 1),
            ("float4*", "float", 4),
            ("unsigned", "uint", 1),
            ("unsigned char *", "uchar", 1),
            ("signed char", "char", 1),
            ("unsigned long int", "ulong", 1),
            ("short int", "short", 1),
            ("__global const ushort16*", "ushort", 16),
        ] {
            assert_eq!(
                Type::named(name),
                Some(Type::Number { scalar: scalar.into(), lanes }),
                "{name}"
            );
        }
    }

    #[test]
    fn names_that_only_resemble_built_in_types_are_not() {
        for name in [
            "float5",
            "float1",
            "float04",
            "myfloat",
            "int_pair",
            "struct float4x4",
            "uint32_t",
            "struct int",
            "",
        ] {
            assert_eq!(Type::named(name), None, "{name}");
        }
    }

    #[test]
    fn three_lanes_take_the_room_of_four() {
        assert_eq!(Type::named("double3").unwrap().size(), Some(32));
    }
}
