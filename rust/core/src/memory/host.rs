//! The host's side of a transfer.
//!
//! A Java array stays in place only while the garbage collector is held off, which must never last
//! through a wait for the device. So the driver never sees an array: it works on memory that doesn't
//! move, and the array is touched just for the copy from or to there.

use anyhow::Result;

use super::parallel_copy::{copy, copy_past_caches};
use crate::trace::Work;

/// A transfer of this size or more takes milliseconds, and doesn't fit in the caches.
pub(super) const HUGE_SIZE: usize = 64 << 20;

/// Which way a transfer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// A read.
    ToHost,
    /// A write.
    ToDevice,
}

impl Direction {
    /// Describes a transfer of `size` bytes this way.
    pub(super) fn work(self, size: usize) -> Work {
        Work::transfer(if self == Self::ToHost { "read" } else { "write" }, size)
    }
}

/// Memory on the host that a transfer reads or fills.
pub trait HostMemory {
    /// Returns its size in bytes.
    fn size(&self) -> usize;

    /// Returns the bytes, if they stay in place however long the driver takes.
    fn fixed(&mut self) -> Option<&mut [u8]>;

    /// Copies between its bytes from `at` on and `piece`, which is the device's side.
    fn exchange(&mut self, direction: Direction, at: usize, piece: &mut [u8]) -> Result<()>;

    /// Returns whether [`Self::exchange`] shares its work with CLU's threads for large copies.
    fn uses_copy_threads(&self) -> bool;
}

impl HostMemory for &mut [u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn uses_copy_threads(&self) -> bool {
        true
    }

    fn fixed(&mut self) -> Option<&mut [u8]> {
        Some(self)
    }

    fn exchange(&mut self, direction: Direction, at: usize, piece: &mut [u8]) -> Result<()> {
        let is_huge = self.len() >= HUGE_SIZE;
        let bytes = &mut self[at..at + piece.len()];
        match direction {
            Direction::ToHost if is_huge => copy_past_caches(piece, bytes),
            Direction::ToHost => copy(piece, bytes),
            Direction::ToDevice => copy(bytes, piece),
        }
        Ok(())
    }
}

/// The host's side of an asynchronous transfer, which outlasts the call that queues it.
pub enum Loan {
    /// Memory that the driver can be given as it is.
    Fixed(FixedMemory),
    /// Memory of this size that can be reached only for a moment at a time.
    Movable(usize, Lender),
}

/// Lends movable memory to a transfer, on whichever thread comes to run that.
pub type Lender =
    Box<dyn FnOnce(&mut dyn FnMut(&mut dyn HostMemory) -> Result<()>) -> Result<()> + Send>;

/// Memory that stays in place for as long as this lives.
pub struct FixedMemory {
    pub(super) bytes: *mut [u8],
    _owner: Box<dyn Send>,
}

// SAFETY: the memory belongs to no thread, and its owner may be sent.
unsafe impl Send for FixedMemory {}

impl FixedMemory {
    /// # Safety
    /// `bytes` stays valid until `owner` is dropped, which may happen on any thread.
    pub unsafe fn new(bytes: *mut [u8], owner: impl Send + 'static) -> Self {
        Self { bytes, _owner: Box::new(owner) }
    }
}

impl Loan {
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Fixed(memory) => memory.bytes.len(),
            Self::Movable(size, _) => *size,
        }
    }

    /// Lets a blocking `transfer` use the memory.
    pub(super) fn lend(
        self,
        mut transfer: impl FnMut(&mut dyn HostMemory) -> Result<()>,
    ) -> Result<()> {
        match self {
            // SAFETY: `memory` keeps the bytes valid until this arm ends.
            Self::Fixed(memory) => transfer(&mut unsafe { &mut *memory.bytes }),
            Self::Movable(_, lender) => lender(&mut transfer),
        }
    }
}

/// Has `device` fill or drain `piece`, which stands for the host's bytes from `at` on.
pub(super) fn through_piece(
    direction: Direction,
    host: &mut dyn HostMemory,
    at: usize,
    piece: &mut [u8],
    device: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<()> {
    match direction {
        Direction::ToHost => device(piece).and_then(|()| host.exchange(direction, at, piece)),
        Direction::ToDevice => host.exchange(direction, at, piece).and_then(|()| device(piece)),
    }
}
