//! The entry points for platforms and devices, which have no references to count.

use std::ffi::c_void;
use std::ptr;

use anyhow::Result;

use super::call::{call, query, read_list};
use super::cl::{CL_DEVICE_NOT_FOUND, CL_DEVICE_TYPE_ALL};
use super::info::Info;
use crate::error::Fault;

/// A `cl_platform_id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PlatformId(usize);

/// A `cl_device_id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DeviceId(usize);

impl PlatformId {
    /// Lists the installed platforms. The first call loads their drivers.
    pub(crate) fn all() -> Result<Vec<Self>> {
        let ids = read_list(ptr::null_mut(), |room, ids, count| {
            call!(clGetPlatformIDs(room, ids, count))
        })?;
        Ok(ids.into_iter().map(|id| Self(id.expose_provenance())).collect())
    }

    pub(crate) fn devices(self) -> Result<Vec<DeviceId>> {
        let listed = read_list(ptr::null_mut(), |room, ids, count| {
            call!(clGetDeviceIDs(self.raw(), CL_DEVICE_TYPE_ALL, room, ids, count))
        });
        match listed {
            Err(error) if Fault::code_of(&error) == Some(CL_DEVICE_NOT_FOUND) => Ok(Vec::new()),
            ids => Ok(ids?.into_iter().map(|id| DeviceId(id.expose_provenance())).collect()),
        }
    }

    pub(crate) fn info(self, property: u32) -> Result<Info> {
        query!(clGetPlatformInfo(self.raw(), property))
    }

    pub(crate) fn address(self) -> usize {
        self.0
    }

    fn raw(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0)
    }
}

impl DeviceId {
    pub(crate) fn info(self, property: u32) -> Result<Info> {
        query!(clGetDeviceInfo(self.raw(), property))
    }

    /// Makes sub-devices, which are never released.
    ///
    /// # Safety
    /// It needs OpenCL 1.2, and `properties` is a list that ends as OpenCL says.
    pub(crate) unsafe fn partition(self, properties: &[isize]) -> Result<Vec<Self>> {
        let ids = read_list(ptr::null_mut(), |room, ids, count| {
            call!(clCreateSubDevices(self.raw(), properties.as_ptr(), room, ids, count))
        })?;
        Ok(ids.into_iter().map(|id| Self(id.expose_provenance())).collect())
    }

    pub(crate) fn address(self) -> usize {
        self.0
    }

    pub(super) fn raw(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0)
    }

    pub(super) fn raw_list(devices: &[Self]) -> Vec<*mut c_void> {
        devices.iter().map(|device| device.raw()).collect()
    }
}
