//! A kernel argument, as it is given and as the kernel remembers it.

use std::sync::{Arc, Weak};

use anyhow::Result;
use smallvec::SmallVec;

use crate::context::Context;
use crate::driver;
use crate::memory::{Allocation, Buffer, Image, Sampler};

/// What a parameter is set to.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// The bytes of a scalar, vector or struct.
    Value(&'a [u8]),
    /// A null pointer.
    Null,
    /// The target of a `global` or `constant` pointer.
    Buffer(&'a Arc<Buffer>),
    /// An image.
    Image(&'a Arc<Image>),
    /// A sampler.
    Sampler(&'a Arc<Sampler>),
    /// Bytes of local memory for each work-group.
    Local(u64),
    /// Bytes of local memory for each work-item.
    LocalPerItem(u64),
}

impl Argument<'_> {
    /// Returns the context that it belongs to, if it is an object.
    #[inline]
    pub(super) fn context(&self) -> Option<&Arc<Context>> {
        match self {
            Self::Buffer(buffer) => Some(buffer.allocation.context()),
            Self::Image(image) => Some(image.allocation.context()),
            Self::Sampler(sampler) => Some(&sampler.context),
            _ => None,
        }
    }

    /// Gives it to the driver.
    ///
    /// # Safety
    /// The caller holds the kernel's lock, and the argument suits the parameter.
    #[inline]
    pub(super) unsafe fn send(self, kernel: &driver::Kernel, index: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Self::Value(bytes) => kernel.set_value(index, bytes),
                Self::Null => kernel.set_memory(index, None),
                Self::Buffer(buffer) => kernel.set_memory(index, buffer.handle()),
                Self::Image(image) => kernel.set_memory(index, image.handle()),
                Self::Sampler(sampler) => kernel.set_sampler(index, &sampler.handle),
                // OpenCL refuses a size of 0. A size past the device's limit is refused at launch.
                Self::Local(bytes) => {
                    kernel.set_local(index, bytes.clamp(1, u32::MAX.into()) as usize)
                }
                // The size is known only at launch.
                Self::LocalPerItem(_) => Ok(()),
            }
        }
    }
}

/// An object that a launch keeps alive.
pub(super) enum Object {
    Buffer(Arc<Buffer>),
    Image(Arc<Image>),
    Sampler(Arc<Sampler>),
}

impl Object {
    #[inline]
    pub(super) fn allocation(&self) -> Option<&Allocation> {
        match self {
            Self::Buffer(buffer) => Some(&buffer.allocation),
            Self::Image(image) => Some(&image.allocation),
            Self::Sampler(_) => None,
        }
    }

    pub(super) fn argument(&self) -> Argument<'_> {
        match self {
            Self::Buffer(buffer) => Argument::Buffer(buffer),
            Self::Image(image) => Argument::Image(image),
            Self::Sampler(sampler) => Argument::Sampler(sampler),
        }
    }
}

/// What a parameter was last set to. It keeps no object alive, so closing a buffer frees it.
#[derive(Clone, Default)]
pub(super) enum Remembered {
    #[default]
    Unset,
    Value(SmallVec<[u8; 16]>),
    Null,
    Buffer(Weak<Buffer>),
    Image(Weak<Image>),
    Sampler(Weak<Sampler>),
    Local(u64),
    LocalPerItem(u64),
}

impl Remembered {
    #[inline]
    pub(super) fn of(argument: Argument) -> Self {
        match argument {
            Argument::Value(bytes) => Self::Value(SmallVec::from_slice(bytes)),
            Argument::Null => Self::Null,
            Argument::Buffer(buffer) => Self::Buffer(Arc::downgrade(buffer)),
            Argument::Image(image) => Self::Image(Arc::downgrade(image)),
            Argument::Sampler(sampler) => Self::Sampler(Arc::downgrade(sampler)),
            Argument::Local(bytes) => Self::Local(bytes),
            Argument::LocalPerItem(bytes) => Self::LocalPerItem(bytes),
        }
    }

    /// A weak reference keeps an address from being reused, so addresses can be compared.
    #[inline]
    pub(super) fn is(&self, argument: Argument) -> bool {
        match (self, argument) {
            (Self::Value(old), Argument::Value(new)) => old[..] == *new,
            (Self::Null, Argument::Null) => true,
            (Self::Buffer(old), Argument::Buffer(new)) => old.as_ptr() == Arc::as_ptr(new),
            (Self::Image(old), Argument::Image(new)) => old.as_ptr() == Arc::as_ptr(new),
            (Self::Sampler(old), Argument::Sampler(new)) => old.as_ptr() == Arc::as_ptr(new),
            (Self::Local(old), Argument::Local(new))
            | (Self::LocalPerItem(old), Argument::LocalPerItem(new)) => *old == new,
            _ => false,
        }
    }

    /// Returns the object, or None if it is not one or has been dropped.
    #[inline]
    pub(super) fn object(&self) -> Option<Object> {
        match self {
            Self::Buffer(buffer) => buffer.upgrade().map(Object::Buffer),
            Self::Image(image) => image.upgrade().map(Object::Image),
            Self::Sampler(sampler) => sampler.upgrade().map(Object::Sampler),
            _ => None,
        }
    }

    /// Gives `use_it` the argument, unless it is unset or its object has been dropped.
    pub(super) fn recall<T>(&self, use_it: impl FnOnce(Argument) -> T) -> Option<T> {
        Some(match self {
            Self::Value(bytes) => use_it(Argument::Value(bytes)),
            Self::Null => use_it(Argument::Null),
            Self::Local(bytes) => use_it(Argument::Local(*bytes)),
            Self::LocalPerItem(bytes) => use_it(Argument::LocalPerItem(*bytes)),
            _ => use_it(self.object()?.argument()),
        })
    }
}
