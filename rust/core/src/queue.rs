//! A command queue: the order of its commands, and their way to the driver.

use std::ptr;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Instant;

use anyhow::Result;
use opencl3::command_queue::{
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE, create_command_queue,
    finish, flush,
};
use opencl3::device::CL_DEVICE_QUEUE_ON_HOST_PROPERTIES;
use opencl3::event::retain_event;
use opencl3::types::{cl_command_queue, cl_event};
use parking_lot::Mutex;

use crate::backlog::{Backlog, Job, Order, Work};
use crate::context::Context;
use crate::device::Device;
use crate::driver::{Kind, Owned};
use crate::error::Called;
use crate::event::{Event, Outcome};
use crate::{exit, fail, progress};

/// Every command with a number divisible by this is a checkpoint, and waits for the checkpoint before
/// it. That bounds the driver's backlog, and leaves the device enough work never to idle.
const COMMANDS_PER_CHECKPOINT: u32 = 2048;

static QUEUES: Mutex<Vec<Weak<Queue>>> = Mutex::new(Vec::new());

/// How a queue is set up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Properties {
    /// Whether its events have times.
    pub profiling: bool,
    /// Whether only events and barriers order its commands.
    pub out_of_order: bool,
}

/// The last three arguments of an enqueue call.
#[derive(Clone, Copy)]
pub(crate) struct Slots {
    pub(crate) count: u32,
    pub(crate) waits: *const cl_event,
    pub(crate) event: *mut cl_event,
}

impl Slots {
    pub(crate) const NONE: Self = Self { count: 0, waits: ptr::null(), event: ptr::null_mut() };
}

/// Commands for one device. Dropping it waits for them.
pub struct Queue {
    handle: Owned,
    context: Arc<Context>,
    device: &'static Device,
    properties: Properties,
    commands: AtomicU32,
    checkpoint: Mutex<Option<Owned>>,
    pub(crate) backlog: Backlog,
}

impl Queue {
    /// Creates a queue for one of the context's devices.
    pub fn create(
        context: &Arc<Context>,
        device: &'static Device,
        properties: Properties,
    ) -> Result<Arc<Self>> {
        context.require_member(device)?;
        if properties.out_of_order
            && device.number(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)
                & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
                == 0
        {
            fail!(
                Unsupported,
                "{} has no out-of-order queues; use several queues instead",
                device.name
            );
        }
        let bits = u64::from(properties.profiling) * CL_QUEUE_PROFILING_ENABLE
            + u64::from(properties.out_of_order) * CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        // SAFETY: the device belongs to the context, and the new queue's reference is ours.
        let handle = unsafe {
            Owned::new(
                Kind::Queue,
                create_command_queue(context.raw(), device.raw(), bits)
                    .called("clCreateCommandQueue")?,
            )
        };
        let (commands, checkpoint, backlog) =
            (AtomicU32::new(1), Mutex::default(), Backlog::default());
        let queue = Arc::new(Self {
            handle,
            context: context.clone(),
            device,
            properties,
            commands,
            checkpoint,
            backlog,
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

    /// The live queues of `context`.
    pub(crate) fn of(context: &Arc<Context>) -> Vec<Arc<Self>> {
        Self::all().into_iter().filter(|queue| Arc::ptr_eq(&queue.context, context)).collect()
    }

    /// Waits for the work on the queues of `context`, or of all contexts, and reports the first
    /// failure. Work that waits for a user event stays queued: the caller may be the one to complete it.
    pub fn settle_all(context: Option<&Arc<Context>>) -> Result<()> {
        let queues = context.map_or_else(Self::all, Self::of);
        progress::wait_until(|| !queues.iter().any(|queue| queue.backlog.can_proceed(queue)));
        let results: Vec<_> = queues.iter().map(|queue| queue.finish_submitted()).collect();
        results.into_iter().collect()
    }

    /// The context that it belongs to.
    #[inline]
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// The device that it feeds.
    pub fn device(&self) -> &'static Device {
        self.device
    }

    pub(crate) fn is_in_order(&self) -> bool {
        !self.properties.out_of_order
    }

    /// The driver's handle.
    pub fn raw(&self) -> cl_command_queue {
        self.handle.raw()
    }

    /// Sends what is queued to the device.
    pub fn flush(&self) -> Result<()> {
        flush(self.raw()).called("clFlush")
    }

    /// Waits for what is queued.
    pub fn finish(&self) -> Result<()> {
        let drained = self.backlog.drain();
        self.finish_submitted().and(drained)
    }

    pub(crate) fn finish_submitted(&self) -> Result<()> {
        finish(self.raw()).called("clFinish")
    }

    /// Whether the driver can be given a command that waits for `after` now.
    pub(crate) fn accepts(&self, after: &[Arc<Event>]) -> Result<bool> {
        if after.iter().any(|event| !Arc::ptr_eq(event.context(), &self.context)) {
            fail!(Argument, "an event to wait for belongs to another context");
        }
        Ok(!self.backlog.is_active()
            && after.iter().all(|event| {
                matches!(event.outcome(), Some(Outcome::Submitted(_) | Outcome::Done(_)))
            }))
    }

    /// Gives `work` to the driver, or holds it until that is possible.
    pub(crate) fn submit(
        self: &Arc<Self>,
        work: Work,
        after: &[Arc<Event>],
        order: Order,
    ) -> Result<Arc<Event>> {
        match (self.accepts(after)?, work) {
            (true, Work::Driver(call)) => self.submit_now(after, |slots| call(self, slots)),
            (_, work) => self.hold(work, after, order, true),
        }
    }

    pub(crate) fn submit_now(
        &self,
        after: &[Arc<Event>],
        call: impl FnOnce(Slots) -> Result<()>,
    ) -> Result<Arc<Event>> {
        let event = Event::held(&self.context, self.properties.profiling);
        event.settle(Outcome::Submitted(self.enqueue_with_event(after, call)?));
        Ok(event)
    }

    pub(crate) fn hold(
        self: &Arc<Self>,
        work: Work,
        after: &[Arc<Event>],
        order: Order,
        is_observed: bool,
    ) -> Result<Arc<Event>> {
        let event = Event::held(&self.context, self.properties.profiling);
        Backlog::hold(
            self,
            Job {
                work,
                after: after.to_vec(),
                event: event.clone(),
                is_observed,
                queued: Instant::now(),
            },
            order,
        )?;
        Ok(event)
    }

    /// Makes an enqueue call with no event, unless it is a checkpoint.
    #[inline]
    pub(crate) fn enqueue(&self, call: impl FnOnce(Slots) -> Result<()>) -> Result<()> {
        if self.is_at_checkpoint() {
            return self.pass_checkpoint(event_of(&[], call)?);
        }
        call(Slots::NONE)
    }

    /// The command is flushed, or another queue or a poll could wait for its event for ever.
    pub(crate) fn enqueue_with_event(
        &self,
        after: &[Arc<Event>],
        call: impl FnOnce(Slots) -> Result<()>,
    ) -> Result<Owned> {
        let event = event_of(
            &after.iter().filter_map(|event| event.submitted()).collect::<Vec<_>>(),
            call,
        )?;
        self.flush()?;
        if self.is_at_checkpoint() {
            // SAFETY: the event is live, and the retain makes a second reference.
            let second =
                unsafe { retain_event(event.raw()).map(|()| Owned::new(Kind::Event, event.raw())) };
            self.pass_checkpoint(second.called("clRetainEvent")?)?;
        }
        Ok(event)
    }

    #[inline]
    fn is_at_checkpoint(&self) -> bool {
        self.commands.fetch_add(1, Relaxed).is_multiple_of(COMMANDS_PER_CHECKPOINT)
    }

    fn pass_checkpoint(&self, event: Owned) -> Result<()> {
        self.flush()?;
        let previous = self.checkpoint.lock().replace(event.uncounted());
        previous.map_or(Ok(()), |previous| previous.wait())
    }
}

/// Makes an enqueue call, and returns its event.
pub(crate) fn event_of(
    waits: &[cl_event],
    call: impl FnOnce(Slots) -> Result<()>,
) -> Result<Owned> {
    let mut event = ptr::null_mut();
    call(Slots {
        count: waits.len() as u32,
        waits: if waits.is_empty() { ptr::null() } else { waits.as_ptr() },
        event: &raw mut event,
    })?;
    // SAFETY: the call succeeded, so it made this event.
    Ok(unsafe { Owned::new(Kind::Event, event) })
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
