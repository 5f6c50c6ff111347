//! The commands on buffers that a queue takes. Each is checked at once, whenever it may come to
//! run, and keeps its memory until the driver has it.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::allocation::Allocation;
use super::buffer::Buffer;
use super::contents::Contents;
use super::host::{Direction, Loan};
use super::transfer::{self, Transfer};
use super::{Access, pinned, rect};
use crate::driver::{Blocking, Rect};
use crate::fail;
use crate::queue::{After, Event, Queue};
use crate::trace::Work;

/// The largest pattern that OpenCL fills with.
const MAX_PATTERN: usize = 128;

/// Refuses a copy between two allocations that were made over the same bytes of the user's.
fn refuse_aliases(a: (&Allocation, Range<usize>), b: (&Allocation, Range<usize>)) -> Result<()> {
    if let (Some(first), Some(second)) = (a.0.host_address(), b.0.host_address())
        && !std::ptr::eq(a.0, b.0)
        && first + a.1.start < second + b.1.end
        && second + b.1.start < first + a.1.end
    {
        fail!(Argument, "the two buffers lie in the same memory, and the copy's ends overlap");
    }
    Ok(())
}

impl Queue {
    /// Queues a transfer between the bytes of `buffer` from `offset` on and the memory of `loan`.
    pub fn transfer(
        self: &Arc<Self>,
        direction: Direction,
        buffer: &Buffer,
        offset: usize,
        loan: Loan,
        after: After,
    ) -> Result<Arc<Event>> {
        let range = buffer.use_on(self, offset, loan.size())?;
        let (allocation, work) = (buffer.allocation.clone(), direction.work(range.len()));
        match loan {
            _ if range.is_empty() => self.skip(after),
            Loan::Fixed(host) if transfer::goes_straight(&self.driver, host.bytes) => {
                let lease = pinned::find(host.bytes);
                self.submit(work, after, move |queue, waits| {
                    // SAFETY: the range has been checked, and the reaper keeps the host's memory
                    // until the command ends.
                    let event =
                        queue.enqueue_with_event(waits, |submission| unsafe {
                            Transfer::new(&queue.driver, &allocation, range.start, direction)
                                .enqueue(submission, 0, host.bytes, Blocking::No)
                        })?;
                    queue.context().reaper.drop_after(event.clone(), (host, lease));
                    Ok(event)
                })
            }
            loan => self.submit_host_work(work, after, move |queue| {
                // SAFETY: the range has been checked.
                let transfer =
                    unsafe { Transfer::new(&queue.driver, &allocation, range.start, direction) };
                loan.lend(|host| transfer.run_untraced(host))
            }),
        }
    }

    /// Queues the repeating of `pattern` over `size` bytes at `offset`.
    pub fn fill(
        self: &Arc<Self>,
        buffer: &Buffer,
        offset: usize,
        size: usize,
        pattern: Vec<u8>,
        after: After,
    ) -> Result<Arc<Event>> {
        self.device().require_version(120, "filling a buffer")?;
        let range = buffer.use_on(self, offset, size)?;
        let (start, width) = (range.start, pattern.len());
        if !width.is_power_of_two() || width > MAX_PATTERN {
            fail!(
                Argument,
                "a pattern must be 1, 2, 4, ... or {MAX_PATTERN} bytes long, but this one is {width}"
            );
        }
        if !start.is_multiple_of(width) || !size.is_multiple_of(width) {
            fail!(
                Argument,
                "a pattern of {width} bytes doesn't fit a whole number of times in {size} bytes at offset {start}"
            );
        }
        if size == 0 {
            return self.skip(after);
        }
        let allocation = buffer.allocation.clone();
        self.submit(Work::transfer("fill", size), after, move |queue, waits| {
            let memory = allocation.memory()?;
            // SAFETY: the version, the range and the pattern have been checked.
            queue.enqueue_with_event(waits, |submission| unsafe {
                submission.fill_buffer(memory, range, &pattern)
            })
        })
    }

    /// Queues a copy of `size` bytes between places that don't overlap.
    pub fn copy(
        self: &Arc<Self>,
        (source, from): (&Buffer, usize),
        (target, to): (&Buffer, usize),
        size: usize,
        after: After,
    ) -> Result<Arc<Event>> {
        let from = source.use_on(self, from, size)?.start;
        let to = target.use_on(self, to, size)?.start;
        let (source, target) = (source.allocation.clone(), target.allocation.clone());
        if size == 0 {
            return self.skip(after);
        }
        refuse_aliases((&source, from..from + size), (&target, to..to + size))?;
        if source.memory()?.address() == target.memory()?.address() && from.abs_diff(to) < size {
            fail!(
                Argument,
                "the {size} bytes at offsets {from} and {to} of one buffer overlap; copy through a second buffer"
            );
        }
        self.submit(Work::transfer("copy", size), after, move |queue, waits| {
            let (source, target) = ((source.memory()?, from), (target.memory()?, to));
            // SAFETY: the ranges have been checked.
            queue.enqueue_with_event(waits, |submission| unsafe {
                submission.copy_buffer(source, target, size)
            })
        })
    }

    /// Queues a copy between two boxes of `size` bytes, rows and slices that don't overlap.
    pub fn copy_rect(
        self: &Arc<Self>,
        (source, from): (&Buffer, Rect),
        (target, to): (&Buffer, Rect),
        size: [usize; 3],
        after: After,
    ) -> Result<Arc<Event>> {
        self.device().require_version(110, "a rectangular copy")?;
        let locate = |buffer: &Buffer, rect| -> Result<_> {
            let span = rect::span(rect, size)?;
            let start = buffer.use_on(self, span.start, span.len())?.start;
            Ok((buffer.allocation.clone(), Rect { start, ..rect }))
        };
        let (source, target) = (locate(source, from)?, locate(target, to)?);
        if size.contains(&0) {
            return self.skip(after);
        }
        refuse_aliases(
            (&source.0, rect::span(source.1, size)?),
            (&target.0, rect::span(target.1, size)?),
        )?;
        let mut steps = vec![source.clone(), target.clone()];
        if source.0.memory()?.address() == target.0.memory()?.address() {
            if rect::overlap(source.1, target.1, size) {
                fail!(
                    Argument,
                    "the two boxes in one buffer overlap; copy through a second buffer"
                );
            }
            // Within one buffer, OpenCL allows only equal pitches, and drivers' own tests for an
            // overlap refuse disjoint boxes. Two copies through scratch memory work everywhere.
            let contents = Contents::Undefined(size.iter().product::<usize>() as u64);
            let scratch = Buffer::create(self, Access::ReadWrite, contents)?;
            steps.insert(1, (scratch.allocation.clone(), rect::packed(size)));
        }
        self.submit(Work::transfer("copy", size.iter().product()), after, move |queue, waits| {
            let copy = |step: usize, waits: &[&_]| {
                let ((source, from), (target, to)) = (&steps[step], &steps[step + 1]);
                let (source, target) = ((source.memory()?, *from), (target.memory()?, *to));
                // SAFETY: the version and the boxes have been checked, and the buffers differ.
                queue.enqueue_with_event(waits, |submission| unsafe {
                    submission.copy_buffer_rect(source, target, size)
                })
            };
            let first = copy(0, waits)?;
            if steps.len() > 2 { copy(1, &[&first]) } else { Ok(first) }
        })
    }

    /// Queues the moving of the whole allocation of `buffer` to this queue's device.
    pub fn migrate(self: &Arc<Self>, buffer: &Buffer, after: After) -> Result<Arc<Event>> {
        self.device().require_version(120, "moving a buffer between devices")?;
        if buffer.use_on(self, 0, buffer.size())?.is_empty() {
            return self.skip(after);
        }
        let allocation = buffer.allocation.clone();
        let work = Work::transfer("migrate", allocation.size() as usize);
        self.submit(work, after, move |queue, waits| {
            let memory = allocation.memory()?;
            // SAFETY: the version and the context have been checked.
            queue.enqueue_with_event(waits, |submission| unsafe { submission.migrate(memory) })
        })
    }

    /// Stands in for a command on no bytes.
    pub(super) fn skip(self: &Arc<Self>, after: After) -> Result<Arc<Event>> {
        self.accepts(after)?;
        let event = self.submit_nothing(after);
        self.keep_pace().map(|()| event)
    }
}
