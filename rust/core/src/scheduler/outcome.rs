//! What becomes of a command or a user event, and the cell in which that is published.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::graph::NodeId;
use crate::driver::Event;
use crate::driver::cl::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
use crate::error::Fault;
use crate::sync::Condvar;

/// The status of a command that was cancelled, and of a user event that was failed.
pub(crate) const CANCELLED: i32 = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

/// How long a command took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Times {
    /// The time from being queued to its start.
    pub waited: Duration,
    /// The time from its start to its end.
    pub ran: Duration,
}

/// What the host knows of work that it did itself.
#[derive(Default)]
pub(crate) struct HostWork {
    pub(crate) times: Times,
    /// On a profiling queue, what the device's clock said as the work began.
    pub(crate) device_start: Option<u64>,
}

/// Why a command didn't run, or didn't complete.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) code: i32,
    pub(crate) message: Arc<str>,
    /// Whether the command is a kernel that ran to its end, and was found to have made a mistake.
    pub(crate) is_mistake: bool,
}

impl Failure {
    pub(crate) fn cancelled(message: impl Into<Arc<str>>) -> Self {
        Self { code: CANCELLED, message: message.into(), is_mistake: false }
    }

    pub(crate) fn to_error(&self) -> anyhow::Error {
        let message = self.message.to_string();
        match self.is_mistake {
            true => Fault::Mistake(message).into(),
            false => Fault::Driver { code: self.code, message }.into(),
        }
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self {
            code: Fault::code_of(&error).unwrap_or(CANCELLED),
            message: format!("{error:#}").into(),
            is_mistake: matches!(error.downcast_ref(), Some(Fault::Mistake(_))),
        }
    }
}

/// The point after which nothing more depends on the host.
pub(crate) enum Outcome {
    /// The driver has the command, and will end it without any help.
    Submitted(Arc<Event>),
    /// The host has done the work.
    Done(HostWork),
    Failed(Failure),
}

/// The outcome of one command or user event, which is set once.
pub(crate) struct Completion {
    /// Its node in the scheduler's graph, if it was ever held.
    pub(super) node: Option<NodeId>,
    outcome: OnceLock<Outcome>,
    /// Used with the scheduler's lock, so that an outcome wakes only those who wait for it.
    pub(super) decided: Condvar,
}

impl Completion {
    /// Returns the completion of a command that was never held.
    pub(crate) fn decided(outcome: Outcome) -> Arc<Self> {
        Arc::new(Self { node: None, outcome: outcome.into(), decided: Condvar::default() })
    }

    pub(super) fn undecided(node: NodeId) -> Arc<Self> {
        Arc::new(Self { node: Some(node), outcome: OnceLock::new(), decided: Condvar::default() })
    }

    /// Returns the outcome, or None while the command is held.
    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        self.outcome.get()
    }

    /// Returns the driver's event, if the command has one.
    pub(crate) fn driver_event(&self) -> Option<&Arc<Event>> {
        if let Some(Outcome::Submitted(event)) = self.outcome() { Some(event) } else { None }
    }

    pub(crate) fn failure(&self) -> Option<&Failure> {
        if let Some(Outcome::Failed(failure)) = self.outcome() { Some(failure) } else { None }
    }

    /// The caller holds the scheduler's lock.
    pub(super) fn publish(&self, outcome: Outcome) {
        if self.outcome.set(outcome).is_ok() {
            self.decided.notify_all();
        }
    }
}
