//! A kernel argument, as it is given and as the kernel remembers it.

use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use crate::buffer::Buffer;
use crate::signature::{Parameter, Space, Type};

/// What a parameter is to be set to.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// The bytes of a scalar, vector or struct.
    Value(&'a [u8]),
    /// A null pointer.
    Null,
    /// A pointer to a buffer.
    Buffer(&'a Arc<Buffer>),
    /// Bytes of local memory for each work-group.
    Local(u64),
    /// Bytes of local memory for each work-item.
    LocalPerItem(u64),
}

impl Argument<'_> {
    /// Whether the driver would read it as what it is. Given the wrong kind, drivers follow a
    /// number as a pointer, or copy past the end of a value.
    #[inline]
    pub(crate) fn suits(&self, parameter: &Parameter, size: Option<usize>) -> bool {
        match (self, parameter.space) {
            (_, Space::Unknown) => true,
            (Self::Value(bytes), Space::Private) => {
                size.map_or(parameter.resolved == Type::Unknown, |size| size == bytes.len())
            }
            (Self::Null | Self::Buffer(_), Space::Global | Space::Constant) => {
                !matches!(parameter.resolved, Type::Image | Type::Unsupported)
            }
            (Self::Local(_) | Self::LocalPerItem(_), Space::Local) => true,
            _ => false,
        }
    }
}

/// What a parameter was last set to. It doesn't keep a buffer alive.
#[derive(Clone, Default)]
pub(crate) enum Bound {
    #[default]
    Unset,
    Value(SmallVec<[u8; 16]>),
    Null,
    Buffer(Weak<Buffer>),
    Local(u64),
    LocalPerItem(u64),
}

impl Bound {
    #[inline]
    pub(crate) fn is(&self, argument: Argument) -> bool {
        match (self, argument) {
            (Self::Value(old), Argument::Value(new)) => old[..] == *new,
            (Self::Null, Argument::Null) => true,
            // The weak reference keeps the address from being reused.
            (Self::Buffer(old), Argument::Buffer(new)) => old.as_ptr() == Arc::as_ptr(new),
            (Self::Local(old), Argument::Local(new))
            | (Self::LocalPerItem(old), Argument::LocalPerItem(new)) => *old == new,
            _ => false,
        }
    }
}

impl From<Argument<'_>> for Bound {
    #[inline]
    fn from(argument: Argument) -> Self {
        match argument {
            Argument::Value(bytes) => Self::Value(SmallVec::from_slice(bytes)),
            Argument::Null => Self::Null,
            Argument::Buffer(buffer) => Self::Buffer(Arc::downgrade(buffer)),
            Argument::Local(bytes) => Self::Local(bytes),
            Argument::LocalPerItem(bytes) => Self::LocalPerItem(bytes),
        }
    }
}
