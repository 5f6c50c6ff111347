//! A context: the devices of one platform that share buffers and programs.

use std::ptr;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use opencl3::context::context::{CL_CONTEXT_PLATFORM, create_context};
use opencl3::types::cl_context;
use parking_lot::RwLock;

use crate::device::Device;
use crate::driver::{Kind, Owned};
use crate::error::Called;
use crate::fail;
use crate::sharing::SharedExecutables;
use crate::staging::Staging;

/// An OpenCL context.
pub struct Context {
    /// First, so that it is freed while the context is alive.
    pub(crate) staging: Staging,
    /// Shared while the driver is given a command on memory, and held alone while NVIDIA's makes
    /// a [sub-buffer](crate::sub_buffer). It is the last lock that a command takes.
    pub(crate) gate: RwLock<()>,
    handle: Owned,
    devices: Vec<&'static Device>,
    pub(crate) executables: SharedExecutables,
}

impl Context {
    /// Opens `devices`. `properties` are id and value pairs; the platform's and a final 0 are optional.
    pub fn open(devices: Vec<&'static Device>, properties: &[i64]) -> Result<Arc<Self>> {
        let Some(first) = devices.first() else { fail!(Argument, "a context needs a device") };
        for (index, device) in devices.iter().enumerate() {
            if device.position.0 != first.position.0 {
                fail!(
                    Argument,
                    "{first} and {device} are on different platforms, so they can't share a context"
                );
            }
            if devices[..index].contains(device) {
                fail!(Argument, "{device} is listed twice");
            }
        }
        let properties = complete(properties, first.platform().raw() as isize)?;
        let ids: Vec<_> = devices.iter().map(|device| device.raw()).collect();
        let raw = create_context(&ids, properties.as_ptr(), None, ptr::null_mut())
            .called("clCreateContext")
            .with_context(|| format!("can't open {first}"))?;
        // SAFETY: the context was just created.
        let handle = unsafe { Owned::new(Kind::Context, raw) };
        Ok(Arc::new(Self {
            staging: Staging::default(),
            gate: RwLock::default(),
            handle,
            devices,
            executables: SharedExecutables::default(),
        }))
    }

    /// Its devices; there is at least one.
    pub fn devices(&self) -> &[&'static Device] {
        &self.devices
    }

    /// The driver's handle.
    pub fn raw(&self) -> cl_context {
        self.handle.raw()
    }

    pub(crate) fn require_member(&self, device: &Device) -> Result<()> {
        if !self.devices.contains(&device) {
            fail!(Argument, "{device} is not one of this context's devices");
        }
        Ok(())
    }
}

/// The list as the driver wants it: with the platform, and terminated.
fn complete(properties: &[i64], platform: isize) -> Result<Vec<isize>> {
    let mut list = vec![CL_CONTEXT_PLATFORM, platform];
    for (index, pair) in properties.chunks(2).enumerate() {
        match *pair {
            [0, ..] if properties[2 * index..].iter().all(|&value| value == 0) => break,
            [0, ..] => fail!(
                Argument,
                "context property {index} has id 0, which ends the list, but more follow it"
            ),
            [id, value] if id as isize == CL_CONTEXT_PLATFORM => {
                // The loader follows this pointer without checking it.
                if value != 0 && value as isize != platform {
                    fail!(
                        Argument,
                        "CL_CONTEXT_PLATFORM is {value:#x}, not the device's platform; leave it out and CLU adds it"
                    );
                }
            }
            [id, value] => list.extend([id as isize, value as isize]),
            _ => fail!(
                Argument,
                "context properties are id and value pairs, but id {:#x} has no value",
                pair[0]
            ),
        }
    }
    list.push(0);
    Ok(list)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLATFORM: i64 = CL_CONTEXT_PLATFORM as i64;

    #[test]
    fn the_platform_and_the_terminator_are_optional() {
        for given in [&[5, 0][..], &[5, 0, 0], &[PLATFORM, 77, 5, 0], &[5, 0, PLATFORM, 77, 0, 0]] {
            assert_eq!(complete(given, 77).unwrap(), [CL_CONTEXT_PLATFORM, 77, 5, 0, 0]);
        }
    }

    #[test]
    fn malformed_lists_are_refused() {
        for given in [&[5][..], &[0, 0, 5, 1], &[PLATFORM, 78]] {
            assert!(complete(given, 77).is_err(), "{given:?}");
        }
    }
}
