//! Code that the driver has been given, and the step that builds it.

use std::ffi::CString;
use std::sync::Arc;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::binary::Binary;
use crate::context::{Context, printing};
use crate::device::Device;
use crate::driver::cl::{CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_PROGRAM_BINARY_TYPE_LIBRARY};
use crate::source::{Unit, diagnostic};
use crate::{driver, fail};

/// What the driver is given.
#[derive(Clone, Copy)]
pub(super) enum Code<'a> {
    /// Source text; with the unit that it comes from, if errors are to show its lines.
    Text(&'a str, Option<&'a Unit>),
    /// A binary for each device.
    Binaries(&'a [Binary]),
    /// A module that has passed [`crate::source::spirv::check`].
    Spirv(&'a [u8]),
}

impl<'a> Code<'a> {
    pub(super) fn unit(self) -> Option<&'a Unit> {
        if let Self::Text(_, unit) = self { unit } else { None }
    }
}

/// How far the compiler goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Executable,
    ObjectCode,
}

/// One of the driver's programs, which nothing has been done with yet.
pub(super) struct Loaded<'a> {
    program: driver::Program,
    devices: &'a [Arc<Device>],
    code: Code<'a>,
}

/// What came of running the compiler once.
pub(super) struct Attempt {
    pub(super) result: Result<driver::Program>,
    /// The compiler's output for each device.
    pub(super) logs: Vec<String>,
}

impl<'a> Loaded<'a> {
    /// Gives `code` to the driver, for some of the context's devices.
    pub(super) fn new(
        context: &Context,
        devices: &'a [Arc<Device>],
        code: Code<'a>,
    ) -> Result<Self> {
        devices.iter().try_for_each(|device| context.require_member(device))?;
        let program = match code {
            Code::Text(text, _) => driver::Program::from_source(context.handle(), text)?,
            Code::Spirv(module) => {
                devices.iter().try_for_each(|device| device.require_version(210, "SPIR-V"))?;
                // SAFETY: the version and the module's framing have been checked.
                unsafe { driver::Program::from_spirv(context.handle(), module) }?
            }
            Code::Binaries(binaries) => {
                let pairs = devices.iter().zip(binaries);
                let pairs: Vec<_> =
                    pairs.map(|(device, each)| (device.id, &each.code[..])).collect();
                // SAFETY: a wrapped binary has a checksum, and the user vouches for a bare one.
                unsafe { driver::Program::from_binaries(context.handle(), &pairs) }?
            }
        };
        Ok(Self { program, devices, code })
    }

    /// Compiles it, and links it if the goal is an executable.
    pub(super) fn build(self, goal: Goal, options: &str) -> Result<Attempt> {
        match self.code {
            Code::Text(text, _) => [text, options].into_iter().for_each(printing::note_text),
            Code::Binaries(_) | Code::Spirv(_) => printing::note_compiled_code(),
        }
        // A driver's cache may ignore file names and line numbers, and replay another file's warnings.
        let salt = match self.code {
            Code::Text(text, _) => format!(" -DCLU_SOURCE_{:.16x}", Sha256::digest(text)),
            _ => String::new(),
        };
        let options = CString::new(format!("{options}{salt}").trim())?;
        let ids: Vec<_> = self.devices.iter().map(|device| device.id).collect();
        let built = match (goal, self.code) {
            // SAFETY: the program was loaded for these devices, and nobody else has it yet.
            (Goal::Executable, _) => unsafe { self.program.build(&ids, &options) },
            (Goal::ObjectCode, Code::Binaries(_)) => self.require_object_code(),
            (Goal::ObjectCode, _) => {
                self.devices.iter().try_for_each(|device| device.require_linker())?;
                // SAFETY: the same holds, and the version has been checked.
                unsafe { self.program.compile(&ids, &options) }
            }
        };
        let logs = self.devices.iter().map(|device| self.log(device)).collect();
        Ok(Attempt { result: built.map(|()| self.program), logs })
    }

    fn require_object_code(&self) -> Result<()> {
        let linkable = [CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_PROGRAM_BINARY_TYPE_LIBRARY];
        for device in self.devices {
            device.require_linker()?;
            if !linkable.contains(&(self.program.binary_type(device.id)? as u32)) {
                fail!(
                    Argument,
                    "the binary is not object code or a library, so it can't be linked"
                );
            }
        }
        Ok(())
    }

    fn log(&self, device: &Device) -> String {
        let log = self.program.build_log(device.id).unwrap_or_default();
        diagnostic::normalise(&log, self.code.unit(), device.quirks.log_dialect())
    }
}
