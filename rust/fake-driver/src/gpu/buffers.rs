//! Buffers and sub-buffers.
//!
//! The layer allocates each buffer's memory itself, and gives it to PoCL with `CL_MEM_USE_HOST_PTR`.
//! A sub-buffer is one more such buffer, over part of the same memory, because PoCL 7 crashes when
//! one of its own is freed during a command on the parent. `clGetMemObjectInfo` doesn't hide this.
//! Buffers made from a host pointer are left to PoCL.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ops::Range;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;
use parking_lot::Mutex;

use super::pages::Pages;
use super::real::{query, real};
use super::{checked, counts, created, mappings, nvidia};

/// A sub-buffer starts at a multiple of this many bytes, as on NVIDIA's GPUs.
pub const ALIGNMENT: usize = 512;

const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

/// Identifies the memory that a buffer shares with its sub-buffers. Unlike a handle, it is never reused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct AllocationId(u64);

struct Allocation {
    id: AllocationId,
    flags: cl_mem_flags,
    pages: Pages,
    /// The bytes of every sub-buffer that was ever made of it.
    regions: Mutex<Vec<Range<usize>>>,
}

struct Buffer {
    allocation: Arc<Allocation>,
    is_sub_buffer: bool,
    /// The application's references. PoCL's own count includes those of unfinished commands.
    references: AtomicU32,
}

/// The live buffers, by the address of their handle.
static BUFFERS: Mutex<BTreeMap<usize, Arc<Buffer>>> = Mutex::new(BTreeMap::new());

pub fn install(table: &mut cl_icd_dispatch) {
    table.clCreateBuffer = Some(create_buffer);
    table.clCreateSubBuffer = Some(create_sub_buffer);
    table.clRetainMemObject = Some(retain);
    table.clReleaseMemObject = Some(release);
}

fn find(handle: cl_mem) -> Option<Arc<Buffer>> {
    BUFFERS.lock().get(&handle.addr()).cloned()
}

/// Returns the allocation behind `handle`, which may be any value and is not followed.
pub fn allocation_of(handle: cl_mem) -> Option<AllocationId> {
    find(handle).map(|buffer| buffer.allocation.id)
}

pub fn is_pinned(handle: cl_mem) -> bool {
    find(handle).is_some_and(|buffer| buffer.allocation.flags & CL_MEM_ALLOC_HOST_PTR != 0)
}

unsafe extern "C" fn create_buffer(
    context: cl_context,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    if !host.is_null() || size == 0 {
        // SAFETY: the caller's arguments are passed on unchanged.
        return unsafe { real!(clCreateBuffer(context, flags, size, host, status)) };
    }
    counts::BUFFERS.increment();
    if flags & CL_MEM_ALLOC_HOST_PTR != 0 {
        counts::PINNED_BLOCKS.increment();
    }
    let result = Pages::new(size).ok_or(CL_MEM_OBJECT_ALLOCATION_FAILURE).and_then(|pages| {
        let id = AllocationId(NEXT_ID.fetch_add(1, SeqCst));
        let allocation = Arc::new(Allocation { id, flags, pages, regions: Mutex::default() });
        // SAFETY: the context is the caller's, and the range is the whole allocation.
        unsafe { create_over(context, allocation, 0..size, flags, ptr::null_mut()) }
    });
    // SAFETY: `status` is the caller's.
    unsafe { created(result, status) }
}

unsafe extern "C" fn create_sub_buffer(
    parent: cl_mem,
    flags: cl_mem_flags,
    kind: cl_buffer_create_type,
    region: *const c_void,
    status: *mut cl_int,
) -> cl_mem {
    let Some(buffer) = find(parent) else {
        // SAFETY: the caller's arguments are passed on unchanged.
        return unsafe { real!(clCreateSubBuffer(parent, flags, kind, region, status)) };
    };
    // SAFETY: a region is the only kind of description that OpenCL has.
    let region = unsafe { region.cast::<cl_buffer_region>().as_ref() };
    let region = region.filter(|_| kind == CL_BUFFER_CREATE_TYPE_REGION);
    let result = check_region(&buffer, region).and_then(|range| {
        counts::SUB_BUFFERS.increment();
        let allocation = buffer.allocation.clone();
        let inherited = if flags & KERNEL_ACCESS == 0 { allocation.flags } else { 0 };
        // SAFETY: the parent is live, and the property is a context.
        let context = unsafe { query!(clGetMemObjectInfo(parent, CL_MEM_CONTEXT) -> cl_context) };
        let mut regions = allocation.regions.lock();
        nvidia::check_disjoint(&regions, &range);
        regions.push(range.clone());
        drop(regions);
        nvidia::check_idle(context);
        // SAFETY: the context and the parent are live, and the range was checked.
        unsafe { create_over(context, allocation, range, flags | inherited, parent) }
    });
    // SAFETY: `status` is the caller's.
    unsafe { created(result, status) }
}

/// Returns the bytes of a sub-buffer, or the status with which OpenCL refuses it.
fn check_region(
    parent: &Buffer,
    region: Option<&cl_buffer_region>,
) -> Result<Range<usize>, cl_int> {
    let &cl_buffer_region { origin, size } = region.ok_or(CL_INVALID_VALUE)?;
    match origin.checked_add(size).filter(|&end| end <= parent.allocation.pages.size()) {
        _ if parent.is_sub_buffer => Err(CL_INVALID_MEM_OBJECT),
        _ if size == 0 => Err(CL_INVALID_BUFFER_SIZE),
        _ if !origin.is_multiple_of(ALIGNMENT) => Err(CL_MISALIGNED_SUB_BUFFER_OFFSET),
        end => end.map(|end| origin..end).ok_or(CL_INVALID_VALUE),
    }
}

/// Makes a buffer of PoCL's over part of `allocation`. If `parent` isn't null, the new buffer is its
/// sub-buffer, and keeps it alive.
///
/// # Safety
/// `context` is live, `parent` is null or live, and `range` is inside the allocation.
unsafe fn create_over(
    context: cl_context,
    allocation: Arc<Allocation>,
    range: Range<usize>,
    flags: cl_mem_flags,
    parent: cl_mem,
) -> Result<cl_mem, cl_int> {
    let flags = flags & !CL_MEM_ALLOC_HOST_PTR | CL_MEM_USE_HOST_PTR;
    let start = allocation.pages.start().wrapping_byte_add(range.start);
    let (is_sub_buffer, mut status) = (!parent.is_null(), CL_SUCCESS);
    // SAFETY: the entry in `BUFFERS` keeps the memory until PoCL has destroyed the buffer.
    let handle = unsafe { real!(clCreateBuffer(context, flags, range.len(), start, &mut status)) };
    checked(status)?;
    let buffer = Buffer { allocation, is_sub_buffer, references: AtomicU32::new(1) };
    BUFFERS.lock().insert(handle.addr(), Arc::new(buffer));
    // SAFETY: both handles are live, and `destroyed` takes over the new reference to the parent.
    unsafe {
        if is_sub_buffer {
            real!(clRetainMemObject(parent));
        }
        real!(clSetMemObjectDestructorCallback(handle, Some(destroyed), parent));
    }
    Ok(handle)
}

/// # Safety
/// `parent` is null, or the caller hands over a reference to it.
unsafe extern "C" fn destroyed(handle: cl_mem, parent: cl_mem) {
    mappings::forget(handle);
    BUFFERS.lock().remove(&handle.addr());
    if !parent.is_null() {
        // SAFETY: the caller's promise.
        unsafe { real!(clReleaseMemObject(parent)) };
    }
}

unsafe extern "C" fn retain(handle: cl_mem) -> cl_int {
    if let Some(buffer) = find(handle) {
        buffer.references.fetch_add(1, SeqCst);
    }
    // SAFETY: the caller's argument is passed on unchanged.
    unsafe { real!(clRetainMemObject(handle)) }
}

unsafe extern "C" fn release(handle: cl_mem) -> cl_int {
    if let Some(buffer) = find(handle)
        && buffer.references.fetch_sub(1, SeqCst) == 1
        && buffer.is_sub_buffer
    {
        nvidia::check_unused(buffer.allocation.id);
    }
    // SAFETY: the caller's argument is passed on unchanged.
    unsafe { real!(clReleaseMemObject(handle)) }
}
