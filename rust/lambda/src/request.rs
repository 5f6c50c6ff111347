//! What the translator is asked for, what it may ask in turn, and what it answers.

use crate::refusal::{Place, Result};

/// The source of everything that is not in a [`Request`]. Classes have their internal names, such
/// as `demo/Main$Point`.
pub trait Environment {
    /// Returns the bytes of a class, if it can be found.
    fn class_file(&mut self, class: &str) -> Result<Option<Vec<u8>>>;

    /// Describes a static field that the code reads. It is asked once for each field.
    fn static_field(&mut self, class: &str, name: &str) -> Result<StaticField>;
}

/// The value of a static field.
#[derive(Clone, Debug)]
pub enum StaticField {
    /// A primitive that never changes: an integer's value, or a floating-point number's bits.
    Constant(i64),
    /// Any other value. It becomes the job's next argument.
    Argument(Shape),
}

/// All that the translation depends on in a value from the host.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A boxed primitive or a record, by its descriptor. It takes a kernel parameter for each
    /// number in it, and two for each array that is not of a declared length.
    Value(String),
    /// An array, by its elements' descriptor. It takes two parameters: a pointer and a length.
    Array(String),
    /// A `CLList`, by its elements' descriptor. It takes the same two parameters.
    List(String),
    /// A lambda with the values that it captured, whose parameters follow each other.
    Lambda(Box<Lambda>, Vec<Shape>),
    /// An object that has no form on a device. It takes no parameter, and any use is refused.
    Foreign {
        /// What it is, such as "a String".
        description: String,
        /// What to use instead.
        advice: String,
    },
}

/// What a lambda expression or a method reference implements, and with which method.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Lambda {
    /// The functional interface.
    pub interface: String,
    /// The name of that interface's abstract method.
    pub interface_method: String,
    /// How the implementation is invoked: a `reference_kind` of the class file format.
    pub reference_kind: u8,
    /// The class of the implementation.
    pub class: String,
    /// The name of the implementation.
    pub method: String,
    /// The descriptor of the implementation.
    pub descriptor: String,
}

/// The type of one input of an [`Entry`].
#[derive(Clone, Debug)]
pub enum Input {
    /// A boxed primitive or a record, by its descriptor.
    Value(String),
    /// Whatever the earlier entry with this index returns.
    ResultOf(usize),
}

/// A C function to write, which takes the job and its inputs, and calls one of the arguments.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The function's name in C. Names in capitals never collide with the translator's.
    pub name: String,
    /// The index of the argument to call.
    pub argument: usize,
    /// The name of the interface's method, such as `apply`.
    pub method: String,
    /// The descriptor of that method, after erasure.
    pub descriptor: String,
    /// The types that it is called with.
    pub inputs: Vec<Input>,
}

/// Everything that one kernel needs translated.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The values from the host. In C, argument 2 is `job->argument_2`.
    pub arguments: Vec<Shape>,
    /// The functions that the kernel will call.
    pub entries: Vec<Entry>,
    /// The descriptors of more types that the kernel will name.
    pub types: Vec<String>,
    /// Whether the device computes with `double`.
    pub has_doubles: bool,
    /// Whether to hide constants from the driver's compiler. The kernel must then be launched in
    /// one dimension.
    pub hides_constants: bool,
    /// Whether to hide absolute values, on the same terms.
    pub hides_absolutes: bool,
}

/// A type that the kernel's own code can hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueType {
    /// Its descriptor in Java.
    pub descriptor: String,
    /// Its name in C.
    pub name: String,
    /// Its `sizeof`.
    pub size: usize,
}

/// An exception that translated code can report.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Fault {
    /// The exception's internal class name.
    pub class: String,
    /// Its message, where `{index}` and `{length}` stand for those members of the job.
    pub message: String,
}

/// What an [`Entry`] turned out to be.
#[derive(Clone, Debug)]
pub struct EntryResult {
    /// The type that it returns.
    pub value: ValueType,
    /// Where its code starts; none for a reference to one of the JDK's methods.
    pub place: Option<Place>,
}

/// OpenCL C for a [`Request`].
///
/// Besides the entries, the source defines the struct `Job`, which holds the arguments; the macro
/// `JOB_PARAMETERS`, which declares kernel parameters for them, each after a comma; and the macro
/// `JOB_VALUES`, which initialises a `Job` from those parameters.
///
/// Where Java would throw, a function sets `job->fault` and `job->place` and returns at once.
#[derive(Clone, Debug)]
pub struct Translation {
    /// The OpenCL C.
    pub source: String,
    /// One result for each of the request's entries.
    pub entries: Vec<EntryResult>,
    /// One type for each of the request's `types`.
    pub types: Vec<ValueType>,
    /// What `job->fault` means. It counts from 1, and 0 says that all is well.
    pub faults: Vec<Fault>,
    /// What `job->place` means. It counts from 1, and 0 says that the place is unknown.
    pub places: Vec<Place>,
    /// Whether an entry can loop, which suggests that each element is much work.
    pub has_loops: bool,
    /// Whether an entry can set a list's element, so that it matters how often it is called.
    pub writes_lists: bool,
    /// The bytes of local arrays that one call of an entry may need.
    pub private_bytes: usize,
}
