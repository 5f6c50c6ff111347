//! Reads the kernel arguments that `PackedArguments.java` has checked and written to an array.
//! Walking boxed values through JNI would cost more than setting them does.
//!
//! Each argument is a 32-bit [`Kind`], a 32-bit size, and that many bytes: the value itself, or a
//! 64-bit id or count.

use std::iter;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use bytemuck::{cast_slice_mut, pod_read_unaligned};
use clu_core::fail;
use clu_core::kernel::{Argument, Kernel, LockedKernel, Object};
use jni::JNIEnv;
use jni::objects::JByteArray;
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
        env.get_byte_array_region(<&JByteArray>::from(&self.0), 0, cast_slice_mut(&mut bytes))?;

        // The objects are all found first, so that the table is unlocked before the kernel is locked.
        let mut objects = SmallVec::<[Object; 8]>::new();
        let table = Table::read();
        for (index, (_, id)) in
            (first..).zip(entries(&bytes)).filter(|(_, (kind, _))| *kind == Kind::Object)
        {
            objects.push(match table.find(pod_read_unaligned(id)) {
                Some(Entry::Buffer(buffer)) => Object::Buffer(buffer.clone()),
                Some(Entry::Image(image)) => Object::Image(image.clone()),
                Some(Entry::Sampler(sampler)) => Object::Sampler(sampler.clone()),
                _ => fail!(State, "{} has been closed", kernel.signature().argument(index)),
            });
        }
        drop(table);

        let (mut arguments, mut objects) = (SmallVec::<[Argument; 16]>::new(), objects.iter());
        for (kind, content) in entries(&bytes) {
            arguments.push(match kind {
                Kind::Value => Argument::Value(content),
                Kind::Null => Argument::Null,
                Kind::Object => Argument::Object(objects.next().context("an object is missing")?),
                Kind::Local => Argument::Local(pod_read_unaligned(content)),
                Kind::LocalPerItem => Argument::LocalPerItem(pod_read_unaligned(content)),
            });
        }
        let mut locked = kernel.lock();
        // SAFETY: Java has checked each argument against the kernel's signature.
        unsafe { locked.set(first, &arguments) }?;
        then(locked)
    }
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
