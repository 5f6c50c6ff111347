//! The commands that a queue takes. Each is checked at once, whenever it may come to run.

use std::sync::Arc;

use anyhow::Result;

use crate::backlog::{Order, Work};
use crate::buffer::Buffer;
use crate::driver::call;
use crate::error::Called;
use crate::event::Event;
use crate::fail;
use crate::image::{Image, Region};
use crate::kernel::LockedKernel;
use crate::queue::{Queue, Slots};
use crate::range::Range;
use crate::rect::Rect;
use crate::transfer::{self, Direction, Host};

/// The largest pattern that OpenCL fills with.
const MAX_PATTERN: usize = 128;

/// Lends the host's side of a transfer, on whichever thread comes to run it.
pub type Lender = Box<dyn FnOnce(&mut dyn FnMut(&mut dyn Host) -> Result<()>) -> Result<()> + Send>;

type After<'a> = &'a [Arc<Event>];

impl Queue {
    /// Queues `kernel` with the arguments that it has now. An empty range does nothing.
    #[inline]
    pub fn launch(self: &Arc<Self>, mut kernel: LockedKernel, range: &Range) -> Result<()> {
        let Some(launch) = kernel.prepare(self, range)? else { return Ok(()) };
        if self.backlog.is_active() {
            return self.hold(kernel.postpone(launch), &[], Order::default(), false).map(drop);
        }
        self.enqueue(|slots| kernel.enqueue(self, &launch, slots))
    }

    /// Does [`Self::launch`] after `after`, with an event.
    pub fn launch_async(
        self: &Arc<Self>,
        mut kernel: LockedKernel,
        range: &Range,
        after: After,
    ) -> Result<Arc<Event>> {
        let Some(launch) = kernel.prepare(self, range)? else {
            drop(kernel);
            return self.nothing(after);
        };
        if self.accepts(after)? {
            return self.submit_now(after, |slots| kernel.enqueue(self, &launch, slots));
        }
        self.hold(kernel.postpone(launch), after, Order::default(), true)
    }

    /// Completes after `after`, or after all earlier commands if that is empty. A barrier also
    /// holds back all later ones.
    pub fn marker(self: &Arc<Self>, is_barrier: bool, after: After) -> Result<Arc<Event>> {
        self.device().require_version(120, "a marker or a barrier")?;
        let is_after_all = after.is_empty();
        let work = driver(move |queue, slots| {
            // The events of held commands must not narrow "all earlier commands" to just those.
            let (count, waits) =
                if is_after_all { (0, std::ptr::null()) } else { (slots.count, slots.waits) };
            if is_barrier {
                call!(clEnqueueBarrierWithWaitList(queue.raw(), count, waits, slots.event))
                    .called("clEnqueueBarrierWithWaitList")
            } else {
                call!(clEnqueueMarkerWithWaitList(queue.raw(), count, waits, slots.event))
                    .called("clEnqueueMarkerWithWaitList")
            }
        });
        self.submit(work, after, Order { after_all: is_after_all, before_all: is_barrier })
    }

    /// Moves `size` bytes at `offset` in `buffer` to or from the memory that `lender` gives.
    pub fn transfer(
        self: &Arc<Self>,
        direction: Direction,
        buffer: Arc<Buffer>,
        offset: usize,
        size: usize,
        lender: Lender,
        after: After,
    ) -> Result<Arc<Event>> {
        buffer.use_on(self, offset, size)?;
        let work = move |queue: &Queue| {
            lender(&mut |host| transfer::run(queue, &buffer, direction, offset, host))
        };
        self.submit(Work::Host(Box::new(work)), after, Order::default())
    }

    /// Moves `region` of `image` to or from the `size` bytes that `lender` gives.
    pub fn transfer_image(
        self: &Arc<Self>,
        direction: Direction,
        image: Arc<Image>,
        region: Region,
        size: usize,
        lender: Lender,
        after: After,
    ) -> Result<Arc<Event>> {
        image.check(region, size)?;
        image.memory().use_on(self, 0, 0)?;
        let work =
            move |queue: &Queue| lender(&mut |host| image.run(queue, direction, region, host));
        self.submit(Work::Host(Box::new(work)), after, Order::default())
    }

    /// Repeats `pattern` over `size` bytes at `offset`.
    pub fn fill(
        self: &Arc<Self>,
        buffer: Arc<Buffer>,
        offset: usize,
        size: usize,
        pattern: Vec<u8>,
        after: After,
    ) -> Result<Arc<Event>> {
        self.device().require_version(120, "filling a buffer")?;
        buffer.use_on(self, offset, size)?;
        let (start, width) = (buffer.origin() + offset, pattern.len());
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
        self.unless_empty(size, after, move |queue, slots| {
            transfer::fill(queue, &buffer, offset..offset + size, &pattern, slots)
        })
    }

    /// Copies `size` bytes between places that don't overlap.
    pub fn copy(
        self: &Arc<Self>,
        (source, from): (Arc<Buffer>, usize),
        (target, to): (Arc<Buffer>, usize),
        size: usize,
        after: After,
    ) -> Result<Arc<Event>> {
        source.use_on(self, from, size)?;
        target.use_on(self, to, size)?;
        let (from, to) = (source.origin() + from, target.origin() + to);
        if source.root() == target.root() && from.abs_diff(to) < size {
            fail!(
                Argument,
                "the {size} bytes at offsets {from} and {to} of one buffer overlap; copy through a second buffer"
            );
        }
        self.unless_empty(size, after, move |queue, Slots { count, waits, event }| {
            let _shared = queue.context().gate.read();
            call!(clEnqueueCopyBuffer(
                queue.raw(),
                source.root(),
                target.root(),
                from,
                to,
                size,
                count,
                waits,
                event
            ))
            .called("clEnqueueCopyBuffer")
        })
    }

    /// Copies a box of `size` bytes, rows and slices.
    pub fn copy_rect(
        self: &Arc<Self>,
        (source, from): (Arc<Buffer>, Rect),
        (target, to): (Arc<Buffer>, Rect),
        size: [usize; 3],
        after: After,
    ) -> Result<Arc<Event>> {
        self.device().require_version(110, "a rectangular copy")?;
        let (from_span, to_span) = (from.span(size)?, to.span(size)?);
        source.use_on(self, from_span.start, from_span.len())?;
        target.use_on(self, to_span.start, to_span.len())?;
        let (from_origin, to_origin) =
            ([source.origin() + from_span.start, 0, 0], [target.origin() + to_span.start, 0, 0]);
        self.unless_empty(from_span.len(), after, move |queue, Slots { count, waits, event }| {
            let _shared = queue.context().gate.read();
            call!(clEnqueueCopyBufferRect(
                queue.raw(),
                source.root(),
                target.root(),
                from_origin.as_ptr(),
                to_origin.as_ptr(),
                size.as_ptr(),
                from.row_pitch,
                from.slice_pitch,
                to.row_pitch,
                to.slice_pitch,
                count,
                waits,
                event,
            ))
            .called("clEnqueueCopyBufferRect")
        })
    }

    fn unless_empty(
        self: &Arc<Self>,
        size: usize,
        after: After,
        call: impl FnOnce(&Queue, Slots) -> Result<()> + Send + 'static,
    ) -> Result<Arc<Event>> {
        if size == 0 {
            self.nothing(after)
        } else {
            self.submit(driver(call), after, Order::default())
        }
    }

    /// OpenCL refuses empty commands, but their events must keep their place in the order.
    fn nothing(self: &Arc<Self>, after: After) -> Result<Arc<Event>> {
        self.submit(Work::Host(Box::new(|_| Ok(()))), after, Order::default())
    }
}

fn driver(call: impl FnOnce(&Queue, Slots) -> Result<()> + Send + 'static) -> Work {
    Work::Driver(Box::new(call))
}
