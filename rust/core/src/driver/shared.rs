//! The entry points for shared virtual memory.

use std::ptr;

use anyhow::Result;

use super::call::{call, failure, invoke};
use super::cl::{CL_KERNEL_EXEC_INFO_SVM_PTRS, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_SUCCESS};
use super::context::Context;
use super::kernel::Kernel;

/// What `clSVMAlloc` returned. Dropping it frees it at once, whatever work is queued on it.
pub(crate) struct SharedBlock {
    bytes: *mut [u8],
    context: Context,
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for SharedBlock {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for SharedBlock {}

impl SharedBlock {
    /// # Safety
    /// It needs OpenCL 2.0, and devices that have the kind of memory that `flags` asks for.
    pub(crate) unsafe fn allocate(context: &Context, flags: u64, size: usize) -> Result<Self> {
        call!(clRetainContext(context.raw()))?;
        let (context, mut start) = (Context(context.raw()), ptr::null_mut());
        invoke("clSVMAlloc", |loader| {
            start = loader.clSVMAlloc(context.raw(), flags, size, 0)?;
            Some(CL_SUCCESS)
        })?;
        if start.is_null() {
            return Err(failure("clSVMAlloc", CL_MEM_OBJECT_ALLOCATION_FAILURE));
        }
        Ok(Self { bytes: ptr::slice_from_raw_parts_mut(start.cast(), size), context })
    }

    /// Returns the memory, whose address is the same on the host and in kernels.
    pub(crate) fn bytes(&self) -> *mut [u8] {
        self.bytes
    }
}

impl Drop for SharedBlock {
    fn drop(&mut self) {
        let (context, start) = (self.context.raw(), self.bytes.cast());
        let freed =
            invoke("clSVMFree", |loader| loader.clSVMFree(context, start).map(|()| CL_SUCCESS));
        if let Err(error) = freed {
            super::handle::log_failed_release("shared memory", &error);
        }
    }
}

impl Kernel {
    /// Names the shared blocks that later launches may reach through pointers, by their addresses.
    ///
    /// # Safety
    /// It needs OpenCL 2.0 and at least one block. The blocks are live, and no other thread is using
    /// the kernel.
    pub(crate) unsafe fn set_reachable(&self, addresses: &[usize]) -> Result<()> {
        let (list, size) = (addresses.as_ptr().cast(), size_of_val(addresses));
        call!(clSetKernelExecInfo(self.raw(), CL_KERNEL_EXEC_INFO_SVM_PTRS, size, list))
    }
}
