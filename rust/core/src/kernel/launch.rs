//! The checks before a kernel is launched, and the launch.

use std::ptr;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use opencl3::error_codes::{CL_INVALID_WORK_GROUP_SIZE, CL_OUT_OF_RESOURCES};
use smallvec::SmallVec;

use super::LockedKernel;
use crate::argument::{Argument, Bound};
use crate::backlog::Work;
use crate::buffer::Buffer;
use crate::device::Device;
use crate::driver::call;
use crate::error::Fault;
use crate::fail;
use crate::image::Sampler;
use crate::queue::{Queue, Slots};
use crate::range::Range;

/// A launch that has passed its checks. It keeps its arguments until the driver has taken them.
pub(crate) struct Launch {
    range: Range,
    buffers: SmallVec<[Arc<Buffer>; 8]>,
    samplers: Vec<Arc<Sampler>>,
    /// The parameters that are sized per work-item, with their bytes for this range.
    sized_now: Vec<(usize, u64)>,
}

impl LockedKernel<'_> {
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
        let _shared = queue.context().gate.read();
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
}
