//! The entry points for contexts and samplers.

use std::ptr;

use anyhow::Result;

use super::call::{call, create, read_list};
use super::cl::cl_image_format;
use super::handle::handle;
use super::platform::DeviceId;

handle! {
    /// A `cl_context`.
    Context, "a context", clReleaseContext
}

handle! {
    /// A `cl_sampler`.
    Sampler, "a sampler", clReleaseSampler
}

impl Context {
    /// # Safety
    /// `properties` ends with 0, and any handle among its values is valid.
    pub(crate) unsafe fn create(properties: &[isize], devices: &[DeviceId]) -> Result<Self> {
        let ids = DeviceId::raw_list(devices);
        let count = ids.len() as u32;
        create!(clCreateContext(properties.as_ptr(), count, ids.as_ptr(), None, ptr::null_mut()))
            .map(Self)
    }

    /// Lists the channel order and type of each format that images of this kind and use may have.
    pub(crate) fn image_formats(&self, flags: u64, kind: u32) -> Result<Vec<(u32, u32)>> {
        let blank = cl_image_format { image_channel_order: 0, image_channel_data_type: 0 };
        let formats = read_list(blank, |room, formats, count| {
            call!(clGetSupportedImageFormats(self.raw(), flags, kind, room, formats, count))
        })?;
        Ok(formats.iter().map(|f| (f.image_channel_order, f.image_channel_data_type)).collect())
    }
}

impl Sampler {
    pub(crate) fn create(
        context: &Context,
        is_normalised: bool,
        addressing: u32,
        filter: u32,
    ) -> Result<Self> {
        create!(clCreateSampler(context.raw(), is_normalised.into(), addressing, filter)).map(Self)
    }
}
