//! One successful build of a program: what kernels are made from.

use std::collections::HashMap;
use std::ffi::CString;
use std::ptr;
use std::sync::Arc;

use anyhow::Result;
use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BINARY, CL_INVALID_BUILD_OPTIONS, CL_INVALID_KERNEL_NAME,
};
use opencl3::kernel::{
    CL_KERNEL_FUNCTION_NAME, create_kernel, create_kernels_in_program, get_kernel_data,
};
use opencl3::program::{
    CL_PROGRAM_BUILD_LOG, build_program, create_program_with_source, get_program_build_data,
};
use parking_lot::Mutex;

use crate::context::Context;
use crate::device::Device;
use crate::driver::{Kind, Owned};
use crate::error::{Called, Fault};
use crate::info::Info;
use crate::signature::{Parameter, Signature, Space, Type};
use crate::source::Unit;
use crate::{diagnostic, exit, fail, probe, status};

/// What to build for.
#[derive(Clone)]
pub(crate) struct Target {
    pub(crate) context: Arc<Context>,
    pub(crate) devices: Vec<&'static Device>,
    /// As the driver gets them.
    pub(crate) options: String,
}

impl Target {
    /// Whether the driver can describe parameters, which came with OpenCL 1.2.
    fn describes_parameters(&self) -> bool {
        self.devices.iter().all(|device| device.version >= 120)
    }

    fn load_source(&self, text: &str) -> Result<Owned> {
        let raw = create_program_with_source(self.context.raw(), &[text])
            .called("clCreateProgramWithSource")?;
        // SAFETY: the program was just created.
        Ok(unsafe { Owned::new(Kind::Program, raw) })
    }

    /// Builds `program`, and returns the driver's status with each device's log.
    fn build(&self, program: &Owned) -> Result<(Result<(), i32>, Vec<String>)> {
        let describe = if self.describes_parameters() { " -cl-kernel-arg-info" } else { "" };
        let options = CString::new(format!("{}{describe}", self.options).trim())?;
        let ids: Vec<_> = self.devices.iter().map(|device| device.raw()).collect();
        let _busy = exit::busy();
        let outcome = build_program(program.raw(), &ids, &options, None, ptr::null_mut());
        let log = |id| {
            get_program_build_data(program.raw(), id, CL_PROGRAM_BUILD_LOG)
                .map(|log| diagnostic::normalise(&Info(log).text()))
        };
        Ok((outcome, ids.into_iter().map(|id| log(id).unwrap_or_default()).collect()))
    }

    fn failure(&self, name: &str, unit: Option<&Unit>, code: i32, logs: &[String]) -> Fault {
        if ![CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS, CL_INVALID_BINARY].contains(&code)
        {
            return Fault::of_call("clBuildProgram", code);
        }
        let sections: Vec<_> = self
            .devices
            .iter()
            .zip(logs)
            .map(|(device, log)| format!("{device}:\n{log}"))
            .collect();
        let log = sections.join("\n\n");
        let message = logs.iter().find_map(|log| diagnostic::summarise(log, unit?));
        let message = message.unwrap_or_else(|| {
            format!(
                "building {name} with options '{}' failed with {}\n{log}",
                self.options,
                status::describe(code)
            )
        });
        Fault::Build { code, message, log }
    }
}

/// A program that has been built for some of a context's devices.
pub struct Executable {
    handle: Owned,
    name: String,
    /// The source, while there may be questions for the compiler.
    unit: Option<Unit>,
    logs: Vec<String>,
    /// The compiler's answers about type names, as values and behind pointers.
    probed: Mutex<HashMap<(String, bool), Type>>,
    target: Target,
}

impl Executable {
    /// Compiles `unit`.
    pub(crate) fn compile(target: Target, name: &str, unit: Unit) -> Result<Arc<Self>> {
        let handle = target.load_source(&unit.text)?;
        let (outcome, logs) = target.build(&handle)?;
        outcome.map_err(|code| target.failure(name, Some(&unit), code, &logs))?;
        Ok(Arc::new(Self {
            handle,
            name: name.to_owned(),
            unit: Some(unit),
            logs,
            probed: Mutex::default(),
            target,
        }))
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Arc<Context> {
        &self.target.context
    }

    /// The devices that it was built for.
    pub fn devices(&self) -> &[&'static Device] {
        &self.target.devices
    }

    /// Where `device` is in [`Self::devices`].
    pub(crate) fn position(&self, device: &Device) -> Result<usize> {
        match self.devices().iter().position(|built| *built == device) {
            Some(position) => Ok(position),
            None => fail!(Argument, "{} has not been built for {device}", self.name),
        }
    }

    /// The compiler's output for `device`: warnings, since the build succeeded.
    pub fn log(&self, device: &Device) -> Result<&str> {
        Ok(&self.logs[self.position(device)?])
    }

    /// The names of its kernels, in the driver's order.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let raw =
            create_kernels_in_program(self.handle.raw()).called("clCreateKernelsInProgram")?;
        // SAFETY: the kernels were just created.
        let kernels: Vec<_> =
            raw.into_iter().map(|raw| unsafe { Owned::new(Kind::Kernel, raw) }).collect();
        let name = |kernel: &Owned| {
            get_kernel_data(kernel.raw(), CL_KERNEL_FUNCTION_NAME).map(|name| Info(name).text())
        };
        kernels.iter().map(|kernel| name(kernel).called("clGetKernelInfo")).collect()
    }

    pub(crate) fn instantiate(&self, name: &str) -> Result<Owned> {
        match instantiate(&self.handle, name) {
            Err(CL_INVALID_KERNEL_NAME) => {
                let names = self.kernel_names().unwrap_or_default();
                let known = if names.is_empty() {
                    "it has none; is the word 'kernel' missing?".to_owned()
                } else {
                    format!("it has {}", names.join(", "))
                };
                fail!(Argument, "{} has no kernel '{name}'; {known}", self.name)
            }
            other => other.called("clCreateKernel"),
        }
    }

    /// The signature of `kernel`, with typedefs and structs resolved where the compiler can be asked.
    pub(crate) fn signature(&self, kernel: &Owned, name: &str) -> Result<Signature> {
        let mut signature =
            Signature::query(kernel.raw(), name, self.target.describes_parameters())?;
        let Some(unit) = &self.unit else { return Ok(signature) };
        let key = |parameter: &Parameter| {
            (parameter.type_name.clone(), parameter.space == Space::Private)
        };
        let mut probed = self.probed.lock();
        let open: Vec<_> = signature
            .parameters
            .iter()
            .filter(|parameter| parameter.needs_probe() && !probed.contains_key(&key(parameter)))
            .collect();
        if !open.is_empty() {
            let answers = self.probe(unit, &open).inspect_err(|error| {
                log::warn!("some arguments of {name} won't be checked: {error:#}")
            });
            for (index, parameter) in open.into_iter().enumerate() {
                let answer = answers
                    .as_ref()
                    .ok()
                    .and_then(|answers| probe::answer(answers, index, parameter));
                probed.insert(key(parameter), answer.unwrap_or(Type::Unknown));
            }
        }
        for parameter in signature.parameters.iter_mut().filter(|parameter| parameter.needs_probe())
        {
            parameter.resolved = probed[&key(parameter)].clone();
        }
        Ok(signature)
    }

    fn probe(&self, unit: &Unit, parameters: &[&Parameter]) -> Result<Signature> {
        let target = Target {
            devices: self.devices()[..1].to_vec(),
            options: self.target.options.replace("-Werror", ""),
            ..self.target.clone()
        };
        let program = target.load_source(&(unit.text.clone() + &probe::source(parameters)))?;
        let (outcome, logs) = target.build(&program)?;
        outcome.map_err(|code| target.failure("a question about its types", None, code, &logs))?;
        let kernel = instantiate(&program, probe::KERNEL).called("clCreateKernel")?;
        Signature::query(kernel.raw(), probe::KERNEL, true)
    }
}

fn instantiate(program: &Owned, name: &str) -> Result<Owned, i32> {
    let name = CString::new(name).map_err(|_| CL_INVALID_KERNEL_NAME)?;
    // SAFETY: the kernel was just created.
    create_kernel(program.raw(), &name).map(|raw| unsafe { Owned::new(Kind::Kernel, raw) })
}
