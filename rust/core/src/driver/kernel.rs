//! The entry points for kernels.
//!
//! A driver may put off compiling until a kernel is created or asked about its limits, so those calls
//! go through [`compiler`].

use std::ffi::{CString, c_void};
use std::ptr;

use anyhow::Result;

use super::call::{call, create, failure, query, read_list};
use super::cl::CL_INVALID_KERNEL_NAME;
use super::compiler;
use super::context::Sampler;
use super::handle::handle;
use super::info::Info;
use super::memory::Memory;
use super::platform::DeviceId;
use super::program::Program;

handle! {
    /// A `cl_kernel`.
    Kernel, "a kernel", clReleaseKernel
}

impl Kernel {
    pub(crate) fn create(program: &Program, name: &str) -> Result<Self> {
        let name =
            CString::new(name).map_err(|_| failure("clCreateKernel", CL_INVALID_KERNEL_NAME))?;
        compiler::run(|| create!(clCreateKernel(program.raw(), name.as_ptr())).map(Self))
    }

    /// Creates a kernel for each of the program's kernel functions.
    pub(crate) fn create_all(program: &Program) -> Result<Vec<Self>> {
        compiler::run(|| {
            let kernels = read_list(ptr::null_mut(), |room, kernels, count| {
                call!(clCreateKernelsInProgram(program.raw(), room, kernels, count))
            })?;
            Ok(kernels.into_iter().map(Self).collect())
        })
    }

    pub(crate) fn info(&self, property: u32) -> Result<Info> {
        query!(clGetKernelInfo(self.raw(), property))
    }

    /// Returns the answer for each of `properties`.
    pub(crate) fn work_group_info<const N: usize>(
        &self,
        device: DeviceId,
        properties: [u32; N],
    ) -> [Result<Info>; N] {
        let ask = |property| query!(clGetKernelWorkGroupInfo(self.raw(), device.raw(), property));
        compiler::run(|| properties.map(ask))
    }

    /// Returns a number that depends on the sizes of a work-group.
    ///
    /// # Safety
    /// It needs OpenCL 2.1, and a device that has sub-groups.
    pub(crate) unsafe fn sub_group_info(
        &self,
        device: DeviceId,
        property: u32,
        local: &[usize],
    ) -> Result<usize> {
        compiler::run(|| {
            let mut answer = 0usize;
            call!(clGetKernelSubGroupInfo(
                self.raw(),
                device.raw(),
                property,
                size_of_val(local),
                local.as_ptr().cast(),
                size_of_val(&answer),
                (&raw mut answer).cast(),
                ptr::null_mut()
            ))
            .map(|()| answer)
        })
    }

    /// # Safety
    /// It needs OpenCL 1.2.
    pub(crate) unsafe fn parameter_info(&self, index: u32, property: u32) -> Result<Info> {
        query!(clGetKernelArgInfo(self.raw(), index, property))
    }

    /// Sets a parameter that is passed by value.
    ///
    /// # Safety
    /// No other thread is using the kernel, and the parameter is of this kind and size. Given
    /// another kind, drivers follow a number as a pointer, or copy past the end of the value.
    #[inline]
    pub(crate) unsafe fn set_value(&self, index: usize, bytes: &[u8]) -> Result<()> {
        self.set(index, bytes.len(), bytes.as_ptr().cast())
    }

    /// Sets an image, or a pointer to a buffer; None is the null pointer.
    ///
    /// # Safety
    /// As for [`Self::set_value`].
    #[inline]
    pub(crate) unsafe fn set_memory(&self, index: usize, memory: Option<&Memory>) -> Result<()> {
        let raw = memory.map_or(ptr::null_mut(), Memory::raw);
        self.set(index, size_of_val(&raw), (&raw const raw).cast())
    }

    /// # Safety
    /// As for [`Self::set_value`].
    pub(crate) unsafe fn set_sampler(&self, index: usize, sampler: &Sampler) -> Result<()> {
        let raw = sampler.raw();
        self.set(index, size_of_val(&raw), (&raw const raw).cast())
    }

    /// Sets the size of a `local` pointer's memory.
    ///
    /// # Safety
    /// As for [`Self::set_value`].
    pub(crate) unsafe fn set_local(&self, index: usize, size: usize) -> Result<()> {
        self.set(index, size, ptr::null())
    }

    #[inline]
    fn set(&self, index: usize, size: usize, value: *const c_void) -> Result<()> {
        call!(clSetKernelArg(self.raw(), index as u32, size, value))
    }
}
