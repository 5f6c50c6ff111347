//! The types of kernels' parameters.
//!
//! These are stored in wrapped binaries, so their serialised form is kept for good.

use serde::{Deserialize, Serialize};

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
    /// A struct or union that is passed by value, or is a member of another.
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

/// How the compiler lays a struct or a union out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Its `sizeof`, which is not 0.
    pub size: usize,
    /// The members whose names could be found. A nested struct is followed by its own.
    pub members: Vec<Member>,
}

/// A member of a struct, or of a struct inside that. An array's members are its first element's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Its name, after those of the members that it lies in: `velocity.x`.
    pub path: String,
    /// The bytes from the start of the outermost struct.
    pub offset: usize,
    /// Its `sizeof`.
    pub size: usize,
    /// Its type, or that of its elements if it is an array.
    pub element: Type,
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
