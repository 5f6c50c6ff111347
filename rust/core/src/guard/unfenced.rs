//! Takes the place of `fenced.rs` on the systems where CLU doesn't catch faults.

use super::{Stray, Term};

/// No value of this type can be made.
pub(crate) enum Fenced {}

impl Fenced {
    pub(crate) fn zeroed(_size: usize, _alignment: usize, _term: Term) -> Option<Self> {
        None
    }

    pub(crate) fn bytes(&self) -> *mut [u8] {
        match *self {}
    }

    pub(crate) unsafe fn arm(&self) {}

    pub(crate) unsafe fn inspect(&self) -> Option<Stray> {
        None
    }
}
