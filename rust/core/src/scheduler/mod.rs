//! Holds the commands that the driver can't be given yet, and runs each in its turn.
//!
//! The driver is never made to wait for the host, because drivers hang on work behind a failed
//! user event. So everything that it has been given will end by itself, and waiting for it is
//! always safe. A command is held here instead if
//!
//! - it waits for a user event, or for another held command;
//! - the host has a part in it, as when a Java array must be copied at the right moment; or
//! - its queue orders it after a command that is held.
//!
//! Each context has one [`Scheduler`]: a [`graph`] of dependencies under one lock, and a few worker
//! threads that exist only while there is work. Every wait has a condition variable of its own, so
//! an outcome wakes only the threads that wait for it. The scheduler sees a command as a closure,
//! and knows nothing of queues, memory or kernels.

mod backlog;
mod graph;
mod outcome;
mod unreported;
mod workers;

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::time::Duration;

pub(crate) use self::backlog::{Backlog, Command};
pub(crate) use self::graph::Order;
use self::graph::{Graph, NodeId};
pub use self::outcome::Times;
pub(crate) use self::outcome::{Completion, Failure, HostWork, Outcome};
use self::unreported::LostLaunches;
pub(crate) use self::unreported::Unreported;
use self::workers::Workers;
use crate::sync::{Condvar, Mutex, MutexGuard, Rank};
use crate::weak_set::WeakSet;

/// Enqueueing blocks once a queue has this many held commands, unless a user event holds them back.
const MAX_HELD: usize = 4096;
/// A wait that a user event has held up for this long is logged.
const SUSPICIOUS_WAIT: Duration = Duration::from_secs(5);

static SCHEDULERS: WeakSet<Scheduler> = WeakSet::new();

/// The held commands of one context.
pub(crate) struct Scheduler {
    state: Mutex<State>,
    work_arrived: Condvar,
    /// Notified when any command ends.
    progressed: Condvar,
}

struct State {
    graph: Graph<Held>,
    workers: Workers,
}

struct Held {
    command: Command,
    completion: Arc<Completion>,
    launcher: ThreadId,
}

impl Scheduler {
    pub(crate) fn new() -> Arc<Self> {
        let state = State { graph: Graph::new(), workers: Workers::default() };
        let scheduler = Arc::new(Self {
            state: Mutex::new(Rank::Scheduler, state),
            work_arrived: Condvar::default(),
            progressed: Condvar::default(),
        });
        SCHEDULERS.insert(&scheduler);
        scheduler
    }

    /// Returns the scheduler of every context.
    pub(crate) fn all() -> Vec<Arc<Self>> {
        SCHEDULERS.living()
    }

    /// Adds an undecided user event. `origin` says where it was made, for [`SUSPICIOUS_WAIT`].
    pub(crate) fn add_user_event(&self, origin: String) -> Arc<Completion> {
        Completion::undecided(self.state.lock().graph.add_user_event(origin))
    }

    /// Gives a user event its outcome, and returns false if it had one. On return, a failure has
    /// reached everything that it ever will, so commands that are queued afterwards run.
    pub(crate) fn decide(self: &Arc<Self>, user_event: &Completion, outcome: Outcome) -> bool {
        let mut state = self.state.lock();
        if user_event.outcome().is_some() {
            return false;
        }
        let cancelled = state.conclude(user_event, outcome);
        self.start_workers(state);
        drop(cancelled);
        true
    }

    /// Holds `command` until its turn comes. This never waits; see [`Self::wait_for_room`].
    pub(crate) fn hold(self: &Arc<Self>, command: Command) -> Arc<Completion> {
        let mut state = self.state.lock();
        if let Some(failure) = command.after.iter().find_map(|event| event.failure()) {
            drop(state);
            return Completion::decided(Outcome::Failed(Failure::cancelled(
                failure.message.clone(),
            )));
        }
        let completion = Completion::undecided(state.graph.next_id());
        let after = command.after.iter().filter_map(|event| event.node).collect();
        let (lane, order) = (command.backlog.lane(), command.order);
        command.backlog.set_active(true);
        let held =
            Held { command, completion: completion.clone(), launcher: thread::current().id() };
        state.graph.add_command(lane, order, after, held);
        self.start_workers(state);
        completion
    }

    /// Waits until `completion` has an outcome.
    pub(crate) fn wait_for<'a>(&self, completion: &'a Completion) -> &'a Outcome {
        loop {
            if let Some(outcome) = completion.outcome() {
                return outcome;
            }
            self.wait_while_pending(&completion.decided, |_| {
                completion.node.filter(|_| completion.outcome().is_none())
            });
        }
    }

    /// Waits until every command that a queue holds now has an outcome.
    #[inline]
    pub(crate) fn drain(&self, backlog: &Backlog) {
        if backlog.is_active() {
            let end = self.state.lock().graph.next_id();
            self.wait_while_pending(&backlog.shrunk, |state| {
                state.graph.oldest_pending(backlog.lane()).filter(|oldest| *oldest < end)
            });
        }
    }

    /// Waits while a queue has too many held commands, unless only a user event could change that:
    /// the caller may be the one to complete it.
    pub(crate) fn wait_for_room(&self, backlog: &Backlog) {
        if backlog.is_active() {
            backlog.shrunk.wait_until(&mut self.state.lock(), Duration::MAX, |state| {
                let lane = backlog.lane();
                state.graph.pending_count(lane) < MAX_HELD || !state.graph.is_advancing(lane)
            });
        }
    }

    /// Waits for the commands that are held now, except those behind a user event. Returns false
    /// if it stopped early because `give_up` said so.
    pub(crate) fn settle(&self, give_up: &dyn Fn() -> bool) -> bool {
        const INTERVAL: Duration = Duration::from_millis(50);
        let mut state = self.state.lock();
        let end = state.graph.next_id();
        let is_settled = |state: &mut State| !state.graph.is_advancing_before(end);
        while !self.progressed.wait_until(&mut state, INTERVAL, is_settled) {
            if give_up() {
                return false;
            }
        }
        true
    }

    /// Waits until `pending` names no node. A thread that waits behind a user event which it is to
    /// complete itself would hang in silence, so a long wait of that kind is logged once.
    fn wait_while_pending(&self, changed: &Condvar, pending: impl Fn(&State) -> Option<NodeId>) {
        let (mut state, mut limit) = (self.state.lock(), SUSPICIOUS_WAIT);
        while !changed.wait_until(&mut state, limit, |state| pending(state).is_none()) {
            let origin = pending(&state).and_then(|node| state.graph.blocking_user_event(node));
            if let Some(origin) = origin.map(str::to_owned) {
                drop(state);
                log::warn!(
                    "this thread has waited {SUSPICIOUS_WAIT:?} behind a user event that is still \
                     undecided, and that was made at {origin}"
                );
                (state, limit) = (self.state.lock(), Duration::MAX);
            }
        }
    }
}

impl State {
    /// Publishes the outcome of a user event or of a command that has run, and cancels whatever a
    /// failure takes with it. The caller drops the cancelled commands once it has unlocked.
    #[must_use]
    fn conclude(&mut self, completion: &Completion, outcome: Outcome) -> Vec<Held> {
        let mut cancelled = Vec::new();
        match (completion.node, &outcome) {
            (Some(node), Outcome::Failed(failure)) => {
                cancelled = self.graph.fail(node);
                self.cancel(&cancelled, &Failure::cancelled(failure.message.clone()));
            }
            (Some(node), _) => self.graph.complete(node),
            (None, _) => {}
        }
        completion.publish(outcome);
        cancelled
    }

    fn cancel(&self, cancelled: &[Held], failure: &Failure) {
        let mut by_launcher = HashMap::new();
        for Held { command, completion, launcher } in cancelled {
            let lost = by_launcher
                .entry(*launcher)
                .or_insert_with(|| LostLaunches::new(failure.clone(), *launcher));
            command.report_to.iter().for_each(|unreported| unreported.file(lost));
            completion.publish(Outcome::Failed(failure.clone()));
        }
        // Only now, so that a queue never looks idle before its failures have been filed.
        cancelled.iter().for_each(|held| self.update(&held.command.backlog));
    }

    /// Tells a queue that one of its commands has left the graph.
    fn update(&self, backlog: &Backlog) {
        backlog.set_active(self.graph.pending_count(backlog.lane()) > 0);
        backlog.shrunk.notify_all();
    }
}

type Locked<'a> = MutexGuard<'a, State>;
