//! One successful build of a program: what kernels are made from.

use std::slice;
use std::sync::Arc;

use anyhow::Result;

use super::binary::{self, Binary, Compiler, Header};
use super::cache::Cache;
use super::loaded::Code;
use super::object_code::ObjectCode;
use super::probe::Prober;
use super::signature::Signature;
use super::target::{Built, Target};
use crate::census::{Counted, Kind};
use crate::context::Context;
use crate::device::Device;
use crate::driver::cl::{
    CL_INVALID_KERNEL_NAME, CL_INVALID_PROGRAM_EXECUTABLE, CL_KERNEL_FUNCTION_NAME,
    CL_PROGRAM_KERNEL_NAMES, CL_PROGRAM_NUM_KERNELS,
};
use crate::driver::{self, Kernel};
use crate::error::Fault;
use crate::fail;
use crate::source::Unit;
use crate::trace;

/// Where the kernels' signatures come from.
enum Signatures {
    /// From the driver, with the compiler asked about typedefs and structs.
    Probed(Prober),
    /// The same after a link, where each kernel is asked about in the source that defines it.
    Linked(Vec<(Vec<String>, Prober)>),
    /// From a wrapped binary.
    Stored(Vec<Signature>),
    /// From the driver alone, if it has them.
    Queried,
}

/// A program that has been built for some of a context's devices.
pub struct Executable {
    handle: driver::Program,
    name: String,
    logs: Vec<String>,
    signatures: Signatures,
    target: Target,
    _counted: Counted,
}

impl Executable {
    fn new(target: Target, name: &str, (handle, logs): Built, signatures: Signatures) -> Arc<Self> {
        let (name, _counted) = (name.to_owned(), Counted::new(Kind::Program));
        Arc::new(Self { handle, name, logs, signatures, target, _counted })
    }

    /// Compiles `unit`, unless the cache has the result.
    pub(super) fn compile(
        target: Target,
        name: &str,
        unit: &Unit,
        cache: &Cache,
    ) -> Result<Arc<Self>> {
        let mut timer = target.timer(name, unit.text.as_bytes());
        let is_cached = unit.is_complete && cache.serves(&target);
        if is_cached && let Some(binaries) = cache.load(&target, &unit.text) {
            match Self::load(target.clone(), name, &binaries) {
                Ok(executable) => {
                    timer.amend(|work| work.kind = trace::Kind::CacheHit);
                    return Ok(executable);
                }
                Err(error) => {
                    log::debug!("the driver refused the cached binary of {name}: {error:#}")
                }
            }
        }
        let built = target.build(name, Code::Text(&unit.text, Some(unit)))?;
        let signatures = Signatures::Probed(Prober::new(&target, unit, None));
        let executable = Self::new(target, name, built, signatures);
        if is_cached {
            log::debug!("{name} was not in the cache");
            cache.store(&executable.target, &unit.text, |device| {
                Ok((executable.header(device)?, executable.code(device)?))
            });
        }
        Ok(executable)
    }

    /// Loads one binary for each of the target's devices.
    pub(super) fn load(target: Target, name: &str, binaries: &[Binary]) -> Result<Arc<Self>> {
        let (handle, mut logs) = target.build(name, Code::Binaries(binaries))?;
        let mut signatures = Signatures::Queried;
        for (log, header) in logs.iter_mut().zip(binaries.iter().flat_map(|binary| &binary.header))
        {
            log.clone_from(&header.log);
            signatures = Signatures::Stored(header.kernels.clone());
        }
        Ok(Self::new(target, name, (handle, logs), signatures))
    }

    /// Builds a SPIR-V module.
    pub(super) fn translate(target: Target, name: &str, spirv: &[u8]) -> Result<Arc<Self>> {
        let _timer = target.timer(name, spirv);
        let built = target.build(name, Code::Spirv(spirv))?;
        Ok(Self::new(target, name, built, Signatures::Queried))
    }

    /// Links `parts`, which are of the target's context and have code for its devices.
    pub(super) fn link(target: Target, name: &str, parts: &[Arc<ObjectCode>]) -> Result<Arc<Self>> {
        let built = ObjectCode::link(&target, name, parts)?;
        let signatures = Signatures::Linked(ObjectCode::probers(parts, &target.devices[0]));
        Ok(Self::new(target, name, built, signatures))
    }

    /// Returns its `cl_program`, for other bindings.
    pub fn address(&self) -> usize {
        self.handle.address()
    }

    /// Returns the context that it belongs to.
    #[inline]
    pub fn context(&self) -> &Arc<Context> {
        &self.target.context
    }

    /// Returns the devices that it was built for.
    pub fn devices(&self) -> &[Arc<Device>] {
        &self.target.devices
    }

    /// Returns where `device` is in [`Self::devices`].
    #[inline]
    pub(crate) fn position(&self, device: &Device) -> Result<usize> {
        self.target.position(&self.name, device)
    }

    /// Returns the compiler's output for `device`: warnings, since the build succeeded.
    pub fn log(&self, device: &Device) -> Result<&str> {
        Ok(&self.logs[self.position(device)?])
    }

    /// Returns the driver's binary for `device`, wrapped with a checksum and the kernels' signatures.
    pub fn binary(&self, device: &Device) -> Result<Vec<u8>> {
        binary::wrap(&self.header(device)?, &self.code(device)?)
    }

    /// Returns the driver's binary for `device`, bare.
    pub fn code(&self, device: &Device) -> Result<Vec<u8>> {
        self.position(device)?;
        self.target.code_of(&self.handle, &self.name, device)
    }

    fn header(&self, device: &Device) -> Result<Header> {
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

    /// Returns the names of its kernels, in the driver's order.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let names = self.driver_names()?;
        Ok(self.source_names(&names.iter().map(String::as_str).collect::<Vec<_>>()))
    }

    /// Returns the driver's names for its kernels. Before OpenCL 1.2 only a kernel can tell its name,
    /// and creating one costs some drivers a compile.
    fn driver_names(&self) -> Result<Vec<String>> {
        // Some drivers crash when asked for an empty list of names.
        if let Ok(0) = self.handle.info(CL_PROGRAM_NUM_KERNELS).and_then(|count| count.number()) {
            return Ok(Vec::new());
        }
        if let Ok(list) = self.handle.info(CL_PROGRAM_KERNEL_NAMES) {
            return Ok(list.text().split_terminator(';').map(str::to_owned).collect());
        }
        Ok(self.instantiate_all()?.into_iter().map(|(_, name)| name).collect())
    }

    fn instantiate_all(&self) -> Result<Vec<(Kernel, String)>> {
        let named =
            |kernel: Kernel| kernel.info(CL_KERNEL_FUNCTION_NAME).map(|name| (kernel, name.text()));
        Kernel::create_all(&self.handle)?.into_iter().map(named).collect()
    }

    /// Returns a new instance of the kernel called `name`, and its signature.
    pub(crate) fn instantiate(&self, name: &str) -> Result<(Kernel, Signature)> {
        let kernel = [self.find(name)?];
        let mut signature = self.signatures(&kernel)?.remove(0);
        let names: Vec<_> = signature.parameters.iter().map(|each| each.name.as_str()).collect();
        let names = self.source_names(&names);
        for (parameter, name) in signature.parameters.iter_mut().zip(names) {
            let words: Vec<_> = parameter.type_name.split(' ').collect();
            parameter.type_name = self.source_names(&words).join(" ");
            parameter.name = name;
        }
        let [(kernel, _)] = kernel;
        Ok((kernel, Signature { name: name.to_owned(), ..signature }))
    }

    /// Returns a new instance of the kernel that the source calls `name`, and the driver's name for it.
    fn find(&self, name: &str) -> Result<(Kernel, String)> {
        let error = match Kernel::create(&self.handle, name) {
            Ok(kernel) => return Ok((kernel, name.to_owned())),
            Err(error) => error,
        };
        // To some drivers, a program with no kernels is no executable.
        let Some(CL_INVALID_KERNEL_NAME | CL_INVALID_PROGRAM_EXECUTABLE) = Fault::code_of(&error)
        else {
            return Err(error);
        };
        let (own, names) =
            (self.driver_names().unwrap_or_default(), self.kernel_names().unwrap_or_default());
        match own.into_iter().zip(&names).find(|(_, known)| *known == name) {
            Some((own, _)) if own != name => Ok((Kernel::create(&self.handle, &own)?, own)),
            Some(_) => Err(error),
            None if names.is_empty() => fail!(
                Argument,
                "{} has no kernel '{name}'; it has none; is the word 'kernel' missing? Object code has none until it is linked",
                self.name
            ),
            None => {
                fail!(Argument, "{} has no kernel '{name}'; it has {}", self.name, names.join(", "))
            }
        }
    }

    /// Returns the source's names for what the driver calls `names`, and keeps them distinct.
    fn source_names(&self, names: &[&str]) -> Vec<String> {
        let restore = |name: &&str| match self.devices()[0].quirks.source_name(name) {
            original if original == *name || names.contains(&original) => name.to_string(),
            original => original.to_owned(),
        };
        names.iter().map(restore).collect()
    }

    /// Returns the signatures of `kernels` under the driver's names, as wrapped binaries store them.
    fn signatures(&self, kernels: &[(Kernel, String)]) -> Result<Vec<Signature>> {
        let mut signatures = self.unprobed_signatures(kernels)?;
        let all = || self.unprobed_signatures(&self.instantiate_all()?);
        match &self.signatures {
            Signatures::Probed(prober) => prober.resolve(&mut signatures, all),
            Signatures::Linked(sources) => {
                for signature in &mut signatures {
                    let name = self.source_names(&[&signature.name]).remove(0);
                    let mut homes = sources.iter().filter(|(kernels, _)| kernels.contains(&name));
                    if let (Some((kernels, prober)), None) = (homes.next(), homes.next()) {
                        let is_beside = |other: &Signature| kernels.contains(&other.name);
                        let beside = || Ok(all()?.into_iter().filter(is_beside).collect());
                        prober.resolve(slice::from_mut(signature), beside);
                    }
                }
            }
            Signatures::Stored(_) | Signatures::Queried => {}
        }
        Ok(signatures)
    }

    fn unprobed_signatures(&self, kernels: &[(Kernel, String)]) -> Result<Vec<Signature>> {
        let signature = |(kernel, name): &(Kernel, String)| {
            if let Signatures::Stored(stored) = &self.signatures
                && let Some(signature) = stored.iter().find(|signature| signature.name == *name)
            {
                return Ok(signature.clone());
            }
            // SAFETY: parameters are described only where the devices have OpenCL 1.2.
            unsafe { Signature::query(kernel, name, self.target.describes_parameters()) }
        };
        kernels.iter().map(signature).collect()
    }
}
