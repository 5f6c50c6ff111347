//! Reads and writes of buffers and images. Those that don't block are [held back](super::delay).

use std::ffi::c_void;
use std::slice;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use super::buffers::allocation_of;
use super::commands::Sizes;
use super::pending::Command;
use super::real::real;
use super::{counts, delay, mappings};

/// Installs a hook for each function. A line has the parameters between the blocking flag and the
/// host pointer, and then that pointer's type.
macro_rules! transfer {
    ($table:ident; $($function:ident($($name:ident: $type:ty),*) $host:ty;)*) => {$(
        unsafe extern "C" fn $function(
            queue: cl_command_queue,
            memory: cl_mem,
            blocking: cl_bool,
            $($name: $type,)*
            host: $host,
            count: cl_uint,
            waits: *const cl_event,
            wanted: *mut cl_event,
        ) -> cl_int {
            count_transfer(blocking, host.addr());
            let call = |count, waits, event: &mut cl_event| {
                // SAFETY: the caller's arguments are passed on, with a valid wait list.
                unsafe { real!($function(queue, memory, blocking, $($name,)* host, count, waits, event)) }
            };
            // SAFETY: the queue, the wait list and the place for the event are the caller's.
            unsafe {
                Command::new(stringify!($function), queue, allocation_of(memory))
                    .enqueue(wanted, |event| submit(queue, blocking, count, waits, event, call))
            }
        }
        $table.$function = Some($function);
    )*};
}

pub fn install(table: &mut cl_icd_dispatch) {
    transfer! { table;
        clEnqueueReadBuffer(offset: usize, size: usize) *mut c_void;
        clEnqueueWriteBuffer(offset: usize, size: usize) *const c_void;
        clEnqueueReadBufferRect(
            origin: Sizes, host_origin: Sizes, region: Sizes,
            row_pitch: usize, slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize
        ) *mut c_void;
        clEnqueueWriteBufferRect(
            origin: Sizes, host_origin: Sizes, region: Sizes,
            row_pitch: usize, slice_pitch: usize, host_row_pitch: usize, host_slice_pitch: usize
        ) *const c_void;
        clEnqueueReadImage(
            origin: Sizes, region: Sizes, row_pitch: usize, slice_pitch: usize
        ) *mut c_void;
        clEnqueueWriteImage(
            origin: Sizes, region: Sizes, row_pitch: usize, slice_pitch: usize
        ) *const c_void;
    }
}

fn count_transfer(blocking: cl_bool, host: usize) {
    match blocking {
        CL_NON_BLOCKING => counts::NON_BLOCKING_TRANSFERS.increment(),
        _ => counts::BLOCKING_TRANSFERS.increment(),
    }
    if mappings::is_in_pinned_block(host) {
        counts::PINNED_TRANSFERS.increment();
    }
}

/// Has `call` give PoCL a transfer with a wait list: at once if it blocks, and else behind a gate.
///
/// # Safety
/// `queue` is live, and `waits` is null or points to `count` events.
pub unsafe fn submit(
    queue: cl_command_queue,
    blocking: cl_bool,
    count: cl_uint,
    waits: *const cl_event,
    event: &mut cl_event,
    call: impl FnOnce(cl_uint, *const cl_event, &mut cl_event) -> cl_int,
) -> cl_int {
    if blocking != CL_NON_BLOCKING {
        delay::open_all();
        return call(count, waits, event);
    }
    // SAFETY: the caller's promises.
    unsafe {
        delay::hold(queue, wait_list(count, waits), event, |waits, event| {
            call(waits.len() as cl_uint, waits.as_ptr(), event)
        })
    }
}

/// # Safety
/// `events` is null, or points to `count` events that last as long as the result.
pub unsafe fn wait_list<'a>(count: cl_uint, events: *const cl_event) -> &'a [cl_event] {
    // SAFETY: the caller's promise.
    if events.is_null() { &[] } else { unsafe { slice::from_raw_parts(events, count as usize) } }
}
