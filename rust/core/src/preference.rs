//! Picks a device without running anything on it.

use std::cmp::Reverse;

use anyhow::Result;
use opencl3::device::{
    CL_DEVICE_MAX_CLOCK_FREQUENCY, CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_VENDOR,
};
use opencl3::error_codes::{CL_DEVICE_NOT_AVAILABLE, CL_DEVICE_NOT_FOUND};

use crate::device::Device;
use crate::{fail, platform};

/// The usable device that looks strongest.
pub fn strongest() -> Result<&'static Device> {
    platform::require_devices()?;
    match strongest_where(Device::is_usable) {
        Some(device) => Ok(device),
        None => fail!(
            Unavailable(CL_DEVICE_NOT_AVAILABLE),
            "no OpenCL device is available and has a compiler. {}",
            listing()
        ),
    }
}

/// The device at these indexes.
pub fn at(platform: i32, index: i32) -> Result<&'static Device> {
    platform::require_devices()?;
    match platform::devices().find(|device| device.position == (platform as usize, index as usize))
    {
        Some(device) => Ok(device),
        None => fail!(Argument, "there is no device {index} on platform {platform}. {}", listing()),
    }
}

/// The strongest device that `selector` describes: a type such as `gpu`, indexes such as `1:0`, or
/// part of the device's name, or else of its vendor's or platform's. Letter case is ignored.
pub fn find(selector: &str) -> Result<&'static Device> {
    platform::require_devices()?;
    let wanted = selector.trim().to_lowercase();
    let mentions = |text: &str| !wanted.is_empty() && text.to_lowercase().contains(&wanted);
    let position =
        wanted.split_once(':').and_then(|(p, d)| Some((p.parse().ok()?, d.parse().ok()?)));
    let found = match position {
        Some(position) => strongest_where(|device| device.position == position),
        None if ["gpu", "cpu", "accelerator", "custom"].contains(&wanted.as_str()) => {
            strongest_where(|device| device.kind.word() == wanted)
        }
        None => strongest_where(|device| mentions(&device.name)).or_else(|| {
            strongest_where(|device| {
                mentions(&device.text(CL_DEVICE_VENDOR)) || mentions(&device.platform().name)
            })
        }),
    };
    match found {
        Some(device) => Ok(device),
        None => fail!(
            Unavailable(CL_DEVICE_NOT_FOUND),
            "no OpenCL device matches '{selector}'; use gpu, cpu, indexes such as 0:0, or part of a name. {}",
            listing()
        ),
    }
}

/// GPUs come first, and among them those with memory of their own: an integrated one can have more
/// compute units and still be far slower. The first listed wins a tie.
pub(crate) fn strongest_where(matches: impl Fn(&Device) -> bool) -> Option<&'static Device> {
    platform::devices().filter(|device| matches(device)).max_by_key(|device| {
        let throughput = device
            .number(CL_DEVICE_MAX_COMPUTE_UNITS)
            .saturating_mul(device.number(CL_DEVICE_MAX_CLOCK_FREQUENCY).max(1));
        (
            device.is_usable(),
            device.kind,
            !device.shares_host_memory,
            throughput,
            Reverse(device.position),
        )
    })
}

fn listing() -> String {
    let lines: String = platform::devices()
        .map(|device| format!("\n  {device} ({}, {})", device.kind.word(), device.platform().name))
        .collect();
    format!("The devices are:{lines}")
}
