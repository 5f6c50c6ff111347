//! Part of a buffer in the host's address space.
//!
//! Java can't take a `ByteBuffer` back, but a driver may free a mapping's memory at the unmap. So
//! the caller only ever sees a [`HostBlock`]: the buffer's own, if it has one, and otherwise a copy
//! that is read when the mapping is opened and written back when it is closed.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use anyhow::Result;

use super::allocation::Allocation;
use super::buffer::Buffer;
use super::host::Direction;
use super::host_block::HostBlock;
use super::transfer::Transfer;
use super::{Access, Grain};
use crate::fail;
use crate::sync::{Mutex, Rank};
use crate::trace::Work;

/// A mapping, whose memory stays addressable until it is dropped, even once it is closed.
pub struct Mapping {
    open: Mutex<Option<Open>>,
    view: View,
}

/// Where the caller sees the bytes.
#[derive(Clone)]
struct View {
    block: Arc<HostBlock>,
    offset: usize,
}

impl View {
    fn start(&self) -> *mut u8 {
        self.block.bytes().cast::<u8>().wrapping_add(self.offset)
    }
}

/// What a mapping holds until it is closed.
struct Open {
    exclusion: Exclusion,
    range: Range<usize>,
    access: Access,
    view: View,
    is_copy: bool,
}

/// Keeps other work off an allocation until it is dropped.
struct Exclusion(Arc<Allocation>);

impl Drop for Exclusion {
    fn drop(&mut self) {
        self.0.is_mapped.store(false, SeqCst);
    }
}

impl Mapping {
    /// Maps a range after all work queued on the buffer, which takes no more until it is closed.
    pub fn open(buffer: &Buffer, offset: usize, size: usize, access: Access) -> Result<Self> {
        let (range, allocation) = (buffer.use_on(buffer.home(), offset, size)?, &buffer.allocation);
        buffer.wait_for_queued_work()?;
        if allocation.is_mapped.swap(true, SeqCst) {
            fail!(State, "the buffer is mapped; close the mapping first");
        }
        let exclusion = Exclusion(allocation.clone());
        let (view, is_copy) = match map_in_place(allocation, &range, access)? {
            Some(view) => (view, false),
            None => (View { block: Arc::new(HostBlock::zeroed(size, 1)?), offset: 0 }, true),
        };
        let open = Open { exclusion, range, access, view: view.clone(), is_copy };
        match access {
            _ if !is_copy => {}
            Access::WriteOnly => allocation.home().driver.finish()?,
            Access::ReadOnly | Access::ReadWrite => open.transfer_copy(Direction::ToHost)?,
        }
        Ok(Self { open: Mutex::new(Rank::Leaf, Some(open)), view })
    }

    /// Returns a view of a whole buffer of fine-grained shared memory, which needs no mapping.
    pub fn standing(buffer: &Buffer) -> Result<Self> {
        if buffer.allocation.grain().is_none_or(|grain| grain == Grain::Coarse) {
            fail!(
                State,
                "only fine-grained memory can be touched at any time; map this buffer instead"
            );
        }
        let view = match buffer.allocation.host_block() {
            Some(block) => View { block, offset: buffer.range().start },
            None => View { block: Arc::new(HostBlock::zeroed(0, 1)?), offset: 0 },
        };
        Ok(Self { open: Mutex::new(Rank::Leaf, None), view })
    }

    /// Returns its first byte.
    pub fn start(&self) -> *mut u8 {
        self.view.start()
    }

    /// Gives the range back to the device, with what the host wrote.
    pub fn close(&self) -> Result<()> {
        let open = self.open.lock().take();
        open.map_or(Ok(()), Open::close)
    }
}

/// Maps a checked range of the allocation's own host block, if it has one.
fn map_in_place(
    allocation: &Allocation,
    range: &Range<usize>,
    access: Access,
) -> Result<Option<View>> {
    // Once it is unmapped, a device with memory of its own may take coarse-grained memory away.
    let stays = allocation.grain() != Some(Grain::Coarse) || allocation.context().is_on_host();
    let Some(block) = allocation.host_block().filter(|_| stays && !range.is_empty()) else {
        return Ok(None);
    };
    let (view, queue) = (View { block, offset: range.start }, &allocation.home().driver);
    let _only_mapping = allocation.mapping_lock.lock();
    // SAFETY: the range has been checked, and the lock is held.
    let map = || unsafe { allocation.map(queue, range.clone(), access) };
    // The host sees the buffer's own memory, so no bytes move.
    let start = queue.carry_out(Work::transfer("map", 0), map)?;
    if start == view.start() {
        return Ok(Some(view));
    }
    // OpenCL promises that address, but a pointer that might dangle isn't worth the trust.
    // SAFETY: this ends the mapping that was just made.
    unsafe { allocation.unmap(queue, start) }.map(|()| None)
}

impl Open {
    fn transfer_copy(&self, direction: Direction) -> Result<()> {
        let allocation = &self.exclusion.0;
        // SAFETY: the range has been checked, and the copy is exactly as large.
        unsafe {
            Transfer::new(&allocation.home().driver, allocation, self.range.start, direction)
                .run(&mut &mut *self.view.block.bytes())
        }
    }

    fn close(self) -> Result<()> {
        let allocation = &self.exclusion.0;
        if !self.is_copy {
            let queue = &allocation.home().driver;
            // SAFETY: this is the mapping that `map_in_place` made, and `self` is used up.
            let unmap = || unsafe { allocation.unmap(queue, self.view.start()) };
            return queue.carry_out(Work::transfer("unmap", 0), unmap);
        }
        let is_written = self.access != Access::ReadOnly;
        let result = if is_written { self.transfer_copy(Direction::ToDevice) } else { Ok(()) };
        self.view.block.discard();
        result
    }
}

impl Drop for Mapping {
    /// Closing waits for the device, so a forgotten mapping is closed in its queue's turn.
    fn drop(&mut self) {
        let Some(open) = self.open.get_mut().take() else { return };
        open.exclusion.0.home().clone().hold_host_work(&[], |_| {
            if let Err(error) = open.close() {
                log::warn!("can't close a forgotten mapping: {error:#}");
            }
            Ok(())
        });
    }
}
