//! Copies between a buffer and the host, each by the fastest route that is safe.
//!
//! | Case | Route |
//! |---|---|
//! | Not large, the driver works in CLU's own block, and no other thread is using the queue | Copied in place |
//! | Fixed memory, unless it is large, not pinned, and far from the device | Straight to the driver |
//! | Small, except for a read on a driver that finishes a queue quickly | Through a per-thread block |
//! | The device shares the host's memory | Mapped, and copied by several threads |
//! | Otherwise | Through the context's [`staging`] ring, or the per-thread block if there is none to be had |

use std::cell::RefCell;
use std::slice;

use anyhow::Result;

use super::allocation::Allocation;
use super::host::{Direction, HUGE_SIZE, HostMemory, through_piece};
use super::{Access, parallel_copy, pinned, staging};
use crate::context::DriverQueue;
use crate::driver::{Blocking, Submission};

/// Up to this size, a second copy costs less than mapping.
const BOUNCE_SIZE: usize = 128 << 10;
/// From this size on, staging beats the driver's own handling of ordinary memory.
const LARGE_SIZE: usize = 4 << 20;

/// Returns whether the driver is best given this fixed memory as it is.
pub(super) fn goes_straight(queue: &DriverQueue, bytes: *const [u8]) -> bool {
    queue.device.shares_host_memory || bytes.len() < LARGE_SIZE || pinned::find(bytes).is_some()
}

/// One transfer, whose range has been checked.
#[derive(Clone, Copy)]
pub(super) struct Transfer<'a> {
    queue: &'a DriverQueue,
    allocation: &'a Allocation,
    start: usize,
    direction: Direction,
}

impl<'a> Transfer<'a> {
    /// # Safety
    /// The queue is of the allocation's context, and the host memory that the transfer will be
    /// given fits in the allocation from `start` on.
    pub(super) unsafe fn new(
        queue: &'a DriverQueue,
        allocation: &'a Allocation,
        start: usize,
        direction: Direction,
    ) -> Self {
        Self { queue, allocation, start, direction }
    }

    /// Does the transfer, and returns once every queue can see its effect.
    pub(super) fn run(self, host: &mut dyn HostMemory) -> Result<()> {
        self.queue.carry_out(self.direction.work(host.size()), || self.run_untraced(host))
    }

    /// Does [`Self::run`] as part of a queued command, which has a span already.
    pub(super) fn run_untraced(self, host: &mut dyn HostMemory) -> Result<()> {
        let (size, _unchecked) = (host.size(), self.allocation.context().hold_off_checks());
        if size == 0 || self.in_place(host)? {
            Ok(())
        } else if let Some(bytes) = host.fixed().filter(|bytes| goes_straight(self.queue, *bytes)) {
            self.straight(0, bytes)
        } else if size <= self.bounce_limit() {
            self.bounced(host)
        } else if self.queue.device.shares_host_memory {
            self.mapped(host)
        } else {
            self.staged(host)
        }
    }

    /// Returns the size up to which the per-thread block is as quick as a mapping or staging.
    fn bounce_limit(self) -> usize {
        match self.direction {
            _ if self.queue.device.shares_host_memory => BOUNCE_SIZE,
            Direction::ToDevice => 16 << 10,
            Direction::ToHost if self.may_finish() => 0,
            Direction::ToHost => 4 << 10,
        }
    }

    /// Copies with no command, which saves waking the driver's thread. Returns false if it can't, or
    /// if it would keep other threads out of the queue for long.
    fn in_place(self, host: &mut dyn HostMemory) -> Result<bool> {
        let is_direct = self.queue.is_in_order
            && self.queue.device.quirks.works_in_place
            && host.size() <= LARGE_SIZE;
        // Foreign memory may be the host's side of this very transfer.
        let block = is_direct.then(|| self.allocation.host_block()).flatten();
        let Some(block) = block.filter(|block| !block.is_foreign()) else {
            return Ok(false);
        };
        self.queue.finish()?;
        // SAFETY: the range has been checked, and no command of this queue's is running.
        let copy = || unsafe {
            let start = block.bytes().cast::<u8>().add(self.start);
            host.exchange(self.direction, 0, slice::from_raw_parts_mut(start, host.size()))
        };
        self.queue.if_idle(copy).transpose().map(|copied| copied.is_some())
    }

    /// Enqueues the part of the transfer from `at` on that `bytes` stands for.
    ///
    /// # Safety
    /// `bytes` is not empty, and stays valid until the command ends.
    pub(super) unsafe fn enqueue(
        self,
        submission: Submission,
        at: usize,
        bytes: *mut [u8],
        blocking: Blocking,
    ) -> Result<()> {
        let (memory, offset) = (self.allocation.memory()?, self.start + at);
        // SAFETY: the caller's promise, and that of `new`.
        unsafe {
            match self.direction {
                Direction::ToHost => submission.read_buffer(memory, offset, bytes, blocking),
                Direction::ToDevice => submission.write_buffer(memory, offset, bytes, blocking),
            }
        }
    }

    fn straight(self, at: usize, bytes: &mut [u8]) -> Result<()> {
        let is_pinned = || pinned::find(bytes).is_some();
        if self.may_finish() && (self.direction == Direction::ToDevice || is_pinned()) {
            return self.enqueue_and_finish(at, bytes);
        }
        // SAFETY: a blocking command is done with the bytes when it returns.
        let command =
            |submission: Submission| unsafe { self.enqueue(submission, at, bytes, Blocking::Yes) };
        match self.direction {
            Direction::ToHost => self.queue.run_blocking(command),
            Direction::ToDevice => self.queue.run(command),
        }
    }

    /// Returns whether finishing the queue is a sound way to wait for one command.
    fn may_finish(self) -> bool {
        self.queue.is_in_order && self.queue.device.quirks.finish_reports_failures
    }

    /// Enqueues the command and finishes the queue. That is about half a microsecond quicker than
    /// a blocking call or an event, except for a read into memory that isn't pinned.
    fn enqueue_and_finish(self, at: usize, bytes: &mut [u8]) -> Result<()> {
        // SAFETY: the command has ended once the queue is finished. On the drivers that take this
        // route, finishing is taken to fail only when the context is lost and runs nothing more.
        let command =
            |submission: Submission| unsafe { self.enqueue(submission, at, bytes, Blocking::No) };
        self.queue.submit(command)?;
        self.queue.finish()
    }

    fn bounced(self, host: &mut dyn HostMemory) -> Result<()> {
        thread_local!(static BLOCK: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
        BLOCK.with_borrow_mut(|block| {
            let size = host.size();
            block.resize(block.len().max(size.min(BOUNCE_SIZE)), 0);
            (0..size).step_by(BOUNCE_SIZE).try_for_each(|at| {
                let piece = &mut block[..BOUNCE_SIZE.min(size - at)];
                through_piece(self.direction, host, at, piece, |piece| self.straight(at, piece))
            })
        })
    }

    fn mapped(self, host: &mut dyn HostMemory) -> Result<()> {
        let _only_mapping = self.allocation.mapping_lock.lock();
        let range = self.start..self.start + host.size();
        let access = match self.direction {
            Direction::ToHost => Access::ReadOnly,
            Direction::ToDevice => Access::WriteOnly,
        };
        // SAFETY: the range was checked and the lock is held. The mapping is as long as the range,
        // and is used only until the unmap.
        unsafe {
            let start = self.allocation.map(self.queue, range.clone(), access)?;
            let mapped = slice::from_raw_parts_mut(start, range.len());
            let copied = host.exchange(self.direction, 0, mapped);
            self.allocation.unmap(self.queue, start).and(copied)
        }
    }

    fn staged(self, host: &mut dyn HostMemory) -> Result<()> {
        let (size, is_in_order) = (host.size(), self.queue.is_in_order);
        // Others wait for a large ring, so it isn't taken while this queue's kernels are running.
        if is_in_order && !staging::is_small(size) {
            self.queue.finish()?;
        }
        let _awake = (is_in_order && size >= HUGE_SIZE && host.uses_copy_threads())
            .then(parallel_copy::keep_awake);
        let start_piece = |at, piece| {
            // SAFETY: the ring keeps a piece until its event has been waited for.
            self.queue.submit_with_event(&[], |submission| unsafe {
                self.enqueue(submission, at, piece, Blocking::No)
            })
        };
        let staged =
            staging::with_ring(self.allocation.context(), self.direction, size, |ring| match ring
                .single_piece(size)
                .filter(|_| self.may_finish())
            {
                Some(piece) => through_piece(self.direction, host, 0, piece, |piece| {
                    self.enqueue_and_finish(0, piece)
                }),
                None => ring.stream(self.direction, host, &start_piece),
            });
        staged.unwrap_or_else(|| self.bounced(host))
    }
}
