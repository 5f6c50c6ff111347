//! The commands of a queue that the driver can't be given yet, and the thread that feeds them to it.
//!
//! A command is held if it waits for a user event, if the host has a part in it (a Java array can't
//! be lent to the driver), or if it is ordered after a command that is held. The thread lives only
//! while something is held, so other queues pay one atomic read for all this.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

use crate::event::{CANCELLED, Event, Outcome};
use crate::queue::{Queue, Slots};
use crate::{fail, progress};

/// Past this many held commands, the caller waits, unless they wait for it.
const MAX_HELD: usize = 4096;

pub(crate) type DriverCall = Box<dyn FnOnce(&Queue, Slots) -> Result<()> + Send>;
pub(crate) type HostWork = Box<dyn FnOnce(&Queue) -> Result<()> + Send>;

pub(crate) enum Work {
    /// One enqueue call.
    Driver(DriverCall),
    /// Work that blocks until it is done.
    Host(HostWork),
}

/// How a command is ordered on an out-of-order queue, beyond the events that it names.
#[derive(Clone, Copy, Default)]
pub(crate) struct Order {
    pub(crate) after_all: bool,
    pub(crate) before_all: bool,
}

pub(crate) struct Job {
    pub(crate) work: Work,
    pub(crate) after: Vec<Arc<Event>>,
    pub(crate) event: Arc<Event>,
    /// False if no caller has the event, so that a failure must be reported by the queue.
    pub(crate) is_observed: bool,
    pub(crate) queued: Instant,
}

impl Job {
    fn is_ready(&self) -> bool {
        self.after.iter().all(|event| event.outcome().is_some())
    }

    fn failed_dependency(&self) -> Option<&str> {
        self.after.iter().find_map(|event| {
            if let Outcome::Failed(_, message) = event.outcome()? {
                Some(message.as_str())
            } else {
                None
            }
        })
    }
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    running: Option<Arc<Event>>,
    /// The latest held barrier.
    barrier: Option<Arc<Event>>,
    /// The first failure of a command that has no event.
    unreported: Option<(i32, String)>,
    has_thread: bool,
}

impl State {
    fn events(&self) -> impl DoubleEndedIterator<Item = &Arc<Event>> {
        self.running
            .iter()
            .chain(self.jobs.iter().map(|job| &job.event))
            .filter(|event| event.outcome().is_none())
    }

    fn next_ready(&self, in_order: bool) -> Option<usize> {
        self.jobs.iter().take(if in_order { 1 } else { usize::MAX }).position(Job::is_ready)
    }

    fn conclude(&mut self, event: &Event, is_observed: bool, outcome: Outcome) {
        if let (Outcome::Failed(code, message), false) = (&outcome, is_observed) {
            self.unreported.get_or_insert((*code, message.clone()));
        }
        event.settle(outcome);
    }
}

#[derive(Default)]
pub(crate) struct Backlog {
    state: Mutex<State>,
    /// Whether anything is held, running or unreported.
    is_active: AtomicBool,
}

impl Backlog {
    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        self.is_active.load(Ordering::Acquire)
    }

    pub(crate) fn hold(queue: &Arc<Queue>, mut job: Job, order: Order) -> Result<()> {
        let backlog = &queue.backlog;
        progress::wait_until(|| {
            backlog.state.lock().jobs.len() < MAX_HELD || !backlog.can_proceed(queue)
        });
        let mut state = backlog.state.lock();
        if !state.has_thread {
            let queue = queue.clone();
            thread::Builder::new()
                .name("clu-queue".into())
                .spawn(move || queue.backlog.feed(&queue))?;
            state.has_thread = true;
        }
        if queue.is_in_order() {
            job.after.extend(state.events().next_back().cloned());
        } else if order.after_all {
            job.after.extend(state.events().cloned());
        } else {
            job.after.extend(
                state.barrier.iter().filter(|barrier| barrier.outcome().is_none()).cloned(),
            );
        }
        if order.before_all {
            state.barrier = Some(job.event.clone());
        }
        let is_doomed = job.failed_dependency().is_some();
        state.jobs.push_back(job);
        backlog.is_active.store(true, Ordering::Release);
        drop(state);
        if is_doomed {
            cancel_doomed()
        } else {
            progress::announce()
        }
        Ok(())
    }

    /// Waits until the driver has all that is held now, and reports a failure that nobody could see.
    #[inline]
    pub(crate) fn drain(&self) -> Result<()> {
        if !self.is_active() {
            return Ok(());
        }
        let held: Vec<_> = self.state.lock().events().cloned().collect();
        progress::wait_until(|| held.iter().rev().all(|event| event.outcome().is_some()));
        let mut state = self.state.lock();
        let unreported = state.unreported.take();
        self.is_active.store(state.has_thread, Ordering::Release);
        match unreported {
            Some((code, message)) => fail!(Driver(code), "an earlier launch didn't run: {message}"),
            None => Ok(()),
        }
    }

    /// Whether the thread has work that doesn't wait for the host.
    pub(crate) fn can_proceed(&self, queue: &Queue) -> bool {
        let state = self.state.lock();
        state.running.is_some() || state.next_ready(queue.is_in_order()).is_some()
    }

    fn feed(&self, queue: &Queue) {
        while let Some(job) = self.next(queue) {
            let (event, is_observed) = (job.event.clone(), job.is_observed);
            let result = catch_unwind(AssertUnwindSafe(|| run(queue, job)))
                .unwrap_or_else(|_| Err(anyhow!("CLU has a bug, and the command didn't complete")));
            let mut state = self.state.lock();
            state.conclude(&event, is_observed, result.unwrap_or_else(Outcome::from));
            state.running = None;
            drop(state);
            spread_outcome(&event);
        }
    }

    fn next(&self, queue: &Queue) -> Option<Job> {
        let mut next = None;
        progress::wait_until(|| {
            let mut state = self.state.lock();
            next = state.next_ready(queue.is_in_order()).and_then(|index| state.jobs.remove(index));
            state.running = next.as_ref().map(|job| job.event.clone());
            if next.is_none() && state.jobs.is_empty() {
                (state.has_thread, state.barrier) = (false, None);
                self.is_active.store(state.unreported.is_some(), Ordering::Release);
            }
            next.is_some() || !state.has_thread
        });
        next
    }

    /// Fails the commands that wait for a failed event, and hands them over to be dropped unlocked.
    fn take_doomed(&self) -> Vec<Job> {
        let (mut state, mut doomed) = (self.state.lock(), Vec::new());
        for job in std::mem::take(&mut state.jobs) {
            match job.failed_dependency() {
                Some(message) => {
                    state.conclude(
                        &job.event,
                        job.is_observed,
                        Outcome::Failed(CANCELLED, message.to_owned()),
                    );
                    doomed.push(job);
                }
                None => state.jobs.push_back(job),
            }
        }
        doomed
    }
}

fn run(queue: &Queue, job: Job) -> Result<Outcome> {
    if let Some(message) = job.failed_dependency() {
        fail!(Driver(CANCELLED), "{message}");
    }
    match job.work {
        Work::Driver(call) => {
            queue.enqueue_with_event(&job.after, |slots| call(queue, slots)).map(Outcome::Submitted)
        }
        Work::Host(work) => {
            job.after.iter().try_for_each(|event| event.wait())?;
            if queue.is_in_order() {
                queue.finish_submitted()?;
            }
            let start = Instant::now();
            work(queue)?;
            Ok(Outcome::Done([start - job.queued, start.elapsed()]))
        }
    }
}

/// Lets all that waits for `event` know of its outcome. A failure has spread in full on return, so
/// what is queued afterwards is not caught up in it.
pub(crate) fn spread_outcome(event: &Event) {
    if matches!(event.outcome(), Some(Outcome::Failed(..))) {
        cancel_doomed()
    } else {
        progress::announce()
    }
}

fn cancel_doomed() {
    let queues = Queue::all();
    while queues.iter().flat_map(|queue| queue.backlog.take_doomed()).count() > 0 {}
    progress::announce();
}
