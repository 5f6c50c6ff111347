//! Images, and the samplers that read them.

use std::ptr;
use std::sync::Arc;

use anyhow::Result;
use opencl3::command_queue::CL_BLOCKING;
use opencl3::device::*;
use opencl3::memory::*;
use opencl3::types::{cl_image_desc, cl_image_format, cl_sampler};

use crate::buffer::Buffer;
use crate::claim::Claim;
use crate::context::Context;
use crate::device::{Device, Feature};
use crate::driver::{Kind, Owned, call, create};
use crate::error::Called;
use crate::fail;
use crate::queue::Queue;
use crate::transfer::{self, Direction, Host};

/// An image of one format. Kernels take its memory as they take a buffer.
pub struct Image {
    memory: Arc<Buffer>,
    extent: [usize; 3],
    pixel_size: usize,
}

/// A box of pixels, along the width, the height, and the depth or layers.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// Its first pixel.
    pub origin: [usize; 3],
    /// Its sizes.
    pub extent: [usize; 3],
}

/// The channel order and type of each format in which the context can read and write images of `kind`.
pub fn formats(context: &Context, kind: u32) -> Result<Vec<[u32; 2]>> {
    if !context
        .devices()
        .iter()
        .all(|device| device.version >= 120 && device.supports(Feature::Images))
    {
        return Ok(Vec::new());
    }
    let formats = get_supported_image_formats(context.raw(), CL_MEM_READ_WRITE, kind)
        .called("clGetSupportedImageFormats")?;
    Ok(formats
        .iter()
        .map(|format| [format.image_channel_order, format.image_channel_data_type])
        .collect())
}

fn require_images(device: &Device) -> Result<()> {
    device.require_version(120, "an image or a sampler")?;
    if !device.supports(Feature::Images) {
        fail!(Unsupported, "{} has no images", device.name);
    }
    Ok(())
}

impl Image {
    /// An image of zeros. `extent` is its width, its height, and its depth or layers.
    pub fn zeroed(
        home: &Arc<Queue>,
        kind: u32,
        format: [u32; 2],
        pixel_size: usize,
        extent: [usize; 3],
    ) -> Result<Self> {
        let device = home.device();
        require_images(device)?;
        if !formats(home.context(), kind)?.contains(&format) {
            fail!(
                Unsupported,
                "{} doesn't have this image format; getImageFormats lists those that it has",
                device.name
            );
        }
        let limit = |property| device.number(property) as usize;
        let (width, height) =
            (limit(CL_DEVICE_IMAGE2D_MAX_WIDTH), limit(CL_DEVICE_IMAGE2D_MAX_HEIGHT));
        let limits = match kind {
            CL_MEM_OBJECT_IMAGE3D => [
                CL_DEVICE_IMAGE3D_MAX_WIDTH,
                CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                CL_DEVICE_IMAGE3D_MAX_DEPTH,
            ]
            .map(limit),
            CL_MEM_OBJECT_IMAGE2D_ARRAY => [width, height, limit(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE)],
            _ => [width, height, 1],
        };
        if extent.iter().zip(limits).any(|(size, limit)| !(1..=limit).contains(size)) {
            fail!(
                Argument,
                "an image's sizes must be from 1 to {limits:?} on {}, but are {extent:?}",
                device.name
            );
        }
        let size =
            extent.iter().fold(pixel_size as u64, |size, side| size.saturating_mul(*side as u64));
        Claim::with(device, size, |claim| {
            let format = cl_image_format {
                image_channel_order: format[0],
                image_channel_data_type: format[1],
            };
            // SAFETY: zeros are valid for the other fields; no host pointer is passed; the reference is ours.
            let handle = unsafe {
                let [image_width, image_height, layers] = extent;
                let (image_depth, image_array_size) =
                    if kind == CL_MEM_OBJECT_IMAGE2D_ARRAY { (0, layers) } else { (layers, 0) };
                let description = cl_image_desc {
                    image_type: kind,
                    image_width,
                    image_height,
                    image_depth,
                    image_array_size,
                    ..std::mem::zeroed()
                };
                Owned::new(
                    Kind::Image,
                    create_image(
                        home.context().raw(),
                        CL_MEM_READ_WRITE,
                        &format,
                        &description,
                        ptr::null_mut(),
                    )
                    .called("clCreateImage")?,
                )
            };
            let mut memory = Buffer::new(home, Some(handle), size as usize, Some(claim));
            memory.is_image = true;
            let image = Self { memory: Arc::new(memory), extent, pixel_size };
            // Drivers' own fills of images are unreliable for some formats.
            image.blocking(
                home,
                Direction::ToDevice,
                Region { origin: [0; 3], extent },
                &mut vec![0; size as usize],
            )?;
            Ok(image)
        })
    }

    /// What a kernel is given.
    pub fn memory(&self) -> &Arc<Buffer> {
        &self.memory
    }

    /// Moves the pixels of `region`, tightly packed, after all work queued on the image.
    pub fn transfer(
        &self,
        direction: Direction,
        region: Region,
        host: &mut dyn Host,
    ) -> Result<()> {
        self.check(region, host.size())?;
        self.memory.catch_up()?;
        self.run(self.memory.home(), direction, region, host)
    }

    /// Fails unless `region` is inside the image, and its pixels are `size` bytes.
    pub(crate) fn check(&self, Region { origin, extent }: Region, size: usize) -> Result<()> {
        if (0..3).any(|axis| origin[axis].saturating_add(extent[axis]) > self.extent[axis]) {
            fail!(
                Bounds,
                "{extent:?} pixels at {origin:?} don't fit in an image of {:?}",
                self.extent
            );
        }
        let bytes = extent.iter().product::<usize>() * self.pixel_size;
        if size != bytes {
            let part = if extent == self.extent { "image" } else { "region" };
            fail!(Argument, "the {part} has {bytes} bytes, but the array has {size}");
        }
        Ok(())
    }

    /// Does a transfer that has passed [`Self::check`].
    pub(crate) fn run(
        &self,
        queue: &Queue,
        direction: Direction,
        region: Region,
        host: &mut dyn Host,
    ) -> Result<()> {
        let mut pixels = vec![0; host.size()];
        if pixels.is_empty() {
            return Ok(());
        }
        transfer::through(direction, host, 0, &mut pixels, |pixels| {
            self.blocking(queue, direction, region, pixels)
        })
    }

    fn blocking(
        &self,
        queue: &Queue,
        direction: Direction,
        Region { origin, extent }: Region,
        pixels: &mut [u8],
    ) -> Result<()> {
        let _shared = queue.context().gate.read();
        let (queue, image, extent, host) =
            (queue.raw(), self.memory.raw(), extent.as_ptr(), pixels.as_mut_ptr().cast());
        match direction {
            Direction::ToHost => call!(clEnqueueReadImage(
                queue,
                image,
                CL_BLOCKING,
                origin.as_ptr(),
                extent,
                0,
                0,
                host,
                0,
                ptr::null(),
                ptr::null_mut()
            ))
            .called("clEnqueueReadImage"),
            Direction::ToDevice => call!(clEnqueueWriteImage(
                queue,
                image,
                CL_BLOCKING,
                origin.as_ptr(),
                extent,
                0,
                0,
                host,
                0,
                ptr::null(),
                ptr::null_mut()
            ))
            .called("clEnqueueWriteImage"),
        }
    }
}

/// How a kernel reads an image.
pub struct Sampler {
    handle: Owned,
    pub(crate) context: Arc<Context>,
}

impl Sampler {
    /// `addressing` and `filter` are OpenCL's constants.
    pub fn create(
        context: &Arc<Context>,
        normalised: bool,
        addressing: u32,
        filter: u32,
    ) -> Result<Self> {
        require_images(context.devices()[0])?;
        if !normalised && [CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT].contains(&addressing) {
            fail!(Argument, "a sampler that repeats needs normalised coordinates");
        }
        let raw = create!(clCreateSampler(context.raw(), normalised.into(), addressing, filter))?;
        // SAFETY: the sampler was just created.
        Ok(Self { handle: unsafe { Owned::new(Kind::Sampler, raw) }, context: context.clone() })
    }

    /// The driver's handle.
    pub fn raw(&self) -> cl_sampler {
        self.handle.raw()
    }
}
