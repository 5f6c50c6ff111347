//! A kernel: its arguments, and the checks before it is launched.

use std::ptr;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use opencl3::error_codes::{CL_INVALID_WORK_GROUP_SIZE, CL_OUT_OF_RESOURCES};
use opencl3::kernel::*;
use opencl3::types::cl_kernel;
use parking_lot::{Mutex, MutexGuard};
use smallvec::SmallVec;

use crate::argument::{Accepted, Argument, Bound};
use crate::backlog::Work;
use crate::buffer::Buffer;
use crate::context::Context;
use crate::device::Device;
use crate::driver::{Owned, call};
use crate::error::{Called, Fault};
use crate::executable::Executable;
use crate::image::Sampler;
use crate::info::Info;
use crate::queue::{Queue, Slots};
use crate::range::Range;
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

/// A launch that has passed its checks. It keeps its arguments until the driver has taken them.
pub(crate) struct Launch {
    range: Range,
    buffers: SmallVec<[Arc<Buffer>; 8]>,
    samplers: Vec<Arc<Sampler>>,
    /// The parameters that are sized per work-item, with their bytes for this range.
    sized_now: Vec<(usize, u64)>,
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

    /// Checks all that a driver might crash on or not explain. None if there is nothing to run.
    pub(crate) fn prepare(&mut self, queue: &Arc<Queue>, range: &Range) -> Result<Option<Launch>> {
        let (signature, device) = (&self.kernel.signature, queue.device());
        if !Arc::ptr_eq(queue.context(), &self.kernel.context) {
            fail!(
                Argument,
                "{signature} belongs to another context; launch it on a queue of the CLU that made it"
            );
        }
        let limits = self.kernel.limits(device)?;
        let mut launch = Launch {
            range: *range,
            buffers: SmallVec::new(),
            samplers: Vec::new(),
            sized_now: Vec::new(),
        };
        let fitted =
            limits.required_local.map_or(Ok(()), |required| launch.range.require_local(required));
        fitted
            .and_then(|()| launch.range.check(device))
            .with_context(|| format!("can't launch {}", signature.name))?;

        let mut local_memory = limits.local_memory;
        for (index, bound) in self.state.bound.iter().enumerate() {
            let problem =
                |problem| Fault::State(format!("{} {problem}", signature.argument(index)));
            match bound {
                Bound::Unset if !self.state.is_exposed => {
                    return Err(problem("has not been set").into());
                }
                Bound::Unset | Bound::Value(_) | Bound::Null => {}
                Bound::Buffer(buffer) => {
                    let buffer = buffer.upgrade().ok_or_else(|| problem("has been closed"))?;
                    if !buffer.visit(queue) {
                        return Err(problem("is mapped; close the mapping first").into());
                    }
                    launch.buffers.push(buffer);
                }
                Bound::Sampler(sampler) => launch
                    .samplers
                    .push(sampler.upgrade().ok_or_else(|| problem("has been closed"))?),
                Bound::Local(bytes) => local_memory = local_memory.saturating_add(*bytes),
                Bound::LocalPerItem(bytes) => {
                    let Some(items) = launch.range.group_size() else {
                        fail!(
                            Argument,
                            "{} is sized per work-item, so the range needs .local(...)",
                            signature.argument(index)
                        );
                    };
                    local_memory = local_memory.saturating_add(bytes.saturating_mul(items));
                    launch.sized_now.push((index, bytes.saturating_mul(items)));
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
        Ok((!range.is_empty()).then_some(launch))
    }

    /// Gives the launch to the driver now.
    #[inline]
    pub(crate) fn enqueue(mut self, queue: &Queue, launch: &Launch, slots: Slots) -> Result<()> {
        if self.state.is_stale {
            self.send_all(&self.state.bound)?;
            self.state.is_stale = false;
        }
        self.enqueue_as_set(queue, launch, slots)
    }

    /// The launch as work for later, with the arguments that the kernel has now.
    pub(crate) fn postpone(self, launch: Launch) -> Work {
        let (kernel, arguments) = (self.kernel.clone(), self.state.bound.clone());
        Work::Driver(Box::new(move |queue, slots| {
            let mut locked = kernel.lock();
            locked.state.is_stale = true;
            locked.send_all(&arguments)?;
            locked.enqueue_as_set(queue, &launch, slots)
        }))
    }

    #[inline]
    fn enqueue_as_set(
        &self,
        queue: &Queue,
        launch: &Launch,
        Slots { count, waits, event }: Slots,
    ) -> Result<()> {
        launch
            .sized_now
            .iter()
            .try_for_each(|&(index, bytes)| self.send(index, Argument::Local(bytes)))?;
        let range = &launch.range;
        let offset = if range.offset == [0; 3] { ptr::null() } else { range.offset.as_ptr() };
        let local = range.local.as_ref().map_or(ptr::null(), |local| local.as_ptr());
        call!(clEnqueueNDRangeKernel(
            queue.raw(),
            self.raw(),
            range.dimensions as u32,
            offset,
            range.global.as_ptr(),
            local,
            count,
            waits,
            event
        ))
        .map_err(|code| self.explain_refusal(queue.device(), range, code))
    }

    /// The kernel's own group limit is applied only once the driver has refused, because NVIDIA's
    /// reports 256 for kernels that run well with 1024.
    #[cold]
    fn explain_refusal(&self, device: &Device, range: &Range, code: i32) -> anyhow::Error {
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

    #[inline]
    fn raw(&self) -> cl_kernel {
        self.kernel.handle.raw()
    }
}
