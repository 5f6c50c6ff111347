//! A sampler: how a kernel reads an image.

use std::sync::Arc;

use anyhow::Result;

use super::image::require_images;
use crate::census::{Counted, Kind};
use crate::context::Context;
use crate::driver::cl::{CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_REPEAT};
use crate::{driver, fail};

/// How a kernel reads an image.
pub struct Sampler {
    pub(crate) handle: driver::Sampler,
    pub(crate) context: Arc<Context>,
    _counted: Counted,
}

impl Sampler {
    /// Creates a sampler. `addressing` and `filter` are OpenCL's constants.
    pub fn create(
        context: &Arc<Context>,
        is_normalised: bool,
        addressing: u32,
        filter: u32,
    ) -> Result<Arc<Self>> {
        require_images(&context.devices()[0])?;
        if !is_normalised && [CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT].contains(&addressing) {
            fail!(Argument, "a sampler that repeats needs normalised coordinates");
        }
        Ok(Arc::new(Self {
            handle: driver::Sampler::create(context.handle(), is_normalised, addressing, filter)?,
            context: context.clone(),
            _counted: Counted::new(Kind::Sampler),
        }))
    }

    /// Returns its `cl_sampler`, for other bindings.
    pub fn address(&self) -> usize {
        self.handle.address()
    }
}
