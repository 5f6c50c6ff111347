//! A context: devices of one platform, and what the objects that are made on them share.
//!
//! | Part | Job |
//! |---|---|
//! | [`DriverQueue`] | The one place where a command is handed to the driver |
//! | [`Scheduler`] | Holds the commands that the driver can't be given yet |
//! | [`Reaper`] | Keeps things until the device is done with them, so that no drop has to wait |
//! | The utility queue | Clears new memory, so that making it doesn't wait behind the user's work |
//! | [`PinnedBlock`]s | The memory through which large transfers are staged |
//! | [`Checks`] | In checked mode, gives one launch at a time the context to itself |
//!
//! None of these is shared between contexts, so one context's work never blocks another's.

mod checks;
mod driver_queue;
mod pinned_block;
pub(crate) mod printing;
mod properties;
mod reaper;

use std::sync::{Arc, OnceLock};

use anyhow::{Context as _, Result};

pub(crate) use self::checks::{Checks, Margined, Spares};
pub(crate) use self::driver_queue::{DriverQueue, DriverQueues};
pub(crate) use self::pinned_block::PinnedBlock;
pub(crate) use self::reaper::Reaper;
use crate::census::{Counted, Kind};
use crate::device::quirks::Quirk;
use crate::device::{Device, DeviceType, discovery};
use crate::guard::Checking;
use crate::scheduler::Scheduler;
use crate::sync::{Mutex, Rank};
use crate::trace::Tracer;
use crate::{driver, fail};

/// Has the queues of every context time their commands, or stop, after a change of subscriptions.
/// A queue that has to change is waited for, until `give_up` says that it may stay as it is.
pub fn follow_tracing(give_up: &dyn Fn() -> bool) {
    DriverQueues::everywhere().iter().for_each(|queue| queue.follow_tracing(give_up));
}

/// An OpenCL context.
pub struct Context {
    /// Rings of three sizes for each direction of transfer, each made when it is first needed.
    pub(crate) staging_rings: [[Mutex<Option<PinnedBlock>>; 3]; 2],
    pub(crate) checking: Checking,
    /// Present in checked mode.
    pub(crate) checks: Option<Checks>,
    utility_queue: OnceLock<Arc<DriverQueue>>,
    pub(crate) queues: Arc<DriverQueues>,
    pub(crate) scheduler: Arc<Scheduler>,
    pub(crate) reaper: Arc<Reaper>,
    devices: Vec<Arc<Device>>,
    _counted: Counted,
}

impl Context {
    /// Opens `devices`.
    ///
    /// # Safety
    /// `properties` are id and value pairs, of which the platform's and a final 0 are optional. Any
    /// handle among the values is valid.
    pub unsafe fn open_with(devices: Vec<Arc<Device>>, properties: &[i64]) -> Result<Arc<Self>> {
        let Some(first) = devices.first() else { fail!(Argument, "a context needs a device") };
        for (index, device) in devices.iter().enumerate() {
            if device.platform.index != first.platform.index {
                fail!(
                    Argument,
                    "{first} and {device} are on different platforms, so they can't share a context"
                );
            }
            if devices[..index].contains(device) {
                fail!(Argument, "{device} is listed twice");
            }
        }
        let properties = properties::complete(properties, first.platform.address() as isize)?;
        let tracer = Tracer::of_new_context();
        let _opening = tracer.setup("open a context");
        let ids: Vec<_> = devices.iter().map(|device| device.id).collect();
        // SAFETY: the list is terminated now, and the caller vouches for its values.
        let handle = unsafe { driver::Context::create(&properties, &ids) }
            .with_context(|| format!("can't open {first}"))?;
        let can_pause = devices.iter().any(|device| device.quirks.has(Quirk::DisjointSlices));
        let checking = discovery::settings().checking;
        Ok(Arc::new(Self {
            staging_rings: [[(); 3]; 2]
                .map(|sizes| sizes.map(|()| Mutex::new(Rank::StagingRing, None))),
            checking,
            checks: (checking != Checking::Off).then(Checks::new),
            utility_queue: OnceLock::new(),
            queues: DriverQueues::new(handle, tracer, can_pause),
            scheduler: Scheduler::new(),
            reaper: Reaper::new(),
            devices,
            _counted: Counted::new(Kind::Context),
        }))
    }

    /// Opens one device, with no properties.
    pub fn open(device: &Arc<Device>) -> Result<Arc<Self>> {
        // SAFETY: there are no properties.
        unsafe { Self::open_with(vec![device.clone()], &[]) }
    }

    /// Returns its devices; there is at least one.
    pub fn devices(&self) -> &[Arc<Device>] {
        &self.devices
    }

    /// Returns its `cl_context`, for other bindings.
    pub fn address(&self) -> usize {
        self.handle().address()
    }

    /// Waits for the work on all of its queues, and reports the first failure. Work that waits for
    /// a user event stays queued, because the caller may be the one to complete it. The wait ends
    /// early once `give_up` says so.
    pub fn settle(&self, give_up: &dyn Fn() -> bool) -> Result<()> {
        let _wait = self.tracer().wait("shutdown");
        if !self.scheduler.settle(give_up) {
            return Ok(());
        }
        let queues = self.queues.living();
        let results: Vec<_> = queues.iter().map(|queue| queue.finish_unless(give_up)).collect();
        let mistakes = self.checks.iter().map(|checks| checks.unreported.report_mistakes());
        results.into_iter().chain(mistakes).collect()
    }

    /// Returns the source of its spans.
    #[inline]
    pub fn tracer(&self) -> &Tracer {
        &self.queues.tracer
    }

    /// Waits as [`Self::settle`] does, so that a trace can see all work end. Failures are left for
    /// the calls that would have reported them.
    pub fn await_for_trace(&self, give_up: &dyn Fn() -> bool) {
        let _wait = self.tracer().possible_wait("the trace");
        if self.scheduler.settle(give_up) {
            let busy = self.queues.living().into_iter().filter(|queue| !queue.is_idle());
            busy.for_each(|queue| drop(queue.finish_unless(give_up)));
        }
    }

    /// Does [`follow_tracing`] for this context alone, and tells the trace what memory is in use.
    pub fn follow_tracing(&self, give_up: &dyn Fn() -> bool) {
        self.queues.living().iter().for_each(|queue| queue.follow_tracing(give_up));
        self.devices.iter().for_each(|device| device.budget.report_to(self.tracer()));
    }

    pub(crate) fn handle(&self) -> &driver::Context {
        self.queues.context()
    }

    /// Returns the queue for CLU's own short commands, which is on the first device.
    pub(crate) fn utility_queue(&self) -> Result<&Arc<DriverQueue>> {
        if let Some(queue) = self.utility_queue.get() {
            return Ok(queue);
        }
        // SAFETY: the device is one of this context's.
        let queue = unsafe { self.queues.create(&self.devices[0], 0, Some("new memory")) }?;
        Ok(self.utility_queue.get_or_init(|| queue))
    }

    /// Returns whether all of its devices are the host's processor.
    pub(crate) fn is_on_host(&self) -> bool {
        self.devices.iter().all(|device| device.kind == DeviceType::Cpu)
    }

    /// Returns whether its kernels' faults are to be caught in this process. A driver that may
    /// replace the signal handlers could take them first.
    pub(crate) fn can_fence(&self) -> bool {
        self.checking == Checking::Bounds
            && self.is_on_host()
            && !discovery::settings().allows_driver_signals
    }

    /// Keeps checked launches from starting until the result is dropped.
    #[inline]
    pub(crate) fn hold_off_checks(&self) -> Option<impl Sized> {
        self.checks.as_ref().map(Checks::share)
    }

    /// Returns the bytes that the start of a buffer must be a multiple of.
    pub(crate) fn base_alignment(&self) -> usize {
        self.devices.iter().map(|device| device.base_alignment).max().unwrap_or(1)
    }

    pub(crate) fn has_quirk(&self, quirk: Quirk) -> bool {
        self.devices.iter().any(|device| device.quirks.has(quirk))
    }

    /// Fails unless all of its devices have this OpenCL version.
    pub(crate) fn require_version(&self, version: u32, feature: &str) -> Result<()> {
        self.devices.iter().try_for_each(|device| device.require_version(version, feature))
    }

    pub(crate) fn require_member(&self, device: &Arc<Device>) -> Result<()> {
        if !self.devices.contains(device) {
            fail!(Argument, "{device} is not one of this context's devices");
        }
        Ok(())
    }
}
