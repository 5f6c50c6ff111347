//! Moves large arrays through pinned memory, which the device reaches several times faster than
//! ordinary memory. While one piece is on the bus, the host copies another.

use std::collections::VecDeque;

use anyhow::Result;

use parking_lot::Mutex;

use crate::driver::Owned;

use crate::pinned::Pinned;
use crate::queue::event_of;
use crate::transfer::{Direction, Host, Transfer, exchange};

const PIECES: usize = 3;
const MAX_PIECE: usize = 8 << 20;
const MIN_PIECE: usize = 512 << 10;

/// A context's rings, each made when first needed. With one for each direction, an upload and a
/// download can run at once.
#[derive(Default)]
pub(crate) struct Staging([Mutex<Option<Pinned>>; 2]);

impl Staging {
    /// None if there is no pinned memory to be had.
    pub(crate) fn run(&self, transfer: Transfer, host: &mut dyn Host) -> Option<Result<()>> {
        // The ring is shared, so it isn't taken while this queue's kernels are still running.
        if transfer.queue.is_in_order()
            && let Err(error) = transfer.queue.finish_submitted()
        {
            return Some(Err(error));
        }
        let mut ring = self.0[transfer.direction as usize].lock();
        if ring.is_none() {
            *ring = Pinned::internal(transfer.queue, PIECES * MAX_PIECE)
                .inspect_err(|error| log::debug!("no staging memory: {error:#}"))
                .ok();
        }
        let mut in_flight = VecDeque::new();
        let result = stream(transfer, host, ring.as_mut()?.bytes(), &mut in_flight);
        // After a failure, the next user of the ring must not meet this one's pieces.
        in_flight.iter().for_each(|(event, _)| drop(event.wait()));
        Some(result)
    }
}

fn stream(
    transfer: Transfer,
    host: &mut dyn Host,
    ring: &mut [u8],
    in_flight: &mut VecDeque<(Owned, usize)>,
) -> Result<()> {
    let (size, direction) = (host.size(), transfer.direction);
    let piece_size = (size / 4).next_multiple_of(4096).clamp(MIN_PIECE, MAX_PIECE);
    let place = |at: usize| {
        let start = at / piece_size % PIECES * piece_size;
        start..start + piece_size.min(size - at)
    };
    let mut next = 0;
    while next < size || !in_flight.is_empty() {
        if next < size && in_flight.len() < PIECES {
            let piece = &mut ring[place(next)];
            if direction == Direction::ToDevice {
                exchange(direction, host, next, piece)?;
            }
            in_flight
                .push_back((event_of(&[], |slots| transfer.enqueue(next, piece, slots))?, next));
            transfer.queue.flush()?;
            next += piece_size;
        } else if let Some((event, at)) = in_flight.pop_front() {
            event.wait()?;
            if direction == Direction::ToHost {
                exchange(direction, host, at, &mut ring[place(at)])?;
            }
        }
    }
    Ok(())
}
