//! Watches one buffer for the length of a checked launch.
//!
//! | The buffer | Is watched |
//! |---|---|
//! | Whole, in fenced memory or on the simulator | Where it is |
//! | `READ_ONLY`, where the kernel could write it | As a [`StandIn`], which is compared afterwards |
//! | Any other | As a stand-in, which is copied back |
//!
//! A stand-in is left out where it could find nothing, or would change what the kernel computes.

use std::sync::Arc;

use anyhow::Result;

use super::Access;
use super::allocation::Allocation;
use super::buffer::Buffer;
use super::host_block::HostBlock;
use super::stand_in::StandIn;
use crate::context::{DriverQueue, Spares};
use crate::driver::{Blocking, Memory};
use crate::guard::{Checking, Stray};

/// How a launch uses a buffer.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    /// Whether one of its parameters points to data that isn't `const`.
    pub(crate) may_write: bool,
    /// Whether the kernel can also reach these bytes by another way, which a copy would cut.
    pub(crate) is_aliased: bool,
}

/// What a kernel did wrong with a buffer.
pub(crate) enum Misuse {
    Stray(Stray),
    /// It changed the byte at this offset of a buffer that it may only read.
    WroteReadOnly(usize),
}

/// One buffer, from before a launch until after it.
pub(crate) struct Watch<'a> {
    buffer: &'a Buffer,
    may_write: bool,
    means: Means<'a>,
}

enum Means<'a> {
    InPlace(Option<Arc<HostBlock>>),
    Copy(StandIn<'a>),
}

impl<'a> Watch<'a> {
    /// # Safety
    /// The buffer isn't empty. Its context is the queue's, is idle, and is the caller's alone for as
    /// long as the result lives.
    pub(crate) unsafe fn begin(
        buffer: &'a Buffer,
        usage: Usage,
        queue: &'a DriverQueue,
        spares: &mut Spares,
    ) -> Result<Self> {
        let block = buffer.allocation.host_block().filter(|block| block.fences().is_some());
        // SAFETY: the caller's promise, and `needs_stand_in` has checked the version.
        let copy = needs_stand_in(buffer, usage, block.is_some())
            .then(|| unsafe { StandIn::of(buffer, queue, spares) });
        let means = match copy {
            Some(Ok(copy)) => Means::Copy(copy),
            none_or_failed => {
                if let Some(Err(error)) = none_or_failed {
                    let size = buffer.size();
                    log::warn!("a buffer of {size} bytes can't be copied for checking: {error:#}");
                }
                // SAFETY: the caller's promise.
                block
                    .iter()
                    .flat_map(|block| block.fences())
                    .for_each(|each| unsafe { each.arm() });
                if buffer.allocation.context().checking == Checking::Deep {
                    declare_initialised(&buffer.allocation, queue)?;
                }
                Means::InPlace(block)
            }
        };
        Ok(Self { buffer, may_write: usage.may_write, means })
    }

    /// Returns what the kernel must be given in the buffer's place, if anything.
    pub(crate) fn stand_in(&self) -> Option<&Memory> {
        if let Means::Copy(copy) = &self.means { Some(copy.handle()) } else { None }
    }

    /// Leaves the buffer as the launch, which has ended, would have, and returns what that did wrong.
    pub(crate) fn end(self, spares: &mut Spares) -> Result<Option<Misuse>> {
        let copy = match self.means {
            Means::Copy(copy) => copy,
            Means::InPlace(block) => {
                // SAFETY: the contract of `begin`.
                let stray = block.and_then(|block| unsafe { block.fences()?.inspect() });
                let start = self.buffer.range().start as isize;
                let from_start = |stray: Stray| Stray { offset: stray.offset - start, ..stray };
                return Ok(stray.map(from_start).map(Misuse::Stray));
            }
        };
        let mut misuse = copy.inspect()?.map(Misuse::Stray);
        // A kernel can cast `const` away, so what it wrote is kept whatever its parameters say.
        if self.buffer.allocation.access() != Access::ReadOnly {
            copy.copy_back()?;
        } else if self.may_write && misuse.is_none() {
            misuse = copy.first_change()?.map(Misuse::WroteReadOnly);
        }
        copy.retire(spares);
        Ok(misuse)
    }
}

/// The simulator takes a buffer for uninitialised except where the host wrote it last, though every
/// byte of CLU's buffers has a value. So all of it is written again in one command.
fn declare_initialised(allocation: &Allocation, queue: &DriverQueue) -> Result<()> {
    let (memory, mut bytes) = (allocation.memory()?, vec![0; allocation.size() as usize]);
    // SAFETY: the range is the whole allocation, and both commands block.
    unsafe {
        queue.run_blocking(|it| it.read_buffer(memory, 0, bytes.as_mut_slice(), Blocking::Yes))?;
        queue.run(|it| it.write_buffer(memory, 0, bytes.as_slice(), Blocking::Yes))
    }
}

fn needs_stand_in(buffer: &Buffer, usage: Usage, is_fenced: bool) -> bool {
    let (allocation, context) = (&buffer.allocation, buffer.allocation.context());
    let is_whole = buffer.size() as u64 == allocation.size();
    if usage.is_aliased || context.require_version(110, "").is_err() {
        false
    } else if usage.may_write && allocation.access() == Access::ReadOnly {
        true
    } else if context.checking == Checking::Deep {
        !is_whole
    } else if context.can_fence() {
        !(is_whole && is_fenced)
    } else {
        // Margins show only writes.
        usage.may_write
    }
}
