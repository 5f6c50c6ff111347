//! Which buffers each kernel has as arguments, so that a launch counts as a command on them.

use std::collections::BTreeMap;
use std::ffi::c_void;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{cl_int, cl_kernel, cl_mem, cl_uint};
use parking_lot::Mutex;

use super::buffers::{self, AllocationId};
use super::real::real;

/// A kernel's arguments by their index, with the allocation of each that is a buffer.
type Arguments = BTreeMap<cl_uint, Option<AllocationId>>;

/// The arguments of each kernel, by the address of its handle.
static KERNELS: Mutex<BTreeMap<usize, Arguments>> = Mutex::new(BTreeMap::new());

pub fn install(table: &mut cl_icd_dispatch) {
    table.clSetKernelArg = Some(set_argument);
    table.clReleaseKernel = Some(release);
}

/// Returns the memory that a launch of `kernel` would use now.
pub fn allocations_of(kernel: cl_kernel) -> Vec<AllocationId> {
    let kernels = KERNELS.lock();
    kernels.get(&kernel.addr()).into_iter().flat_map(Arguments::values).flatten().copied().collect()
}

/// Takes any argument that has the bits of a live buffer's handle for that buffer.
unsafe extern "C" fn set_argument(
    kernel: cl_kernel,
    index: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    // SAFETY: a value that isn't null has `size` readable bytes.
    let handle = (size == size_of::<cl_mem>() && !value.is_null())
        .then(|| unsafe { value.cast::<cl_mem>().read_unaligned() });
    let allocation = handle.and_then(buffers::allocation_of);
    KERNELS.lock().entry(kernel.addr()).or_default().insert(index, allocation);
    // SAFETY: the caller's arguments are passed on unchanged.
    unsafe { real!(clSetKernelArg(kernel, index, size, value)) }
}

/// Forgets the arguments at any release, since the handle may then be reused for another kernel.
unsafe extern "C" fn release(kernel: cl_kernel) -> cl_int {
    KERNELS.lock().remove(&kernel.addr());
    // SAFETY: the caller's argument is passed on unchanged.
    unsafe { real!(clReleaseKernel(kernel)) }
}
