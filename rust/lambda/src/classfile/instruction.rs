//! The JVM's two hundred opcodes, reduced to the few kinds that differ in meaning.
//!
//! The translator knows the type of every value, so an instruction says nothing of its operands'
//! types. A jump's target is an index into the method's instructions.

use super::{Descriptor, Scalar};
use crate::request::Lambda;

/// A number that is known when the code is translated.
#[derive(Clone, Copy, Debug)]
pub enum Constant {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
}

impl Constant {
    /// Returns the constant that has an integer's value, or a floating-point number's bits.
    pub fn from_bits(scalar: Scalar, bits: i64) -> Self {
        match scalar {
            Scalar::Long => Self::Long(bits),
            Scalar::Float => Self::Float(f32::from_bits(bits as u32)),
            Scalar::Double => Self::Double(f64::from_bits(bits as u64)),
            _ => Self::Int(bits as i32),
        }
    }

    pub fn to_bits(self) -> i64 {
        match self {
            Self::Int(value) => value.into(),
            Self::Long(value) => value,
            Self::Float(value) => value.to_bits().into(),
            Self::Double(value) => value.to_bits() as i64,
        }
    }

    pub fn scalar(self) -> Scalar {
        match self {
            Self::Int(_) => Scalar::Int,
            Self::Long(_) => Scalar::Long,
            Self::Float(_) => Scalar::Float,
            Self::Double(_) => Scalar::Double,
        }
    }
}

/// Constants are equal if their bits are, which tells 0 from −0, and makes a NaN equal itself.
impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.scalar() == other.scalar() && self.to_bits() == other.to_bits()
    }
}

/// An operator that makes one number of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
}

/// An operator that compares two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Relation {
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::LessOrEqual => a <= b,
            Self::Greater => a > b,
            Self::GreaterOrEqual => a >= b,
        }
    }

    /// Returns the relation that holds when this one doesn't, as long as neither side is NaN.
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }
}

/// A field or a method, as code refers to it.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Member {
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

/// How a call finds its method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    /// There is no receiver.
    Static,
    /// The named class has the method, as for a constructor or a call through `super`.
    Special,
    /// The receiver's class decides.
    Virtual,
}

#[derive(Clone, Debug)]
pub enum Instruction {
    Nothing,
    Push(Constant),
    PushString(String),
    Load(usize),
    Store(usize),
    Increment(usize, i32),
    /// Drops this many words from the stack. A `long` or a `double` is two words.
    Pop(usize),
    /// Copies the top `words` of the stack to beneath the `under` words below them.
    Duplicate {
        words: usize,
        under: usize,
    },
    Swap,
    Arithmetic(Arithmetic),
    Negate,
    Convert(Scalar),
    /// Compares two numbers to −1, 0 or 1, or to the given value if one is NaN.
    Compare(i32),
    Jump(usize),
    /// Jumps if the relation holds between two integers.
    JumpIf(Relation, usize),
    /// Jumps if the relation holds between an integer and 0.
    JumpIfZero(Relation, usize),
    /// Jumps if the relation holds between a reference and null.
    JumpIfNull(Relation, usize),
    Switch {
        cases: Vec<(i32, usize)>,
        default: usize,
    },
    Return {
        has_value: bool,
    },
    NewArray(Descriptor),
    ArrayLength,
    LoadElement,
    StoreElement,
    New(String),
    GetField(Member),
    PutField(Member),
    GetStatic(Member),
    PutStatic(Member),
    Invoke(Dispatch, Member),
    /// Makes a lambda of the given number of captured values.
    NewLambda(Box<Lambda>, usize),
    /// Runs the `equals` or `hashCode` that the compiler gives every record.
    RecordMethod(String),
    InstanceOf(String),
    CheckCast(String),
    /// Something that has no meaning on a device, and what to write instead.
    Unsupported {
        problem: &'static str,
        advice: &'static str,
    },
}

impl Instruction {
    /// Returns the targets of its jumps, for changing them.
    pub(super) fn targets_mut(&mut self) -> Vec<&mut usize> {
        match self {
            Self::Jump(target)
            | Self::JumpIf(_, target)
            | Self::JumpIfZero(_, target)
            | Self::JumpIfNull(_, target) => vec![target],
            Self::Switch { cases, default } => {
                cases.iter_mut().map(|(_, target)| target).chain([default]).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns where it may lead from `index`, unless it just goes on to the next instruction.
    pub fn successors(&self, index: usize) -> Option<Vec<usize>> {
        match self {
            Self::Jump(target) => Some(vec![*target]),
            Self::JumpIf(_, target) | Self::JumpIfZero(_, target) | Self::JumpIfNull(_, target) => {
                Some(vec![*target, index + 1])
            }
            Self::Switch { cases, default } => {
                Some(cases.iter().map(|(_, target)| *target).chain([*default]).collect())
            }
            Self::Return { .. } | Self::Unsupported { .. } => Some(Vec::new()),
            _ => None,
        }
    }
}
