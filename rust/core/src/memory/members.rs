//! The allocations of a shared arena. Each of its buffers keeps them all.

use std::sync::{Arc, Weak};

use super::allocation::Allocation;
use crate::queue::Queue;
use crate::sync::{Mutex, Rank};

/// Allocations that may hold pointers to each other.
pub(crate) struct Members(Mutex<State>);

#[derive(Default)]
struct State {
    /// Those that aren't empty.
    allocations: Vec<Arc<Allocation>>,
    /// The queues that have had a launch on them, which may yet be handed a pointer to a later one.
    queues: Vec<Weak<Queue>>,
}

impl Members {
    pub(super) fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(Rank::Leaf, State::default())))
    }

    /// Adds an allocation, which counts as used by the launches before it too.
    pub(super) fn add(&self, allocation: &Arc<Allocation>) {
        let queues = {
            let mut state = self.0.lock();
            state.allocations.push(allocation.clone());
            state.queues.clone()
        };
        for queue in queues.iter().filter_map(Weak::upgrade) {
            allocation.note_use(&queue);
        }
    }

    /// Notes a launch on `queue`, and returns the allocations that it may reach so far.
    pub(crate) fn launch_on(&self, queue: &Arc<Queue>) -> Vec<Arc<Allocation>> {
        let mut state = self.0.lock();
        let own = Arc::as_ptr(queue);
        state.queues.retain(|known| known.strong_count() > 0 && known.as_ptr() != own);
        state.queues.push(Arc::downgrade(queue));
        state.allocations.clone()
    }
}
