//! Reads a device's clock, so that the host's own work can have timestamps on it.
//!
//! Few drivers have the call for that, and some give a marker no times. A read of one byte has
//! them everywhere.

use std::sync::OnceLock;

use anyhow::Result;

use crate::context::{Context, DriverQueue};
use crate::driver::{Blocking, Memory};

/// The byte that one queue reads, which is allocated when it is first needed.
#[derive(Default)]
pub(super) struct DeviceClock(OnceLock<Memory>);

impl DeviceClock {
    /// Returns what the clock said a moment ago, after all earlier commands of an in-order queue.
    ///
    /// # Safety
    /// Every call has the same context, and a queue of that.
    pub(super) unsafe fn read(&self, context: &Context, queue: &DriverQueue) -> Result<u64> {
        let memory = match self.0.get() {
            Some(memory) => memory,
            None => Memory::buffer(context.handle(), 0, 1).map(|new| self.0.get_or_init(|| new))?,
        };
        let mut byte = [0];
        // SAFETY: the caller's promise. The buffer has one byte, and the read blocks.
        let event = queue.submit_with_event(&[], |submission| unsafe {
            submission.read_buffer(memory, 0, byte.as_mut_slice(), Blocking::Yes)
        })?;
        let [.., end] = event.wait().and_then(|()| event.timestamps())?;
        Ok(end)
    }
}
