//! A platform: one vendor's driver.

use anyhow::Result;

use crate::driver::cl::CL_PLATFORM_NAME;
use crate::driver::{Info, PlatformId};

/// One vendor's driver.
#[derive(Debug)]
pub struct Platform {
    id: PlatformId,
    /// Its place in the loader's list.
    pub index: usize,
    /// The name that the driver gives itself.
    pub name: String,
}

impl Platform {
    pub(super) fn describe(index: usize, id: PlatformId) -> Self {
        let name = id.info(CL_PLATFORM_NAME).map(|name| name.text());
        Self { id, index, name: name.unwrap_or_else(|_| "unnamed platform".into()) }
    }

    /// Returns its `cl_platform_id`, for other bindings.
    pub fn address(&self) -> usize {
        self.id.address()
    }

    /// Returns any `CL_PLATFORM_*` property.
    pub fn info(&self, property: u32) -> Result<Info> {
        self.id.info(property)
    }

    /// Returns a text property, or nothing if the driver won't tell.
    pub(crate) fn text(&self, property: u32) -> String {
        self.info(property).map(|info| info.text()).unwrap_or_default()
    }
}
