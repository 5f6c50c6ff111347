//! The driver's queues, and the one place where a command is handed to one.
//!
//! A [`DriverQueue`] knows only of commands that the driver has. It outlives the queue that the
//! user closed for as long as those run, so that a read or the exit can still wait for them.
//! Behind it stand the driver's [`twins`], of which a trace chooses the one that is timed.

mod twins;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use self::twins::TwinQueues;
use super::printing;
use crate::device::Device;
use crate::device::quirks::Quirk;
use crate::driver::cl::{
    CL_MEM_READ_WRITE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE,
};
use crate::driver::{self, Event, SharedBlock, Submission};
use crate::sync::{Rank, RwLock};
use crate::trace::{QueueTrack, Ticket, Timer, Tracer, Track, Work};
use crate::weak_set::WeakSet;

static ALL: WeakSet<DriverQueues> = WeakSet::new();

/// All of the driver's queues in one context.
pub(crate) struct DriverQueues {
    context: driver::Context,
    pub(super) tracer: Tracer,
    members: WeakSet<DriverQueue>,
    /// Shared while any command is being enqueued, and taken alone by [`Self::while_idle`]. It
    /// exists only where a quirk needs that, so other drivers' queues share no lock.
    submissions: Option<RwLock<()>>,
    /// A byte of shared virtual memory, which stands in for an empty list of what a kernel may
    /// reach. It is kept here so that it outlasts every launch that names it.
    placeholder: OnceLock<SharedBlock>,
}

impl DriverQueues {
    pub(super) fn new(context: driver::Context, tracer: Tracer, can_pause: bool) -> Arc<Self> {
        let submissions = can_pause.then(|| RwLock::new(Rank::Submission, ()));
        let (members, placeholder) = (WeakSet::new(), OnceLock::new());
        let queues = Arc::new(Self { context, tracer, members, submissions, placeholder });
        ALL.insert(&queues);
        queues
    }

    /// Returns every driver queue in the process.
    pub(crate) fn everywhere() -> Vec<Arc<DriverQueue>> {
        ALL.living().iter().flat_map(|queues| queues.living()).collect()
    }

    pub(super) fn context(&self) -> &driver::Context {
        &self.context
    }

    /// Returns the address of some shared virtual memory that nothing uses.
    ///
    /// # Safety
    /// The context's devices have shared virtual memory.
    pub(crate) unsafe fn placeholder(&self) -> Result<usize> {
        if let Some(block) = self.placeholder.get() {
            return Ok(block.bytes().addr());
        }
        // SAFETY: the caller's promise.
        let block = unsafe { SharedBlock::allocate(&self.context, CL_MEM_READ_WRITE, 1) }?;
        Ok(self.placeholder.get_or_init(|| block).bytes().addr())
    }

    pub(super) fn living(&self) -> Vec<Arc<DriverQueue>> {
        self.members.living()
    }

    /// Creates a queue with these `CL_QUEUE_*` flags. Traces call it `name`, or else give it a number.
    ///
    /// # Safety
    /// `device` is one of the context's.
    pub(crate) unsafe fn create(
        self: &Arc<Self>,
        device: &Arc<Device>,
        flags: u64,
        name: Option<&str>,
    ) -> Result<Arc<DriverQueue>> {
        static NEXT_NUMBER: AtomicU64 = AtomicU64::new(1);
        let numbered = || format!("queue {}", NEXT_NUMBER.fetch_add(1, Relaxed));
        let track = Track::new(name.map_or_else(numbered, str::to_owned), device.to_string());
        let is_in_order = flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
        let is_timed = self.wants_times(flags);
        let queue = Arc::new(DriverQueue {
            // SAFETY: the caller's promise.
            twins: TwinQueues::new(unsafe { self.create_twin(device, flags, is_timed) }?, is_timed),
            flags,
            track: QueueTrack::new(track, is_in_order, device.has_timer()),
            device: device.clone(),
            is_in_order,
            submitted: AtomicU64::new(0),
            finished: AtomicU64::new(0),
            siblings: self.clone(),
        });
        self.members.insert(&queue);
        // A trace that began meanwhile has not seen this queue.
        queue.follow_tracing(&|| false);
        Ok(queue)
    }

    fn wants_times(&self, flags: u64) -> bool {
        flags & CL_QUEUE_PROFILING_ENABLE != 0 || self.tracer.is_on()
    }

    /// # Safety
    /// `device` is one of the context's.
    unsafe fn create_twin(
        &self,
        device: &Device,
        flags: u64,
        is_timed: bool,
    ) -> Result<driver::Queue> {
        let flags = flags | (u64::from(is_timed) * CL_QUEUE_PROFILING_ENABLE);
        // SAFETY: the caller's promise.
        unsafe { driver::Queue::create(&self.context, device.id, flags) }
    }

    /// Waits for the queues that have work. Work that has failed has ended too.
    pub(crate) fn finish_busy(&self) {
        self.living()
            .iter()
            .filter(|queue| !queue.is_idle())
            .for_each(|queue| drop(queue.finish()));
    }

    /// Runs `action` once the driver has ended all of the context's work, and holds off any more
    /// until it returns.
    pub(crate) fn while_idle<T>(&self, action: impl FnOnce() -> T) -> T {
        let _paused = self.submissions.as_ref().map(RwLock::write);
        // Work that has failed has ended too.
        self.living().iter().for_each(|queue| drop(queue.finish()));
        action()
    }
}

/// One of the driver's queues.
pub(crate) struct DriverQueue {
    twins: TwinQueues,
    flags: u64,
    track: Arc<QueueTrack>,
    pub(crate) device: Arc<Device>,
    pub(crate) is_in_order: bool,
    /// How many commands have been enqueued and not waited for on the spot.
    submitted: AtomicU64,
    /// How many of those are known to have ended.
    finished: AtomicU64,
    siblings: Arc<DriverQueues>,
}

impl DriverQueue {
    /// Returns its `cl_command_queue`, for another binding.
    pub(crate) fn expose(&self) -> usize {
        self.twins.expose()
    }

    /// Times a call that gives it `work`, and returns the ticket for that work.
    #[inline]
    pub(crate) fn call(&self, work: &Work) -> (Timer, Ticket) {
        self.siblings.tracer.call(work, &self.track)
    }

    /// Traces `action` as a call that carries out `work` before it returns.
    pub(crate) fn carry_out<T>(&self, work: Work, action: impl FnOnce() -> Result<T>) -> Result<T> {
        let (_call, ticket) = self.call(&work);
        ticket.time(action)
    }

    /// Has its commands timed if they are traced, and otherwise as it was created. A change waits
    /// for the commands that the driver has. If it fails, or `give_up` ends the wait, the queue
    /// goes on as it was.
    pub(crate) fn follow_tracing(&self, give_up: &dyn Fn() -> bool) {
        let Self { siblings, device, flags, .. } = self;
        let finish = || {
            // No command can enter now, so the marker doesn't try to.
            let mark = || {
                self.enqueue_marker(self.twins.present())
                    .and_then(|marker| self.flush().map(|()| marker))
            };
            // Work that has failed has ended too.
            self.poll_until_idle(mark, give_up).then(|| self.finish()).is_some()
        };
        let chosen = self.twins.choose(
            || siblings.wants_times(*flags),
            // SAFETY: the first twin was made for the same device.
            |is_timed| unsafe { siblings.create_twin(device, *flags, is_timed) },
            finish,
            give_up,
        );
        if let Err(error) = chosen {
            log::warn!("can't change whether a queue's commands are timed: {error:#}");
        }
    }

    /// Enqueues a command that has no event.
    #[inline]
    pub(crate) fn submit(&self, command: impl FnOnce(Submission) -> Result<()>) -> Result<()> {
        self.enter_counted(|queue| queue.submit(command))
    }

    /// Does [`Self::submit`], and returns an event that is only for polling.
    pub(crate) fn submit_unflushed(
        &self,
        command: impl FnOnce(Submission) -> Result<()>,
    ) -> Result<Event> {
        self.enter_counted(|queue| queue.submit_with_event(&[], command))
    }

    /// Enqueues a command that waits for `after`, and returns its event. The queue is flushed, or
    /// another queue or a poll could wait for that event for ever.
    pub(crate) fn submit_with_event(
        &self,
        after: &[&Event],
        command: impl FnOnce(Submission) -> Result<()>,
    ) -> Result<Event> {
        let event = self.enter_counted(|queue| queue.submit_with_event(after, command))?;
        // The caller will free what the command uses, so it must not be left queued.
        self.flush().inspect_err(|_| drop(event.wait_unchecked()))?;
        Ok(event)
    }

    /// Enqueues a command that has ended when its call returns: a blocking read or map.
    pub(crate) fn run_blocking<T>(
        &self,
        command: impl FnOnce(Submission) -> Result<T>,
    ) -> Result<T> {
        if self.device.quirks.has(Quirk::EarlyFinish) {
            let mut result = None;
            self.run(|submission| command(submission).map(|value| result = Some(value)))?;
            return Ok(result.expect("a command that was enqueued has a result"));
        }
        self.waiting(self.is_in_order, || self.enter(|queue| queue.submit(command)))
    }

    /// Enqueues a command and waits for its event, after which every queue sees its effect.
    pub(crate) fn run(&self, command: impl FnOnce(Submission) -> Result<()>) -> Result<()> {
        self.waiting(self.is_in_order, || {
            self.enter(|queue| queue.submit_with_event(&[], command)?.wait())
        })
    }

    pub(crate) fn flush(&self) -> Result<()> {
        self.twins.present().flush()
    }

    /// Waits for every command that the driver has.
    pub(crate) fn finish(&self) -> Result<()> {
        self.waiting(true, || {
            let queue = self.twins.present();
            if self.device.quirks.has(Quirk::EarlyFinish) {
                // A marker does no work, so it may skip `enter`, which `while_idle` blocks.
                self.enqueue_marker(queue)?;
            }
            queue.finish()
        })
    }

    /// Does [`Self::finish`], but stops waiting once `give_up` says so.
    pub(crate) fn finish_unless(&self, give_up: &dyn Fn() -> bool) -> Result<()> {
        if self.poll_until_idle(|| self.mark_end(), give_up) { self.finish() } else { Ok(()) }
    }

    /// Polls the marker that `mark` enqueues, since `clFinish` can't be interrupted. Returns false
    /// if `give_up` ended the wait.
    fn poll_until_idle(
        &self,
        mark: impl FnOnce() -> Result<Event>,
        give_up: &dyn Fn() -> bool,
    ) -> bool {
        const LONGEST_PAUSE: Duration = Duration::from_millis(1);
        if !self.is_idle()
            && let Ok(marker) = mark()
        {
            let mut pause = Duration::from_micros(10);
            while !marker.has_ended() {
                if give_up() {
                    return false;
                }
                thread::sleep(pause);
                pause = LONGEST_PAUSE.min(2 * pause);
            }
        }
        true
    }

    /// Returns an event that ends when all commands so far have.
    pub(crate) fn mark_end(&self) -> Result<Event> {
        let marker = self.enter(|queue| self.enqueue_marker(queue))?;
        self.flush()?;
        Ok(marker)
    }

    fn enqueue_marker(&self, queue: &driver::Queue) -> Result<Event> {
        queue.submit_with_event(&[], |submission| match self.device.version >= 120 {
            // SAFETY: the device has OpenCL 1.2.
            true => unsafe { submission.marker() },
            false => submission.legacy_marker(),
        })
    }

    /// Returns whether all of its commands are known to have ended, without asking the driver.
    pub(crate) fn is_idle(&self) -> bool {
        self.finished.load(Acquire) >= self.submitted.load(Acquire)
    }

    /// Runs `action` in the place of a command, if the queue has none, and lets none in meanwhile.
    pub(crate) fn if_idle<T>(&self, action: impl FnOnce() -> T) -> Option<T> {
        self.twins.try_alone(|| self.is_idle().then(action)).flatten()
    }

    /// Does [`Self::enter`] for a command that may still be running afterwards.
    #[inline]
    fn enter_counted<T>(&self, enqueue: impl FnOnce(&driver::Queue) -> Result<T>) -> Result<T> {
        self.enter(|queue| enqueue(queue).inspect(|_| _ = self.submitted.fetch_add(1, AcqRel)))
    }

    /// Every command that does work is enqueued inside this.
    #[inline]
    fn enter<T>(&self, enqueue: impl FnOnce(&driver::Queue) -> T) -> T {
        let _shared = self.siblings.submissions.as_ref().map(RwLock::read);
        self.twins.enter(enqueue)
    }

    /// Runs `wait`, and if that `covers_earlier` commands, notes that they have ended.
    fn waiting<T>(&self, covers_earlier: bool, wait: impl FnOnce() -> Result<T>) -> Result<T> {
        let earlier = self.submitted.load(Acquire);
        let result = wait()?;
        printing::flush();
        if covers_earlier {
            self.finished.fetch_max(earlier, AcqRel);
        }
        Ok(result)
    }
}

impl Drop for DriverQueue {
    /// Some drivers wait here for the kernels of other queues.
    fn drop(&mut self) {
        let _setup = self.siblings.tracer.setup("release a queue");
        self.twins.release();
    }
}
