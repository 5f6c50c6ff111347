//! The block of memory in which `Arguments.java` leaves a kernel's checked arguments.
//!
//! Each parameter has a slot: a 32-bit tag, a 32-bit size, and then the value, an id or a byte count.

use std::ops::Range;
use std::slice;

use anyhow::Result;
use bytemuck::pod_read_unaligned;
use clu_core::argument::Argument;

use clu_core::signature::{Parameter, Signature, Space};
use jni::JNIEnv;
use jni::objects::{GlobalRef, JByteBuffer};

const HEADER: usize = 8;
/// The room for a value whose size isn't known: the least that OpenCL promises for all arguments together.
const UNKNOWN_SIZE: usize = 1024;

const VALUE: u32 = 0;
const NULL: u32 = 1;
const OBJECT: u32 = 2;
const LOCAL: u32 = 3;
const LOCAL_PER_ITEM: u32 = 4;

/// Where each parameter's slot starts, and then where the last one ends.
pub fn layout(signature: &Signature) -> Vec<usize> {
    let room = |parameter: &Parameter| match parameter.space {
        Space::Private | Space::Unknown => {
            parameter.resolved.size().unwrap_or(UNKNOWN_SIZE).max(1).next_multiple_of(8)
        }
        Space::Global | Space::Constant | Space::Local => 8,
    };
    let mut offsets = vec![0];
    for parameter in &signature.parameters {
        offsets.push(offsets[offsets.len() - 1] + HEADER + room(parameter));
    }
    offsets
}

/// A direct `ByteBuffer`, by its address: asking JNI for it costs as much as setting two arguments.
pub struct Block {
    address: *const u8,
    size: usize,
    _owner: GlobalRef,
}

// SAFETY: the memory is only read, and lives as long as the global reference.
unsafe impl Send for Block {}
// SAFETY: as for `Send`.
unsafe impl Sync for Block {}

impl Block {
    pub fn new(env: &JNIEnv, buffer: &JByteBuffer) -> Result<Self> {
        Ok(Self {
            address: env.get_direct_buffer_address(buffer)?,
            size: env.get_direct_buffer_capacity(buffer)?,
            _owner: env.new_global_ref(buffer)?,
        })
    }

    #[inline(always)]
    pub fn slot(&self, span: Range<usize>) -> Slot<'_> {
        // SAFETY: the buffer is alive, and Java holds the kernel's lock, under which alone it writes.
        let (header, content) =
            unsafe { slice::from_raw_parts(self.address, self.size) }[span].split_at(HEADER);
        let [tag, size]: [u32; 2] = pod_read_unaligned(header);
        Slot { tag, size: size as usize, content }
    }
}

/// The parameters whose slots Java has written: those with a bit, and then all past the 64th.
#[derive(Clone)]
pub struct Changed {
    bits: u64,
    rest: Range<usize>,
}

impl Changed {
    #[inline(always)]
    pub fn new(indexes: Range<usize>, bits: u64) -> Self {
        let below = |index: usize| if index < 64 { (1 << index) - 1 } else { u64::MAX };
        Self {
            bits: bits & below(indexes.end) & !below(indexes.start),
            rest: indexes.start.max(64)..indexes.end,
        }
    }
}

impl Iterator for Changed {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.bits == 0 {
            return self.rest.next();
        }
        let index = self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(index)
    }
}

/// One parameter's argument: a value, an object, or something else.
pub struct Slot<'a> {
    tag: u32,
    size: usize,
    content: &'a [u8],
}

impl<'a> Slot<'a> {
    #[inline(always)]
    pub fn value(&self) -> Option<&'a [u8]> {
        (self.tag == VALUE).then(|| &self.content[..self.size])
    }

    /// The id of a buffer, an image or a sampler.
    #[inline(always)]
    pub fn object(&self) -> Option<i64> {
        (self.tag == OBJECT).then(|| self.word() as i64)
    }

    pub fn other(&self) -> Argument<'static> {
        match self.tag {
            NULL => Argument::Null,
            LOCAL => Argument::Local(self.word()),
            LOCAL_PER_ITEM => Argument::LocalPerItem(self.word()),
            tag => unreachable!("argument tag {tag}"),
        }
    }

    #[inline(always)]
    fn word(&self) -> u64 {
        pod_read_unaligned(&self.content[..8])
    }
}

#[cfg(test)]
mod tests {
    use super::Changed;

    #[test]
    fn changed_parameters_are_those_in_range_with_a_bit_or_past_the_bits() {
        let list = |indexes, bits| Changed::new(indexes, bits).collect::<Vec<_>>();
        assert_eq!(list(0..4, 0b1_1010), [1, 3]);
        assert_eq!(list(2..3, u64::MAX), [2]);
        assert_eq!(list(0..66, 1 << 63), [63, 64, 65]);
        assert_eq!(list(70..71, u64::MAX), [70]);
    }
}
