//! Mappings of buffers, each of which is a copy in [`Pages`] of its own.
//!
//! A map reads the buffer into the copy, and an unmap writes it back. The copy stays in place until
//! the unmap has completed or the buffer is destroyed, and is inaccessible from then on. A pinned
//! block is mapped in the same way. Mappings of images, and of buffers from a host pointer, are left
//! to PoCL.

use std::collections::BTreeMap;
use std::ffi::c_void;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;
use parking_lot::Mutex;

use super::buffers::{self, allocation_of};
use super::pages::Pages;
use super::pending::Command;
use super::real::real;
use super::{abort, checked, counts, created, transfers};

struct Mapping {
    /// The address of the buffer's handle.
    buffer: usize,
    offset: usize,
    copy: Pages,
    is_writable: bool,
    is_pinned: bool,
}

/// The open mappings, by the address of their first byte.
static MAPPINGS: Mutex<BTreeMap<usize, Mapping>> = Mutex::new(BTreeMap::new());

pub fn install(table: &mut cl_icd_dispatch) {
    table.clEnqueueMapBuffer = Some(map);
    table.clEnqueueUnmapMemObject = Some(unmap);
}

pub fn is_in_pinned_block(address: usize) -> bool {
    let mappings = MAPPINGS.lock();
    let nearest = mappings.range(..=address).next_back();
    nearest.is_some_and(|(start, found)| found.is_pinned && address - start < found.copy.size())
}

/// Revokes the mappings that a destroyed buffer still had.
pub fn forget(buffer: cl_mem) {
    MAPPINGS.lock().retain(|_, mapping| mapping.buffer != buffer.addr());
}

unsafe extern "C" fn map(
    queue: cl_command_queue,
    buffer: cl_mem,
    blocking: cl_bool,
    flags: cl_map_flags,
    offset: usize,
    size: usize,
    count: cl_uint,
    waits: *const cl_event,
    wanted: *mut cl_event,
    status: *mut cl_int,
) -> *mut c_void {
    if allocation_of(buffer).is_none() {
        // SAFETY: the caller's arguments are passed on unchanged.
        return unsafe {
            real!(clEnqueueMapBuffer(
                queue, buffer, blocking, flags, offset, size, count, waits, wanted, status
            ))
        };
    }
    let is_pinned = buffers::is_pinned(buffer);
    if !is_pinned {
        counts::MAPS.increment();
    }
    let refusal = if size == 0 { CL_INVALID_VALUE } else { CL_MAP_FAILURE };
    let result = Pages::new(size).ok_or(refusal).and_then(|copy| {
        let start = copy.start();
        // The old contents may be missing from an invalidated region, so only one byte is read. That
        // still gives the map its place in the queue, and leaves garbage in the rest.
        let read_size = if flags & CL_MAP_WRITE_INVALIDATE_REGION == 0 { size } else { 1 };
        let read = |count, waits, event: &mut cl_event| {
            // SAFETY: the copy has room for the bytes, and lasts until a later unmap has completed.
            unsafe {
                real!(clEnqueueReadBuffer(
                    queue, buffer, blocking, offset, read_size, start, count, waits, event
                ))
            }
        };
        // SAFETY: the queue, the wait list and the place for the event are the caller's.
        checked(unsafe {
            Command::new("clEnqueueMapBuffer", queue, allocation_of(buffer))
                .enqueue(wanted, |event| {
                    transfers::submit(queue, blocking, count, waits, event, read)
                })
        })?;
        let is_writable = flags != CL_MAP_READ;
        let mapping = Mapping { buffer: buffer.addr(), offset, copy, is_writable, is_pinned };
        MAPPINGS.lock().insert(start.addr(), mapping);
        Ok(start)
    });
    // SAFETY: `status` is the caller's.
    unsafe { created(result, status) }
}

unsafe extern "C" fn unmap(
    queue: cl_command_queue,
    memory: cl_mem,
    start: *mut c_void,
    count: cl_uint,
    waits: *const cl_event,
    wanted: *mut cl_event,
) -> cl_int {
    // SAFETY: the queue is the caller's.
    let command = unsafe { Command::new("clEnqueueUnmapMemObject", queue, allocation_of(memory)) };
    let Some(mapping) = MAPPINGS.lock().remove(&start.addr()) else {
        // SAFETY: the caller's arguments are passed on, with another place for the event.
        return unsafe {
            command.enqueue(wanted, |event| {
                real!(clEnqueueUnmapMemObject(queue, memory, start, count, waits, event))
            })
        };
    };
    let Mapping { buffer, offset, copy, is_writable, .. } = mapping;
    if buffer != memory.addr() {
        abort("a mapping was unmapped from another buffer than its own");
    }
    let size = copy.size();
    // SAFETY: the handles and lists are the caller's, and the command keeps the copy while PoCL reads it.
    unsafe {
        command.keeping(copy).enqueue(wanted, |event| {
            if is_writable {
                real!(clEnqueueWriteBuffer(
                    queue,
                    memory,
                    CL_NON_BLOCKING,
                    offset,
                    size,
                    start,
                    count,
                    waits,
                    event
                ))
            } else {
                real!(clEnqueueMarkerWithWaitList(queue, count, waits, event))
            }
        })
    }
}
