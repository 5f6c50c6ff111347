//! The names that a driver with [`Quirk::RenamedBuiltIns`] gives to kernels and parameters.
//!
//! PoCL renames each built-in function with a macro, which also catches whatever the user has
//! called `length` or `step`.

use super::{Quirk, Quirks};

const PREFIX: &str = "_cl_";

impl Quirks {
    /// Returns the name that the source gave to what the driver calls `name`.
    pub(crate) fn source_name(self, name: &str) -> &str {
        name.strip_prefix(PREFIX).filter(|_| self.has(Quirk::RenamedBuiltIns)).unwrap_or(name)
    }
}
