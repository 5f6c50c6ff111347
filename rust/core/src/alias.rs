//! Slices on PoCL's CPU devices, as buffers of their own over the allocation's memory.
//!
//! Every command on a buffer makes PoCL 7 walk its sub-buffers without a lock, so it crashes when one
//! is freed meanwhile, as happens when a closed slice's launch ends. These devices work in the host's
//! memory itself, so a buffer on a host pointer does the same job.

use std::ffi::c_void;

use anyhow::Result;
use opencl3::memory::{CL_MEM_USE_HOST_PTR, create_buffer, release_mem_object, retain_mem_object};
use opencl3::types::cl_mem;

use crate::buffer::{Access, Buffer};
use crate::context::Context;
use crate::device::DeviceType;
use crate::driver::{Kind, Owned, call};
use crate::error::Called;
use crate::mapping;

pub(crate) fn is_needed(context: &Context) -> bool {
    context
        .devices()
        .iter()
        .all(|device| device.kind == DeviceType::Cpu && device.platform().is_pocl())
}

/// Where `buffer`'s whole allocation lies, for as long as it lives. It waits for the queued work.
pub(crate) fn address_of(buffer: &Buffer) -> Result<usize> {
    let _only_mapping = buffer.storage.transfer_mapping.lock();
    let (queue, root) = (buffer.home(), buffer.root());
    let start = mapping::map(queue, root, Access::ReadOnly, 0, 1)?;
    mapping::unmap_and_wait(queue, root, start)?;
    Ok(start.expose_provenance())
}

/// A buffer over `size` bytes at `address`, which keeps `parent`'s allocation as a sub-buffer would.
///
/// # Safety
/// The bytes are inside that allocation.
pub(crate) unsafe fn create(parent: &Buffer, address: usize, size: usize) -> Result<Owned> {
    let (context, root) = (parent.context.raw(), parent.root());
    let start = std::ptr::with_exposed_provenance_mut(address);
    // SAFETY: the caller's promise. The new buffer's reference is ours, and `root` is live.
    let alias = unsafe {
        let raw =
            create_buffer(context, CL_MEM_USE_HOST_PTR, size, start).called("clCreateBuffer")?;
        let alias = Owned::new(Kind::Buffer, raw);
        retain_mem_object(root).called("clRetainMemObject")?;
        alias
    };
    call!(clSetMemObjectDestructorCallback(alias.raw(), Some(release_root), root))
        // SAFETY: no callback will give the reference back.
        .inspect_err(|_| unsafe { release_root(alias.raw(), root) })
        .called("clSetMemObjectDestructorCallback")?;
    Ok(alias)
}

/// # Safety
/// The caller hands over a reference to `root`.
unsafe extern "C" fn release_root(_alias: cl_mem, root: *mut c_void) {
    // SAFETY: the caller's promise. On the driver's thread there is nobody to tell of a failure.
    let _ = unsafe { release_mem_object(root) };
}
