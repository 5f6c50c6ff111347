//! Gives a new buffer of the driver's its first contents, without waiting for other work.

use std::iter;

use anyhow::Result;

use super::allocation::Allocation;
use super::host::{Direction, HostMemory};
use super::transfer::Transfer;
use crate::device::quirks::Quirk;
use crate::trace::Work;

/// How many zeros are written from the host, where copies on the device make the rest.
const SEED_SIZE: usize = 32 << 10;

/// What a new buffer starts with.
pub enum Contents<'a> {
    /// Anything, as for scratch memory. No command is run, so a driver that allocates at first use
    /// may report a lack of memory only then.
    Undefined(u64),
    /// This many zero bytes.
    Zeros(u64),
    /// A copy of the host's memory.
    Copy(&'a mut dyn HostMemory),
}

impl Contents<'_> {
    /// Fills a new allocation that isn't empty, and waits, since any queue may be the first to use it.
    pub(super) fn put_in(self, allocation: &Allocation) -> Result<()> {
        match self {
            Self::Undefined(_) => Ok(()),
            Self::Copy(host) => {
                let queue = allocation.context().utility_queue()?;
                // SAFETY: the host's memory is as large as the allocation.
                unsafe { Transfer::new(queue, allocation, 0, Direction::ToDevice) }.run(host)
            }
            Self::Zeros(size) => clear(allocation, size as usize),
        }
    }
}

fn clear(allocation: &Allocation, size: usize) -> Result<()> {
    let (memory, queue) = (allocation.memory()?, allocation.context().utility_queue()?);
    queue.carry_out(Work::transfer("fill", size), || {
        if queue.device.version >= 120 && !queue.device.quirks.has(Quirk::SerialFills) {
            // The widest pattern that divides the size is the fastest.
            let pattern = &[0; 16][..1 << size.trailing_zeros().min(4)];
            // SAFETY: the version has been checked, and the pattern divides the range.
            return queue
                .run(|submission| unsafe { submission.fill_buffer(memory, 0..size, pattern) });
        }
        // SAFETY: the seed is no larger than the allocation.
        unsafe { Transfer::new(queue, allocation, 0, Direction::ToDevice) }
            .run_untraced(&mut vec![0; size.min(SEED_SIZE)].as_mut_slice())?;
        let doublings = iter::successors(Some(SEED_SIZE), |done| done.checked_mul(2));
        for done in doublings.take_while(|done| *done < size) {
            // SAFETY: the target starts where the source ends, or later, and stays in the allocation.
            queue.submit(|submission| unsafe {
                submission.copy_buffer((memory, 0), (memory, done), done.min(size - done))
            })?;
        }
        if size > SEED_SIZE { queue.finish() } else { Ok(()) }
    })
}
