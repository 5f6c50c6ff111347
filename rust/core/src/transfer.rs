//! Blocking copies between a buffer and the host.
//!
//! A Java array stays in place only while the garbage collector is held off, which must never last
//! through a wait for the device. So the driver never sees an array: it works on memory that doesn't
//! move, and the array is pinned just for the copy from or to there.
//!
//! | Case | Route |
//! |---|---|
//! | Fixed memory, unless it is large, not pinned, and far from the device | Straight to the driver |
//! | Small | Through a per-thread block |
//! | The device shares the host's memory | Mapped, and copied by several threads |
//! | Otherwise | Through the context's [`Staging`](crate::staging::Staging) ring |

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;
use std::{iter, ptr, slice, thread};

use anyhow::Result;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::buffer::{Access, Buffer};
use crate::driver::call;
use crate::error::Called;
use crate::queue::{Queue, Slots};
use crate::{mapping, pinned};

/// Up to this size, a second copy costs less than mapping or staging.
const BOUNCE_SIZE: usize = 128 << 10;
/// From this size on, staging beats the driver's own handling of ordinary memory.
const LARGE_SIZE: usize = 4 << 20;
/// Copies from this size on are shared among threads.
const PARALLEL_SIZE: usize = 1 << 20;
/// What a thread copies at a time.
const PART_SIZE: usize = 256 << 10;
/// Beyond this many threads, memory is the limit.
const MAX_THREADS: usize = 12;

/// Which way a transfer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// A read.
    ToHost,
    /// A write.
    ToDevice,
}

/// Memory on the host that a transfer reads or fills.
pub trait Host {
    /// Its size in bytes.
    fn size(&self) -> usize;

    /// The bytes, if they stay in place however long the driver takes.
    fn fixed(&mut self) -> Option<&mut [u8]>;

    /// Lends the bytes to `copy`, which must not wait for the device.
    fn pin(&mut self, copy: &mut dyn FnMut(&mut [u8])) -> Result<()>;
}

impl Host for &mut [u8] {
    fn size(&self) -> usize {
        self.len()
    }

    fn fixed(&mut self) -> Option<&mut [u8]> {
        Some(self)
    }

    fn pin(&mut self, copy: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        copy(self);
        Ok(())
    }
}

/// One transfer, whose range the caller has checked.
#[derive(Clone, Copy)]
pub(crate) struct Transfer<'a> {
    pub(crate) queue: &'a Queue,
    pub(crate) direction: Direction,
    buffer: &'a Buffer,
    offset: usize,
}

pub(crate) fn run(
    queue: &Queue,
    buffer: &Buffer,
    direction: Direction,
    offset: usize,
    host: &mut dyn Host,
) -> Result<()> {
    let (transfer, size, is_near) = (
        Transfer { queue, direction, buffer, offset },
        host.size(),
        queue.device().shares_host_memory,
    );
    if size == 0 {
        return Ok(());
    }
    if let Some(bytes) =
        host.fixed().filter(|bytes| is_near || size < LARGE_SIZE || pinned::contains(bytes))
    {
        return transfer.blocking(0, bytes);
    }
    if size <= BOUNCE_SIZE {
        return transfer.bounce(host);
    }
    if is_near {
        return transfer.through_mapping(host);
    }
    queue.context().staging.run(transfer, host).unwrap_or_else(|| transfer.bounce(host))
}

/// Zeroes a new buffer, and waits: another queue may be the first to use it.
pub(crate) fn clear(queue: &Queue, buffer: &Buffer) -> Result<()> {
    // The widest pattern that divides the size is the fastest.
    let (size, pattern) = (buffer.size(), [0u8; 16]);
    if size > 0 {
        let width = 1 << size.trailing_zeros().min(4);
        fill(queue, buffer, 0..size, &pattern[..width], Slots::NONE)?;
    }
    queue.finish_submitted()
}

/// Has the driver repeat `pattern` over a range that the caller has checked.
pub(crate) fn fill(
    queue: &Queue,
    buffer: &Buffer,
    range: Range<usize>,
    pattern: &[u8],
    Slots { count, waits, event }: Slots,
) -> Result<()> {
    let _shared = queue.context().gate.read();
    call!(clEnqueueFillBuffer(
        queue.raw(),
        buffer.root(),
        pattern.as_ptr().cast(),
        pattern.len(),
        buffer.origin() + range.start,
        range.len(),
        count,
        waits,
        event
    ))
    .called("clEnqueueFillBuffer")
}

impl Transfer<'_> {
    /// Has the driver move `bytes`, which stand for the transfer's bytes from `at` on. It blocks
    /// unless an event is asked for.
    pub(crate) fn enqueue(&self, at: usize, bytes: &mut [u8], slots: Slots) -> Result<()> {
        let (queue, memory, blocking) =
            (self.queue.raw(), self.buffer.root(), slots.event.is_null().into());
        let (start, size, host) =
            (self.buffer.origin() + self.offset + at, bytes.len(), bytes.as_mut_ptr().cast());
        let _shared = self.queue.context().gate.read();
        match self.direction {
            Direction::ToHost => call!(clEnqueueReadBuffer(
                queue,
                memory,
                blocking,
                start,
                size,
                host,
                0,
                ptr::null(),
                slots.event
            ))
            .called("clEnqueueReadBuffer"),
            Direction::ToDevice => call!(clEnqueueWriteBuffer(
                queue,
                memory,
                blocking,
                start,
                size,
                host,
                0,
                ptr::null(),
                slots.event
            ))
            .called("clEnqueueWriteBuffer"),
        }
    }

    fn blocking(&self, at: usize, bytes: &mut [u8]) -> Result<()> {
        self.enqueue(at, bytes, Slots::NONE)
    }

    fn bounce(&self, host: &mut dyn Host) -> Result<()> {
        thread_local!(static BLOCK: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
        BLOCK.with_borrow_mut(|block| {
            let size = host.size();
            block.resize(block.len().max(size.min(BOUNCE_SIZE)), 0);
            (0..size).step_by(BOUNCE_SIZE).try_for_each(|at| {
                let piece = &mut block[..BOUNCE_SIZE.min(size - at)];
                through(self.direction, host, at, piece, |piece| self.blocking(at, piece))
            })
        })
    }

    fn through_mapping(&self, host: &mut dyn Host) -> Result<()> {
        let _only_mapping = self.buffer.storage.transfer_mapping.lock();
        let (size, memory) = (host.size(), self.buffer.root());
        let access =
            if self.direction == Direction::ToHost { Access::ReadOnly } else { Access::WriteOnly };
        let start =
            mapping::map(self.queue, memory, access, self.buffer.origin() + self.offset, size)?;
        // SAFETY: the mapping is `size` bytes long until the unmap.
        let copied =
            exchange(self.direction, host, 0, unsafe { slice::from_raw_parts_mut(start, size) });
        mapping::unmap_and_wait(self.queue, memory, start).and(copied)
    }
}

/// Has `driver` fill or drain `piece`, which stands for the host's bytes from `at` on.
pub(crate) fn through(
    direction: Direction,
    host: &mut dyn Host,
    at: usize,
    piece: &mut [u8],
    driver: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<()> {
    match direction {
        Direction::ToHost => driver(piece).and_then(|()| exchange(direction, host, at, piece)),
        Direction::ToDevice => exchange(direction, host, at, piece).and_then(|()| driver(piece)),
    }
}

/// Copies between `piece` and the host's bytes from `at` on.
pub(crate) fn exchange(
    direction: Direction,
    host: &mut dyn Host,
    at: usize,
    piece: &mut [u8],
) -> Result<()> {
    host.pin(&mut |bytes| {
        let bytes = &mut bytes[at..at + piece.len()];
        if direction == Direction::ToHost { copy(piece, bytes) } else { copy(bytes, piece) }
    })
}

/// One core can't keep up with PCIe, or with the memory itself.
fn copy(from: &[u8], to: &mut [u8]) {
    static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        let count = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) - 1;
        (count > 0).then(|| {
            ThreadPoolBuilder::new()
                .num_threads(count)
                .thread_name(|_| "clu-copy".into())
                .build()
                .ok()
        })?
    });
    let Some(helpers) = (from.len() >= PARALLEL_SIZE).then(|| HELPERS.as_ref()).flatten() else {
        return to.copy_from_slice(from);
    };
    // Threads wake at different times, so each takes the next part until none is left.
    let parts = Mutex::new(to.chunks_mut(PART_SIZE).zip(from.chunks(PART_SIZE)));
    let work =
        || iter::from_fn(|| parts.lock().next()).for_each(|(to, from)| to.copy_from_slice(from));
    helpers.in_place_scope(|scope| {
        for _ in 0..helpers.current_num_threads().min(from.len() / PART_SIZE - 1) {
            scope.spawn(|_| work());
        }
        work();
    });
}
