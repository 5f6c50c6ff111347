//! A device whose kernels can read images but not write them, as `FAKE_GPU_IMAGES=read-only` asks.

use std::env;
use std::ffi::c_void;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use super::created;
use super::real::real;

pub fn install(table: &mut cl_icd_dispatch) {
    if env::var("FAKE_GPU_IMAGES").as_deref() == Ok("read-only") {
        table.clGetSupportedImageFormats = Some(formats);
        table.clCreateImage = Some(create);
    }
}

unsafe extern "C" fn formats(
    context: cl_context,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    room: cl_uint,
    to: *mut cl_image_format,
    count: *mut cl_uint,
) -> cl_int {
    if flags & CL_MEM_READ_ONLY != 0 {
        // SAFETY: the caller's arguments are passed on unchanged.
        return unsafe { real!(clGetSupportedImageFormats(context, flags, kind, room, to, count)) };
    }
    if room == 0 && !to.is_null() {
        return CL_INVALID_VALUE;
    }
    // SAFETY: `count` is null or writable.
    if let Some(count) = unsafe { count.as_mut() } {
        *count = 0;
    }
    CL_SUCCESS
}

unsafe extern "C" fn create(
    context: cl_context,
    flags: cl_mem_flags,
    format: *const cl_image_format,
    shape: *const cl_image_desc,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    // SAFETY: the caller's arguments are passed on unchanged.
    unsafe {
        if flags & CL_MEM_READ_ONLY == 0 {
            return created(Err(CL_IMAGE_FORMAT_NOT_SUPPORTED), status);
        }
        real!(clCreateImage(context, flags, format, shape, host, status))
    }
}
