//! Counts the device memory in use.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context as _, Result};
use opencl3::error_codes::{CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE};

use crate::device::Device;
use crate::fail;

/// A share of a device's memory. A CPU driver never refuses an allocation; the system kills the
/// process when the pages are touched. So the total is kept here.
pub(crate) struct Claim {
    device: &'static Device,
    size: u64,
}

impl Claim {
    /// Claims `size` bytes for `allocate`, and adds the numbers to a failure of either.
    pub(crate) fn with<T>(
        device: &'static Device,
        size: u64,
        allocate: impl FnOnce(Self) -> Result<T>,
    ) -> Result<T> {
        Self::new(device, size).and_then(allocate).with_context(|| {
            let (held, total) = (device.held.load(Relaxed), device.global_memory);
            format!(
                "can't allocate {size} bytes on {}, where buffers hold {held} of {total} bytes",
                device.name
            )
        })
    }

    fn new(device: &'static Device, size: u64) -> Result<Self> {
        let limit = device.max_allocation.min(isize::MAX as u64);
        if size > limit {
            fail!(Driver(CL_INVALID_BUFFER_SIZE), "the largest buffer it allows is {limit} bytes");
        }
        let add = |held: u64| held.checked_add(size).filter(|&total| total <= device.global_memory);
        if device.held.fetch_update(Relaxed, Relaxed, add).is_err() {
            fail!(
                Driver(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                "it is full; close the buffers that are no longer needed"
            );
        }
        Ok(Self { device, size })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.device.held.fetch_sub(self.size, Relaxed);
    }
}
