//! A kernel, and the setting of its arguments.

mod launch;

use std::sync::Arc;

use anyhow::Result;
use opencl3::kernel::*;
use opencl3::types::cl_kernel;
use parking_lot::{Mutex, MutexGuard};

use crate::argument::{Accepted, Argument, Bound};
use crate::context::Context;
use crate::device::Device;
use crate::driver::Owned;
use crate::error::{Called, Fault};
use crate::executable::Executable;
use crate::info::Info;
use crate::signature::Signature;
use crate::{fail, pocl};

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

struct State {
    bound: Vec<Bound>,
    /// Whether the driver has other arguments than `bound`, after a postponed launch.
    is_stale: bool,
    /// Whether others have the handle, and may set arguments behind our back.
    is_exposed: bool,
}

/// One instance of a kernel function, with arguments of its own.
pub struct Kernel {
    handle: Owned,
    signature: Signature,
    accepted: Vec<Accepted>,
    /// In the order of the executable's devices.
    limits: Vec<Limits>,
    state: Mutex<State>,
    /// The executable's, at hand for the check of each argument.
    context: Arc<Context>,
    executable: Arc<Executable>,
}

impl Kernel {
    /// Makes a new instance of the kernel called `name`.
    pub fn create(executable: &Arc<Executable>, name: &str) -> Result<Arc<Self>> {
        let (handle, signature) = executable.instantiate(name)?;
        pocl::check_kernel(&signature, executable.devices()[0])?;
        let limits = executable
            .devices()
            .iter()
            .map(|device| Limits::query(handle.raw(), device))
            .collect::<Result<_>>()?;
        let accepted = signature.parameters.iter().map(Accepted::by).collect();
        let state = Mutex::new(State {
            bound: vec![Bound::Unset; signature.parameters.len()],
            is_stale: false,
            is_exposed: false,
        });
        Ok(Arc::new(Self {
            handle,
            signature,
            accepted,
            limits,
            state,
            context: executable.context().clone(),
            executable: executable.clone(),
        }))
    }

    /// The driver's handle. From now on, every argument that is set reaches the driver.
    pub fn expose(&self) -> cl_kernel {
        self.state.lock().is_exposed = true;
        self.handle.raw()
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
    pub fn lock(self: &Arc<Self>) -> LockedKernel<'_> {
        LockedKernel { kernel: self, state: self.state.lock() }
    }
}

/// A kernel whose arguments no other thread can change.
pub struct LockedKernel<'a> {
    kernel: &'a Arc<Kernel>,
    state: MutexGuard<'a, State>,
}

impl LockedKernel<'_> {
    /// Fails if [`Self::set`] would refuse, so that a caller can check several before it sets any.
    #[inline(always)]
    pub fn check(&self, index: usize, argument: Argument) -> Result<()> {
        let is_own =
            argument.context().is_none_or(|context| Arc::ptr_eq(context, &self.kernel.context));
        if is_own
            && self.kernel.accepted.get(index).is_some_and(|accepted| accepted.includes(argument))
        {
            Ok(())
        } else {
            self.refuse(index, is_own)
        }
    }

    #[cold]
    fn refuse(&self, index: usize, is_own: bool) -> Result<()> {
        let signature = &self.kernel.signature;
        if index >= signature.parameters.len() {
            fail!(Argument, "{signature} has no argument {index}");
        }
        let problem = if is_own {
            "is of the wrong kind or size"
        } else {
            "belongs to another context; create it with the kernel's CLU"
        };
        fail!(Argument, "{} {problem}", signature.argument(index))
    }

    /// Sets one parameter. If it hasn't changed, the driver isn't called. Inlined where the argument's
    /// kind is known, this is a few comparisons.
    #[inline(always)]
    pub fn set(&mut self, index: usize, argument: Argument) -> Result<()> {
        self.check(index, argument)?;
        if self.state.is_exposed || !self.state.bound[index].is(argument) {
            if let Err(error) = self.send(index, argument) {
                self.state.bound[index] = Bound::Unset;
                return Err(error);
            }
            self.state.bound[index].set(argument);
        }
        Ok(())
    }

    #[inline(always)]
    fn send(&self, index: usize, argument: Argument) -> Result<()> {
        // SAFETY: the lock is held, and every argument was checked when it was set.
        match unsafe { argument.send(self.raw(), index) } {
            Ok(()) => Ok(()),
            Err(code) => Err(self.explain_rejection(index, code)),
        }
    }

    #[cold]
    fn explain_rejection(&self, index: usize, code: i32) -> anyhow::Error {
        anyhow::Error::new(Fault::of_call("clSetKernelArg", code))
            .context(self.kernel.signature.argument(index))
    }

    fn send_all(&self, arguments: &[Bound]) -> Result<()> {
        arguments
            .iter()
            .enumerate()
            .filter_map(|(index, bound)| bound.with(|argument| self.send(index, argument)))
            .collect()
    }

    #[inline]
    fn raw(&self) -> cl_kernel {
        self.kernel.handle.raw()
    }
}
