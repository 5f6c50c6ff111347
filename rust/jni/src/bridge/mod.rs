//! How values, objects and errors cross between Java and Rust.
//!
//! | In Rust | In Java | See |
//! |---|---|---|
//! | Numbers, strings, vectors, options | Primitives, strings, arrays, null | [`convert`] |
//! | Structs and enums | Records and enums, by name | [`objects`] |
//! | `Arc<T>` of the core | A new id as a result, and a `Handle` as a parameter | [`handle`] |
//! | Errors and panics | Exceptions | [`guard`] |
//!
//! Everything that the Rust side assumes about a Java class is declared through these, and so ends
//! up in the [`manifest`].

pub mod arguments;
pub mod array;
mod convert;
mod copier;
mod guard;
pub mod handle;
pub mod host;
pub mod logger;
pub mod manifest;
pub mod objects;
pub mod source;
pub mod spans;

pub use self::convert::{FromJava, FromObject, ToJava, ToObject};
pub use self::guard::guard;
