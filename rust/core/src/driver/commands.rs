//! The `clEnqueue*` entry points.
//!
//! # Safety
//!
//! Every function here shares one contract, beside its own: the objects belong to the queue's
//! context, ranges are not empty and lie inside their memory, and the queue's device has the
//! OpenCL version that introduced the entry point. The loader calls through an older driver's
//! missing entry points without looking.

use std::ops::Range;
use std::ptr;

use anyhow::Result;

use super::call::{call, create};
use super::cl::{CL_BLOCKING, CL_NON_BLOCKING, cl_bool};
use super::kernel::Kernel;
use super::memory::Memory;
use super::queue::Submission;
use super::waiting::may_wait;
use crate::sync;

/// Whether a transfer returns only once the driver is done with the host's memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blocking {
    Yes,
    No,
}

impl Blocking {
    fn flag(self) -> cl_bool {
        if self == Self::No {
            return CL_NON_BLOCKING;
        }
        sync::assert_may_wait();
        CL_BLOCKING
    }
}

/// Where a box lies in a buffer that holds rows and slices, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Rect {
    /// The box's first byte.
    pub start: usize,
    /// The distance from one row to the next.
    pub row_pitch: usize,
    /// The distance from one slice to the next.
    pub slice_pitch: usize,
}

/// A box of pixels in an image, along its width, its height, and its depth or layers.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// The box's first pixel.
    pub origin: [usize; 3],
    /// The box's sizes.
    pub extent: [usize; 3],
}

/// Calls a `clEnqueue*` entry point, with the arguments that the submission supplies around the
/// command's own. `waiting` goes in front for one that can block.
macro_rules! enqueue {
    (waiting $($rest:tt)+) => { may_wait!(enqueue!($($rest)+)) };
    ($shape:ident, $submission:expr, $function:ident($($argument:expr),* $(,)?)) => {{
        let (count, waits) = $submission.wait_list();
        $shape!($function($submission.queue, $($argument,)* count, waits, $submission.event))
    }};
}

impl Submission<'_> {
    /// # Safety
    /// `host` is writable until the command ends.
    pub(crate) unsafe fn read_buffer(
        self,
        buffer: &Memory,
        offset: usize,
        host: *mut [u8],
        blocking: Blocking,
    ) -> Result<()> {
        let (flag, size) = (blocking.flag(), host.len());
        enqueue!(waiting call, self, clEnqueueReadBuffer(buffer.raw(), flag, offset, size, host.cast()))
    }

    /// A blocking write may return before its bytes have reached the buffer; only its event tells
    /// when they have.
    ///
    /// # Safety
    /// `host` is readable until the call returns if it blocks, and otherwise until the command ends.
    pub(crate) unsafe fn write_buffer(
        self,
        buffer: &Memory,
        offset: usize,
        host: *const [u8],
        blocking: Blocking,
    ) -> Result<()> {
        let (flag, size) = (blocking.flag(), host.len());
        enqueue!(waiting call, self, clEnqueueWriteBuffer(buffer.raw(), flag, offset, size, host.cast()))
    }

    /// # Safety
    /// It needs OpenCL 1.2. The pattern's length is a power of two that divides both ends of `range`.
    pub(crate) unsafe fn fill_buffer(
        self,
        buffer: &Memory,
        range: Range<usize>,
        pattern: &[u8],
    ) -> Result<()> {
        let (bytes, width) = (pattern.as_ptr().cast(), pattern.len());
        enqueue!(
            call,
            self,
            clEnqueueFillBuffer(buffer.raw(), bytes, width, range.start, range.len())
        )
    }

    /// # Safety
    /// The two ranges don't overlap.
    pub(crate) unsafe fn copy_buffer(
        self,
        (source, from): (&Memory, usize),
        (target, to): (&Memory, usize),
        size: usize,
    ) -> Result<()> {
        enqueue!(call, self, clEnqueueCopyBuffer(source.raw(), target.raw(), from, to, size))
    }

    /// # Safety
    /// It needs OpenCL 1.1. The two boxes don't overlap.
    pub(crate) unsafe fn copy_buffer_rect(
        self,
        (source, from): (&Memory, Rect),
        (target, to): (&Memory, Rect),
        size: [usize; 3],
    ) -> Result<()> {
        let (source_origin, target_origin) = ([from.start, 0, 0], [to.start, 0, 0]);
        enqueue!(
            call,
            self,
            clEnqueueCopyBufferRect(
                source.raw(),
                target.raw(),
                source_origin.as_ptr(),
                target_origin.as_ptr(),
                size.as_ptr(),
                from.row_pitch,
                from.slice_pitch,
                to.row_pitch,
                to.slice_pitch,
            )
        )
    }

    /// Reads a box into memory that has no gaps, and waits for it.
    ///
    /// # Safety
    /// It needs OpenCL 1.1, and `host` has room for the box.
    pub(crate) unsafe fn read_buffer_rect(
        self,
        (buffer, at): (&Memory, Rect),
        size: [usize; 3],
        host: &mut [u8],
    ) -> Result<()> {
        let (origin, host_origin, flag) = ([at.start, 0, 0], [0; 3], Blocking::Yes.flag());
        let (origin, host_origin, size) = (origin.as_ptr(), host_origin.as_ptr(), size.as_ptr());
        let (rows, slices, host) = (at.row_pitch, at.slice_pitch, host.as_mut_ptr().cast());
        enqueue!(waiting call, self, clEnqueueReadBufferRect(
            buffer.raw(), flag, origin, host_origin, size, rows, slices, 0, 0, host
        ))
    }

    /// Writes a box from memory that has no gaps, and blocks as [`Self::write_buffer`] does.
    ///
    /// # Safety
    /// It needs OpenCL 1.1, and `host` covers the box.
    pub(crate) unsafe fn write_buffer_rect(
        self,
        (buffer, at): (&Memory, Rect),
        size: [usize; 3],
        host: &[u8],
    ) -> Result<()> {
        let (origin, host_origin, flag) = ([at.start, 0, 0], [0; 3], Blocking::Yes.flag());
        let (origin, host_origin, size) = (origin.as_ptr(), host_origin.as_ptr(), size.as_ptr());
        let (rows, slices, host) = (at.row_pitch, at.slice_pitch, host.as_ptr().cast());
        enqueue!(waiting call, self, clEnqueueWriteBufferRect(
            buffer.raw(), flag, origin, host_origin, size, rows, slices, 0, 0, host
        ))
    }

    /// Moves `memory` to the queue's device.
    ///
    /// # Safety
    /// It needs OpenCL 1.2.
    pub(crate) unsafe fn migrate(self, memory: &Memory) -> Result<()> {
        let raw = memory.raw();
        enqueue!(call, self, clEnqueueMigrateMemObjects(1, &raw const raw, 0))
    }

    /// Maps `range` and waits for it.
    ///
    /// # Safety
    /// No other mapping for writing overlaps `range`.
    pub(crate) unsafe fn map_buffer(
        self,
        buffer: &Memory,
        range: Range<usize>,
        flags: u64,
    ) -> Result<*mut u8> {
        let (flag, size) = (Blocking::Yes.flag(), range.len());
        enqueue!(waiting create, self, clEnqueueMapBuffer(buffer.raw(), flag, flags, range.start, size))
            .map(<*mut _>::cast)
    }

    /// # Safety
    /// `start` is what mapping this memory returned, and has not been unmapped since.
    pub(crate) unsafe fn unmap(self, memory: &Memory, start: *mut u8) -> Result<()> {
        enqueue!(call, self, clEnqueueUnmapMemObject(memory.raw(), start.cast()))
    }

    /// Reads tightly packed pixels, and waits for them.
    ///
    /// # Safety
    /// `pixels` has room for the region.
    pub(crate) unsafe fn read_image(
        self,
        image: &Memory,
        region: Region,
        pixels: &mut [u8],
    ) -> Result<()> {
        let (origin, extent) = (region.origin.as_ptr(), region.extent.as_ptr());
        let (flag, host) = (Blocking::Yes.flag(), pixels.as_mut_ptr().cast());
        enqueue!(waiting call, self, clEnqueueReadImage(image.raw(), flag, origin, extent, 0, 0, host))
    }

    /// Writes tightly packed pixels, and blocks as [`Self::write_buffer`] does.
    ///
    /// # Safety
    /// `pixels` covers the region.
    pub(crate) unsafe fn write_image(
        self,
        image: &Memory,
        region: Region,
        pixels: &[u8],
    ) -> Result<()> {
        let (origin, extent) = (region.origin.as_ptr(), region.extent.as_ptr());
        let (flag, host) = (Blocking::Yes.flag(), pixels.as_ptr().cast_mut().cast());
        enqueue!(waiting call, self, clEnqueueWriteImage(image.raw(), flag, origin, extent, 0, 0, host))
    }

    /// Copies the pixels of `region` to `origin` in `target`.
    ///
    /// # Safety
    /// The images have one format, and the two boxes don't overlap.
    pub(crate) unsafe fn copy_image(
        self,
        (source, region): (&Memory, Region),
        (target, origin): (&Memory, [usize; 3]),
    ) -> Result<()> {
        let (from, to, extent) = (region.origin.as_ptr(), origin.as_ptr(), region.extent.as_ptr());
        enqueue!(call, self, clEnqueueCopyImage(source.raw(), target.raw(), from, to, extent))
    }

    /// Copies the pixels of `region`, tightly packed, to the bytes of `buffer` from `offset` on.
    ///
    /// # Safety
    /// The image isn't over that buffer.
    pub(crate) unsafe fn copy_image_to_buffer(
        self,
        (image, region): (&Memory, Region),
        (buffer, offset): (&Memory, usize),
    ) -> Result<()> {
        let (origin, extent) = (region.origin.as_ptr(), region.extent.as_ptr());
        enqueue!(
            call,
            self,
            clEnqueueCopyImageToBuffer(image.raw(), buffer.raw(), origin, extent, offset)
        )
    }

    /// Does [`Self::copy_image_to_buffer`] the other way.
    ///
    /// # Safety
    /// The image isn't over that buffer.
    pub(crate) unsafe fn copy_buffer_to_image(
        self,
        (buffer, offset): (&Memory, usize),
        (image, region): (&Memory, Region),
    ) -> Result<()> {
        let (origin, extent) = (region.origin.as_ptr(), region.extent.as_ptr());
        enqueue!(
            call,
            self,
            clEnqueueCopyBufferToImage(buffer.raw(), image.raw(), offset, origin, extent)
        )
    }

    /// Launches `kernel` over as many dimensions as `global` has.
    ///
    /// # Safety
    /// The kernel's arguments are set and alive, and no other thread is setting them. The slices
    /// have one length, and an offset needs OpenCL 1.1.
    #[inline]
    pub(crate) unsafe fn launch(
        self,
        kernel: &Kernel,
        offset: Option<&[usize]>,
        global: &[usize],
        local: Option<&[usize]>,
    ) -> Result<()> {
        let [offset, local] = [offset, local].map(|sizes| sizes.map_or(ptr::null(), <[_]>::as_ptr));
        let (dimensions, global) = (global.len() as u32, global.as_ptr());
        enqueue!(
            call,
            self,
            clEnqueueNDRangeKernel(kernel.raw(), dimensions, offset, global, local)
        )
    }

    /// Marks the end of the events to wait for, or of all earlier commands if there are none.
    ///
    /// # Safety
    /// It needs OpenCL 1.2.
    pub(crate) unsafe fn marker(self) -> Result<()> {
        enqueue!(call, self, clEnqueueMarkerWithWaitList())
    }

    /// Is a [`Self::marker`] that also holds back all later commands.
    ///
    /// # Safety
    /// It needs OpenCL 1.2.
    pub(crate) unsafe fn barrier(self) -> Result<()> {
        enqueue!(call, self, clEnqueueBarrierWithWaitList())
    }

    /// Marks the end of all earlier commands, in the way of OpenCL 1.0 and 1.1.
    pub(crate) fn legacy_marker(self) -> Result<()> {
        call!(clEnqueueMarker(self.queue, self.event))
    }
}
