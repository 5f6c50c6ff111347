//! Picks a device without running anything on it.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;

use super::quirks::Quirk;
use super::{Device, discovery};
use crate::driver::cl::*;
use crate::fail;

/// Returns the usable device that looks strongest.
pub fn strongest() -> Result<Arc<Device>> {
    discovery::require_devices()?;
    match strongest_where(Device::is_usable) {
        Some(device) => Ok(device),
        None => fail!(
            Unavailable(CL_DEVICE_NOT_AVAILABLE),
            "no OpenCL device is available and has a compiler. {}",
            listing()
        ),
    }
}

/// Returns the device at these indexes.
pub fn at(platform: i32, index: i32) -> Result<Arc<Device>> {
    discovery::require_devices()?;
    match discovery::devices()
        .find(|device| device.position() == (platform as usize, index as usize))
    {
        Some(device) => Ok(device.clone()),
        None => fail!(Argument, "there is no device {index} on platform {platform}. {}", listing()),
    }
}

/// Returns the strongest device that `selector` describes: a type such as `gpu`, indexes such as
/// `1:0`, or part of the device's name, or else of its vendor's or platform's, in any letter case.
pub fn find(selector: &str) -> Result<Arc<Device>> {
    discovery::require_devices()?;
    let wanted = selector.trim().to_lowercase();
    let mentions = |text: &str| !wanted.is_empty() && text.to_lowercase().contains(&wanted);
    let position =
        wanted.split_once(':').and_then(|(p, d)| Some((p.parse().ok()?, d.parse().ok()?)));
    let found = match position {
        Some(position) => strongest_where(|device| device.position() == position),
        None if ["gpu", "cpu", "accelerator", "custom"].contains(&wanted.as_str()) => {
            strongest_where(|device| device.kind.word() == wanted)
        }
        None => strongest_where(|device| mentions(&device.name)).or_else(|| {
            strongest_where(|device| {
                mentions(&device.text(CL_DEVICE_VENDOR)) || mentions(&device.platform.name)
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

pub(crate) fn strongest_where(matches: impl Fn(&Device) -> bool) -> Option<Arc<Device>> {
    discovery::devices().filter(|device| matches(device)).max_by_key(|device| rank(device)).cloned()
}

/// GPUs come first, and among them those with memory of their own: an integrated one can have more
/// compute units and still be far slower. A simulator comes last, and the first listed wins a tie.
fn rank(device: &Device) -> impl Ord + use<> {
    let throughput = device
        .number(CL_DEVICE_MAX_COMPUTE_UNITS)
        .saturating_mul(device.number(CL_DEVICE_MAX_CLOCK_FREQUENCY).max(1));
    (
        device.is_usable(),
        !device.quirks.has(Quirk::Simulated),
        device.kind,
        !device.shares_host_memory,
        throughput,
        Reverse(device.position()),
    )
}

fn listing() -> String {
    let lines: String = discovery::devices()
        .map(|device| format!("\n  {device} ({}, {})", device.kind.word(), device.platform.name))
        .collect();
    let missing: String =
        discovery::hindrances().iter().map(|hindrance| format!("\nAlso, {hindrance}")).collect();
    format!("The devices are:{lines}{missing}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::DeviceType;

    #[test]
    fn a_cpu_is_preferred_to_a_simulated_gpu() {
        let rank_of = |kind, quirks| {
            rank(&Device { kind, ..Arc::into_inner(Device::for_test(quirks)).unwrap() })
        };
        let cpu = rank_of(DeviceType::Cpu, "-simulated");
        assert!(rank_of(DeviceType::Gpu, "simulated") < cpu);
        assert!(rank_of(DeviceType::Gpu, "-simulated") > cpu);
    }
}
