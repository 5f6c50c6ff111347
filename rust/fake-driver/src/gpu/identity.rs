//! What the fake GPU says it is. It lists PoCL's CPU devices as GPUs, and hides all other drivers,
//! since the rest of the layer relies on kernels working in the host's memory.

use std::ffi::c_void;
use std::ptr;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use super::buffers::ALIGNMENT;
use super::real::real;
use super::{PERSONALITY, Personality};
use crate::queries::{answer, give, int, longs, text};

const POCL: &[u8] = b"Portable Computing Language\0";

struct Names {
    platform: &'static str,
    vendor: &'static str,
    device: &'static str,
}

fn names() -> Names {
    match *PERSONALITY {
        Personality::Generic => {
            Names { platform: "Fake platform", vendor: "Fake", device: "Fake generic GPU" }
        }
        Personality::Nvidia => Names {
            platform: "NVIDIA CUDA",
            vendor: "NVIDIA Corporation",
            device: "Fake NVIDIA GPU",
        },
    }
}

pub fn install(table: &mut cl_icd_dispatch) {
    table.clGetPlatformIDs = Some(platform_ids);
    table.clGetPlatformInfo = Some(platform_info);
    table.clGetDeviceIDs = Some(device_ids);
    table.clGetDeviceInfo = Some(device_info);
}

fn pocl_platforms() -> Vec<cl_platform_id> {
    let mut count = 0;
    // SAFETY: only the count is asked for.
    unsafe { real!(clGetPlatformIDs(0, ptr::null_mut(), &raw mut count)) };
    let mut platforms = vec![ptr::null_mut(); count as usize];
    // SAFETY: the vector has room for `count` platforms.
    unsafe { real!(clGetPlatformIDs(count, platforms.as_mut_ptr(), ptr::null_mut())) };
    platforms.retain(|&platform| {
        let mut name = [0u8; POCL.len()];
        let (room, to) = (name.len(), name.as_mut_ptr().cast());
        // SAFETY: the platform is the loader's, and a name that doesn't fit is refused.
        unsafe { real!(clGetPlatformInfo(platform, CL_PLATFORM_NAME, room, to, ptr::null_mut())) };
        name == POCL
    });
    platforms
}

unsafe extern "C" fn platform_ids(
    room: cl_uint,
    to: *mut cl_platform_id,
    count: *mut cl_uint,
) -> cl_int {
    let platforms = pocl_platforms();
    // SAFETY: `count` is null or writable.
    give(&platforms, room as usize, to, unsafe { count.as_mut() });
    if platforms.is_empty() { CL_PLATFORM_NOT_FOUND_KHR } else { CL_SUCCESS }
}

unsafe extern "C" fn platform_info(
    platform: cl_platform_id,
    property: cl_platform_info,
    room: usize,
    to: *mut c_void,
    size: *mut usize,
) -> cl_int {
    let value = match property {
        CL_PLATFORM_NAME => text(names().platform),
        CL_PLATFORM_VENDOR => text(names().vendor),
        // SAFETY: the caller's arguments are passed on unchanged.
        _ => return unsafe { real!(clGetPlatformInfo(platform, property, room, to, size)) },
    };
    // SAFETY: `size` is null or writable.
    answer(value, room, to.cast(), unsafe { size.as_mut() })
}

unsafe extern "C" fn device_ids(
    platform: cl_platform_id,
    types: cl_device_type,
    room: cl_uint,
    to: *mut cl_device_id,
    count: *mut cl_uint,
) -> cl_int {
    if types & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT) == 0 {
        return CL_DEVICE_NOT_FOUND;
    }
    // SAFETY: the caller's pointers are passed on unchanged.
    unsafe { real!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, room, to, count)) }
}

unsafe extern "C" fn device_info(
    device: cl_device_id,
    property: cl_device_info,
    room: usize,
    to: *mut c_void,
    size: *mut usize,
) -> cl_int {
    let value = match property {
        CL_DEVICE_TYPE => longs(&[CL_DEVICE_TYPE_GPU]),
        CL_DEVICE_NAME => text(names().device),
        CL_DEVICE_VENDOR => text(names().vendor),
        CL_DEVICE_HOST_UNIFIED_MEMORY => int(CL_FALSE),
        CL_DEVICE_MEM_BASE_ADDR_ALIGN => int(ALIGNMENT as u32 * u8::BITS),
        // SAFETY: the caller's arguments are passed on unchanged.
        _ => return unsafe { real!(clGetDeviceInfo(device, property, room, to, size)) },
    };
    // SAFETY: `size` is null or writable.
    answer(value, room, to.cast(), unsafe { size.as_mut() })
}
