//! Part of a buffer in the host's address space.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{ptr, slice};

use anyhow::Result;
use opencl3::command_queue::CL_BLOCKING;
use opencl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
use opencl3::types::{cl_command_queue, cl_mem};

use crate::buffer::{Access, Buffer};
use crate::device::DeviceType;
use crate::driver::{call, create};
use crate::error::Called;
use crate::fail;
use crate::queue::{Queue, Slots, event_of};
use crate::transfer::{self, Direction};

/// Maps a checked range, and waits. With [`Access::WriteOnly`], the old contents may be gone.
pub(crate) fn map(
    queue: &Queue,
    memory: cl_mem,
    access: Access,
    offset: usize,
    size: usize,
) -> Result<*mut u8> {
    let flags = match access {
        Access::ReadOnly => CL_MAP_READ,
        Access::WriteOnly if queue.device().version >= 120 => CL_MAP_WRITE_INVALIDATE_REGION,
        _ => CL_MAP_READ | CL_MAP_WRITE,
    };
    Ok(create!(clEnqueueMapBuffer(
        queue.raw(),
        memory,
        CL_BLOCKING,
        flags,
        offset,
        size,
        0,
        ptr::null(),
        ptr::null_mut()
    ))?
    .cast())
}

pub(crate) fn unmap(
    queue: cl_command_queue,
    memory: cl_mem,
    start: *mut u8,
    slots: Slots,
) -> Result<()> {
    call!(clEnqueueUnmapMemObject(
        queue,
        memory,
        start.cast(),
        slots.count,
        slots.waits,
        slots.event
    ))
    .called("clEnqueueUnmapMemObject")
}

/// Does [`unmap`], and waits for that command alone.
pub(crate) fn unmap_and_wait(queue: &Queue, memory: cl_mem, start: *mut u8) -> Result<()> {
    event_of(&[], |slots| unmap(queue.raw(), memory, start, slots))?.wait()
}

/// A mapping whose memory stays valid until it is dropped, even after [`Mapping::close`]: Java can't
/// take a `ByteBuffer` back.
///
/// A CPU driver maps the buffer's own memory, so holding the buffer is enough. Other drivers map a
/// copy that they free on the unmap, so there the copy is made here.
pub struct Mapping {
    buffer: Arc<Buffer>,
    offset: usize,
    size: usize,
    access: Access,
    start: *mut u8,
    /// In words, so that any element type is aligned.
    copy: Option<Vec<u64>>,
    is_open: AtomicBool,
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for Mapping {}
// SAFETY: only the one call of `close` that finds it open touches the memory.
unsafe impl Sync for Mapping {}

impl Mapping {
    /// Maps a range after all work queued on the buffer, which takes no more until it is closed.
    pub fn open(buffer: Arc<Buffer>, offset: usize, size: usize, access: Access) -> Result<Self> {
        let home = buffer.home();
        buffer.use_on(home, offset, size)?;
        buffer.catch_up()?;
        if buffer.storage.is_mapped.swap(true, SeqCst) {
            fail!(State, "the buffer is mapped; close the mapping first");
        }
        let mut copy =
            (home.device().kind != DeviceType::Cpu || size == 0).then(|| vec![0u64; size / 8 + 1]);
        let start = match &mut copy {
            Some(_) if access == Access::WriteOnly => {
                home.finish_submitted().map(|()| ptr::null_mut())
            }
            Some(words) => transfer::run(
                home,
                &buffer,
                Direction::ToHost,
                offset,
                &mut &mut bytemuck::cast_slice_mut(words)[..size],
            )
            .map(|()| ptr::null_mut()),
            None => {
                let _only_mapping = buffer.storage.transfer_mapping.lock();
                map(home, buffer.root(), access, buffer.origin() + offset, size)
            }
        };
        let start = start.inspect_err(|_| buffer.storage.is_mapped.store(false, SeqCst))?;
        let start = copy.as_mut().map_or(start, |words| words.as_mut_ptr().cast());
        Ok(Self { buffer, offset, size, access, start, copy, is_open: true.into() })
    }

    /// Its first byte.
    pub fn start(&self) -> *mut u8 {
        self.start
    }

    /// Gives the range back to the device, with what the host wrote.
    pub fn close(&self) -> Result<()> {
        if !self.is_open.swap(false, SeqCst) {
            return Ok(());
        }
        let (buffer, home) = (&self.buffer, self.buffer.home());
        let result = match self.copy {
            Some(_) if self.access == Access::ReadOnly => Ok(()),
            // SAFETY: the copy holds `size` bytes.
            Some(_) => transfer::run(home, buffer, Direction::ToDevice, self.offset, &mut unsafe {
                slice::from_raw_parts_mut(self.start, self.size)
            }),
            None => unmap(home.raw(), buffer.root(), self.start, Slots::NONE)
                .and_then(|()| home.finish_submitted()),
        };
        buffer.storage.is_mapped.store(false, SeqCst);
        result
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            log::warn!("can't close a forgotten mapping: {error:#}");
        }
    }
}
