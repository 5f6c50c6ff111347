//! Moves large arrays through a ring of pinned memory, which the device reaches several times
//! faster than ordinary memory. While one piece is on the bus, the host copies another.
//!
//! Each direction has rings of its own, so an upload and a download can run at once. They come in
//! three sizes, which spares a program that moves little the milliseconds that a large one takes to make.

use std::collections::VecDeque;

use anyhow::Result;

use super::host::{Direction, HostMemory};
use crate::context::{Context, PinnedBlock};
use crate::driver::Event;

const PIECES: usize = 3;
/// The largest piece of each ring.
const PIECE_SIZES: [usize; 3] = [256 << 10, 4 << 20, 16 << 20];

/// Starts the driver on one piece, given its place in the transfer and its memory, which stays
/// valid until the returned event has been waited for.
pub(super) type StartPiece<'a> = &'a dyn Fn(usize, *mut [u8]) -> Result<Event>;

/// A ring that one transfer has to itself.
pub(super) struct Ring<'a> {
    block: &'a mut PinnedBlock,
    piece_size: usize,
}

/// Returns whether a transfer of `size` bytes takes the smallest ring.
pub(super) fn is_small(size: usize) -> bool {
    piece_size(size) == PIECE_SIZES[0]
}

fn piece_size(size: usize) -> usize {
    (size / 4).next_multiple_of(4096).clamp(PIECE_SIZES[0], PIECE_SIZES[2])
}

/// Lends `transfer` the ring for `size` bytes. Returns None if there is no pinned memory to be had,
/// or if the transfer is small and its ring is in use.
pub(super) fn with_ring<T>(
    context: &Context,
    direction: Direction,
    size: usize,
    transfer: impl FnOnce(&mut Ring) -> T,
) -> Option<T> {
    let piece_size = piece_size(size);
    let class = PIECE_SIZES.partition_point(|&largest| largest < piece_size);
    let ring = &context.staging_rings[direction as usize][class];
    let mut block = if is_small(size) { ring.try_lock()? } else { ring.lock() };
    if block.is_none() {
        *block = PinnedBlock::allocate(context, PIECES * PIECE_SIZES[class])
            .inspect_err(|error| log::debug!("no staging memory: {error:#}"))
            .ok();
    }
    Some(transfer(&mut Ring { block: block.as_mut()?, piece_size }))
}

impl Ring<'_> {
    /// Returns room for a whole transfer of `size` bytes, if that is no more than one piece.
    pub(super) fn single_piece(&mut self, size: usize) -> Option<&mut [u8]> {
        // SAFETY: the piece is inside the ring, and no transfer is using it.
        (size <= self.piece_size).then(|| unsafe { &mut *self.piece(0, size) })
    }

    /// Does a transfer piece by piece.
    pub(super) fn stream(
        &mut self,
        direction: Direction,
        host: &mut dyn HostMemory,
        start_piece: StartPiece,
    ) -> Result<()> {
        let mut in_flight = VecDeque::new();
        let result = self.pump(direction, host, start_piece, &mut in_flight);
        // After a failure, the next user of the ring must not meet this one's pieces.
        in_flight.iter().for_each(|(event, _)| drop(event.wait()));
        result
    }

    fn pump(
        &self,
        direction: Direction,
        host: &mut dyn HostMemory,
        start_piece: StartPiece,
        in_flight: &mut VecDeque<(Event, usize)>,
    ) -> Result<()> {
        let (size, mut next) = (host.size(), 0);
        while next < size || !in_flight.is_empty() {
            if next < size && in_flight.len() < PIECES {
                if direction == Direction::ToDevice {
                    // SAFETY: the piece is inside the ring, and its last transfer has been waited for.
                    host.exchange(direction, next, unsafe { &mut *self.piece(next, size) })?;
                }
                in_flight.push_back((start_piece(next, self.piece(next, size))?, next));
                next += self.piece_size;
            } else if let Some((event, at)) = in_flight.pop_front() {
                event.wait()?;
                if direction == Direction::ToHost {
                    // SAFETY: the piece is inside the ring, and the driver has just finished with it.
                    host.exchange(direction, at, unsafe { &mut *self.piece(at, size) })?;
                }
            }
        }
        Ok(())
    }

    /// Returns the memory for the piece at `at` of a transfer of `size` bytes.
    fn piece(&self, at: usize, size: usize) -> *mut [u8] {
        let offset = at / self.piece_size % PIECES * self.piece_size;
        let start = self.block.bytes().cast::<u8>().wrapping_add(offset);
        std::ptr::slice_from_raw_parts_mut(start, self.piece_size.min(size - at))
    }
}
