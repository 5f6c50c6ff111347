//! A kernel argument, as it is given and as the kernel remembers it.

use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, Weak};

use opencl3::kernel::set_kernel_arg;
use opencl3::types::cl_kernel;
use smallvec::SmallVec;

use crate::buffer::Buffer;
use crate::context::Context;
use crate::image::Sampler;
use crate::signature::{Parameter, Space, Type};

/// What a parameter is to be set to.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// The bytes of a scalar, vector or struct.
    Value(&'a [u8]),
    /// A null pointer.
    Null,
    /// A pointer to a buffer, or an image.
    Buffer(&'a Arc<Buffer>),
    /// A sampler.
    Sampler(&'a Arc<Sampler>),
    /// Bytes of local memory for each work-group.
    Local(u64),
    /// Bytes of local memory for each work-item.
    LocalPerItem(u64),
}

impl<'a> Argument<'a> {
    /// Whether the driver would read it as what it is. Given the wrong kind, drivers follow a
    /// number as a pointer, or copy past the end of a value.
    #[inline]
    pub(crate) fn suits(&self, parameter: &Parameter, size: Option<usize>) -> bool {
        match (self, parameter.space, &parameter.resolved) {
            (_, Space::Unknown, _) => true,
            (Self::Sampler(_), _, resolved) => matches!(resolved, Type::Sampler),
            (Self::Buffer(buffer), _, Type::Image) => buffer.is_image,
            (_, _, Type::Image | Type::Sampler | Type::Unsupported) => false,
            (Self::Value(bytes), Space::Private, _) => size.is_none_or(|size| size == bytes.len()),
            (Self::Buffer(buffer), Space::Global | Space::Constant, _) => !buffer.is_image,
            (Self::Null, Space::Global | Space::Constant, _)
            | (Self::Local(_) | Self::LocalPerItem(_), Space::Local, _) => true,
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn context(&self) -> Option<&'a Arc<Context>> {
        match self {
            Self::Buffer(buffer) => Some(buffer.home().context()),
            Self::Sampler(sampler) => Some(&sampler.context),
            _ => None,
        }
    }

    /// # Safety
    /// The caller holds the kernel's lock, and the argument suits the parameter.
    #[inline]
    pub(crate) unsafe fn send(self, kernel: cl_kernel, index: usize) -> Result<(), i32> {
        let handle = match self {
            Self::Buffer(buffer) => buffer.raw(),
            Self::Sampler(sampler) => sampler.raw(),
            _ => ptr::null_mut(),
        };
        let (size, value): (usize, *const c_void) = match self {
            Self::Value(bytes) => (bytes.len(), bytes.as_ptr().cast()),
            Self::Null | Self::Buffer(_) | Self::Sampler(_) => {
                (size_of_val(&handle), (&raw const handle).cast())
            }
            // OpenCL refuses a size of 0. A size past the device's limit is refused at launch.
            Self::Local(bytes) => (bytes.clamp(1, u32::MAX.into()) as usize, ptr::null()),
            // The size is known only at launch.
            Self::LocalPerItem(_) => return Ok(()),
        };
        // SAFETY: `value` points to `size` bytes, or is null for local memory.
        unsafe { set_kernel_arg(kernel, index as u32, size, value) }
    }
}

/// What a parameter was last set to. It keeps no object alive.
#[derive(Clone, Default)]
pub(crate) enum Bound {
    #[default]
    Unset,
    Value(SmallVec<[u8; 16]>),
    Null,
    Buffer(Weak<Buffer>),
    Sampler(Weak<Sampler>),
    Local(u64),
    LocalPerItem(u64),
}

impl Bound {
    /// A weak reference keeps an address from being reused, so addresses can be compared.
    #[inline]
    pub(crate) fn is(&self, argument: Argument) -> bool {
        match (self, argument) {
            (Self::Value(old), Argument::Value(new)) => same_bytes(old, new),
            (Self::Null, Argument::Null) => true,
            (Self::Buffer(old), Argument::Buffer(new)) => old.as_ptr() == Arc::as_ptr(new),
            (Self::Sampler(old), Argument::Sampler(new)) => old.as_ptr() == Arc::as_ptr(new),
            (Self::Local(old), Argument::Local(new))
            | (Self::LocalPerItem(old), Argument::LocalPerItem(new)) => *old == new,
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, argument: Argument) {
        *self = match (&mut *self, argument) {
            (Self::Value(old), Argument::Value(new)) if old.len() == new.len() => {
                return old.copy_from_slice(new);
            }
            (_, Argument::Value(bytes)) => Self::Value(SmallVec::from_slice(bytes)),
            (_, Argument::Null) => Self::Null,
            (_, Argument::Buffer(buffer)) => Self::Buffer(Arc::downgrade(buffer)),
            (_, Argument::Sampler(sampler)) => Self::Sampler(Arc::downgrade(sampler)),
            (_, Argument::Local(bytes)) => Self::Local(bytes),
            (_, Argument::LocalPerItem(bytes)) => Self::LocalPerItem(bytes),
        }
    }

    /// Gives `use_it` the argument, unless it is unset or has been dropped.
    pub(crate) fn with<T>(&self, use_it: impl FnOnce(Argument) -> T) -> Option<T> {
        Some(match self {
            Self::Unset => return None,
            Self::Value(bytes) => use_it(Argument::Value(bytes)),
            Self::Null => use_it(Argument::Null),
            Self::Buffer(buffer) => use_it(Argument::Buffer(&buffer.upgrade()?)),
            Self::Sampler(sampler) => use_it(Argument::Sampler(&sampler.upgrade()?)),
            Self::Local(bytes) => use_it(Argument::Local(*bytes)),
            Self::LocalPerItem(bytes) => use_it(Argument::LocalPerItem(*bytes)),
        })
    }
}

/// Most values are four bytes, which isn't worth a call to `memcmp`.
#[inline]
fn same_bytes(old: &[u8], new: &[u8]) -> bool {
    match (<[u8; 4]>::try_from(old), <[u8; 4]>::try_from(new)) {
        (Ok(old), Ok(new)) => old == new,
        _ => old == new,
    }
}
