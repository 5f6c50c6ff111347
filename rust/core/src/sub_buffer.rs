//! The sub-buffers of one allocation.
//!
//! NVIDIA's driver corrupts its own memory if kernels use sub-buffers that overlap, in whatever order
//! they are made and freed. So there no two that overlap ever exist at once. One that has been closed
//! may still have work queued, so it is kept until it is in the way, and serves again until then.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use opencl3::device::CL_DEVICE_MEM_BASE_ADDR_ALIGN;
use opencl3::memory::{CL_BUFFER_CREATE_TYPE_REGION, create_sub_buffer};
use opencl3::types::cl_buffer_region;

use crate::buffer::Buffer;
use crate::device::Device;
use crate::driver::{Kind, Owned};
use crate::error::Called;
use crate::fail;

/// By their first byte, with their end. They don't overlap.
#[derive(Default)]
pub(crate) struct SubBuffers(BTreeMap<usize, (usize, Arc<Owned>)>);

impl SubBuffers {
    /// The sub-buffer for `range`, from `create` unless one has been kept. `wait` sees the allocation's work end.
    pub(crate) fn get(
        &mut self,
        device: &Device,
        range: Range<usize>,
        wait: impl FnOnce(),
        create: impl FnOnce() -> Result<Owned>,
    ) -> Result<Arc<Owned>> {
        if !device.platform().is_nvidia() {
            return create().map(Arc::new);
        }
        let mut in_the_way = Vec::new();
        for (&start, (end, handle)) in
            self.0.range(..range.end).rev().take_while(|(_, (end, _))| *end > range.start)
        {
            if (start..*end) == range {
                return Ok(handle.clone());
            } else if Arc::strong_count(handle) > 1 {
                fail!(
                    Unsupported,
                    "bytes {range:?} overlap an open slice of bytes {start}..{end}, which crashes NVIDIA's driver; close that first, or give the kernel an offset"
                );
            }
            in_the_way.push(start);
        }
        if !in_the_way.is_empty() {
            wait();
            in_the_way.iter().for_each(|start| drop(self.0.remove(start)));
        }
        let handle = Arc::new(create()?.uncounted());
        self.0.insert(range.start, (range.end, handle.clone()));
        Ok(handle)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Has the driver make one, for a checked range of the allocation that `parent` is part of.
pub(crate) fn create(parent: &Buffer, origin: usize, size: usize) -> Result<Owned> {
    for device in parent.context.devices() {
        device.require_version(110, "a sub-buffer")?;
        let alignment = (device.number(CL_DEVICE_MEM_BASE_ADDR_ALIGN) as usize / 8).max(1);
        if !origin.is_multiple_of(alignment) {
            fail!(
                Argument,
                "on {} a slice must start at a multiple of {alignment} bytes, but this one starts at {origin}",
                device.name
            );
        }
    }
    let region = cl_buffer_region { origin, size };
    // SAFETY: the region is inside the buffer, and the new buffer's reference is ours.
    unsafe {
        create_sub_buffer(
            parent.root(),
            0,
            CL_BUFFER_CREATE_TYPE_REGION,
            (&raw const region).cast(),
        )
        .map(|raw| Owned::new(Kind::Buffer, raw))
    }
    .called("clCreateSubBuffer")
}
