//! The sub-buffers of one allocation. PoCL gets an [`alias`] in place of each.
//!
//! NVIDIA's driver corrupts its own memory in two cases. One is kernels using sub-buffers that overlap.
//! The other is a sub-buffer being made while other threads' commands run, even on other buffers. And
//! it frees them late, on a thread of its own, so one can't safely be freed to make room. There they
//! are therefore disjoint, made while the context is idle, and kept as long as their allocation.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use opencl3::device::CL_DEVICE_MEM_BASE_ADDR_ALIGN;
use opencl3::memory::{CL_BUFFER_CREATE_TYPE_REGION, create_sub_buffer};
use opencl3::types::cl_buffer_region;

use crate::alias;
use crate::buffer::Buffer;
use crate::context::Context;
use crate::driver::{Kind, Owned};
use crate::error::Called;
use crate::fail;
use crate::queue::Queue;

#[derive(Default)]
pub(crate) struct SubBuffers {
    /// On NVIDIA, all that exist, by their first byte and with their end. They don't overlap.
    kept: BTreeMap<usize, (usize, Arc<Owned>)>,
    /// On PoCL, where the allocation lies, once that has been asked.
    address: Option<usize>,
}

impl SubBuffers {
    /// What kernels are given for a checked range of the allocation that `parent` is part of.
    pub(crate) fn get(&mut self, parent: &Buffer, range: Range<usize>) -> Result<Arc<Owned>> {
        check_alignment(parent, range.start)?;
        if alias::is_needed(&parent.context) {
            let address = self.address.map_or_else(|| alias::address_of(parent), Ok)?;
            self.address = Some(address);
            // SAFETY: the range is inside the allocation.
            unsafe { alias::create(parent, address + range.start, range.len()) }.map(Arc::new)
        } else if parent.home().device().platform().is_nvidia() {
            self.get_disjoint(parent, range)
        } else {
            create(parent, &range).map(Arc::new)
        }
    }

    fn get_disjoint(&mut self, parent: &Buffer, range: Range<usize>) -> Result<Arc<Owned>> {
        match self.kept.range(..range.end).next_back() {
            Some((&start, (end, handle))) if (start..*end) == range => return Ok(handle.clone()),
            Some((start, (end, _))) if *end > range.start => fail!(
                Unsupported,
                "bytes {range:?} overlap an earlier slice of bytes {start}..{end}, which crashes NVIDIA's driver; keep to the same slices of a buffer, or give the kernel an offset"
            ),
            _ => {}
        }
        let handle = Arc::new(while_idle(&parent.context, || create(parent, &range))?.uncounted());
        self.kept.insert(range.start, (range.end, handle.clone()));
        Ok(handle)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }
}

/// Runs `action` once the driver has ended all of the context's work, and holds off any more.
fn while_idle<T>(context: &Arc<Context>, action: impl FnOnce() -> T) -> T {
    let _alone = context.gate.write();
    // Work that has failed has ended too.
    Queue::of(context).iter().for_each(|queue| drop(queue.finish_submitted()));
    action()
}

fn check_alignment(parent: &Buffer, origin: usize) -> Result<()> {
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
    Ok(())
}

fn create(parent: &Buffer, range: &Range<usize>) -> Result<Owned> {
    let region = cl_buffer_region { origin: range.start, size: range.len() };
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
