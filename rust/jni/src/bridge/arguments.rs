//! Reads the kernel arguments that `PackedArguments.java` has checked and written to an array.
//! Walking boxed values through JNI would cost more than setting them does.
//!
//! Each argument is a 32-bit [`Kind`], a 32-bit size, and that many bytes: the value itself, or a
//! 64-bit id or count.

use std::iter;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use bytemuck::pod_read_unaligned;
use clu_core::fail;
use clu_core::kernel::{Argument, Kernel, LockedKernel};
use jni::JNIEnv;
use smallvec::SmallVec;

use super::handle::{Entry, Table};
use super::objects::{JavaEnum, java_enum, opaque};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Value,
    Null,
    Object,
    Local,
    LocalPerItem,
}

java_enum!(Kind = "internal/PackedArguments$Kind" { Value, Null, Object, Local, LocalPerItem });

opaque! {
    /// An array that starts with packed arguments.
    Packed = "[B"
}

impl Packed<'_> {
    /// Sets the arguments of `kernel` from index `first` on, from the first `size` bytes, and then
    /// gives the kernel to `then` without unlocking it.
    #[inline]
    pub fn set<T>(
        &self,
        env: &JNIEnv,
        size: u32,
        kernel: &Arc<Kernel>,
        first: usize,
        then: impl FnOnce(LockedKernel) -> Result<T>,
    ) -> Result<T> {
        if size == 0 {
            return then(kernel.lock());
        }
        let mut bytes = SmallVec::<[u8; 256]>::from_elem(0, size as usize);
        let raw = env.get_raw();
        // SAFETY: the array has `size` bytes, so this can't throw. The `jni` crate would ask the
        // JVM whether it had, which costs as much again.
        unsafe {
            let copy = (**raw).GetByteArrayRegion.context("GetByteArrayRegion")?;
            copy(raw, self.0.as_raw(), 0, size as i32, bytes.as_mut_ptr().cast());
        }
        let mut locked = kernel.lock();
        set_all(kernel, &mut locked, first, &bytes)?;
        then(locked)
    }
}

/// The arguments borrow their objects from the table, which saves counting references.
#[inline]
fn set_all(kernel: &Kernel, locked: &mut LockedKernel, first: usize, bytes: &[u8]) -> Result<()> {
    let table = Table::read();
    let mut arguments = SmallVec::<[Argument; 16]>::new();
    for (index, (kind, content)) in (first..).zip(entries(bytes)) {
        arguments.push(match kind {
            Kind::Value => Argument::Value(content),
            Kind::Null => Argument::Null,
            Kind::Local => Argument::Local(pod_read_unaligned(content)),
            Kind::LocalPerItem => Argument::LocalPerItem(pod_read_unaligned(content)),
            Kind::Object => match table.find(pod_read_unaligned(content)) {
                Some(Entry::Buffer(buffer)) => Argument::Buffer(buffer),
                Some(Entry::Image(image)) => Argument::Image(image),
                Some(Entry::Sampler(sampler)) => Argument::Sampler(sampler),
                _ => fail!(State, "{} has been closed", kernel.signature().argument(index)),
            },
        });
    }
    // SAFETY: Java has checked each argument against the kernel's signature.
    unsafe { locked.set(first, &arguments) }
}

/// Lists each argument's kind and content.
#[inline]
fn entries(mut bytes: &[u8]) -> impl Iterator<Item = (Kind, &[u8])> {
    iter::from_fn(move || {
        let (header, rest) = bytes.split_first_chunk::<8>()?;
        let [kind, length]: [u32; 2] = pod_read_unaligned(header);
        let (content, rest) = rest.split_at(length as usize);
        bytes = rest;
        Some((Kind::VARIANTS[kind as usize].0, content))
    })
}
