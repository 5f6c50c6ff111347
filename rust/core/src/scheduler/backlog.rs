//! One queue's share of the held commands, and a command as it is held.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use anyhow::Result;

use super::graph::{LaneId, Order};
use super::outcome::{Completion, Outcome};
use super::unreported::Unreported;
use crate::sync::Condvar;

/// What a queue knows of its held commands without taking the scheduler's lock.
#[derive(Default)]
pub(crate) struct Backlog {
    is_active: AtomicBool,
    /// Used with the scheduler's lock, and notified when one of the queue's commands ends.
    pub(super) shrunk: Condvar,
}

impl Backlog {
    /// Returns whether any of the queue's commands is held. Usually none is, and this one atomic
    /// read is all that the scheduler costs a launch.
    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        self.is_active.load(Acquire)
    }

    /// The caller holds the scheduler's lock.
    pub(super) fn set_active(&self, is_active: bool) {
        self.is_active.store(is_active, Release);
    }

    /// Each held command keeps its backlog alive, so the address is unique while it matters.
    pub(super) fn lane(&self) -> LaneId {
        std::ptr::from_ref(self).addr()
    }
}

/// A command to be held.
pub(crate) struct Command {
    pub(crate) backlog: Arc<Backlog>,
    pub(crate) order: Order,
    /// The events that must have an outcome first.
    pub(crate) after: Vec<Arc<Completion>>,
    /// Where its failure is filed, if no caller has its event.
    pub(crate) report_to: Vec<Arc<Unreported>>,
    pub(crate) action: Action,
}

/// Gives a command to the driver, or does it on the host. It may wait for the device, but for
/// nothing that is held.
pub(crate) type Action = Box<dyn FnOnce() -> Result<Outcome> + Send>;
