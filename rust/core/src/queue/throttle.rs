//! Bounds the commands that the driver has been given and the device hasn't reached.
//!
//! Most drivers queue without limit, so a loop that outruns the device would use up the host's memory.
//! Every so many commands, one is made a *checkpoint* and gets an event. The caller then waits for
//! the checkpoint before it, which still leaves the device enough work never to idle.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use anyhow::Result;

use crate::device::quirks::{Quirk, Quirks};
use crate::driver::Event;
use crate::sync::{Mutex, Rank};

pub(super) const COMMANDS_PER_CHECKPOINT: u32 = 2048;

/// How many commands a marker counts as, if it waits for all others on an out-of-order queue. A
/// driver may link it to each of those, and then takes minutes over a backlog of thousands.
const JOIN_WEIGHT: u32 = 32;

/// How many commands one counts as with [`Quirk::ShortQueues`], without an event and with one. Such
/// a queue holds from 770 to 1020 launches, or 340 that have events.
const SHORT_QUEUE_WEIGHTS: [u32; 2] = [8, 16];

pub(super) struct Throttle {
    weights: [u32; 2],
    commands: AtomicU32,
    /// Whether [`Checkpoints::previous`] may be unfinished, so that the usual case takes no lock.
    is_behind: AtomicBool,
    checkpoints: Mutex<Checkpoints>,
}

#[derive(Default)]
struct Checkpoints {
    latest: Option<Arc<Event>>,
    previous: Option<Arc<Event>>,
}

impl Throttle {
    pub(super) fn new(quirks: Quirks) -> Self {
        Self {
            weights: if quirks.has(Quirk::ShortQueues) { SHORT_QUEUE_WEIGHTS } else { [1, 1] },
            commands: AtomicU32::new(0),
            is_behind: false.into(),
            checkpoints: Mutex::new(Rank::Leaf, Checkpoints::default()),
        }
    }

    /// Counts a command, and returns whether it is to be a checkpoint.
    #[inline]
    pub(super) fn count(&self, has_event: bool) -> bool {
        let weight = self.weights[usize::from(has_event)];
        self.commands.fetch_add(weight, Relaxed) % COMMANDS_PER_CHECKPOINT + weight
            >= COMMANDS_PER_CHECKPOINT
    }

    /// Adds the rest of the weight of a marker that has been [counted](Self::count) and that waits
    /// for all others. The sum stops short of the next checkpoint, so that none is skipped.
    pub(super) fn count_join(&self) {
        let _ = self.commands.fetch_update(Relaxed, Relaxed, |commands| {
            let room = COMMANDS_PER_CHECKPOINT - 1 - commands % COMMANDS_PER_CHECKPOINT;
            Some(commands + room.min(JOIN_WEIGHT - 1))
        });
    }

    pub(super) fn add_checkpoint(&self, event: Arc<Event>) {
        let mut checkpoints = self.checkpoints.lock();
        checkpoints.previous = checkpoints.latest.replace(event);
        self.is_behind.store(checkpoints.previous.is_some(), Relaxed);
    }

    /// Waits for the checkpoint before the latest, if nobody has yet.
    #[inline]
    pub(super) fn wait(&self) -> Result<()> {
        if !self.is_behind.load(Relaxed) {
            return Ok(());
        }
        let Some(awaited) = self.checkpoints.lock().previous.clone() else { return Ok(()) };
        let result = awaited.wait();
        let mut checkpoints = self.checkpoints.lock();
        checkpoints.previous.take_if(|previous| Arc::ptr_eq(previous, &awaited));
        self.is_behind.store(checkpoints.previous.is_some(), Relaxed);
        result
    }
}
