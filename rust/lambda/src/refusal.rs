//! Why code can't run on a device, where that code is, and what to write instead.

use std::fmt;

/// The result of every step of a translation.
pub type Result<T> = std::result::Result<T, Refusal>;

/// A line of the user's source, as a stack trace would name it.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Place {
    /// The class's binary name, such as `demo.Main$Point`.
    pub class: String,
    /// The method's name.
    pub method: String,
    /// The source file's name, unless the class was compiled without it.
    pub file: Option<String>,
    /// The line, unless the class was compiled without line numbers.
    pub line: Option<u16>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}"),
            _ => write!(f, "{}.{}", self.class, self.method),
        }
    }
}

/// The reason why a request wasn't translated.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// What the code does that a device can't.
    pub problem: String,
    /// What to write instead.
    pub advice: String,
    /// Where the problem is, followed by the calls that lead there.
    pub places: Vec<Place>,
}

impl Refusal {
    /// Returns a refusal that has no place yet.
    pub fn new(problem: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { problem: problem.into(), advice: advice.into(), places: Vec::new() }
    }

    /// Returns the refusal of a class file that no Java compiler would have written.
    pub(crate) fn damaged(detail: impl fmt::Display) -> Self {
        Self::new(format!("the class file is damaged ({detail})"), "compile it again")
    }

    pub(crate) fn lacks_doubles() -> Self {
        Self::new(
            "the code computes with double, which this device lacks",
            "use floats, with literals such as 0.5f and the functions of CLMath",
        )
    }

    /// Adds the place of the problem, or else of the next caller, if that place is known.
    pub(crate) fn at(mut self, place: Option<Place>) -> Self {
        self.places.extend(place);
        self
    }
}

impl From<noak::error::DecodeError> for Refusal {
    fn from(error: noak::error::DecodeError) -> Self {
        Self::damaged(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = self.places.first() {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}; {}", self.problem, self.advice)?;
        self.places.iter().skip(1).try_for_each(|caller| write!(f, "\n  called from {caller}"))
    }
}

impl std::error::Error for Refusal {}

/// Returns from the enclosing function with a [`Refusal`]. Both texts are format strings.
macro_rules! refuse {
    ($problem:literal, $advice:literal $(,)?) => {
        return Err($crate::refusal::Refusal::new(format!($problem), format!($advice)))
    };
}

pub(crate) use refuse;
