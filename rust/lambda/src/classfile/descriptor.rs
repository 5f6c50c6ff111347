//! Java's types as a class file writes them, such as `[F` or `(II)V`.

use noak::MString;
use noak::descriptor::{BaseType, MethodDescriptor, TypeDescriptor};

use crate::refusal::Result;

/// One of Java's primitive types.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Scalar {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

impl Scalar {
    const ALL: [Self; 8] = {
        use Scalar::*;
        [Boolean, Byte, Char, Short, Int, Long, Float, Double]
    };

    /// Returns its keyword, its descriptor, the class that boxes it, and its size in bytes.
    fn facts(self) -> (&'static str, char, &'static str, usize) {
        match self {
            Self::Boolean => ("boolean", 'Z', "java/lang/Boolean", 1),
            Self::Byte => ("byte", 'B', "java/lang/Byte", 1),
            Self::Char => ("char", 'C', "java/lang/Character", 2),
            Self::Short => ("short", 'S', "java/lang/Short", 2),
            Self::Int => ("int", 'I', "java/lang/Integer", 4),
            Self::Long => ("long", 'J', "java/lang/Long", 8),
            Self::Float => ("float", 'F', "java/lang/Float", 4),
            Self::Double => ("double", 'D', "java/lang/Double", 8),
        }
    }

    pub fn keyword(self) -> &'static str {
        self.facts().0
    }

    pub fn letter(self) -> char {
        self.facts().1
    }

    pub fn box_class(self) -> &'static str {
        self.facts().2
    }

    pub fn size(self) -> usize {
        self.facts().3
    }

    pub fn boxed_by(class: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scalar| scalar.box_class() == class)
    }

    /// Returns the type that the JVM computes with, which is `int` for the narrower ones.
    pub fn widened(self) -> Self {
        if self.size() < 4 { Self::Int } else { self }
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }
}

/// The declared type of a field, a parameter or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Descriptor {
    Scalar(Scalar),
    /// A class or an interface, by its internal name.
    Object(String),
    Array(Box<Descriptor>),
}

impl Descriptor {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self::from(&TypeDescriptor::parse(&MString::from(text))?))
    }
}

impl From<&TypeDescriptor<'_>> for Descriptor {
    fn from(parsed: &TypeDescriptor) -> Self {
        let base = match parsed.base {
            BaseType::Boolean => Self::Scalar(Scalar::Boolean),
            BaseType::Byte => Self::Scalar(Scalar::Byte),
            BaseType::Char => Self::Scalar(Scalar::Char),
            BaseType::Short => Self::Scalar(Scalar::Short),
            BaseType::Integer => Self::Scalar(Scalar::Int),
            BaseType::Long => Self::Scalar(Scalar::Long),
            BaseType::Float => Self::Scalar(Scalar::Float),
            BaseType::Double => Self::Scalar(Scalar::Double),
            BaseType::Object(class) => Self::Object(class.chars_lossy().collect()),
        };
        (0..parsed.dimensions).fold(base, |element, _| Self::Array(Box::new(element)))
    }
}

/// The declared types of a method.
#[derive(Clone, Debug)]
pub struct Signature {
    pub parameters: Vec<Descriptor>,
    /// None for `void`.
    pub result: Option<Descriptor>,
}

impl Signature {
    pub fn parse(text: &str) -> Result<Self> {
        let text = MString::from(text);
        let parsed = MethodDescriptor::parse(&text)?;
        Ok(Self {
            parameters: parsed.parameters().map(|it| Descriptor::from(&it)).collect(),
            result: parsed.return_type().map(|it| Descriptor::from(&it)),
        })
    }
}
