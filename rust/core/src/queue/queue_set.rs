//! Remembers which queues have been given work on some memory.

use std::sync::Arc;

use anyhow::Result;

use super::Queue;
use crate::context::DriverQueue;
use crate::weak_set::WeakSet;

/// A set of queues, which it doesn't keep alive. A queue that has been closed stays in it for as
/// long as its commands run.
pub(crate) struct QueueSet {
    open: WeakSet<Queue>,
    running: WeakSet<DriverQueue>,
}

impl QueueSet {
    pub(crate) fn new() -> Self {
        Self { open: WeakSet::new(), running: WeakSet::new() }
    }

    pub(crate) fn insert(&self, queue: &Arc<Queue>) {
        if !self.open.contains(queue) {
            self.running.insert(&queue.driver);
            self.open.insert(queue);
        }
    }

    pub(crate) fn driver_queues(&self) -> Vec<Arc<DriverQueue>> {
        self.running.living()
    }

    /// Waits for all work on the queues, and fails if a launch of this thread's was lost there.
    pub(crate) fn finish(&self) -> Result<()> {
        self.open.living().iter().try_for_each(|queue| queue.drain())?;
        self.driver_queues().iter().try_for_each(|queue| queue.finish())
    }
}
