//! Programs: from code to something that kernels can be made from.
//!
//! | Type | Is |
//! |---|---|
//! | [`Program`] | Code of any kind, and the outcome of its latest build |
//! | [`target::Target`] | The context, devices and options to build for |
//! | [`loaded::Loaded`] | Code that the driver has, and hasn't compiled yet |
//! | [`ObjectCode`] | Code that is compiled, for a later link |
//! | [`Executable`] | One successful build, which knows its kernels' [`Signature`]s |
//!
//! Each build loads the code afresh, so kernels of an earlier build keep working. Three things can
//! spare the compiler: [`SharedBuilds`] within a context, the [`Cache`] on disk, and a [`binary`]
//! that the user has stored.

pub(crate) mod binary;
mod cache;
mod executable;
mod loaded;
mod object_code;
mod probe;
mod questions;
mod sharing;
mod signature;
mod target;
mod types;

use std::slice;
use std::sync::Arc;

use anyhow::Result;

use self::binary::{Binary, Compiler};
pub use self::cache::{Cache, CacheMode};
pub use self::executable::Executable;
use self::loaded::Code;
pub use self::object_code::ObjectCode;
pub use self::sharing::SharedBuilds;
pub use self::signature::{Parameter, Signature, Space};
use self::target::Target;
pub use self::types::{Layout, Member, Type};
use crate::context::Context;
use crate::device::{Device, Feature};
use crate::error::Fault;
use crate::fail;
use crate::source::{self, NoResources, Options, Resources, Source, spirv};
use crate::sync::{Mutex, Rank};

enum Input {
    Sources(Vec<Source>),
    Binary(Binary),
    Spirv(Vec<u8>),
    Parts(Vec<Arc<ObjectCode>>),
}

#[derive(Clone)]
enum Latest {
    Nothing,
    Built(Arc<Executable>),
    Failed(Vec<(Arc<Device>, String)>),
}

/// How the latest build went for one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildStatus {
    /// There was none, or it left the device out.
    None,
    /// It succeeded.
    Success,
    /// It failed.
    Error,
}

/// Code that can be built any number of times. Each build is a driver object of its own, so kernels
/// of an earlier build keep working.
pub struct Program {
    context: Arc<Context>,
    devices: Vec<Arc<Device>>,
    input: Input,
    latest: Mutex<Latest>,
}

impl Program {
    fn new(context: &Arc<Context>, devices: Vec<Arc<Device>>, input: Input) -> Self {
        Self {
            context: context.clone(),
            devices,
            input,
            latest: Mutex::new(Rank::Leaf, Latest::Nothing),
        }
    }

    /// Creates a program of `sources`, which are compiled as one text, in order.
    pub fn from_sources(context: &Arc<Context>, sources: Vec<Source>) -> Result<Self> {
        if sources.is_empty() {
            fail!(Argument, "a program needs at least one source");
        }
        Ok(Self::new(context, context.devices().to_vec(), Input::Sources(sources)))
    }

    /// Creates a program of what [`Executable::binary`] or [`Executable::code`] gave.
    pub fn from_binary(context: &Arc<Context>, device: &Arc<Device>, bytes: &[u8]) -> Result<Self> {
        context.require_member(device)?;
        Ok(Self::new(
            context,
            vec![device.clone()],
            Input::Binary(Binary::read(bytes, &Compiler::of(device))?),
        ))
    }

    /// Creates a program of a SPIR-V module, for the context's devices that take one.
    pub fn from_spirv(context: &Arc<Context>, module: Vec<u8>) -> Result<Self> {
        spirv::check(&module)?;
        let devices: Vec<_> = context
            .devices()
            .iter()
            .filter(|device| device.supports(Feature::Spirv))
            .cloned()
            .collect();
        if devices.is_empty() {
            let device = &context.devices()[0];
            device.require_version(210, "SPIR-V")?;
            fail!(
                Unsupported,
                "the driver of {} doesn't take SPIR-V; build the program from source",
                device.name
            );
        }
        Ok(Self::new(context, devices, Input::Spirv(module)))
    }

    /// Creates a program whose build links `parts`, for the devices that they all have code for.
    pub fn from_parts(parts: Vec<Arc<ObjectCode>>) -> Result<Self> {
        let Target { context, devices, .. } = ObjectCode::common_target(&parts)?;
        Ok(Self::new(&context, devices, Input::Parts(parts)))
    }

    /// Returns how messages refer to it.
    pub fn name(&self) -> String {
        match &self.input {
            Input::Sources(sources) => {
                sources.iter().map(Source::name).collect::<Vec<_>>().join(" + ")
            }
            Input::Binary(Binary { header: Some(header), .. }) => header.name.clone(),
            Input::Binary(_) => "the binary".into(),
            Input::Spirv(_) => "the SPIR-V module".into(),
            Input::Parts(parts) => ObjectCode::name_of(parts),
        }
    }

    /// Returns its sources as one text, with `#include` lines as they were written; empty if it has none.
    pub fn source(&self) -> String {
        let Input::Sources(sources) = &self.input else { return String::new() };
        sources.iter().map(Source::text).collect::<Vec<_>>().join("\n")
    }

    /// Returns the devices that it can be built for.
    pub fn devices(&self) -> &[Arc<Device>] {
        &self.devices
    }

    /// Builds it for `devices`, or for all of its own if there are none.
    pub fn build(
        &self,
        options: &str,
        devices: &[Arc<Device>],
        resources: &mut dyn Resources,
        cache: &Cache,
    ) -> Result<Arc<Executable>> {
        let chosen = self.choose(devices)?;
        let target = |options: &str| Target { options: options.to_owned(), ..chosen.clone() };
        let (name, parsed) = (self.name(), Options::parse(options)?);
        let outcome = match &self.input {
            Input::Sources(sources) => {
                let unit = source::expand(sources, &parsed, resources)?;
                let options = format!("{}{}", parsed.rest, unit.folders.options);
                Executable::compile(target(options.trim()), &name, &unit, cache)
            }
            Input::Binary(binary) => {
                let original = binary
                    .header
                    .as_ref()
                    .map(|header| &header.options)
                    .filter(|_| parsed.rest.is_empty());
                let target = target(original.unwrap_or(&parsed.rest));
                let _timer = target.timer(&name, &binary.code);
                Executable::load(target, &name, slice::from_ref(binary))
            }
            Input::Spirv(module) => Executable::translate(target(&parsed.rest), &name, module),
            Input::Parts(parts) => Executable::link(target(&parsed.rest), &name, parts),
        };
        let latest = match outcome.as_ref().map_err(|error| error.downcast_ref()) {
            Ok(executable) => Latest::Built(executable.clone()),
            Err(Some(Fault::Build { logs, .. })) => Latest::Failed(
                chosen.devices.into_iter().zip(logs.iter().map(|(_, log)| log.clone())).collect(),
            ),
            Err(_) => Latest::Nothing,
        };
        // The earlier build is released after the lock is.
        let _earlier = std::mem::replace(&mut *self.latest.lock(), latest);
        outcome
    }

    /// Compiles it as [`Self::build`] would, but for a later link. Its latest build stays as it is.
    pub fn compile(
        &self,
        options: &str,
        devices: &[Arc<Device>],
        resources: &mut dyn Resources,
    ) -> Result<Arc<ObjectCode>> {
        let (name, parsed, chosen) = (self.name(), Options::parse(options)?, self.choose(devices)?);
        let target =
            |options: &str| Target { options: options.trim().to_owned(), ..chosen.clone() };
        match &self.input {
            Input::Sources(sources) => {
                let unit = source::expand(sources, &parsed, resources)?;
                let options = format!("{}{}", parsed.rest, unit.folders.options);
                ObjectCode::compile(target(&options), name, unit)
            }
            Input::Binary(binary) => {
                ObjectCode::load(target(""), name, Code::Binaries(slice::from_ref(binary)))
            }
            Input::Spirv(module) => {
                ObjectCode::load(target(&parsed.rest), name, Code::Spirv(module))
            }
            Input::Parts(_) => {
                fail!(State, "{name} has been linked; make a library of its parts instead")
            }
        }
    }

    /// Returns the latest build, if that succeeded. Compiled code is built when it is first needed.
    pub fn executable(&self) -> Result<Arc<Executable>> {
        match (self.latest(), &self.input) {
            (Latest::Built(executable), _) => return Ok(executable),
            (Latest::Failed(_), _) => fail!(State, "the latest build of {} failed", self.name()),
            (Latest::Nothing, Input::Sources(_)) => {
                fail!(State, "{} has not been built; call build() first", self.name())
            }
            (Latest::Nothing, _) => {}
        }
        self.build("", &[], &mut NoResources, &Cache::off())
    }

    /// Returns how the latest build went for `device`, and the compiler's output.
    pub fn outcome(&self, device: &Device) -> Result<(BuildStatus, String)> {
        self.require_member(device)?;
        let outcome = match self.latest() {
            Latest::Nothing => None,
            Latest::Built(executable) => {
                executable.log(device).ok().map(|log| (BuildStatus::Success, log.to_owned()))
            }
            Latest::Failed(logs) => logs
                .iter()
                .find(|(failed, _)| **failed == *device)
                .map(|(_, log)| (BuildStatus::Error, log.clone())),
        };
        Ok(outcome.unwrap_or((BuildStatus::None, String::new())))
    }

    /// Returns a target, with no options, of `devices` or of all of its own if there are none.
    fn choose(&self, devices: &[Arc<Device>]) -> Result<Target> {
        devices.iter().try_for_each(|device| self.require_member(device))?;
        let mut chosen = self.devices.clone();
        chosen.retain(|device| devices.is_empty() || devices.contains(device));
        Ok(Target { context: self.context.clone(), devices: chosen, options: String::new() })
    }

    fn latest(&self) -> Latest {
        self.latest.lock().clone()
    }

    fn require_member(&self, device: &Device) -> Result<()> {
        if !self.devices.iter().any(|member| **member == *device) {
            fail!(Argument, "{device} is not one of the devices of {}", self.name());
        }
        Ok(())
    }
}
