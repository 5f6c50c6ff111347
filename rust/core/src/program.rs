//! A program: sources, and the outcome of their latest build.

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;

use crate::context::Context;
use crate::device::Device;
use crate::executable::{Executable, Target};
use crate::fail;
use crate::options::Options;
use crate::source::{self, Resources, Source};

/// Sources that can be built any number of times. Each build is a driver object of its own, so
/// kernels of an earlier build keep working.
pub struct Program {
    context: Arc<Context>,
    sources: Vec<Source>,
    built: Mutex<Option<Arc<Executable>>>,
}

impl Program {
    /// A program of `sources`, which are compiled as one text, in order.
    pub fn new(context: &Arc<Context>, sources: Vec<Source>) -> Result<Self> {
        if sources.is_empty() {
            fail!(Argument, "a program needs at least one source");
        }
        Ok(Self { context: context.clone(), sources, built: Mutex::default() })
    }

    /// How messages refer to it.
    pub fn name(&self) -> String {
        self.sources.iter().map(Source::name).collect::<Vec<_>>().join(" + ")
    }

    /// Its sources as one text, with `#include` lines as they were written.
    pub fn source(&self) -> String {
        self.sources.iter().map(Source::text).collect::<Vec<_>>().join("\n")
    }

    /// Builds it for `devices`, or for all of the context's if there are none.
    pub fn build(
        &self,
        options: &str,
        devices: &[&'static Device],
        resources: &mut dyn Resources,
    ) -> Result<Arc<Executable>> {
        devices.iter().try_for_each(|device| self.context.require_member(device))?;
        let chosen = self
            .context
            .devices()
            .iter()
            .filter(|device| devices.is_empty() || devices.contains(device));
        let parsed = Options::parse(options)?;
        let unit = source::expand(&self.sources, &parsed, resources)?;
        let options = if unit.is_complete { parsed.rest } else { options.to_owned() };
        let target =
            Target { context: self.context.clone(), devices: chosen.copied().collect(), options };
        let outcome = Executable::compile(target, &self.name(), unit);
        *self.built.lock() = outcome.as_ref().ok().cloned();
        outcome
    }

    /// The latest build, if that succeeded.
    pub fn executable(&self) -> Result<Arc<Executable>> {
        match &*self.built.lock() {
            Some(executable) => Ok(executable.clone()),
            None => fail!(State, "{} has not been built; call build() first", self.name()),
        }
    }
}
