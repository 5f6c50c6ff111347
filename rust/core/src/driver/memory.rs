//! The entry points for buffers and images.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr;

use anyhow::Result;

use super::call::{call, create, query};
use super::cl::*;
use super::context::Context;
use super::handle::handle;
use super::info::Info;

handle! {
    /// A `cl_mem`. The driver frees it once its last reference is gone and its queued work has ended.
    Memory, "a buffer", clReleaseMemObject
}

impl Memory {
    /// Creates a buffer in memory that the driver allocates.
    pub(crate) fn buffer(context: &Context, flags: u64, size: usize) -> Result<Self> {
        create!(clCreateBuffer(context.raw(), flags, size, ptr::null_mut())).map(Self)
    }

    /// Creates a buffer whose storage is the host's memory.
    ///
    /// # Safety
    /// `host` stays valid until the driver has destroyed the buffer; see [`Self::keep_until_destroyed`].
    pub(crate) unsafe fn buffer_over(
        context: &Context,
        flags: u64,
        host: *mut [u8],
    ) -> Result<Self> {
        create!(clCreateBuffer(context.raw(), flags | CL_MEM_USE_HOST_PTR, host.len(), host.cast()))
            .map(Self)
    }

    /// # Safety
    /// It needs OpenCL 1.1, and `range` lies inside this buffer.
    pub(crate) unsafe fn sub_buffer(&self, range: Range<usize>) -> Result<Self> {
        let region = cl_buffer_region { origin: range.start, size: range.len() };
        let region = (&raw const region).cast();
        create!(clCreateSubBuffer(self.raw(), 0, CL_BUFFER_CREATE_TYPE_REGION, region)).map(Self)
    }

    /// Creates an image of `kind`, which is a `CL_MEM_OBJECT_IMAGE*` constant. An array's layers are
    /// the part of `extent` that follows the sizes of one image.
    ///
    /// # Safety
    /// It needs OpenCL 1.2, and `extent` is within the devices' limits. There is a `buffer` if the
    /// kind needs one, and it covers the image.
    pub(crate) unsafe fn image(
        context: &Context,
        flags: u64,
        kind: u32,
        (image_channel_order, image_channel_data_type): (u32, u32),
        [image_width, height, depth]: [usize; 3],
        buffer: Option<&Self>,
    ) -> Result<Self> {
        let format = cl_image_format { image_channel_order, image_channel_data_type };
        let (image_height, image_depth, image_array_size) = match kind {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => (0, 0, height),
            CL_MEM_OBJECT_IMAGE2D_ARRAY => (height, 0, depth),
            _ => (height, depth, 0),
        };
        let description = cl_image_desc {
            image_type: kind,
            image_width,
            image_height,
            image_depth,
            image_array_size,
            buffer: buffer.map_or(ptr::null_mut(), Self::raw),
            // SAFETY: the other fields are numbers, for which zero means "none".
            ..unsafe { std::mem::zeroed() }
        };
        let (format, description) = (&raw const format, &raw const description);
        create!(clCreateImage(context.raw(), flags, format, description, ptr::null_mut())).map(Self)
    }

    /// Takes a new reference to the memory object at `address`.
    ///
    /// # Safety
    /// That is a live memory object.
    pub(crate) unsafe fn retain(address: usize) -> Result<Self> {
        let raw = ptr::with_exposed_provenance_mut(address);
        call!(clRetainMemObject(raw))?;
        Ok(Self(raw))
    }

    pub(crate) fn info(&self, property: u32) -> Result<Info> {
        query!(clGetMemObjectInfo(self.raw(), property))
    }

    /// Has the driver drop `owner`, on any thread, when it destroys this object. After a failure
    /// `owner` has been dropped already.
    ///
    /// # Safety
    /// It needs OpenCL 1.1, and dropping `owner` neither blocks nor panics.
    pub(crate) unsafe fn keep_until_destroyed<T: Send + 'static>(&self, owner: T) -> Result<()> {
        unsafe extern "C" fn drop_owner<T>(_memory: cl_mem, owner: *mut c_void) {
            // SAFETY: this is the box made below, and it is handed here exactly once.
            drop(unsafe { Box::from_raw(owner.cast::<T>()) });
        }
        let owner = Box::into_raw(Box::new(owner)).cast();
        call!(clSetMemObjectDestructorCallback(self.raw(), Some(drop_owner::<T>), owner))
            // SAFETY: the driver refused the callback, so it will never make this call itself.
            .inspect_err(|_| unsafe { drop_owner::<T>(self.raw(), owner) })
    }
}
