//! The threads that run a context's held commands.
//!
//! A worker is started when a command is ready and no worker is free, and ends after a while with
//! nothing to do. It only ever waits for the device, never for another worker, so a limit on their
//! number can delay a command but can't deadlock it.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::backlog::Action;
use super::unreported::LostLaunches;
use super::{Command, Failure, Held, Locked, Outcome, Scheduler};
use crate::error::catching;

/// The most workers for one context, and so the most queues whose host work can overlap.
const MAX_WORKERS: usize = 64;
/// How long an idle worker stays, so that a stream of transfers doesn't start a thread for each.
const LINGER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Workers {
    /// The threads that exist.
    count: usize,
    /// Those of them that are running a command.
    running: usize,
}

impl Scheduler {
    /// Sees to it that a ready command gets a worker, and unlocks.
    pub(super) fn start_workers<'a>(self: &'a Arc<Self>, mut state: Locked<'a>) {
        let Err(error) = self.wake_worker(&mut state) else { return };
        // With no thread to be had, failing the commands is better than leaving them to hang.
        while state.workers.count == 0
            && let Some((_, held)) = state.graph.take_ready()
        {
            let refuse = |_| Err(anyhow!("can't start a thread for a queue: {error}"));
            state = self.run(state, held, refuse);
        }
    }

    fn wake_worker(self: &Arc<Self>, state: &mut Locked) -> std::io::Result<()> {
        let Workers { count, running } = state.workers;
        if !state.graph.has_ready() {
            return Ok(());
        }
        if running < count {
            self.work_arrived.notify_one();
        } else if count < MAX_WORKERS {
            let scheduler = self.clone();
            thread::Builder::new().name("clu-queue".into()).spawn(move || scheduler.work())?;
            state.workers.count += 1;
        }
        Ok(())
    }

    fn work(self: &Arc<Self>) {
        let mut state = self.state.lock();
        while self.work_arrived.wait_until(&mut state, LINGER, |state| state.graph.has_ready()) {
            if let Some((_, held)) = state.graph.take_ready() {
                state = self.run(state, held, |action| action());
            }
        }
        state.workers.count -= 1;
    }

    /// Gives one command's action to `perform`, unlocked, and publishes the outcome.
    fn run<'a>(
        self: &'a Arc<Self>,
        mut state: Locked<'a>,
        held: Held,
        perform: impl FnOnce(Action) -> Result<Outcome>,
    ) -> Locked<'a> {
        let Held { command: Command { backlog, report_to, action, .. }, completion, launcher } =
            held;
        state.workers.running += 1;
        // If no other worker can be started, the other ready commands wait for this one.
        let _ = self.wake_worker(&mut state);
        drop(state);

        let outcome = catching(|| perform(action))
            .unwrap_or_else(|error| Outcome::Failed(Failure::from(error)));
        if let Outcome::Failed(failure) = &outcome {
            let lost = LostLaunches::new(failure.clone(), launcher);
            report_to.iter().for_each(|unreported| unreported.file(&lost));
        }

        let mut state = self.state.lock();
        let cancelled = state.conclude(&completion, outcome);
        state.update(&backlog);
        state.workers.running -= 1;
        self.progressed.notify_all();
        if !cancelled.is_empty() {
            drop(state);
            drop(cancelled);
            state = self.state.lock();
        }
        state
    }
}
