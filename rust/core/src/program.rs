//! A program: its code, and the outcome of its latest build.

use std::slice;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;

use crate::binary::{Binary, Compiler};
use crate::cache::Cache;
use crate::context::Context;
use crate::device::{Device, Feature};
use crate::error::Fault;
use crate::executable::Executable;
use crate::options::Options;
use crate::source::{self, NoResources, Resources, Source};
use crate::target::Target;
use crate::{fail, spirv};

enum Input {
    Sources(Vec<Source>),
    Binary(Binary),
    Spirv(Vec<u8>),
}

enum Latest {
    Nothing,
    Built(Arc<Executable>),
    Failed(Vec<(&'static Device, String)>),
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
    devices: Vec<&'static Device>,
    input: Input,
    latest: Mutex<Latest>,
}

impl Program {
    fn new(context: &Arc<Context>, devices: Vec<&'static Device>, input: Input) -> Self {
        Self { context: context.clone(), devices, input, latest: Mutex::new(Latest::Nothing) }
    }

    /// A program of `sources`, which are compiled as one text, in order.
    pub fn from_sources(context: &Arc<Context>, sources: Vec<Source>) -> Result<Self> {
        if sources.is_empty() {
            fail!(Argument, "a program needs at least one source");
        }
        Ok(Self::new(context, context.devices().to_vec(), Input::Sources(sources)))
    }

    /// A program of what [`Executable::binary`] or [`Executable::code`] gave.
    pub fn from_binary(
        context: &Arc<Context>,
        device: &'static Device,
        bytes: &[u8],
    ) -> Result<Self> {
        context.require_member(device)?;
        Ok(Self::new(
            context,
            vec![device],
            Input::Binary(Binary::read(bytes, &Compiler::of(device))?),
        ))
    }

    /// A program of a SPIR-V module, for the context's devices that take one.
    pub fn from_spirv(context: &Arc<Context>, module: Vec<u8>) -> Result<Self> {
        spirv::check(&module)?;
        let devices: Vec<_> = context
            .devices()
            .iter()
            .copied()
            .filter(|device| device.supports(Feature::Spirv))
            .collect();
        if devices.is_empty() {
            let device = context.devices()[0];
            device.require_version(210, "SPIR-V")?;
            fail!(
                Unsupported,
                "the driver of {} doesn't take SPIR-V; build the program from source",
                device.name
            );
        }
        Ok(Self::new(context, devices, Input::Spirv(module)))
    }

    /// Builds one source with no options, or finds the context's living build of the same text.
    pub fn shared(
        context: &Arc<Context>,
        source: Source,
        resources: &mut dyn Resources,
        cache: &Cache,
    ) -> Result<Arc<Executable>> {
        let unit = source::expand(slice::from_ref(&source), &Options::default(), resources)?;
        let target = Target {
            context: context.clone(),
            devices: context.devices().to_vec(),
            options: String::new(),
        };
        let compile = || Executable::compile(target, source.name(), &unit, cache);
        if unit.is_complete { context.executables.get(&unit.text, compile) } else { compile() }
    }

    /// How messages refer to it.
    pub fn name(&self) -> String {
        match &self.input {
            Input::Sources(sources) => {
                sources.iter().map(Source::name).collect::<Vec<_>>().join(" + ")
            }
            Input::Binary(Binary { header: Some(header), .. }) => header.name.clone(),
            Input::Binary(_) => "the binary".into(),
            Input::Spirv(_) => "the SPIR-V module".into(),
        }
    }

    /// Its sources as one text, with `#include` lines as they were written; empty if it has none.
    pub fn source(&self) -> String {
        let Input::Sources(sources) = &self.input else { return String::new() };
        sources.iter().map(Source::text).collect::<Vec<_>>().join("\n")
    }

    /// The devices that it can be built for.
    pub fn devices(&self) -> &[&'static Device] {
        &self.devices
    }

    /// Builds it for `devices`, or for all of its own if there are none.
    pub fn build(
        &self,
        options: &str,
        devices: &[&'static Device],
        resources: &mut dyn Resources,
        cache: &Cache,
    ) -> Result<Arc<Executable>> {
        devices.iter().try_for_each(|device| self.require_member(device))?;
        let chosen =
            self.devices.iter().filter(|device| devices.is_empty() || devices.contains(device));
        let target = |options: &str| Target {
            context: self.context.clone(),
            devices: chosen.copied().collect(),
            options: options.to_owned(),
        };
        let (name, parsed) = (self.name(), Options::parse(options)?);
        let outcome = match &self.input {
            Input::Sources(sources) => {
                let unit = source::expand(sources, &parsed, resources)?;
                Executable::compile(
                    target(if unit.is_complete { &parsed.rest } else { options }),
                    &name,
                    &unit,
                    cache,
                )
            }
            Input::Binary(binary) => {
                let original = binary
                    .header
                    .as_ref()
                    .map(|header| &header.options)
                    .filter(|_| parsed.rest.is_empty());
                Executable::load(
                    target(original.unwrap_or(&parsed.rest)),
                    &name,
                    slice::from_ref(binary),
                )
            }
            Input::Spirv(module) => Executable::translate(target(&parsed.rest), &name, module),
        };
        *self.latest.lock() = match outcome.as_ref().map_err(|error| error.downcast_ref()) {
            Ok(executable) => Latest::Built(executable.clone()),
            Err(Some(Fault::Build { logs, .. })) => Latest::Failed(logs.clone()),
            Err(_) => Latest::Nothing,
        };
        outcome
    }

    /// The latest build, if that succeeded. Code that is already compiled is built when first needed.
    pub fn executable(&self) -> Result<Arc<Executable>> {
        match (&*self.latest.lock(), &self.input) {
            (Latest::Built(executable), _) => return Ok(executable.clone()),
            (Latest::Failed(_), _) => fail!(State, "the latest build of {} failed", self.name()),
            (Latest::Nothing, Input::Sources(_)) => {
                fail!(State, "{} has not been built; call build() first", self.name())
            }
            (Latest::Nothing, _) => {}
        }
        self.build("", &[], &mut NoResources, &Cache::off())
    }

    /// How the latest build went for `device`, and the compiler's output.
    pub fn outcome(&self, device: &Device) -> Result<(BuildStatus, String)> {
        self.require_member(device)?;
        let outcome = match &*self.latest.lock() {
            Latest::Nothing => None,
            Latest::Built(executable) => {
                executable.log(device).ok().map(|log| (BuildStatus::Success, log.to_owned()))
            }
            Latest::Failed(logs) => logs
                .iter()
                .find(|(failed, _)| *failed == device)
                .map(|(_, log)| (BuildStatus::Error, log.clone())),
        };
        Ok(outcome.unwrap_or((BuildStatus::None, String::new())))
    }

    fn require_member(&self, device: &Device) -> Result<()> {
        if !self.devices.contains(&device) {
            fail!(Argument, "{device} is not one of the devices of {}", self.name());
        }
        Ok(())
    }
}
