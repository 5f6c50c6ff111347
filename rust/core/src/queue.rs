//! A command queue, and launches on it.

use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use anyhow::Result;
use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, create_command_queue, finish, flush};
use opencl3::event::wait_for_events;
use opencl3::types::{cl_command_queue, cl_event};
use parking_lot::Mutex;

use crate::context::Context;
use crate::device::Device;
use crate::driver::{Kind, Owned, call};
use crate::error::Called;
use crate::exit;
use crate::kernel::LockedKernel;
use crate::range::Range;

/// Every launch with a number divisible by this is a checkpoint, and waits for the checkpoint before
/// it. That bounds the driver's backlog, and leaves the device enough work never to idle.
const LAUNCHES_PER_CHECKPOINT: u32 = 2048;

static QUEUES: Mutex<Vec<Weak<Queue>>> = Mutex::new(Vec::new());

/// An in-order queue of commands for one device. Dropping it waits for them.
pub struct Queue {
    handle: Owned,
    context: Arc<Context>,
    device: &'static Device,
    launches: AtomicU32,
    checkpoint: Mutex<Option<Owned>>,
}

impl Queue {
    /// Creates a queue for one of the context's devices.
    pub fn create(
        context: &Arc<Context>,
        device: &'static Device,
        profiling: bool,
    ) -> Result<Arc<Self>> {
        context.require_member(device)?;
        let properties = if profiling { CL_QUEUE_PROFILING_ENABLE } else { 0 };
        // SAFETY: the device belongs to the context, and the new queue's reference is ours.
        let handle = unsafe {
            let raw = create_command_queue(context.raw(), device.raw(), properties)
                .called("clCreateCommandQueue")?;
            Owned::new(Kind::Queue, raw)
        };
        let queue = Arc::new(Self {
            handle,
            context: context.clone(),
            device,
            launches: AtomicU32::new(1),
            checkpoint: Mutex::new(None),
        });
        let mut queues = QUEUES.lock();
        queues.retain(|queue| queue.strong_count() > 0);
        queues.push(Arc::downgrade(&queue));
        Ok(queue)
    }

    /// Every live queue in the process.
    pub(crate) fn all() -> Vec<Arc<Self>> {
        QUEUES.lock().iter().filter_map(Weak::upgrade).collect()
    }

    /// Waits for the work on all queues of `context`, and reports the first failure.
    pub fn finish_all(context: &Arc<Context>) -> Result<()> {
        let mut queues = Self::all();
        queues.retain(|queue| Arc::ptr_eq(&queue.context, context));
        let results: Vec<_> = queues.iter().map(|queue| queue.finish()).collect();
        results.into_iter().collect()
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// The device that it feeds.
    pub fn device(&self) -> &'static Device {
        self.device
    }

    pub(crate) fn raw(&self) -> cl_command_queue {
        self.handle.raw()
    }

    /// Sends what is queued to the device.
    pub fn flush(&self) -> Result<()> {
        flush(self.raw()).called("clFlush")
    }

    /// Waits for what is queued.
    pub fn finish(&self) -> Result<()> {
        finish(self.raw()).called("clFinish")
    }

    /// Queues `kernel` with the arguments that it has now. An empty range does nothing.
    pub fn launch(self: &Arc<Self>, mut kernel: LockedKernel, range: &Range) -> Result<()> {
        let Some(launch) = kernel.prepare(self, range)? else { return Ok(()) };
        let is_checkpoint =
            self.launches.fetch_add(1, Relaxed).is_multiple_of(LAUNCHES_PER_CHECKPOINT);
        let mut event: cl_event = ptr::null_mut();
        let range = &launch.range;
        call!(clEnqueueNDRangeKernel(
            self.raw(),
            kernel.raw(),
            range.dimensions as u32,
            if range.offset == [0; 3] { ptr::null() } else { range.offset.as_ptr() },
            range.global.as_ptr(),
            range.local.as_ref().map_or(ptr::null(), |local| local.as_ptr()),
            0,
            ptr::null(),
            if is_checkpoint { &raw mut event } else { ptr::null_mut() },
        ))
        .map_err(|code| kernel.explain_refusal(self.device, range, code))?;
        drop((launch, kernel));
        if is_checkpoint {
            // SAFETY: the launch succeeded, so it made this event.
            self.pass_checkpoint(unsafe { Owned::new(Kind::Event, event) })?;
        }
        Ok(())
    }

    fn pass_checkpoint(&self, event: Owned) -> Result<()> {
        self.flush()?;
        let previous = self.checkpoint.lock().replace(event);
        previous
            .map_or(Ok(()), |previous| wait_for_events(&[previous.raw()]).called("clWaitForEvents"))
    }
}

impl Drop for Queue {
    /// Once released, the queue's work could no longer be waited for at exit or before a read.
    fn drop(&mut self) {
        let _busy = exit::busy();
        if let Err(error) = self.finish() {
            log::warn!("a queue was closed with failed work on it: {error:#}");
        }
        self.checkpoint.get_mut().take();
    }
}
