//! Code that the driver has been given, and the step that builds it.

use std::ffi::CString;
use std::sync::Arc;

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::binary::Binary;
use crate::context::{Context, printing};
use crate::device::Device;
use crate::driver;
use crate::source::{Unit, diagnostic};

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

    /// Compiles and links it.
    pub(super) fn build(self, options: &str) -> Result<Attempt> {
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
        // SAFETY: the program was loaded for these devices, and nobody else has it yet.
        let built = unsafe { self.program.build(&ids, &options) };
        let logs = self.devices.iter().map(|device| self.log(device)).collect();
        Ok(Attempt { result: built.map(|()| self.program), logs })
    }

    fn log(&self, device: &Device) -> String {
        let log = self.program.build_log(device.id).unwrap_or_default();
        diagnostic::normalise(&log, self.code.unit(), device.quirks.log_dialect())
    }
}
