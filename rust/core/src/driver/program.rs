//! The entry points for programs.

use std::ffi::CStr;
use std::ptr;

use anyhow::Result;

use super::call::{call, create, invoke, query};
use super::cl::*;
use super::compiler;
use super::context::Context;
use super::handle::handle;
use super::info::Info;
use super::platform::DeviceId;

handle! {
    /// A `cl_program`.
    Program, "a program", clReleaseProgram
}

impl Program {
    pub(crate) fn from_source(context: &Context, text: &str) -> Result<Self> {
        // OpenCL reads a length of 0 as "up to the terminator", which a `str` doesn't have.
        let text = if text.is_empty() { "\n" } else { text };
        let (start, length) = (text.as_ptr().cast(), text.len());
        create!(clCreateProgramWithSource(context.raw(), 1, &raw const start, &raw const length))
            .map(Self)
    }

    /// # Safety
    /// It needs OpenCL 2.1, and `module` is whole.
    pub(crate) unsafe fn from_spirv(context: &Context, module: &[u8]) -> Result<Self> {
        compiler::run(|| {
            create!(clCreateProgramWithIL(context.raw(), module.as_ptr().cast(), module.len()))
                .map(Self)
        })
    }

    /// # Safety
    /// Each binary is whole, and each device is one of the context's.
    pub(crate) unsafe fn from_binaries(
        context: &Context,
        binaries: &[(DeviceId, &[u8])],
    ) -> Result<Self> {
        compiler::run(|| {
            let ids: Vec<_> = binaries.iter().map(|(device, _)| device.raw()).collect();
            let (sizes, starts): (Vec<_>, Vec<_>) =
                binaries.iter().map(|(_, code)| (code.len(), code.as_ptr())).unzip();
            create!(clCreateProgramWithBinary(
                context.raw(),
                ids.len() as u32,
                ids.as_ptr(),
                sizes.as_ptr(),
                starts.as_ptr(),
                ptr::null_mut()
            ))
            .map(Self)
        })
    }

    /// # Safety
    /// The devices are among the program's, and no other thread is using it.
    pub(crate) unsafe fn build(&self, devices: &[DeviceId], options: &CStr) -> Result<()> {
        compiler::run(|| {
            let ids = DeviceId::raw_list(devices);
            let (count, options) = (ids.len() as u32, options.as_ptr());
            call!(clBuildProgram(self.raw(), count, ids.as_ptr(), options, None, ptr::null_mut()))
        })
    }

    /// Compiles it without linking it.
    ///
    /// # Safety
    /// It needs OpenCL 1.2, and otherwise is as for [`Self::build`].
    pub(crate) unsafe fn compile(&self, devices: &[DeviceId], options: &CStr) -> Result<()> {
        compiler::run(|| {
            let ids = DeviceId::raw_list(devices);
            call!(clCompileProgram(
                self.raw(),
                ids.len() as u32,
                ids.as_ptr(),
                options.as_ptr(),
                0,
                ptr::null(),
                ptr::null(),
                None,
                ptr::null_mut()
            ))
        })
    }

    /// Links `parts`. After a failure there may still be a program, which has the log.
    ///
    /// # Safety
    /// It needs OpenCL 1.2. There is a part, and each is object code of this context for all of
    /// the devices.
    pub(crate) unsafe fn link(
        context: &Context,
        devices: &[DeviceId],
        options: Option<&CStr>,
        parts: &[&Self],
    ) -> (Option<Self>, Result<()>) {
        compiler::run(|| {
            let ids = DeviceId::raw_list(devices);
            let parts: Vec<_> = parts.iter().map(|part| part.raw()).collect();
            let (mut linked, mut code) = (ptr::null_mut(), 0);
            let result = invoke("clLinkProgram", |loader| {
                linked = loader.clLinkProgram(
                    context.raw(),
                    ids.len() as u32,
                    ids.as_ptr(),
                    options.map_or(ptr::null(), CStr::as_ptr),
                    parts.len() as u32,
                    parts.as_ptr(),
                    None,
                    ptr::null_mut(),
                    &raw mut code,
                )?;
                Some(code)
            });
            ((!linked.is_null()).then(|| Self(linked)), result)
        })
    }

    /// Returns its `CL_PROGRAM_BINARY_TYPE`.
    pub(crate) fn binary_type(&self, device: DeviceId) -> Result<u64> {
        query!(clGetProgramBuildInfo(self.raw(), device.raw(), CL_PROGRAM_BINARY_TYPE))?.number()
    }

    pub(crate) fn build_log(&self, device: DeviceId) -> Result<String> {
        Ok(query!(clGetProgramBuildInfo(self.raw(), device.raw(), CL_PROGRAM_BUILD_LOG))?.text())
    }

    pub(crate) fn info(&self, property: u32) -> Result<Info> {
        query!(clGetProgramInfo(self.raw(), property))
    }

    /// Returns a binary for each of the program's devices, which is empty if it wasn't built for
    /// that one. Some drivers generate their machine code only now.
    pub(crate) fn binaries(&self) -> Result<Vec<Vec<u8>>> {
        compiler::run(|| {
            let sizes = self.info(CL_PROGRAM_BINARY_SIZES)?.sizes();
            let mut binaries: Vec<_> = sizes.iter().map(|&size| vec![0u8; size as usize]).collect();
            // Only a null pointer tells the driver to skip a device.
            let start = |code: &mut Vec<u8>| {
                if code.is_empty() { ptr::null_mut() } else { code.as_mut_ptr() }
            };
            let mut starts: Vec<_> = binaries.iter_mut().map(start).collect();
            let (room, starts) = (size_of_val(&starts[..]), starts.as_mut_ptr().cast());
            call!(clGetProgramInfo(
                self.raw(),
                CL_PROGRAM_BINARIES,
                room,
                starts,
                ptr::null_mut()
            ))?;
            Ok(binaries)
        })
    }
}
