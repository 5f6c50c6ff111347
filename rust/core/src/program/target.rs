//! What a program is built for, and what is said when that fails.

use std::sync::Arc;

use anyhow::Result;
use sha2::{Digest, Sha256};
use smol_str::format_smolstr;

use super::loaded::{Attempt, Code, Loaded};
use crate::context::Context;
use crate::device::Device;
use crate::driver::cl::{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BINARY, CL_INVALID_BUILD_OPTIONS};
use crate::driver::{self, status};
use crate::error::Fault;
use crate::source::diagnostic;
use crate::trace::{Kind, Timer, Work};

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

    /// Loads and builds `code`, and returns the program and each device's log. `name` is for messages.
    pub(super) fn build(&self, name: &str, code: Code) -> Result<(driver::Program, Vec<String>)> {
        self.devices.iter().try_for_each(|device| device.quirks.prepare_build(&self.options))?;
        let mut attempt = self.attempt(code, self.describes_parameters())?;
        let mut logs = self.devices.iter().zip(&attempt.logs);
        if attempt.result.is_err()
            && logs.any(|(device, log)| device.quirks.failed_to_describe(log))
        {
            log::warn!(
                "{name} has a kernel with no parameters, so on this driver only counts of arguments are checked"
            );
            attempt = self.attempt(code, false)?;
        }
        let error = match attempt.result {
            Ok(program) => return Ok((program, attempt.logs)),
            Err(error) => error,
        };
        match Fault::code_of(&error) {
            Some(
                status @ (CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BUILD_OPTIONS | CL_INVALID_BINARY),
            ) => Err(self.explain(name, code, status, attempt.logs)?.into()),
            _ => Err(error),
        }
    }

    fn attempt(&self, code: Code, describe: bool) -> Result<Attempt> {
        let describe = if describe { " -cl-kernel-arg-info" } else { "" };
        Loaded::new(&self.context, &self.devices, code)?
            .build(&format!("{}{describe}", self.options))
    }

    fn explain(&self, name: &str, code: Code, status: i32, mut logs: Vec<String>) -> Result<Fault> {
        // A driver may stop at the first device that fails.
        for (log, device) in logs.iter_mut().zip(&self.devices) {
            if log.is_empty() && self.devices.len() > 1 && matches!(code, Code::Text(..)) {
                *log = self.only(device).attempt(code, false)?.logs.concat();
            }
        }
        let located = logs.iter().find_map(|log| diagnostic::summarise(log, code.unit()?));
        let message = located.unwrap_or_else(|| {
            let options = match self.options.as_str() {
                "" => String::new(),
                options => format!(" with options '{options}'"),
            };
            let (status, logs) = (status::describe(status), logs.join("\n"));
            let hindrance = self.devices.iter().find_map(|device| device.quirks.build_hindrance());
            let details = hindrance.unwrap_or(logs);
            format!("building {name}{options} failed with {status}\n{details}")
                .trim_end()
                .to_owned()
        });
        let logs = self.devices.iter().map(ToString::to_string).zip(logs).collect();
        Ok(Fault::Build { code: status, message, logs })
    }
}
