//! A guarded copy of a buffer, which a checked launch works on in the buffer's place.

use std::sync::Arc;

use anyhow::Result;

use super::buffer::Buffer;
use super::host_block::HostBlock;
use crate::context::{DriverQueue, Margined, Spares};
use crate::driver::{Blocking, Memory};
use crate::guard::{Checking, Pattern, Stray, Term};

/// The bytes that are compared at a time.
const PIECE: usize = 1 << 20;

/// What notices an access outside the copy.
enum Guard {
    Fences(Memory, Arc<HostBlock>),
    Margins(Margined, Pattern),
    /// The simulator does, since the copy is exactly as large as the buffer.
    Simulator(Memory),
}

/// A copy of a buffer. All of its commands have ended when their call returns.
pub(super) struct StandIn<'a> {
    original: &'a Buffer,
    queue: &'a DriverQueue,
    guard: Guard,
}

impl<'a> StandIn<'a> {
    /// Copies `original`, and arms the best guard that the device allows.
    ///
    /// # Safety
    /// The buffer isn't empty. Its context has OpenCL 1.1, is the queue's, and is the caller's alone
    /// for as long as the result lives.
    pub(super) unsafe fn of(
        original: &'a Buffer,
        queue: &'a DriverQueue,
        spares: &mut Spares,
    ) -> Result<Self> {
        let (context, size) = (original.allocation.context(), original.size());
        // SAFETY: the caller's promise. The driver keeps a block for as long as it may use it, and
        // every range lies inside the new memory.
        unsafe {
            let guard = if context.checking == Checking::Deep {
                Guard::Simulator(Memory::buffer(context.handle(), 0, size)?)
            } else if let Some(block) = HostBlock::fenced(context, size, Term::Launch) {
                let block = Arc::new(block);
                let memory = Memory::buffer_over(context.handle(), 0, block.bytes())?;
                memory.keep_until_destroyed(block.clone())?;
                block.fences().inspect(|fenced| fenced.arm());
                Guard::Fences(memory, block)
            } else {
                let (margined, pattern) = (spares.take(context.handle(), size)?, Pattern::next());
                for margin in Margined::margins(size) {
                    let (whole, bytes) = (&margined.whole, pattern.bytes(margin.len()));
                    queue.run(|to| to.write_buffer(whole, margin.start, bytes, Blocking::No))?;
                }
                Guard::Margins(margined, pattern)
            };
            let copy = Self { original, queue, guard };
            let source = original.place()?;
            queue.run(|submission| submission.copy_buffer(source, copy.place(), size))?;
            Ok(copy)
        }
    }

    /// Returns what the kernel is given.
    pub(super) fn handle(&self) -> &Memory {
        match &self.guard {
            Guard::Fences(memory, _) | Guard::Simulator(memory) => memory,
            Guard::Margins(margined, _) => &margined.inner,
        }
    }

    /// Returns an access that has missed the copy. The launch must have ended.
    pub(super) fn inspect(&self) -> Result<Option<Stray>> {
        let size = self.original.size();
        Ok(match &self.guard {
            Guard::Fences(_, block) => {
                // SAFETY: the block is this stand-in's alone, and no kernel runs.
                block.fences().and_then(|fenced| unsafe { fenced.inspect() })
            }
            Guard::Margins(margined, pattern) => {
                let [before, after] = Margined::margins(size)
                    .map(|margin| self.read((&margined.whole, margin.start), margin.len()));
                pattern.find_write(&before?, size, &after?)
            }
            Guard::Simulator(_) => None,
        })
    }

    /// Returns the offset of the first byte in which the copy differs from the original.
    pub(super) fn first_change(&self) -> Result<Option<usize>> {
        let (size, places) = (self.original.size(), [self.original.place()?, self.place()]);
        for at in (0..size).step_by(PIECE) {
            let [old, new] =
                places.map(|(memory, start)| self.read((memory, start + at), PIECE.min(size - at)));
            let (old, new) = (old?, new?);
            if old != new {
                return Ok(old.iter().zip(&new).position(|(old, new)| old != new).map(|i| at + i));
            }
        }
        Ok(None)
    }

    /// Gives the original what the kernel wrote.
    pub(super) fn copy_back(&self) -> Result<()> {
        let (target, size) = (self.original.place()?, self.original.size());
        // SAFETY: the two are different memory objects, and each has this many bytes there.
        self.queue.run(|submission| unsafe { submission.copy_buffer(self.place(), target, size) })
    }

    /// Leaves its memory for a later launch, where making more is slow.
    pub(super) fn retire(self, spares: &mut Spares) {
        if let Guard::Margins(margined, _) = self.guard {
            spares.give_back(margined);
        }
    }

    /// Returns the memory that commands use for the copy, and the copy's offset in it.
    fn place(&self) -> (&Memory, usize) {
        match &self.guard {
            Guard::Margins(margined, _) => (&margined.whole, Margined::MARGIN),
            _ => (self.handle(), 0),
        }
    }

    fn read(&self, (memory, offset): (&Memory, usize), size: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; size];
        // SAFETY: this file's ranges lie inside their memory, and the read blocks.
        self.queue.run_blocking(|submission| unsafe {
            submission.read_buffer(memory, offset, bytes.as_mut_slice(), Blocking::Yes)
        })?;
        Ok(bytes)
    }
}
