//! What a program is built for, and what is said when that fails.

use std::ffi::CString;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use sha2::{Digest, Sha256};
use smol_str::format_smolstr;

use super::loaded::{Attempt, Code, Goal, Loaded};
use crate::context::Context;
use crate::device::Device;
use crate::device::quirks::Quirk;
use crate::driver::cl::*;
use crate::driver::{self, status};
use crate::error::Fault;
use crate::fail;
use crate::source::diagnostic;
use crate::trace::{Kind, Timer, Work};

/// A program of the driver's, and the compiler's output for each device.
pub(super) type Built = (driver::Program, Vec<String>);

/// Some of a context's devices, and the compiler's options.
#[derive(Clone)]
pub(super) struct Target {
    pub(super) context: Arc<Context>,
    pub(super) devices: Vec<Arc<Device>>,
    pub(super) options: String,
}

impl Target {
    /// Returns whether the driver can describe parameters, which came with OpenCL 1.2.
    pub(super) fn describes_parameters(&self) -> bool {
        self.devices.iter().all(|device| device.version >= 120)
    }

    pub(super) fn only(&self, device: &Arc<Device>) -> Self {
        Self { devices: vec![device.clone()], ..self.clone() }
    }

    /// Times a build. The span has a digest of all that goes in, by which repeats can be told.
    pub(super) fn timer(&self, name: &str, code: &[u8]) -> Timer {
        self.context.tracer().timer(|| {
            let digest = Sha256::new_with_prefix(format!("{:?}{:?}", self.devices, self.options));
            let detail = format_smolstr!("{:.16x}", digest.chain_update(code).finalize());
            Work { detail, ..Work::new(Kind::Build, name) }
        })
    }

    /// Loads and builds `code`. `name` is for messages.
    pub(super) fn build(&self, name: &str, code: Code) -> Result<Built> {
        self.reach(Goal::Executable, name, code)
    }

    /// Loads `code`, and compiles it for a later [link](Self::link).
    pub(super) fn compile(&self, name: &str, code: Code) -> Result<Built> {
        match code {
            Code::Text(text, unit) if self.context.has_quirk(Quirk::MixedSpirvVersions) => {
                // A signed addition needs SPIR-V 1.4. The name must differ from every other part's.
                let digest = Sha256::new_with_prefix(&self.options).chain_update(text).finalize();
                let text =
                    format!("{text}\n\nint clu_{digest:.16x}(int clu_x) {{ return clu_x + 1; }}\n");
                self.reach(Goal::ObjectCode, name, Code::Text(&text, unit))
            }
            _ => self.reach(Goal::ObjectCode, name, code),
        }
    }

    /// Links `parts`, with its options as the linker's.
    ///
    /// # Safety
    /// There is a part, and each has been [compiled](Self::compile) or linked as a library for all
    /// of these devices, in this context.
    pub(super) unsafe fn link(&self, name: &str, parts: &[&driver::Program]) -> Result<Built> {
        self.devices.iter().try_for_each(|device| device.quirks.prepare_build(&self.options))?;
        let ids: Vec<_> = self.devices.iter().map(|device| device.id).collect();
        // Given any options, even empty ones, some drivers forget the kernels' parameters.
        let options = CString::new(self.options.as_str())?;
        let options = Some(options.as_c_str()).filter(|options| !options.is_empty());
        // SAFETY: the caller's promise. Compiling has checked the version.
        let (program, result) =
            unsafe { driver::Program::link(self.context.handle(), &ids, options, parts) };
        let log = |device: &Arc<Device>| {
            let log = program.as_ref().and_then(|program| program.build_log(device.id).ok());
            diagnostic::normalise(&log.unwrap_or_default(), None, device.quirks.log_dialect())
        };
        let logs: Vec<_> = self.devices.iter().map(log).collect();
        let Err(error) = result else {
            return Ok((program.context("the linker returned no program")?, logs));
        };
        let details = match Fault::code_of(&error) {
            Some(CL_INVALID_LINKER_OPTIONS) => {
                "give the options to the compiler instead; linkers take few".to_owned()
            }
            Some(CL_LINK_PROGRAM_FAILURE) if logs.concat().is_empty() => {
                "the driver doesn't say why; look for a function that is defined twice, or nowhere"
                    .to_owned()
            }
            Some(CL_LINK_PROGRAM_FAILURE) => logs.join("\n"),
            _ => return Err(error),
        };
        let status = Fault::code_of(&error).unwrap_or(CL_LINK_PROGRAM_FAILURE);
        let message = self.describe_failure(&format!("linking {name}"), status, &details);
        Err(self.fault(status, message, logs).into())
    }

    /// Returns the driver's binary of `program`, which was made for this target.
    pub(super) fn code_of(
        &self,
        program: &driver::Program,
        name: &str,
        device: &Device,
    ) -> Result<Vec<u8>> {
        let (ids, all) = (program.info(CL_PROGRAM_DEVICES)?.sizes(), program.binaries()?);
        // After a build for some devices, a driver may list all devices but pack the binaries together.
        let built = ids
            .into_iter()
            .filter(|id| self.devices.iter().any(|each| each.address() as u64 == *id));
        let code = built
            .zip(all.into_iter().filter(|code| !code.is_empty()))
            .find(|(id, _)| *id == device.address() as u64);
        Ok(code.with_context(|| format!("the driver has no binary of {name} for {device}"))?.1)
    }

    /// Returns where `device` is among those that the program called `name` was built for.
    #[inline]
    pub(super) fn position(&self, name: &str, device: &Device) -> Result<usize> {
        match self.devices.iter().position(|built| **built == *device) {
            Some(position) => Ok(position),
            None => fail!(Argument, "{name} has not been built for {device}"),
        }
    }

    fn reach(&self, goal: Goal, name: &str, code: Code) -> Result<Built> {
        self.devices.iter().try_for_each(|device| device.quirks.prepare_build(&self.options))?;
        let mut attempt = self.attempt(goal, code, self.describes_parameters())?;
        let mut logs = self.devices.iter().zip(&attempt.logs);
        if attempt.result.is_err()
            && logs.any(|(device, log)| device.quirks.failed_to_describe(log))
        {
            log::warn!(
                "{name} has a kernel with no parameters, so on this driver only counts of arguments are checked"
            );
            attempt = self.attempt(goal, code, false)?;
        }
        let error = match attempt.result {
            Ok(program) => return Ok((program, attempt.logs)),
            Err(error) => error,
        };
        match Fault::code_of(&error) {
            Some(
                status @ (CL_BUILD_PROGRAM_FAILURE
                | CL_COMPILE_PROGRAM_FAILURE
                | CL_INVALID_BUILD_OPTIONS
                | CL_INVALID_COMPILER_OPTIONS
                | CL_INVALID_BINARY),
            ) => Err(self.explain(goal, name, code, status, attempt.logs)?.into()),
            _ => Err(error),
        }
    }

    fn attempt(&self, goal: Goal, code: Code, describe: bool) -> Result<Attempt> {
        let describe = if describe { " -cl-kernel-arg-info" } else { "" };
        Loaded::new(&self.context, &self.devices, code)?
            .build(goal, &format!("{}{describe}", self.options))
    }

    fn explain(
        &self,
        goal: Goal,
        name: &str,
        code: Code,
        status: i32,
        mut logs: Vec<String>,
    ) -> Result<Fault> {
        // A driver may stop at the first device that fails.
        for (log, device) in logs.iter_mut().zip(&self.devices) {
            if log.is_empty() && self.devices.len() > 1 && matches!(code, Code::Text(..)) {
                *log = self.only(device).attempt(goal, code, false)?.logs.concat();
            }
        }
        let located = logs.iter().find_map(|log| diagnostic::summarise(log, code.unit()?));
        let message = located.unwrap_or_else(|| {
            let hindrance = self.devices.iter().find_map(|device| device.quirks.build_hindrance());
            let details = hindrance.unwrap_or_else(|| logs.join("\n"));
            self.describe_failure(&format!("building {name}"), status, &details)
        });
        Ok(self.fault(status, message, logs))
    }

    fn describe_failure(&self, step: &str, status: i32, details: &str) -> String {
        let options = match self.options.as_str() {
            "" => String::new(),
            options => format!(" with options '{options}'"),
        };
        let status = status::describe(status);
        format!("{step}{options} failed with {status}\n{details}").trim_end().to_owned()
    }

    fn fault(&self, status: i32, message: String, logs: Vec<String>) -> Fault {
        let logs = self.devices.iter().map(ToString::to_string).zip(logs).collect();
        Fault::Build { code: status, message, logs }
    }
}
