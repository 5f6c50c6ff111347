//! Blocking copies between a buffer and the host.
//!
//! A Java array stays in place only while the garbage collector is held off, which must never last
//! through a wait for the device. So the driver never sees an array: it works on memory that doesn't
//! move, and the array is pinned just for the copy from or to there.

use std::ptr;

use anyhow::Result;
use opencl3::command_queue::CL_BLOCKING;
use opencl3::command_queue::{enqueue_map_buffer, enqueue_unmap_mem_object};
use opencl3::event::wait_for_events;
use opencl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};

use crate::buffer::Buffer;
use crate::driver::{Kind, Owned, call};
use crate::error::Called;

/// From this size on, mapping costs less than a second copy.
const MAP_THRESHOLD: usize = 128 << 10;
/// The most that passes through temporary memory at once.
const BOUNCE_SIZE: usize = 4 << 20;

/// Memory on the host that a transfer reads or fills.
pub trait Host {
    /// Its size in bytes.
    fn size(&self) -> usize;

    /// The bytes, if they stay in place however long the driver takes.
    fn fixed(&mut self) -> Option<&mut [u8]>;

    /// Lends the bytes to `copy`, which must not wait for anything.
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

/// The caller has checked that the range is inside the buffer and isn't empty.
pub(crate) fn read(buffer: &Buffer, offset: usize, host: &mut dyn Host) -> Result<()> {
    let size = host.size();
    if let Some(bytes) = host.fixed() {
        return read_fixed(buffer, offset, bytes);
    }
    if maps_well(buffer, size) {
        return with_mapping(buffer, CL_MAP_READ, offset, size, |mapped| {
            host.pin(&mut |bytes| bytes.copy_from_slice(mapped))
        });
    }
    bounce(size, |at, piece| {
        read_fixed(buffer, offset + at, piece)?;
        host.pin(&mut |bytes| bytes[at..at + piece.len()].copy_from_slice(piece))
    })
}

/// The caller has checked that the range is inside the buffer and isn't empty.
pub(crate) fn write(buffer: &Buffer, offset: usize, host: &mut dyn Host) -> Result<()> {
    let size = host.size();
    if let Some(bytes) = host.fixed() {
        return write_fixed(buffer, offset, bytes);
    }
    if maps_well(buffer, size) {
        let flags = if buffer.home().device().version >= 120 {
            CL_MAP_WRITE_INVALIDATE_REGION
        } else {
            CL_MAP_WRITE
        };
        return with_mapping(buffer, flags, offset, size, |mapped| {
            host.pin(&mut |bytes| mapped.copy_from_slice(bytes))
        });
    }
    bounce(size, |at, piece| {
        host.pin(&mut |bytes| piece.copy_from_slice(&bytes[at..at + piece.len()]))?;
        write_fixed(buffer, offset + at, piece)
    })
}

fn maps_well(buffer: &Buffer, size: usize) -> bool {
    buffer.home().device().shares_host_memory && size >= MAP_THRESHOLD
}

/// Gives `step` each piece's position and temporary memory of its size.
fn bounce(size: usize, mut step: impl FnMut(usize, &mut [u8]) -> Result<()>) -> Result<()> {
    let mut memory = vec![0; size.min(BOUNCE_SIZE)];
    (0..size)
        .step_by(BOUNCE_SIZE)
        .try_for_each(|at| step(at, &mut memory[..BOUNCE_SIZE.min(size - at)]))
}

fn read_fixed(buffer: &Buffer, offset: usize, bytes: &mut [u8]) -> Result<()> {
    call!(clEnqueueReadBuffer(
        buffer.home().raw(),
        buffer.raw(),
        CL_BLOCKING,
        offset,
        bytes.len(),
        bytes.as_mut_ptr().cast(),
        0,
        ptr::null(),
        ptr::null_mut()
    ))
    .called("clEnqueueReadBuffer")
}

fn write_fixed(buffer: &Buffer, offset: usize, bytes: &[u8]) -> Result<()> {
    call!(clEnqueueWriteBuffer(
        buffer.home().raw(),
        buffer.raw(),
        CL_BLOCKING,
        offset,
        bytes.len(),
        bytes.as_ptr().cast(),
        0,
        ptr::null(),
        ptr::null_mut()
    ))
    .called("clEnqueueWriteBuffer")
}

fn with_mapping(
    buffer: &Buffer,
    flags: u64,
    offset: usize,
    size: usize,
    copy: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<()> {
    let _only_mapping = buffer.mapping.lock();
    let mut mapped = ptr::null_mut();
    // SAFETY: the range is inside the buffer; a blocking map makes `size` bytes valid until the
    // unmap; and each call returns an event that is ours.
    unsafe {
        let event = enqueue_map_buffer(
            buffer.home().raw(),
            buffer.raw(),
            CL_BLOCKING,
            flags,
            offset,
            size,
            &mut mapped,
            0,
            ptr::null(),
        );
        drop(Owned::new(Kind::Event, event.called("clEnqueueMapBuffer")?));
        let copied = copy(std::slice::from_raw_parts_mut(mapped.cast(), size));
        let event =
            enqueue_unmap_mem_object(buffer.home().raw(), buffer.raw(), mapped, 0, ptr::null());
        let unmapped = Owned::new(Kind::Event, event.called("clEnqueueUnmapMemObject")?);
        wait_for_events(&[unmapped.raw()]).called("clWaitForEvents")?;
        copied
    }
}
