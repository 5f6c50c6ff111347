//! One successful build of a program: what kernels are made from.

use std::ffi::CString;
use std::ptr;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use opencl3::error_codes::CL_INVALID_KERNEL_NAME;
use opencl3::kernel::{
    CL_KERNEL_FUNCTION_NAME, create_kernel, create_kernels_in_program, get_kernel_data,
};
use opencl3::program::{
    CL_PROGRAM_BINARIES, CL_PROGRAM_DEVICES, get_program_data, get_program_info,
};

use crate::binary::{self, Binary, Compiler, Header};
use crate::cache::Cache;
use crate::context::Context;
use crate::device::Device;
use crate::driver::{Kind, Owned, call};
use crate::error::Called;
use crate::info::Info;
use crate::probe::Prober;
use crate::signature::Signature;
use crate::source::Unit;
use crate::target::{Code, Target};
use crate::{exit, fail};

/// Where the kernels' signatures come from.
enum Signatures {
    /// From the driver, with the compiler asked about typedefs and structs.
    Probed(Prober),
    /// From a wrapped binary.
    Stored(Vec<Signature>),
    /// From the driver alone, if it has them.
    Queried,
}

/// A program that has been built for some of a context's devices.
pub struct Executable {
    handle: Owned,
    name: String,
    logs: Vec<String>,
    signatures: Signatures,
    target: Target,
}

impl Executable {
    /// Compiles `unit`, unless the cache has the result.
    pub(crate) fn compile(
        target: Target,
        name: &str,
        unit: &Unit,
        cache: &Cache,
    ) -> Result<Arc<Self>> {
        let is_cached = unit.is_complete && cache.serves(&target);
        if is_cached && let Some(binaries) = cache.load(&target, &unit.text) {
            match Self::load(target.clone(), name, &binaries) {
                Ok(executable) => return Ok(executable),
                Err(error) => {
                    log::debug!("the driver refused the cached binary of {name}: {error:#}")
                }
            }
        }
        let (handle, logs) = target.build(name, Code::Text(&unit.text, Some(unit)))?;

        let signatures = Signatures::Probed(Prober::new(&target, &unit.text));
        let executable = Self { handle, name: name.to_owned(), logs, signatures, target };
        if is_cached {
            log::debug!("{name} was not in the cache");
            cache.store(&executable, &unit.text);
        }
        Ok(Arc::new(executable))
    }

    /// Loads one binary for each of the target's devices.
    pub(crate) fn load(target: Target, name: &str, binaries: &[Binary]) -> Result<Arc<Self>> {
        let (handle, mut logs) = target.build(name, Code::Binaries(binaries))?;
        let mut signatures = Signatures::Queried;
        for (log, header) in logs.iter_mut().zip(binaries.iter().flat_map(|binary| &binary.header))
        {
            log.clone_from(&header.log);
            signatures = Signatures::Stored(header.kernels.clone());
        }
        Ok(Arc::new(Self { handle, name: name.to_owned(), logs, signatures, target }))
    }

    pub(crate) fn translate(target: Target, name: &str, spirv: &[u8]) -> Result<Arc<Self>> {
        let (handle, logs) = target.build(name, Code::Spirv(spirv))?;
        Ok(Arc::new(Self {
            handle,
            name: name.to_owned(),
            logs,
            signatures: Signatures::Queried,
            target,
        }))
    }

    /// The driver's handle.
    pub fn raw(&self) -> opencl3::types::cl_program {
        self.handle.raw()
    }

    pub(crate) fn target(&self) -> &Target {
        &self.target
    }

    /// The context that it belongs to.
    #[inline]
    pub fn context(&self) -> &Arc<Context> {
        &self.target.context
    }

    /// The devices that it was built for.
    pub fn devices(&self) -> &[&'static Device] {
        &self.target.devices
    }

    /// Where `device` is in [`Self::devices`].
    pub(crate) fn position(&self, device: &Device) -> Result<usize> {
        match self.devices().iter().position(|built| *built == device) {
            Some(position) => Ok(position),
            None => fail!(Argument, "{} has not been built for {device}", self.name),
        }
    }

    /// The compiler's output for `device`: warnings, since the build succeeded.
    pub fn log(&self, device: &Device) -> Result<&str> {
        Ok(&self.logs[self.position(device)?])
    }

    /// The driver's binary for `device`, wrapped with a checksum and the kernels' signatures.
    pub fn binary(&self, device: &Device) -> Result<Vec<u8>> {
        binary::wrap(&self.header(device)?, &self.code(device)?)
    }

    /// The driver's binary for `device`, bare.
    pub fn code(&self, device: &Device) -> Result<Vec<u8>> {
        self.position(device)?;
        let _busy = exit::busy();
        let ids = get_program_data(self.handle.raw(), CL_PROGRAM_DEVICES)
            .map(Info)
            .called("clGetProgramInfo")?
            .sizes();
        let all: Vec<Vec<u8>> = get_program_info(self.handle.raw(), CL_PROGRAM_BINARIES)
            .called("clGetProgramInfo")?
            .into();
        // After a build for some devices, PoCL lists all devices but packs the binaries together.
        let built = ids
            .into_iter()
            .filter(|id| self.devices().iter().any(|built| built.raw().addr() as u64 == *id));
        let code = built
            .zip(all.into_iter().filter(|code| !code.is_empty()))
            .find(|(id, _)| *id == device.raw().addr() as u64);
        Ok(code
            .with_context(|| format!("the driver has no binary of {} for {device}", self.name))?
            .1)
    }

    pub(crate) fn header(&self, device: &Device) -> Result<Header> {
        let (name, options, log) =
            (self.name.clone(), self.target.options.clone(), self.log(device)?.to_owned());
        Ok(Header {
            compiler: Compiler::of(device),
            name,
            options,
            log,
            kernels: self.signatures(&self.instantiate_all()?)?,
        })
    }

    /// The names of its kernels, in the driver's order.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        Ok(self.instantiate_all()?.into_iter().map(|(_, name)| name).collect())
    }

    fn instantiate_all(&self) -> Result<Vec<(Owned, String)>> {
        // PoCL refuses to create no kernels.
        let mut count = 0;
        call!(clCreateKernelsInProgram(self.handle.raw(), 0, ptr::null_mut(), &raw mut count))
            .called("clCreateKernelsInProgram")?;
        if count == 0 {
            return Ok(Vec::new());
        }
        let raw =
            create_kernels_in_program(self.handle.raw()).called("clCreateKernelsInProgram")?;
        // SAFETY: the kernels were just created.
        let kernels: Vec<_> =
            raw.into_iter().map(|raw| unsafe { Owned::new(Kind::Kernel, raw) }).collect();
        let named = |kernel: Owned| {
            get_kernel_data(kernel.raw(), CL_KERNEL_FUNCTION_NAME)
                .map(|name| (kernel, Info(name).text()))
        };
        kernels.into_iter().map(|kernel| named(kernel).called("clGetKernelInfo")).collect()
    }

    /// A new instance of the kernel called `name`, and its signature.
    pub(crate) fn instantiate(&self, name: &str) -> Result<(Owned, Signature)> {
        let kernel = match instantiate(&self.handle, name) {
            Err(CL_INVALID_KERNEL_NAME) => {
                let names = self.kernel_names().unwrap_or_default();
                let known = if names.is_empty() {
                    "none; is the word 'kernel' missing?".to_owned()
                } else {
                    names.join(", ")
                };
                fail!(Argument, "{} has no kernel '{name}'; it has {known}", self.name)
            }
            other => [(other.called("clCreateKernel")?, name.to_owned())],
        };
        let signature = self.signatures(&kernel)?.remove(0);
        let [(kernel, _)] = kernel;
        Ok((kernel, signature))
    }

    fn signatures(&self, kernels: &[(Owned, String)]) -> Result<Vec<Signature>> {
        let signature = |(kernel, name): &(Owned, String)| {
            if let Signatures::Stored(stored) = &self.signatures
                && let Some(signature) = stored.iter().find(|signature| signature.name == *name)
            {
                return Ok(signature.clone());
            }
            Signature::query(kernel.raw(), name, self.target.describes_parameters())
        };
        let mut signatures = kernels.iter().map(signature).collect::<Result<Vec<_>>>()?;
        if let Signatures::Probed(prober) = &self.signatures {
            prober.resolve(&mut signatures);
        }
        Ok(signatures)
    }
}

pub(crate) fn instantiate(program: &Owned, name: &str) -> Result<Owned, i32> {
    let name = CString::new(name).map_err(|_| CL_INVALID_KERNEL_NAME)?;
    // SAFETY: the kernel was just created.
    create_kernel(program.raw(), &name).map(|raw| unsafe { Owned::new(Kind::Kernel, raw) })
}
