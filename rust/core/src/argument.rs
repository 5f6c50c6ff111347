//! A kernel argument, as it is given and as the kernel remembers it.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr;
use std::sync::{Arc, Weak};

use opencl3::types::cl_kernel;
use smallvec::SmallVec;

use crate::buffer::Buffer;
use crate::context::Context;
use crate::driver::call;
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

/// The arguments that the driver would read as what they are. Given the wrong kind, drivers follow
/// a number as a pointer, or copy past the end of a value.
#[derive(Default)]
pub(crate) struct Accepted {
    value_sizes: Range<usize>,
    buffer: bool,
    image: bool,
    sampler: bool,
    local: bool,
}

impl Accepted {
    pub(crate) fn by(parameter: &Parameter) -> Self {
        let (nothing, any_size) = (Self::default(), 1..usize::MAX);
        match (parameter.space, &parameter.resolved) {
            (Space::Unknown, _) => Self {
                value_sizes: any_size,
                buffer: true,
                image: true,
                sampler: true,
                local: true,
            },
            (_, Type::Unsupported) => nothing,
            (_, Type::Image) => Self { image: true, ..nothing },
            (_, Type::Sampler) => Self { sampler: true, ..nothing },
            (Space::Private, resolved) => Self {
                value_sizes: resolved.size().map_or(any_size, |size| size..size + 1),
                ..nothing
            },
            (Space::Global | Space::Constant, _) => Self { buffer: true, ..nothing },
            (Space::Local, _) => Self { local: true, ..nothing },
        }
    }

    #[inline(always)]
    pub(crate) fn includes(&self, argument: Argument) -> bool {
        match argument {
            Argument::Value(bytes) => self.value_sizes.contains(&bytes.len()),
            Argument::Buffer(buffer) if buffer.is_image => self.image,
            Argument::Buffer(_) | Argument::Null => self.buffer,
            Argument::Sampler(_) => self.sampler,
            Argument::Local(_) | Argument::LocalPerItem(_) => self.local,
        }
    }
}

impl<'a> Argument<'a> {
    #[inline(always)]
    pub(crate) fn context(&self) -> Option<&'a Arc<Context>> {
        match self {
            Self::Buffer(buffer) => Some(&buffer.context),
            Self::Sampler(sampler) => Some(&sampler.context),
            _ => None,
        }
    }

    /// # Safety
    /// The caller holds the kernel's lock, and the argument suits the parameter.
    #[inline(always)]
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

        call!(clSetKernelArg(kernel, index as u32, size, value))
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
    #[inline(always)]
    pub(crate) fn is(&self, argument: Argument) -> bool {
        match argument {
            Argument::Value(new) => matches!(self, Self::Value(old) if same_bytes(old, new)),
            Argument::Null => matches!(self, Self::Null),
            Argument::Buffer(new) => {
                matches!(self, Self::Buffer(old) if old.as_ptr() == Arc::as_ptr(new))
            }
            Argument::Sampler(new) => {
                matches!(self, Self::Sampler(old) if old.as_ptr() == Arc::as_ptr(new))
            }
            Argument::Local(new) => matches!(self, Self::Local(old) if *old == new),
            Argument::LocalPerItem(new) => matches!(self, Self::LocalPerItem(old) if *old == new),
        }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, argument: Argument) {
        *self = match (&mut *self, argument) {
            (Self::Value(old), Argument::Value(new)) if old.len() == 4 && new.len() == 4 => {
                return old[..4].copy_from_slice(&new[..4]);
            }
            (Self::Buffer(old), Argument::Buffer(new)) => return *old = Arc::downgrade(new),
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
#[inline(always)]
fn same_bytes(old: &[u8], new: &[u8]) -> bool {
    match (<[u8; 4]>::try_from(old), <[u8; 4]>::try_from(new)) {
        (Ok(old), Ok(new)) => old == new,
        _ => old == new,
    }
}
