//! The commands that stay on the device, which are recorded and passed on, and the calls that wait.

use std::ffi::c_void;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use super::buffers::{AllocationId, allocation_of};
use super::pending::{self, Command};
use super::real::real;
use super::transfers::wait_list;
use super::{counts, delay, kernels};

/// Points to a size or an offset for each dimension.
pub type Sizes = *const usize;

/// Installs a hook for each function. A line has the parameters between the queue and the wait
/// list, and then an expression that gives the allocations which the command uses.
macro_rules! record {
    ($table:ident; $($function:ident($($name:ident: $type:ty),*) => $allocations:expr;)*) => {$(
        unsafe extern "C" fn $function(
            queue: cl_command_queue,
            $($name: $type,)*
            count: cl_uint,
            waits: *const cl_event,
            wanted: *mut cl_event,
        ) -> cl_int {
            let allocations = $allocations;
            // SAFETY: the caller's arguments are passed on, with another place for the event.
            unsafe {
                Command::new(stringify!($function), queue, allocations)
                    .enqueue(wanted, |event| real!($function(queue, $($name,)* count, waits, event)))
            }
        }
        $table.$function = Some($function);
    )*};
}

pub fn install(table: &mut cl_icd_dispatch) {
    record! { table;
        clEnqueueNDRangeKernel(
            kernel: cl_kernel, dimensions: cl_uint, offset: Sizes, global: Sizes, local: Sizes
        ) => kernels::allocations_of(kernel);
        clEnqueueTask(kernel: cl_kernel) => kernels::allocations_of(kernel);
        clEnqueueFillBuffer(
            buffer: cl_mem, pattern: *const c_void, pattern_size: usize, offset: usize, size: usize
        ) => allocation_of(buffer);
        clEnqueueFillImage(image: cl_mem, colour: *const c_void, origin: Sizes, region: Sizes) => None;
        clEnqueueCopyBuffer(
            from: cl_mem, to: cl_mem, from_offset: usize, to_offset: usize, size: usize
        ) => allocations_of_both(from, to);
        clEnqueueCopyBufferRect(
            from: cl_mem, to: cl_mem, from_origin: Sizes, to_origin: Sizes, region: Sizes,
            from_row_pitch: usize, from_slice_pitch: usize, to_row_pitch: usize, to_slice_pitch: usize
        ) => allocations_of_both(from, to);
        clEnqueueCopyImage(
            from: cl_mem, to: cl_mem, from_origin: Sizes, to_origin: Sizes, region: Sizes
        ) => None;
        clEnqueueCopyImageToBuffer(
            image: cl_mem, buffer: cl_mem, origin: Sizes, region: Sizes, offset: usize
        ) => allocation_of(buffer);
        clEnqueueCopyBufferToImage(
            buffer: cl_mem, image: cl_mem, offset: usize, origin: Sizes, region: Sizes
        ) => allocation_of(buffer);
        clEnqueueMarkerWithWaitList() => count_marker();
        clEnqueueBarrierWithWaitList() => count_marker();
    }
    table.clEnqueueMarker = Some(marker);
    table.clFinish = Some(finish);
    table.clWaitForEvents = Some(wait_for_events);
}

fn allocations_of_both(from: cl_mem, to: cl_mem) -> impl Iterator<Item = AllocationId> {
    [from, to].into_iter().filter_map(allocation_of)
}

/// Counts a marker or a barrier, and returns the memory that it uses, which is none.
fn count_marker() -> Option<AllocationId> {
    counts::MARKERS.increment();
    None
}

/// OpenCL 1.1's marker, which has no wait list.
unsafe extern "C" fn marker(queue: cl_command_queue, wanted: *mut cl_event) -> cl_int {
    // SAFETY: the caller's queue is passed on, with another place for the event.
    unsafe {
        Command::new("clEnqueueMarker", queue, count_marker())
            .enqueue(wanted, |event| real!(clEnqueueMarker(queue, event)))
    }
}

unsafe extern "C" fn finish(queue: cl_command_queue) -> cl_int {
    counts::FINISHES.increment();
    delay::open_all();
    // SAFETY: the caller's argument is passed on unchanged.
    let status = unsafe { real!(clFinish(queue)) };
    pending::drop_ended();
    status
}

unsafe extern "C" fn wait_for_events(count: cl_uint, events: *const cl_event) -> cl_int {
    // SAFETY: the list is the caller's.
    unsafe { wait_list(count, events) }.iter().copied().for_each(delay::open_for);
    // SAFETY: the caller's arguments are passed on unchanged.
    let status = unsafe { real!(clWaitForEvents(count, events)) };
    pending::drop_ended();
    status
}
