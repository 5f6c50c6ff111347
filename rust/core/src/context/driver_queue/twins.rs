//! The driver's two queues behind one of CLU's: a plain one, and one that times its commands.
//!
//! OpenCL fixes at a queue's creation whether its commands are timed, and timing may slow them. So
//! a trace that starts later moves the commands to a twin, and moves them back when it ends. Each
//! twin is made when it is first needed, and only one of the two has work at any time.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use anyhow::Result;

use crate::driver;
use crate::sync::{Rank, RwLock};

pub(super) struct TwinQueues {
    /// The plain queue and the timed one.
    queues: [OnceLock<driver::Queue>; 2],
    is_timed: AtomicBool,
    /// Whether another binding has the present queue, whose order it relies on for good.
    is_exposed: AtomicBool,
    /// Shared by those who need the choice to stay as it is.
    choice: RwLock<()>,
}

impl TwinQueues {
    pub(super) fn new(first: driver::Queue, is_timed: bool) -> Self {
        let mut queues = [OnceLock::new(), OnceLock::new()];
        queues[usize::from(is_timed)] = first.into();
        let choice = RwLock::new(Rank::QueueChoice, ());
        Self { queues, is_timed: is_timed.into(), is_exposed: false.into(), choice }
    }

    /// Returns the queue that has all of the work that hasn't ended, to flush or to finish it.
    #[inline]
    pub(super) fn present(&self) -> &driver::Queue {
        let queue = self.queues[usize::from(self.is_timed.load(Acquire))].get();
        queue.expect("a queue is made before it is chosen")
    }

    /// Lets `enqueue` add work to the present queue.
    #[inline]
    pub(super) fn enter<T>(&self, enqueue: impl FnOnce(&driver::Queue) -> T) -> T {
        let _unchanged = self.choice.read();
        enqueue(self.present())
    }

    /// Gives both back to the driver, as the last use of this.
    pub(super) fn release(&mut self) {
        self.queues = Default::default();
    }

    /// Runs `action` while no command can enter, or returns None if one is entering now.
    pub(super) fn try_alone<T>(&self, action: impl FnOnce() -> T) -> Option<T> {
        self.choice.try_write().map(|_alone| action())
    }

    /// Returns the present queue's `cl_command_queue`, and keeps to that queue from now on.
    pub(super) fn expose(&self) -> usize {
        self.enter(|queue| {
            self.is_exposed.store(true, Relaxed);
            queue.address()
        })
    }

    /// Changes to the twin that `wants_times` asks for, once `finish` has emptied the present one.
    /// Nothing changes if `give_up` ends the wait for the lock, or if `finish` returns false.
    pub(super) fn choose(
        &self,
        wants_times: impl Fn() -> bool,
        create: impl FnOnce(bool) -> Result<driver::Queue>,
        finish: impl FnOnce() -> bool,
        give_up: &dyn Fn() -> bool,
    ) -> Result<()> {
        let is_settled =
            |wanted| self.is_exposed.load(Relaxed) || self.is_timed.load(Acquire) == wanted;
        if is_settled(wants_times()) {
            return Ok(());
        }
        let Some(_alone) = self.choice.write_unless(give_up) else { return Ok(()) };
        let wanted = wants_times();
        if !is_settled(wanted) {
            let twin = &self.queues[usize::from(wanted)];
            if twin.get().is_none() {
                drop(twin.set(create(wanted)?));
            }
            if finish() {
                self.is_timed.store(wanted, Release);
            }
        }
        Ok(())
    }
}
