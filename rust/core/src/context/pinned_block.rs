//! Host memory that the device can reach directly: a host-allocated buffer that stays mapped.

use std::ptr;
use std::sync::Arc;

use anyhow::Result;

use super::{Context, DriverQueue};
use crate::driver::Memory;
use crate::driver::cl::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR};

/// A block of pinned memory, with undefined contents at first.
pub(crate) struct PinnedBlock {
    bytes: *mut [u8],
    memory: Memory,
    queue: Arc<DriverQueue>,
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for PinnedBlock {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for PinnedBlock {}

impl PinnedBlock {
    /// Allocates `size` bytes, which must not be 0.
    pub(crate) fn allocate(context: &Context, size: usize) -> Result<Self> {
        let queue = context.utility_queue()?.clone();
        let memory = Memory::buffer(context.handle(), CL_MEM_ALLOC_HOST_PTR, size)?;
        // SAFETY: the range is the whole of a new buffer.
        let start = queue.run_blocking(|submission| unsafe {
            submission.map_buffer(&memory, 0..size, CL_MAP_READ | CL_MAP_WRITE)
        })?;
        Ok(Self { bytes: ptr::slice_from_raw_parts_mut(start, size), memory, queue })
    }

    /// Returns the memory, which is valid until the block is dropped.
    pub(crate) fn bytes(&self) -> *mut [u8] {
        self.bytes
    }
}

impl Drop for PinnedBlock {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `allocate` made. The driver keeps the buffer until the
        // command has run.
        let unmapped = self
            .queue
            .submit(|submission| unsafe { submission.unmap(&self.memory, self.bytes.cast()) });
        if let Err(error) = unmapped.and_then(|()| self.queue.flush()) {
            log::warn!("can't free pinned memory: {error:#}");
        }
    }
}
