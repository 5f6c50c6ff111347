//! The memory objects that kernels are given for part of an allocation.
//!
//! Normally that is a sub-buffer. Two quirks of drivers call for something else:
//!
//! - With [`Quirk::AliasedSlices`], it is a buffer of its own over the same host memory.
//! - With [`Quirk::DisjointSlices`], sub-buffers may not overlap, and are made while the context is
//!   idle. That driver also frees them late, on a thread of its own, so one can't safely be freed to
//!   make room for another, and all are kept for as long as their allocation.
//!
//! Every other command uses the whole allocation and an offset, which is the better tried path.

use std::ops::Range;
use std::ptr;
use std::sync::Arc;

use anyhow::Result;

use super::Access;
use super::allocation::Allocation;
use crate::device::quirks::Quirk;
use crate::driver::Memory;
use crate::fail;

/// Returns a memory object for `range`.
///
/// # Safety
/// The range is inside the allocation, and not empty.
pub(super) unsafe fn create(allocation: &Allocation, range: Range<usize>) -> Result<Arc<Memory>> {
    let context = allocation.context();
    context.require_version(110, "a sub-buffer")?;
    for device in context.devices() {
        let (name, alignment, start) = (&device.name, device.base_alignment, range.start);
        if !start.is_multiple_of(alignment) {
            fail!(
                Argument,
                "on {name} a slice must start at a multiple of {alignment} bytes, but this one starts at {start}"
            );
        }
    }
    // SAFETY: the caller's promise, and the version has been checked.
    unsafe {
        if context.has_quirk(Quirk::DisjointSlices) {
            disjoint(allocation, range)
        } else if context.has_quirk(Quirk::AliasedSlices) && context.is_on_host() {
            alias(allocation, range).map(Arc::new)
        } else {
            allocation.memory()?.sub_buffer(range).map(Arc::new)
        }
    }
}

/// # Safety
/// As for [`Memory::sub_buffer`].
unsafe fn disjoint(allocation: &Allocation, range: Range<usize>) -> Result<Arc<Memory>> {
    let mut kept = allocation.kept_slices.lock();
    match kept.range(..range.end).next_back() {
        Some((&start, (end, memory))) if (start..*end) == range => return Ok(memory.clone()),
        Some((start, (end, _))) if *end > range.start => fail!(
            Unsupported,
            "bytes {range:?} overlap an earlier slice of bytes {start}..{end}, which crashes {}; keep to the same slices of a buffer, or give the kernel an offset",
            allocation.home().device().quirks.driver_name
        ),
        _ => {}
    }
    let (parent, queues) = (allocation.memory()?, &allocation.context().queues);
    // SAFETY: the caller's promise.
    let memory = Arc::new(queues.while_idle(|| unsafe { parent.sub_buffer(range.clone()) })?);
    kept.insert(range.start, (range.end, memory.clone()));
    Ok(memory)
}

/// # Safety
/// As for [`Memory::sub_buffer`], and the driver works in the host's memory itself.
unsafe fn alias(allocation: &Allocation, range: Range<usize>) -> Result<Memory> {
    let start = host_address(allocation)?.wrapping_add(range.start);
    let bytes = ptr::slice_from_raw_parts_mut(start, range.len());
    // SAFETY: the bytes are inside the parent, which the alias keeps alive as a sub-buffer would.
    unsafe {
        let alias = Memory::buffer_over(allocation.context().handle(), 0, bytes)?;
        alias.keep_until_destroyed(Memory::retain(allocation.memory()?.address())?)?;
        Ok(alias)
    }
}

/// A buffer that another binding made must be mapped to learn its address, which waits for its queue.
fn host_address(allocation: &Allocation) -> Result<*mut u8> {
    if let Some(block) = allocation.host_block() {
        return Ok(block.bytes().cast());
    }
    let _only_mapping = allocation.mapping_lock.lock();
    if let Some(address) = allocation.mapped_address.get() {
        return Ok(ptr::with_exposed_provenance_mut(*address));
    }
    let queue = &allocation.home().driver;
    // SAFETY: an allocation that has a slice has a first byte, and the lock is held.
    let start = unsafe { allocation.map(queue, 0..1, Access::ReadOnly) }?;
    // SAFETY: this ends the mapping that was just made.
    unsafe { allocation.unmap(queue, start) }?;
    allocation.mapped_address.get_or_init(|| start.expose_provenance());
    Ok(start)
}
