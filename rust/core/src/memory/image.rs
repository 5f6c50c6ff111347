//! Images, and the transfers of their pixels.

use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::Access;
use super::allocation::{Allocation, Storage};
use super::buffer::Buffer;
use super::host::{Direction, HostMemory, Loan, through_piece};
use crate::census::{Counted, Kind};
use crate::context::{Context, DriverQueue};
use crate::device::{Device, Feature};
use crate::driver::cl::*;
use crate::driver::{Memory, Region};
use crate::error::Fault;
use crate::fail;
use crate::queue::{After, Event, Queue};
use crate::trace::Work;

/// What an image's pixels are made of, in OpenCL's constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageFormat {
    /// The `cl_channel_order`.
    pub channel_order: u32,
    /// The `cl_channel_type`.
    pub channel_type: u32,
}

/// An image of one format.
pub struct Image {
    /// An image over a buffer has a driver's object of its own, and the buffer's allocation.
    view: Option<(Memory, Arc<Buffer>, Counted)>,
    pub(crate) allocation: Arc<Allocation>,
    extent: [usize; 3],
    format: ImageFormat,
    pixel_size: usize,
}

pub(super) fn require_images(device: &Device) -> Result<()> {
    device.require_version(120, "an image or a sampler")?;
    if !device.supports(Feature::Images) {
        fail!(Unsupported, "{} has no images", device.name);
    }
    Ok(())
}

impl Image {
    /// Lists the formats in which the context's kernels can use images of `kind` as `access` says.
    /// `kind` is a `CL_MEM_OBJECT_IMAGE*` constant.
    pub fn formats(context: &Context, kind: u32, access: Access) -> Result<Vec<ImageFormat>> {
        if context.devices().iter().any(|device| require_images(device).is_err()) {
            return Ok(Vec::new());
        }
        let formats = context.handle().image_formats(access.memory_flags(), kind)?;
        let format = |(channel_order, channel_type)| ImageFormat { channel_order, channel_type };
        Ok(formats.into_iter().map(format).collect())
    }

    /// Creates an image of zeros. `extent` is its width, its height, and its depth or layers. If
    /// kernels can only read the format, or only write it, that is all that the image allows.
    pub fn zeroed(
        home: &Arc<Queue>,
        kind: u32,
        format: ImageFormat,
        pixel_size: usize,
        extent: [usize; 3],
    ) -> Result<Arc<Self>> {
        let (context, device) = (home.context(), home.device());
        require_images(device)?;
        let flags = widest_access(context, kind, format)?.memory_flags();
        check_extent(device, kind, extent)?;
        let size =
            extent.iter().fold(pixel_size as u64, |size, side| size.saturating_mul(*side as u64));
        Allocation::with_claim(home, size, |claim| {
            let codes = (format.channel_order, format.channel_type);
            // SAFETY: the version and the extent have been checked.
            let memory =
                unsafe { Memory::image(context.handle(), flags, kind, codes, extent, None) }?;
            let storage =
                Storage { memory: Some(memory), claim: Some(claim), ..Storage::default() };
            let allocation = Arc::new(Allocation::new(home, Kind::Image, size, storage));
            let image = Self { view: None, allocation, extent, format, pixel_size };
            // Drivers' own fills of images are unreliable for some formats.
            let (whole, mut zeros) = (Region { origin: [0; 3], extent }, vec![0; size as usize]);
            let queue = context.utility_queue()?;
            // SAFETY: the zeros cover the image.
            queue.carry_out(Work::transfer("fill", zeros.len()), || unsafe {
                image.run(queue, Direction::ToDevice, whole, &mut &mut zeros[..])
            })?;
            Ok(Arc::new(image))
        })
    }

    /// Creates an image of one row over the memory of `buffer`.
    pub fn over(buffer: &Arc<Buffer>, format: ImageFormat, pixel_size: usize) -> Result<Arc<Self>> {
        let (allocation, size) = (buffer.allocation.clone(), buffer.size());
        let (context, kind) = (allocation.context(), CL_MEM_OBJECT_IMAGE1D_BUFFER);
        require_images(buffer.home().device())?;
        if !size.is_multiple_of(pixel_size) {
            fail!(Argument, "{size} bytes are not a whole number of pixels of {pixel_size} bytes");
        }
        let extent = [size / pixel_size, 1, 1];
        check_extent(buffer.home().device(), kind, extent)?;
        // An image may not allow more than its buffer does.
        let access = match allocation.access() {
            Access::ReadWrite => widest_access(context, kind, format)?,
            narrow if Self::formats(context, kind, narrow)?.contains(&format) => narrow,
            _ => return Err(unknown_format(context)),
        };
        let (flags, codes) = (access.memory_flags(), (format.channel_order, format.channel_type));
        // SAFETY: the version and the extent have been checked, and the buffer is just as large.
        let memory =
            unsafe { Memory::image(context.handle(), flags, kind, codes, extent, buffer.handle()) };
        if memory.as_ref().is_err_and(|error| Fault::code_of(error) == Some(CL_INVALID_OPERATION)) {
            fail!(Unsupported, "{} has no images over buffers", buffer.home().device().name);
        }
        let view = Some((memory?, buffer.clone(), Counted::new(Kind::Image)));
        Ok(Arc::new(Self { view, allocation, extent, format, pixel_size }))
    }

    /// Returns what kernels and commands are given.
    #[inline]
    pub(crate) fn handle(&self) -> Option<&Memory> {
        self.view.as_ref().map(|(memory, ..)| memory).or(self.allocation.handle())
    }

    pub(super) fn memory(&self) -> Result<&Memory> {
        self.handle().context("an image has no memory")
    }

    /// Returns its `cl_mem`, for other bindings.
    pub fn address(&self) -> usize {
        self.handle().map_or(0, Memory::address)
    }

    /// Moves the pixels of `region`, tightly packed, after all work queued on the image.
    pub fn transfer(
        &self,
        direction: Direction,
        region: Region,
        host: &mut dyn HostMemory,
    ) -> Result<()> {
        self.check(region, host.size())?;
        self.allocation.use_on(self.allocation.home(), "image")?;
        self.allocation.wait_for_queued_work()?;
        let queue = &self.allocation.home().driver;
        // SAFETY: the region has been checked.
        queue.carry_out(direction.work(host.size()), || unsafe {
            self.run(queue, direction, region, host)
        })
    }

    pub(super) fn format(&self) -> ImageFormat {
        self.format
    }

    /// Returns the bytes in the pixels of `region`, or fails if that is not inside the image.
    pub(super) fn bytes_in(&self, Region { origin, extent }: Region) -> Result<usize> {
        let whole = self.extent;
        if (0..3).any(|axis| origin[axis].saturating_add(extent[axis]) > whole[axis]) {
            fail!(Bounds, "{extent:?} pixels at {origin:?} don't fit in an image of {whole:?}");
        }
        Ok(extent.iter().product::<usize>() * self.pixel_size)
    }

    /// Fails unless `region` is inside the image, and its pixels are `size` bytes.
    fn check(&self, region: Region, size: usize) -> Result<()> {
        let bytes = self.bytes_in(region)?;
        if size != bytes {
            let part = if region.extent == self.extent { "image" } else { "region" };
            fail!(Argument, "the {part} has {bytes} bytes, but the array has {size}");
        }
        Ok(())
    }

    /// # Safety
    /// The region and the host's size have passed [`Self::check`], and the queue is of this context.
    unsafe fn run(
        &self,
        queue: &DriverQueue,
        direction: Direction,
        region: Region,
        host: &mut dyn HostMemory,
    ) -> Result<()> {
        let _unchecked = self.allocation.context().hold_off_checks();
        let (image, size) = (self.memory()?, host.size());
        let run = |pixels: &mut [u8]| match direction {
            _ if size == 0 => Ok(()),
            Direction::ToHost => {
                // SAFETY: the caller's promise.
                queue.run_blocking(|command| unsafe { command.read_image(image, region, pixels) })
            }
            Direction::ToDevice => {
                // SAFETY: the caller's promise.
                queue.run(|command| unsafe { command.write_image(image, region, pixels) })
            }
        };
        match host.fixed() {
            Some(pixels) => run(pixels),
            None => through_piece(direction, host, 0, &mut vec![0; size], run),
        }
    }
}

fn widest_access(context: &Context, kind: u32, format: ImageFormat) -> Result<Access> {
    for access in [Access::ReadWrite, Access::ReadOnly, Access::WriteOnly] {
        if Image::formats(context, kind, access)?.contains(&format) {
            return Ok(access);
        }
    }
    Err(unknown_format(context))
}

fn unknown_format(context: &Context) -> anyhow::Error {
    let name = &context.devices()[0].name;
    Fault::Unsupported(format!(
        "{name} doesn't have this image format; getImageFormats lists those that it has"
    ))
    .into()
}

fn check_extent(device: &Device, kind: u32, extent: [usize; 3]) -> Result<()> {
    let limits = largest_extent(device, kind);
    if extent.iter().zip(limits).any(|(size, limit)| !(1..=limit).contains(size)) {
        fail!(
            Argument,
            "an image's sizes must be from 1 to {limits:?} on {}, but are {extent:?}",
            device.name
        );
    }
    Ok(())
}

fn largest_extent(device: &Device, kind: u32) -> [usize; 3] {
    let limit = |property| device.number(property) as usize;
    let (width, height) = (limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT));
    match kind {
        CL_MEM_OBJECT_IMAGE3D => {
            [CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH]
                .map(limit)
        }
        CL_MEM_OBJECT_IMAGE2D_ARRAY => [width, height, limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)],
        CL_MEM_OBJECT_IMAGE1D => [width, 1, 1],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => [width, limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), 1],
        CL_MEM_OBJECT_IMAGE1D_BUFFER => [limit(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), 1, 1],
        _ => [width, height, 1],
    }
}

impl Drop for Image {
    /// As with a sub-buffer, a driver may crash if a view is freed while work on its memory runs.
    fn drop(&mut self) {
        if let Some(view) = self.view.take() {
            self.allocation.drop_after_work(view);
        }
    }
}

impl Queue {
    /// Queues a transfer between `region` of `image` and the memory of `loan`.
    pub fn transfer_image(
        self: &Arc<Self>,
        direction: Direction,
        image: Arc<Image>,
        region: Region,
        loan: Loan,
        after: After,
    ) -> Result<Arc<Event>> {
        image.check(region, loan.size())?;
        image.allocation.use_on(self, "image")?;
        self.submit_host_work(direction.work(loan.size()), after, move |queue| {
            // SAFETY: the region and the context have been checked.
            loan.lend(|host| unsafe { image.run(&queue.driver, direction, region, host) })
        })
    }
}
