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
