//! Moves a box between a buffer and the host, each of which holds rows and slices of its own sizes.
//!
//! The driver sees the host's side with no gaps, in a copy, because a Java array may move.

use std::sync::Arc;

use anyhow::Result;

use super::allocation::Allocation;
use super::buffer::Buffer;
use super::host::{Direction, HostMemory, Loan};
use super::rect::{self, Size};
use crate::context::DriverQueue;
use crate::driver::Rect;
use crate::fail;
use crate::queue::{After, Event, Queue};
use crate::trace::Work;

/// The transfer of one box.
#[derive(Clone, Copy)]
pub struct RectTransfer {
    /// Which way it goes.
    pub direction: Direction,
    /// Where the box lies in the buffer.
    pub in_buffer: Rect,
    /// Where it lies in the host's memory.
    pub on_host: Rect,
    /// The bytes in a row, the rows in a slice, and the slices.
    pub size: Size,
}

impl RectTransfer {
    /// Does it after all work queued on `buffer`, and waits.
    pub fn run(self, buffer: &Buffer, host: &mut dyn HostMemory) -> Result<()> {
        let checked = self.check(buffer.home(), buffer, host.size())?;
        buffer.wait_for_queued_work()?;
        let queue = &buffer.home().driver;
        // SAFETY: it has just been checked.
        queue
            .carry_out(checked.work(), || unsafe { checked.carry(queue, &buffer.allocation, host) })
    }

    /// Queues it, with the memory of `loan` as the host's side.
    pub fn submit(
        self,
        queue: &Arc<Queue>,
        buffer: &Buffer,
        loan: Loan,
        after: After,
    ) -> Result<Arc<Event>> {
        let checked = self.check(queue, buffer, loan.size())?;
        let allocation = buffer.allocation.clone();
        queue.submit_host_work(checked.work(), after, move |queue| {
            // SAFETY: it has been checked.
            loan.lend(|host| unsafe { checked.carry(&queue.driver, &allocation, host) })
        })
    }

    /// Returns the same transfer, with the box's place in the buffer's allocation.
    fn check(self, queue: &Arc<Queue>, buffer: &Buffer, host_size: usize) -> Result<Self> {
        queue.device().require_version(110, "a rectangular transfer")?;
        let host_end = rect::span(self.on_host, self.size)?.end;
        if host_end > host_size {
            fail!(Bounds, "the box ends at byte {host_end}, but the array has {host_size}");
        }
        let span = rect::span(self.in_buffer, self.size)?;
        let start = buffer.use_on(queue, span.start, span.len())?.start;
        Ok(Self { in_buffer: Rect { start, ..self.in_buffer }, ..self })
    }

    /// An empty box may have other sizes whose product would overflow.
    fn bytes(self) -> usize {
        if self.size.contains(&0) { 0 } else { self.size.iter().product() }
    }

    fn work(self) -> Work {
        self.direction.work(self.bytes())
    }

    /// # Safety
    /// This is what [`Self::check`] returned for the allocation, a queue of its context, and a host
    /// of this size.
    unsafe fn carry(
        self,
        queue: &DriverQueue,
        allocation: &Allocation,
        host: &mut dyn HostMemory,
    ) -> Result<()> {
        let (mut packed, size) = (vec![0; self.bytes()], self.size);
        if packed.is_empty() {
            return Ok(());
        }
        let _unchecked = allocation.context().hold_off_checks();
        let place = (allocation.memory()?, self.in_buffer);
        let mut exchange = |packed: &mut [u8]| {
            let mut rows = rect::rows(self.on_host, size).zip(packed.chunks_mut(size[0]));
            rows.try_for_each(|(at, row)| host.exchange(self.direction, at, row))
        };
        match self.direction {
            Direction::ToHost => {
                queue.run_blocking(|submission| {
                    // SAFETY: the caller's promise.
                    unsafe { submission.read_buffer_rect(place, size, &mut packed) }
                })?;
                exchange(&mut packed)
            }
            Direction::ToDevice => {
                exchange(&mut packed)?;
                // SAFETY: the caller's promise.
                queue
                    .run(|submission| unsafe { submission.write_buffer_rect(place, size, &packed) })
            }
        }
    }
}
