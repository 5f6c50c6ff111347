//! Command queues and events.
//!
//! A [`Queue`] takes a command that a higher layer has checked, and sends it one of two ways.
//! Usually it goes straight to the driver, on the caller's thread. If it waits for something that
//! the driver must not know of, or needs the host at the moment that it runs, it goes to the
//! context's [scheduler](crate::scheduler). The caller gets the same kind of [`Event`] either way.
//!
//! A launch never waits while it is enqueued, because its caller holds the kernel's lock. That
//! caller bounds its lead over the device with [`Queue::keep_pace`] afterwards; other commands do
//! so by themselves.

mod device_clock;
mod event;
mod queue_set;
mod submit;
#[cfg(test)]
mod tests;
mod throttle;
mod user_event;

use std::sync::Arc;

use anyhow::Result;

use self::device_clock::DeviceClock;
pub use self::event::Event;
pub(crate) use self::queue_set::QueueSet;
pub(crate) use self::submit::WaitList;
use self::throttle::Throttle;
pub use self::user_event::UserEvent;
use crate::census::{Counted, Kind};
use crate::context::{Context, DriverQueue};
use crate::device::Device;
use crate::driver::cl::*;
pub use crate::scheduler::Times;
use crate::scheduler::{Backlog, Unreported};
use crate::sync::{Mutex, Rank};
use crate::{driver, fail};

/// How a queue is set up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Properties {
    /// Whether its events have times.
    pub profiling: bool,
    /// Whether only events and barriers order its commands.
    pub out_of_order: bool,
}

/// The events that a command waits for.
pub type After<'a> = &'a [Arc<Event>];

/// Commands for one device. They keep running after it is dropped.
pub struct Queue {
    pub(crate) driver: Arc<DriverQueue>,
    /// Present if its events have times.
    clock: Option<DeviceClock>,
    context: Arc<Context>,
    backlog: Arc<Backlog>,
    throttle: Throttle,
    /// The newest barrier that the driver has, which the host's own work must wait for too.
    barrier: Mutex<Option<Arc<driver::Event>>>,
    unreported: Arc<Unreported>,
    _counted: Counted,
}

impl Queue {
    /// Creates a queue for one of the context's devices.
    pub fn create(
        context: &Arc<Context>,
        device: &Arc<Device>,
        Properties { profiling, out_of_order }: Properties,
    ) -> Result<Arc<Self>> {
        context.require_member(device)?;
        let _setup = context.tracer().setup("create a queue");
        let offered = device.number(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES);
        if out_of_order && offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
            let name = &device.name;
            fail!(Unsupported, "{name} has no out-of-order queues; use several queues instead");
        }
        let flags = u64::from(profiling) * CL_QUEUE_PROFILING_ENABLE
            + u64::from(out_of_order) * CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        Ok(Arc::new(Self {
            // SAFETY: the device has been found to be one of the context's.
            driver: unsafe { context.queues.create(device, flags, None) }?,
            context: context.clone(),
            clock: profiling.then(DeviceClock::default),
            backlog: Arc::default(),
            throttle: Throttle::new(device.quirks),
            barrier: Mutex::new(Rank::Leaf, None),
            unreported: Unreported::new(),
            _counted: Counted::new(Kind::Queue),
        }))
    }

    /// Returns the context that it belongs to.
    #[inline]
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// Returns the device that it feeds.
    #[inline]
    pub fn device(&self) -> &Arc<Device> {
        &self.driver.device
    }

    /// Returns its `cl_command_queue`, for other bindings. A trace that begins later can't time it.
    pub fn expose(&self) -> usize {
        self.driver.expose()
    }

    /// Sends what is queued to the device.
    pub fn flush(&self) -> Result<()> {
        self.driver.flush()
    }

    /// Waits for what is queued, and fails if a launch that has no event was cancelled.
    pub fn finish(&self) -> Result<()> {
        let _wait = self.context.tracer().wait("finish");
        self.context.scheduler.drain(&self.backlog);
        self.driver.finish().and(self.unreported.report_all())
    }

    /// Fails as [`Self::finish`] does, without waiting.
    pub fn report_failures(&self) -> Result<()> {
        self.unreported.report_all()
    }

    /// Waits for the commands that the driver has, but not for those that are held. The wait ends
    /// early once `give_up` says so.
    pub fn finish_submitted(&self, give_up: &dyn Fn() -> bool) -> Result<()> {
        let _wait = self.context.tracer().possible_wait("close");
        self.driver.finish_unless(give_up).and(self.unreported.report_all())
    }

    /// Waits if the device has fallen thousands of commands behind.
    #[inline]
    pub fn keep_pace(&self) -> Result<()> {
        let _wait = self.context.tracer().possible_wait("a full queue");
        self.context.scheduler.wait_for_room(&self.backlog);
        self.throttle.wait()
    }

    /// Waits until the driver has all that is held now, and fails if one of this thread's launches
    /// was cancelled. A command that is then given to the driver comes after all earlier ones.
    #[inline]
    pub(crate) fn drain(&self) -> Result<()> {
        self.context.scheduler.drain(&self.backlog);
        self.unreported.report_own()
    }
}

impl Drop for Queue {
    /// Releasing a busy queue blocks in some drivers, and would leave its work with nobody to wait
    /// for it at exit or before a read.
    fn drop(&mut self) {
        self.context.reaper.drop_after_work(vec![self.driver.clone()], ());
    }
}
