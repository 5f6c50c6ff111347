//! Moves large arrays through a ring of pinned memory, which the device reaches several times
//! faster than ordinary memory. While one piece is on the bus, the host copies another.
//!
//! A context has a ring for each direction, so an upload and a download can run at once. Each has a
//! small twin, which spares a program that moves little the milliseconds that a large ring takes to make.

use std::collections::VecDeque;

use anyhow::Result;

use super::host::{Direction, HostMemory};
use crate::context::{Context, PinnedBlock};
use crate::driver::Event;

const PIECES: usize = 3;
const MAX_PIECE: usize = 8 << 20;
const MIN_PIECE: usize = 256 << 10;

/// Starts the driver on one piece, given its place in the transfer and its memory, which stays
/// valid until the returned event has been waited for.
pub(super) type StartPiece<'a> = &'a dyn Fn(usize, *mut [u8]) -> Result<Event>;

/// Does a transfer, or returns None if there is no pinned memory to be had.
pub(super) fn run(
    context: &Context,
    direction: Direction,
    host: &mut dyn HostMemory,
    start_piece: StartPiece,
) -> Option<Result<()>> {
    let is_large = piece_size(host.size()) > MIN_PIECE;
    let mut ring = context.staging_rings[direction as usize][usize::from(is_large)].lock();
    if ring.is_none() {
        *ring =
            PinnedBlock::allocate(context, PIECES * if is_large { MAX_PIECE } else { MIN_PIECE })
                .inspect_err(|error| log::debug!("no staging memory: {error:#}"))
                .ok();
    }
    let mut in_flight = VecDeque::new();
    let result = stream(ring.as_mut()?, direction, host, start_piece, &mut in_flight);
    // After a failure, the next user of the ring must not meet this one's pieces.
    in_flight.iter().for_each(|(event, _)| drop(event.wait()));
    Some(result)
}

fn piece_size(size: usize) -> usize {
    (size / 4).next_multiple_of(4096).clamp(MIN_PIECE, MAX_PIECE)
}

fn stream(
    ring: &mut PinnedBlock,
    direction: Direction,
    host: &mut dyn HostMemory,
    start_piece: StartPiece,
    in_flight: &mut VecDeque<(Event, usize)>,
) -> Result<()> {
    let size = host.size();
    let piece_size = piece_size(size);
    let piece = |at: usize| {
        let start = ring.bytes().cast::<u8>().wrapping_add(at / piece_size % PIECES * piece_size);
        std::ptr::slice_from_raw_parts_mut(start, piece_size.min(size - at))
    };
    let mut next = 0;
    while next < size || !in_flight.is_empty() {
        if next < size && in_flight.len() < PIECES {
            if direction == Direction::ToDevice {
                // SAFETY: the piece is inside the ring, and its last transfer has been waited for.
                host.exchange(direction, next, unsafe { &mut *piece(next) })?;
            }
            in_flight.push_back((start_piece(next, piece(next))?, next));
            next += piece_size;
        } else if let Some((event, at)) = in_flight.pop_front() {
            event.wait()?;
            if direction == Direction::ToHost {
                // SAFETY: the piece is inside the ring, and the driver has just finished with it.
                host.exchange(direction, at, unsafe { &mut *piece(at) })?;
            }
        }
    }
    Ok(())
}
