//! The types of values on the device.
//!
//! They are more exact than Java's declared types. Every record is final and every lambda is known,
//! so the translator always knows a value's class, and no call is dispatched at run time.

use indexmap::IndexSet;

use crate::classfile::Scalar;
use crate::refusal::Refusal;
use crate::request::Lambda;

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// A box, which on the device is just the number in it.
    Boxed(Scalar),
    /// A record or a lambda, held by value.
    Struct(StructId),
    /// A pointer to the storage of a local array.
    Array(Array),
    /// The elements of an array, held by value.
    Storage(Array),
    /// A captured array: a pointer to read-only global memory, and a length.
    View(Element),
    /// A `CLList`: a pointer to global memory, and a length.
    List(Element),
    /// A record between its `new`, which has this index, and the end of its constructor.
    Unbuilt(usize),
    /// An object that may be passed around but not used. Nothing is written for it.
    Foreign(usize),
}

impl Type {
    pub const INT: Self = Self::Scalar(Scalar::Int);
    pub const LONG: Self = Self::Scalar(Scalar::Long);
    pub const FLOAT: Self = Self::Scalar(Scalar::Float);
    pub const DOUBLE: Self = Self::Scalar(Scalar::Double);

    /// Returns the type that C computes with, if this is a number or its box.
    pub fn number(self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) | Self::Boxed(scalar) => Some(scalar.widened()),
            _ => None,
        }
    }

    /// Returns the type that a value has once it is read from a field or an array.
    pub fn widened(self) -> Self {
        match self {
            Self::Scalar(scalar) => Self::Scalar(scalar.widened()),
            other => other,
        }
    }

    /// Returns how many words of the JVM's stack or locals it takes.
    pub fn words(self) -> usize {
        if self == Self::LONG || self == Self::DOUBLE { 2 } else { 1 }
    }

    /// Returns whether C has no value for it.
    pub fn is_erased(self) -> bool {
        matches!(self, Self::Void | Self::Unbuilt(_) | Self::Foreign(_))
    }
}

/// What an array or a list holds.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Element {
    Scalar(Scalar),
    Record(StructId),
}

impl Element {
    /// Returns its type in memory.
    pub fn stored(self) -> Type {
        match self {
            Self::Scalar(scalar) => Type::Scalar(scalar),
            Self::Record(id) => Type::Struct(id),
        }
    }

    /// Returns its type as an object.
    pub fn boxed(self) -> Type {
        match self {
            Self::Scalar(scalar) => Type::Boxed(scalar),
            Self::Record(id) => Type::Struct(id),
        }
    }
}

/// An array whose length is known.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct Array {
    pub element: Element,
    pub length: usize,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct StructId(pub usize);

/// A record with its components, or a lambda with the values that it captured.
#[derive(Debug, Hash, PartialEq, Eq)]
pub struct Struct {
    /// The record's class, or the lambda's interface.
    pub class: String,
    pub lambda: Option<Lambda>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    /// The lanes of each vector in an array that is marked `@CLVector`, and otherwise 1.
    pub lanes: usize,
}

impl Field {
    /// Returns its type in the struct. A vector of three takes the room of four.
    pub fn padded(&self) -> Type {
        match self.ty {
            Type::Storage(array) if self.lanes == 3 => {
                Type::Storage(Array { length: array.length / 3 * 4, ..array })
            }
            ty => ty,
        }
    }
}

/// An object that has no form on a device.
#[derive(Debug, Hash, PartialEq, Eq)]
pub struct Foreign {
    pub description: String,
    pub advice: String,
}

/// The size and the alignment of a type, in bytes.
#[derive(Clone, Copy)]
pub struct Layout {
    pub size: usize,
    pub alignment: usize,
    /// How many structs nest in it, counting itself.
    pub depth: usize,
}

impl Layout {
    fn flat(size: usize, alignment: usize) -> Self {
        Self { size, alignment, depth: 0 }
    }
}

/// What the indices in a [`Type`] stand for. A struct comes after those that it contains.
#[derive(Default)]
pub struct Types {
    structs: IndexSet<Struct>,
    layouts: Vec<Layout>,
    foreign: IndexSet<Foreign>,
}

impl Types {
    pub fn add_struct(&mut self, new: Struct) -> StructId {
        let mut whole = Layout { size: 0, alignment: 1, depth: 1 };
        for field in new.fields.iter().map(|field| self.field_layout(field)) {
            whole.size = whole.size.next_multiple_of(field.alignment) + field.size;
            whole.alignment = whole.alignment.max(field.alignment);
            whole.depth = whole.depth.max(field.depth + 1);
        }
        let (index, is_new) = self.structs.insert_full(new);
        if is_new {
            whole.size = whole.size.max(1).next_multiple_of(whole.alignment);
            self.layouts.push(whole);
        }
        StructId(index)
    }

    pub fn add_foreign(&mut self, description: &str, advice: &str) -> Type {
        let new = Foreign { description: description.into(), advice: advice.into() };
        Type::Foreign(self.foreign.insert_full(new).0)
    }

    pub fn foreign(&self, index: usize) -> &Foreign {
        &self.foreign[index]
    }

    pub fn layout(&self, ty: Type) -> Layout {
        match ty {
            Type::Scalar(scalar) => Layout::flat(scalar.size(), scalar.size()),
            Type::Boxed(scalar) => self.layout(Type::Scalar(scalar.widened())),
            Type::Struct(id) => self.layouts[id.0],
            Type::Storage(Array { element, length }) => {
                let element = self.layout(element.stored());
                Layout { size: element.size.saturating_mul(length.max(1)), ..element }
            }
            Type::Array(_) => Layout::flat(8, 8),
            Type::View(_) | Type::List(_) => Layout::flat(16, 8),
            Type::Void | Type::Unbuilt(_) | Type::Foreign(_) => Layout::flat(0, 1),
        }
    }

    pub fn field_layout(&self, field: &Field) -> Layout {
        let plain = self.layout(field.padded());
        Layout { alignment: plain.alignment * field.lanes.next_power_of_two(), ..plain }
    }

    /// Returns a type's name for a message.
    pub fn describe(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar.keyword().into(),
            Type::Boxed(scalar) => simple_name(scalar.box_class()).into(),
            Type::Struct(id) if self[id].lambda.is_some() => "a lambda".into(),
            Type::Struct(id) => simple_name(&self[id].class).into(),
            Type::Array(array) | Type::Storage(array) => {
                format!("{}[{}]", self.describe(array.element.stored()), array.length)
            }
            Type::View(element) => format!("a captured {}[]", self.describe(element.stored())),
            Type::List(element) => format!("CLList<{}>", self.describe(element.boxed())),
            Type::Unbuilt(_) => "an unfinished record".into(),
            Type::Foreign(index) => self.foreign[index].description.clone(),
        }
    }

    /// Returns the refusal of a value that isn't what an instruction needs.
    pub fn misuse(&self, ty: Type, needed: &str) -> Refusal {
        match ty {
            Type::Foreign(index) => {
                let Foreign { description, advice } = &self.foreign[index];
                Refusal::new(format!("{description} has no form on a device"), advice)
            }
            _ => Refusal::new(
                format!("{needed} is needed here, but the value is {}", self.describe(ty)),
                "check the casts and the generic types that lead here",
            ),
        }
    }
}

impl std::ops::Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id.0]
    }
}

/// Returns a class's name without its package and the classes round it.
pub fn simple_name(class: &str) -> &str {
    let last = class.rsplit(['/', '$']).find(|part| !part.is_empty()).unwrap_or(class);
    // The compiler numbers a class that is declared inside a method.
    Some(last.trim_start_matches(|c: char| c.is_ascii_digit()))
        .filter(|name| !name.is_empty())
        .unwrap_or(last)
}
