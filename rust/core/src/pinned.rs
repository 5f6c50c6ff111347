//! Host memory that the device can reach directly: a host-allocated buffer that stays mapped.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{ptr, slice};

use anyhow::Result;
use opencl3::command_queue::{finish, retain_command_queue};
use opencl3::memory::{CL_MEM_ALLOC_HOST_PTR, create_buffer};
use parking_lot::RwLock;

use crate::buffer::Access;
use crate::claim::Claim;
use crate::driver::{Kind, Owned};
use crate::error::Called;
use crate::queue::{Queue, Slots};
use crate::{exit, mapping};

/// The end of each block, by its start.
static BLOCKS: RwLock<BTreeMap<usize, usize>> = RwLock::new(BTreeMap::new());

/// Whether `bytes` starts in pinned memory.
pub(crate) fn contains(bytes: &[u8]) -> bool {
    let address = bytes.as_ptr().addr();
    BLOCKS.read().range(..=address).next_back().is_some_and(|(_, end)| address < *end)
}

/// A block of pinned memory.
pub struct Pinned {
    start: *mut u8,
    size: usize,
    memory: Owned,
    /// The driver's queue alone: a context owns blocks, so they can't own a [`Queue`].
    queue: Owned,
    _claim: Option<Claim>,
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for Pinned {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for Pinned {}

impl Pinned {
    /// A block of zeros, of at least one byte.
    pub fn zeroed(queue: &Arc<Queue>, size: usize) -> Result<Self> {
        Claim::with(queue.device(), size as u64, |claim| {
            let mut block = Self::allocate(queue, size.max(1), Some(claim))?;
            block.bytes().fill(0);
            Ok(block)
        })
    }

    /// A block for CLU's own use.
    pub(crate) fn internal(queue: &Queue, size: usize) -> Result<Self> {
        Self::allocate(queue, size, None)
    }

    fn allocate(queue: &Queue, size: usize, claim: Option<Claim>) -> Result<Self> {
        // SAFETY: no host pointer is passed, and each call gives a reference that is ours.
        let (memory, retained) = unsafe {
            let memory =
                create_buffer(queue.context().raw(), CL_MEM_ALLOC_HOST_PTR, size, ptr::null_mut())
                    .called("clCreateBuffer")?;
            let memory = Owned::new(Kind::Buffer, memory);
            retain_command_queue(queue.raw()).called("clRetainCommandQueue")?;
            (
                if claim.is_some() { memory } else { memory.uncounted() },
                Owned::new(Kind::Queue, queue.raw()).uncounted(),
            )
        };
        let start = mapping::map(queue, memory.raw(), Access::ReadWrite, 0, size)?;
        BLOCKS.write().insert(start.addr(), start.addr() + size);
        Ok(Self { start, size, memory, queue: retained, _claim: claim })
    }

    /// Its first byte.
    pub fn start(&self) -> *mut u8 {
        self.start
    }

    pub(crate) fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the mapping lasts until the drop.
        unsafe { slice::from_raw_parts_mut(self.start, self.size) }
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let _busy = exit::busy();
        BLOCKS.write().remove(&self.start.addr());
        let unmapped = mapping::unmap(self.queue.raw(), self.memory.raw(), self.start, Slots::NONE);
        if let Err(error) = unmapped.and_then(|()| finish(self.queue.raw()).called("clFinish")) {
            log::warn!("can't free pinned memory: {error:#}");
        }
    }
}
