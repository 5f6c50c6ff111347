//! What the checked launches of one context share.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use crate::driver::{self, Memory};
use crate::guard::Pattern;
use crate::scheduler::Unreported;
use crate::sync::{Rank, ReadGuard, RwLock, WriteGuard};

/// A larger [`Margined`] buffer is freed after its launch.
const MAX_SPARE_CAPACITY: usize = 16 << 20;
/// The bytes of spare buffers that are kept, beyond which the oldest are freed.
const MAX_SPARE_BYTES: usize = 128 << 20;

/// Gives a checked launch the context to itself. Whatever it then finds is its own doing, and a
/// copy of a buffer that it works on can't miss another thread's write.
pub(crate) struct Checks {
    spares: RwLock<Spares>,
    /// The failures of held launches that have no event, for when the context is given up.
    pub(crate) unreported: Arc<Unreported>,
}

impl Checks {
    pub(super) fn new() -> Self {
        let spares = RwLock::new(Rank::CheckedLaunch, Spares(Vec::new()));
        Self { spares, unreported: Unreported::new() }
    }

    /// Holds checked launches off, while some other command is given to the driver.
    pub(super) fn share(&self) -> ReadGuard<'_, Spares> {
        self.spares.read()
    }

    /// Holds off every other command that touches the user's memory.
    pub(crate) fn take(&self) -> WriteGuard<'_, Spares> {
        self.spares.write()
    }
}

/// The [`Margined`] buffers that earlier launches have finished with, oldest first.
pub(crate) struct Spares(Vec<Margined>);

impl Spares {
    /// Returns a buffer with room for `size` bytes.
    ///
    /// # Safety
    /// The context has OpenCL 1.1, and is idle, as some drivers need for making a sub-buffer.
    pub(crate) unsafe fn take(
        &mut self,
        context: &driver::Context,
        size: usize,
    ) -> Result<Margined> {
        let rounded = size.next_power_of_two().max(Margined::MARGIN);
        let capacity = if rounded <= MAX_SPARE_CAPACITY { rounded } else { size };
        if let Some(index) = self.0.iter().rposition(|spare| spare.capacity == capacity) {
            return Ok(self.0.remove(index));
        }
        let whole = Memory::buffer(context, 0, capacity + 2 * Margined::MARGIN)?;
        // SAFETY: the caller's promise, and the range lies inside the new buffer.
        let inner = unsafe { whole.sub_buffer(Margined::MARGIN..capacity + 2 * Margined::MARGIN) }?;
        Ok(Margined { inner, whole, capacity })
    }

    /// Takes back a buffer that no queued command uses.
    pub(crate) fn give_back(&mut self, spare: Margined) {
        if spare.capacity <= MAX_SPARE_CAPACITY {
            self.0.push(spare);
        }
        while self.0.iter().map(|spare| spare.capacity).sum::<usize>() > MAX_SPARE_BYTES {
            self.0.remove(0);
        }
    }
}

/// A buffer on the device, with room for a pattern before and after what a kernel is given.
pub(crate) struct Margined {
    /// What the kernel is given: all but the first margin. It is released before its parent.
    pub(crate) inner: Memory,
    pub(crate) whole: Memory,
    capacity: usize,
}

impl Margined {
    /// The bytes of a margin. Every device's alignment divides this.
    pub(crate) const MARGIN: usize = Pattern::MAX_LENGTH;

    /// Returns where the margins around `size` bytes lie in [`Self::whole`].
    pub(crate) fn margins(size: usize) -> [Range<usize>; 2] {
        [0, Self::MARGIN + size].map(|start| start..start + Self::MARGIN)
    }
}
