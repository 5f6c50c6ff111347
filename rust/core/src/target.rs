//! Hands code to the driver and has it built.

use std::ffi::CString;
use std::sync::Arc;
use std::{panic, ptr, thread};

use anyhow::Result;
use opencl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BINARY, CL_INVALID_BUILD_OPTIONS};
use opencl3::program::{
    CL_PROGRAM_BUILD_LOG, build_program, create_program_with_il, create_program_with_source,
    get_program_build_data,
};

use sha2::{Digest, Sha256};

use crate::binary::Binary;
use crate::context::Context;
use crate::device::Device;
use crate::driver::{Kind, Owned, create};
use crate::error::{Called, Fault};
use crate::info::Info;
use crate::source::Unit;
use crate::{diagnostic, exit, status};

/// What the driver is given.
#[derive(Clone, Copy)]
pub(crate) enum Code<'a> {
    /// Source text; with the unit that it comes from, if errors are to show its lines.
    Text(&'a str, Option<&'a Unit>),
    /// One for each device of the target.
    Binaries(&'a [Binary]),
    Spirv(&'a [u8]),
}

impl<'a> Code<'a> {
    fn unit(self) -> Option<&'a Unit> {
        if let Self::Text(_, unit) = self { unit } else { None }
    }
}

/// What to build for.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) context: Arc<Context>,
    pub(crate) devices: Vec<&'static Device>,
    pub(crate) options: String,
}

impl Target {
    /// Whether the driver can describe parameters, which came with OpenCL 1.2.
    pub(crate) fn describes_parameters(&self) -> bool {
        self.devices.iter().all(|device| device.version >= 120)
    }

    pub(crate) fn only(&self, device: &'static Device) -> Self {
        Self { devices: vec![device], ..self.clone() }
    }

    /// Returns the built program and each device's log. `name` is for messages.
    pub(crate) fn build(&self, name: &str, code: Code) -> Result<(Owned, Vec<String>)> {
        let (mut program, mut outcome, mut logs) =
            self.attempt(code, self.describes_parameters())?;
        // Asked to describe a kernel that has no parameters, NVIDIA's compiler writes invalid PTX.
        if outcome.is_err() && logs.iter().any(|log| log.contains("Parsing error near '}'")) {
            log::warn!(
                "{name} has a kernel with no parameters, so on this driver only counts of arguments are checked"
            );
            (program, outcome, logs) = self.attempt(code, false)?;
        }
        let status = match outcome {
            Ok(()) => return Ok((program, logs)),
            Err(
                status @ (CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BUILD_OPTIONS | CL_INVALID_BINARY),
            ) => status,
            Err(status) => return Err(Fault::of_call("clBuildProgram", status).into()),
        };
        // A driver may stop at the first device that fails.
        for (log, device) in logs.iter_mut().zip(&self.devices) {
            if log.is_empty() && self.devices.len() > 1 && matches!(code, Code::Text(..)) {
                *log = self.only(device).attempt(code, false)?.2.concat();
            }
        }
        let located = logs.iter().find_map(|log| diagnostic::summarise(log, code.unit()?));
        let message = located.unwrap_or_else(|| {
            let options = if self.options.is_empty() {
                String::new()
            } else {
                format!(" with options '{}'", self.options)
            };
            format!(
                "building {name}{options} failed with {}\n{}",
                status::describe(status),
                logs.join("\n")
            )
            .trim_end()
            .to_owned()
        });
        Err(Fault::Build {
            code: status,
            message,
            logs: self.devices.iter().copied().zip(logs).collect(),
        }
        .into())
    }

    fn attempt(&self, code: Code, describe: bool) -> Result<(Owned, Result<(), i32>, Vec<String>)> {
        let _busy = exit::busy();
        let program = self.load(code)?;
        let describe = if describe { " -cl-kernel-arg-info" } else { "" };
        // PoCL's cache ignores file names and line numbers, and would replay another file's warnings.
        let salt = match code {
            Code::Text(text, _) => format!(" -DCLU_SOURCE_{:.16x}", Sha256::digest(text)),
            _ => String::new(),
        };
        let options = CString::new(format!("{}{describe}{salt}", self.options).trim())?;
        let outcome = on_deep_stack(|| {
            let ids: Vec<_> = self.devices.iter().map(|device| device.raw()).collect();
            build_program(program.raw(), &ids, &options, None, ptr::null_mut())
        });
        let log = |id| {
            get_program_build_data(program.raw(), id, CL_PROGRAM_BUILD_LOG)
                .map(|log| diagnostic::normalise(&Info(log).text(), code.unit()))
        };
        let logs =
            self.devices.iter().map(|device| log(device.raw()).unwrap_or_default()).collect();
        Ok((program, outcome, logs))
    }

    fn load(&self, code: Code) -> Result<Owned> {
        let context = self.context.raw();
        let raw = match code {
            // One string only: for more, `cl3` passes fat pointers as thin ones.
            Code::Text(text, _) => {
                create_program_with_source(context, &[text]).called("clCreateProgramWithSource")?
            }
            Code::Spirv(module) => {
                create_program_with_il(context, module).called("clCreateProgramWithIL")?
            }
            Code::Binaries(binaries) => {
                let ids: Vec<_> = self.devices.iter().map(|device| device.raw()).collect();
                let (sizes, starts): (Vec<_>, Vec<_>) =
                    binaries.iter().map(|binary| (binary.code.len(), binary.code.as_ptr())).unzip();
                assert_eq!(ids.len(), sizes.len());
                create!(clCreateProgramWithBinary(
                    context,
                    ids.len() as u32,
                    ids.as_ptr(),
                    sizes.as_ptr(),
                    starts.as_ptr(),
                    ptr::null_mut()
                ))?
            }
        };
        // SAFETY: the program was just created.
        Ok(unsafe { Owned::new(Kind::Program, raw) })
    }
}

/// Compilers recurse over the source, and generated code soon overflows a Java thread's megabyte.
fn on_deep_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    // Only the pages that are touched take memory.
    const STACK_SIZE: usize = 256 << 20;
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("clu-compiler".into()).stack_size(STACK_SIZE);
        match builder.spawn_scoped(scope, &work) {
            Ok(thread) => thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
            Err(_) => work(),
        }
    })
}
