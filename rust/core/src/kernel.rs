//! A kernel: its arguments, and the checks before it is launched.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use opencl3::error_codes::{CL_INVALID_WORK_GROUP_SIZE, CL_OUT_OF_RESOURCES};
use opencl3::kernel::*;
use opencl3::types::{cl_kernel, cl_mem};
use parking_lot::{Mutex, MutexGuard};
use smallvec::SmallVec;

use crate::argument::{Argument, Bound};
use crate::buffer::Buffer;
use crate::device::Device;
use crate::driver::Owned;
use crate::error::{Called, Fault};
use crate::executable::Executable;
use crate::fail;
use crate::info::Info;
use crate::queue::Queue;
use crate::range::Range;
use crate::signature::Signature;

/// What a kernel needs and allows on one device.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The largest work-group that the driver vouches for.
    pub max_group_size: u64,
    /// Work-groups of a multiple of this size use the device best.
    pub group_size_multiple: u64,
    /// Its `reqd_work_group_size`.
    pub required_local: Option<[usize; 3]>,
    /// Bytes of `local` variables, without the arguments.
    pub local_memory: u64,
    /// Bytes of private memory for each work-item.
    pub private_memory: u64,
}

impl Limits {
    fn query(kernel: cl_kernel, device: &Device) -> Result<Self> {
        let info = |property| {
            get_kernel_work_group_data(kernel, device.raw(), property)
                .map(Info)
                .called("clGetKernelWorkGroupInfo")
        };
        let optional = |property| info(property).and_then(|info| info.number()).unwrap_or(0);
        Ok(Self {
            max_group_size: info(CL_KERNEL_WORK_GROUP_SIZE)?.number()?,
            group_size_multiple: optional(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE).max(1),
            required_local: match info(CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?.sizes()[..] {
                [x, y, z] if x > 0 => Some([x as usize, y as usize, z as usize]),
                _ => None,
            },
            local_memory: info(CL_KERNEL_LOCAL_MEM_SIZE)?.number()?,
            private_memory: optional(CL_KERNEL_PRIVATE_MEM_SIZE),
        })
    }
}

/// One instance of a kernel function, with arguments of its own.
pub struct Kernel {
    handle: Owned,
    signature: Signature,
    /// The size of each parameter's type, where known.
    sizes: Vec<Option<usize>>,
    /// In the order of the executable's devices.
    limits: Vec<Limits>,
    bound: Mutex<Vec<Bound>>,
    executable: Arc<Executable>,
}

impl Kernel {
    /// Makes a new instance of the kernel called `name`.
    pub fn create(executable: &Arc<Executable>, name: &str) -> Result<Self> {
        let (handle, signature) = executable.instantiate(name)?;
        let limits = executable
            .devices()
            .iter()
            .map(|device| Limits::query(handle.raw(), device))
            .collect::<Result<_>>()?;
        let sizes =
            signature.parameters.iter().map(|parameter| parameter.resolved.size()).collect();
        let bound = Mutex::new(vec![Bound::Unset; signature.parameters.len()]);
        Ok(Self { handle, signature, sizes, limits, bound, executable: executable.clone() })
    }

    /// Its name and parameters.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The program that it comes from.
    pub fn executable(&self) -> &Arc<Executable> {
        &self.executable
    }

    /// Its needs and limits on `device`.
    pub fn limits(&self, device: &Device) -> Result<&Limits> {
        Ok(&self.limits[self.executable.position(device)?])
    }

    /// Takes the kernel for one thread, to set its arguments and launch it.
    #[inline]
    pub fn lock(&self) -> LockedKernel<'_> {
        LockedKernel { kernel: self, bound: self.bound.lock() }
    }
}

/// A kernel whose arguments no other thread can change.
pub struct LockedKernel<'a> {
    kernel: &'a Kernel,
    bound: MutexGuard<'a, Vec<Bound>>,
}

/// A launch that has passed its checks.
pub(crate) struct Launch {
    pub(crate) range: Range,
    /// Kept from being released until the driver has taken its own references.
    _buffers: SmallVec<[Arc<Buffer>; 8]>,
}

impl LockedKernel<'_> {
    /// Sets the parameters from index `first` on. All are checked before any is set, and those that
    /// haven't changed don't reach the driver.
    #[inline]
    pub fn set(&mut self, first: usize, arguments: &[Argument]) -> Result<()> {
        let Kernel { signature, sizes, executable, .. } = self.kernel;
        for (index, argument) in (first..).zip(arguments) {
            let Some(parameter) = signature.parameters.get(index) else {
                fail!(Argument, "{signature} has no argument {index}")
            };
            if !argument.suits(parameter, sizes[index]) {
                fail!(Argument, "{} is of the wrong kind or size", signature.argument(index));
            }
            if matches!(argument, Argument::Buffer(buffer) if !Arc::ptr_eq(buffer.home().context(), executable.context()))
            {
                fail!(
                    Argument,
                    "{} is a buffer of another context; create it with the kernel's CLU",
                    signature.argument(index)
                );
            }
        }
        for (index, &argument) in (first..).zip(arguments) {
            if !self.bound[index].is(argument) {
                self.bound[index] = Bound::Unset;
                self.send(index, argument)?;
                self.bound[index] = argument.into();
            }
        }
        Ok(())
    }

    #[inline]
    fn send(&self, index: usize, argument: Argument) -> Result<()> {
        let memory: cl_mem =
            if let Argument::Buffer(buffer) = argument { buffer.raw() } else { ptr::null_mut() };
        let (size, value): (usize, *const c_void) = match argument {
            Argument::Value(bytes) => (bytes.len(), bytes.as_ptr().cast()),
            Argument::Null | Argument::Buffer(_) => {
                (size_of::<cl_mem>(), (&raw const memory).cast())
            }
            // OpenCL refuses a size of 0. A size past the device's limit is refused at launch.
            Argument::Local(bytes) => (bytes.clamp(1, u32::MAX.into()) as usize, ptr::null()),
            Argument::LocalPerItem(_) => return Ok(()),
        };
        // SAFETY: `value` points to `size` bytes, or is null for local memory; the lock is held.
        unsafe { set_kernel_arg(self.raw(), index as u32, size, value) }
            .called("clSetKernelArg")
            .with_context(|| self.kernel.signature.argument(index))
    }

    /// Checks all that a driver might crash on or not explain. None if there is nothing to run.
    pub(crate) fn prepare(&mut self, queue: &Arc<Queue>, range: &Range) -> Result<Option<Launch>> {
        let (signature, device) = (&self.kernel.signature, queue.device());
        if !Arc::ptr_eq(queue.context(), self.kernel.executable.context()) {
            fail!(
                Argument,
                "{signature} belongs to another context; launch it on a queue of the CLU that made it"
            );
        }
        let limits = self.kernel.limits(device)?;
        let mut range = *range;
        let fitted = limits.required_local.map_or(Ok(()), |required| range.require_local(required));
        fitted
            .and_then(|()| range.check(device))
            .with_context(|| format!("can't launch {}", signature.name))?;

        let mut buffers = SmallVec::new();
        let mut local_memory = limits.local_memory;
        for (index, bound) in self.bound.iter().enumerate() {
            match bound {
                Bound::Value(_) | Bound::Null => {}
                Bound::Unset => fail!(State, "{} has not been set", signature.argument(index)),
                Bound::Buffer(buffer) => {
                    let Some(buffer) = buffer.upgrade() else {
                        fail!(State, "{} has been closed", signature.argument(index))
                    };
                    buffer.visit(queue);
                    buffers.push(buffer);
                }
                Bound::Local(bytes) => local_memory = local_memory.saturating_add(*bytes),
                Bound::LocalPerItem(bytes) => {
                    let Some(items) = range.group_size() else {
                        fail!(
                            Argument,
                            "{} is sized per work-item, so the range needs .local(...)",
                            signature.argument(index)
                        );
                    };
                    let bytes = bytes.saturating_mul(items);
                    local_memory = local_memory.saturating_add(bytes);
                    self.send(index, Argument::Local(bytes))?;
                }
            }
        }
        if local_memory > device.local_memory {
            fail!(
                Argument,
                "{signature} needs {local_memory} bytes of local memory, but {} has {}",
                device.name,
                device.local_memory
            );
        }
        Ok((!range.is_empty()).then_some(Launch { range, _buffers: buffers }))
    }

    /// The kernel's own group limit is applied only once the driver has refused, because NVIDIA's
    /// reports 256 for kernels that run well with 1024.
    #[cold]
    pub(crate) fn explain_refusal(
        &self,
        device: &Device,
        range: &Range,
        code: i32,
    ) -> anyhow::Error {
        let limit = self.kernel.limits(device).map_or(u64::MAX, |limits| limits.max_group_size);
        let fault = match range.group_size() {
            Some(items)
                if items > limit
                    && matches!(code, CL_INVALID_WORK_GROUP_SIZE | CL_OUT_OF_RESOURCES) =>
            {
                Fault::Argument(format!(
                    "the local size is {items} work-items, but this kernel allows {limit} on {}",
                    device.name
                ))
            }
            _ => Fault::of_call("clEnqueueNDRangeKernel", code),
        };
        anyhow::Error::new(fault).context(format!("can't launch {}", self.kernel.signature.name))
    }

    pub(crate) fn raw(&self) -> cl_kernel {
        self.kernel.handle.raw()
    }
}
