//! Code that has been compiled and not yet linked: one source's, or a library of several.

use std::collections::HashSet;
use std::slice;
use std::sync::Arc;

use anyhow::Result;

use super::binary::{self, Compiler, Header};
use super::loaded::Code;
use super::probe::Prober;
use super::target::{Built, Target};
use crate::census::{Counted, Kind};
use crate::device::Device;
use crate::source::{Unit, kernels};
use crate::{driver, fail};

/// What object code was made from.
enum Origin {
    /// A source, which is kept so that the compiler can be asked about its types.
    Source(Unit),
    /// A binary or a SPIR-V module.
    Compiled,
    /// The members of a library, none of which is a library with members itself.
    Members(Vec<Arc<ObjectCode>>),
}

/// Compiled functions and kernels, for some of a context's devices.
pub struct ObjectCode {
    handle: Arc<driver::Program>,
    name: String,
    logs: Vec<String>,
    origin: Origin,
    target: Target,
    _counted: Counted,
}

impl ObjectCode {
    fn new(target: Target, name: String, (handle, logs): Built, origin: Origin) -> Arc<Self> {
        let (handle, _counted) = (Arc::new(handle), Counted::new(Kind::Program));
        Arc::new(Self { handle, name, logs, origin, target, _counted })
    }

    pub(super) fn compile(target: Target, name: String, unit: Unit) -> Result<Arc<Self>> {
        let _timer = target.timer(&name, unit.text.as_bytes());
        let built = target.compile(&name, Code::Text(&unit.text, Some(&unit)))?;
        Ok(Self::new(target, name, built, Origin::Source(unit)))
    }

    /// Takes binaries of object code, or compiles a SPIR-V module.
    pub(super) fn load(target: Target, name: String, code: Code) -> Result<Arc<Self>> {
        let built = target.compile(&name, code)?;
        Ok(Self::new(target, name, built, Origin::Compiled))
    }

    /// Links `parts` into a library, for the devices that they all have code for.
    pub fn library(parts: &[Arc<Self>]) -> Result<Arc<Self>> {
        let target = Target { options: "-create-library".into(), ..Self::common_target(parts)? };
        let name = Self::name_of(parts);
        let built = Self::link(&target, &name, parts)?;
        Ok(Self::new(target, name, built, Origin::Members(Self::members(parts))))
    }

    /// Returns its `cl_program`, for other bindings.
    pub fn address(&self) -> usize {
        self.handle.address()
    }

    /// Returns how messages refer to it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the devices that it has code for.
    pub fn devices(&self) -> &[Arc<Device>] {
        &self.target.devices
    }

    /// Returns the warnings of the compiler for `device`, or for a library those of the linker.
    pub fn log(&self, device: &Device) -> Result<&str> {
        Ok(&self.logs[self.target.position(&self.name, device)?])
    }

    /// Returns the driver's binary for `device`, wrapped with a checksum.
    pub fn binary(&self, device: &Device) -> Result<Vec<u8>> {
        let header = Header {
            compiler: Compiler::of(device),
            name: self.name.clone(),
            options: String::new(),
            log: self.log(device)?.to_owned(),
            kernels: Vec::new(),
        };
        binary::wrap(&header, &self.target.code_of(&self.handle, &self.name, device)?)
    }

    pub(super) fn name_of(parts: &[Arc<Self>]) -> String {
        parts.iter().map(|part| part.name()).collect::<Vec<_>>().join(" + ")
    }

    /// Returns the context of `parts` and the devices that they all have code for.
    pub(super) fn common_target(parts: &[Arc<Self>]) -> Result<Target> {
        let Some(first) = parts.first() else { fail!(Argument, "a link needs some object code") };
        let mut target = Target { options: String::new(), ..first.target.clone() };
        for part in parts {
            if !Arc::ptr_eq(&part.target.context, &target.context) {
                fail!(Argument, "{} and {} belong to different contexts", first.name, part.name);
            }
            target.devices.retain(|device| part.devices().contains(device));
        }
        if target.devices.is_empty() {
            fail!(Argument, "no device has the code of all of {}", Self::name_of(parts));
        }
        Ok(target)
    }

    /// Links `parts` for their [common target](Self::common_target), or for some of its devices.
    pub(super) fn link(target: &Target, name: &str, parts: &[Arc<Self>]) -> Result<Built> {
        let members = Self::members(parts);
        let handles: Vec<_> = members.iter().map(|member| &*member.handle).collect();
        let _timer = target.timer(name, format!("{handles:?}").as_bytes());
        // SAFETY: a common target has a part, and has only devices that all were compiled for.
        unsafe { target.link(name, &handles) }
    }

    /// Returns a prober for each source among `parts`, with the kernels that the source defines.
    pub(super) fn probers(parts: &[Arc<Self>], device: &Arc<Device>) -> Vec<(Vec<String>, Prober)> {
        let members = Self::members(parts);
        let prober = |member: &Arc<Self>| {
            let Origin::Source(unit) = &member.origin else { return None };
            let names = Some(kernels::defined_in(&unit.text)).filter(|names| !names.is_empty())?;
            let others = members.iter().filter(|other| !Arc::ptr_eq(other, member));
            let others = others.map(|other| other.handle.clone()).collect();
            Some((names, Prober::new(&member.target.only(device), unit, Some(others))))
        };
        members.iter().filter_map(prober).collect()
    }

    /// Replaces each library by its members, and leaves out repeats. Some drivers forget the
    /// parameters of a kernel that reaches the linker in a library.
    fn members(parts: &[Arc<Self>]) -> Vec<Arc<Self>> {
        let all = parts.iter().flat_map(|part| match &part.origin {
            Origin::Members(members) => members.as_slice(),
            Origin::Source(_) | Origin::Compiled => slice::from_ref(part),
        });
        let mut seen = HashSet::new();
        all.filter(|member| seen.insert(Arc::as_ptr(member))).cloned().collect()
    }
}
