//! Reads the kernel arguments that `PackedArguments.java` has checked and written to an array.
//! Walking boxed values through JNI would cost more than setting them does.
//!
//! Each argument is a 32-bit [`Kind`], a 32-bit size, and that many bytes: the value itself, or a
//! 64-bit id or count.

use anyhow::{Context as _, Result};
use bytemuck::{cast_slice_mut, pod_read_unaligned};
use clu_core::fail;
use clu_core::kernel::{Argument, Kernel};
use jni::JNIEnv;
use jni::objects::JByteArray;
use smallvec::{SmallVec, smallvec};

use super::handle::{self, Entry};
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

pub type Arguments = SmallVec<[Argument; 8]>;

impl Packed<'_> {
    /// Reads the first `size` bytes, as the arguments of `kernel` from index `first` on.
    #[inline]
    pub fn unpack(
        &self,
        env: &JNIEnv,
        size: u32,
        kernel: &Kernel,
        first: usize,
    ) -> Result<Arguments> {
        let mut arguments = Arguments::new();
        if size == 0 {
            return Ok(arguments);
        }
        let mut bytes: SmallVec<[u8; 256]> = smallvec![0; size as usize];
        env.get_byte_array_region(<&JByteArray>::from(&self.0), 0, cast_slice_mut(&mut bytes))?;
        let mut rest = &bytes[..];
        while let Some((header, after)) = rest.split_first_chunk::<8>() {
            let [kind, length]: [i32; 2] = pod_read_unaligned(header);
            let content;
            (content, rest) =
                after.split_at_checked(length as usize).context("an argument is cut")?;
            arguments.push(match Kind::from_ordinal(kind)? {
                Kind::Value => Argument::value(content),
                Kind::Null => Argument::Null,
                Kind::Object => {
                    object(pod_read_unaligned(content), kernel, first + arguments.len())?
                }
                Kind::Local => Argument::Local(pod_read_unaligned(content)),
                Kind::LocalPerItem => Argument::LocalPerItem(pod_read_unaligned(content)),
            });
        }
        Ok(arguments)
    }
}

#[inline]
fn object(id: i64, kernel: &Kernel, index: usize) -> Result<Argument> {
    Ok(match handle::find(id) {
        Some(Entry::Buffer(buffer)) => Argument::Buffer(buffer),
        Some(Entry::Image(image)) => Argument::Image(image),
        Some(Entry::Sampler(sampler)) => Argument::Sampler(sampler),
        _ => fail!(State, "{} has been closed", kernel.signature().argument(index)),
    })
}
