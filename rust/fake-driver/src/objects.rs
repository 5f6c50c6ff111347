//! The driver's objects, which are never freed, and the dispatch table that each starts with.

use std::env;
use std::mem::offset_of;
use std::sync::{LazyLock, Mutex};

use opencl_sys::cl_icd::cl_icd_dispatch;

use crate::commands as c;
use crate::queries as q;

/// Any OpenCL object.
#[repr(C)]
pub struct Object {
    dispatch: &'static [usize; 256],
    /// A platform's description, or the name of the device that the object belongs to.
    pub name: String,
    pub devices: Vec<Handle>,
    /// A buffer's contents, or a kernel's or program's source.
    pub data: Mutex<Vec<u8>>,
    /// A buffer's destructor callbacks, each with its user data, oldest first.
    destructors: Mutex<Vec<(Destructor, usize)>>,
}

pub type Destructor = extern "C" fn(Handle, usize);

pub type Handle = &'static Object;

pub fn new(name: &str, data: Vec<u8>) -> Handle {
    with_devices(name, Vec::new(), data)
}

fn with_devices(name: &str, devices: Vec<Handle>, data: Vec<u8>) -> Handle {
    Box::leak(Box::new(Object {
        dispatch: &DISPATCH,
        name: name.to_owned(),
        devices,
        data: Mutex::new(data),
        destructors: Mutex::default(),
    }))
}

impl Object {
    pub fn data(&self) -> std::sync::MutexGuard<'_, Vec<u8>> {
        self.data.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn destructors(&self) -> std::sync::MutexGuard<'_, Vec<(Destructor, usize)>> {
        self.destructors.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}

pub static PLATFORMS: LazyLock<Vec<Handle>> = LazyLock::new(|| {
    let platform = |description: &str| {
        let devices = description
            .split(',')
            .filter(|name| !name.is_empty())
            .map(|name| new(name, Vec::new()));
        with_devices(description, devices.collect(), Vec::new())
    };
    env::var("FAKE_PLATFORMS").unwrap_or_default().split(';').map(platform).collect()
});

/// The event of every command but a launch. Those commands complete before their call returns.
pub static COMPLETED_EVENT: LazyLock<Handle> = LazyLock::new(|| new("completed", Vec::new()));

/// The functions at their places in `cl_icd_dispatch`.
static DISPATCH: LazyLock<[usize; 256]> = LazyLock::new(|| {
    let mut table = [0; 256];
    macro_rules! set {
        ($($entry:ident: $function:path,)*) => {
            $(table[offset_of!(cl_icd_dispatch, $entry) / size_of::<usize>()] =
                $function as *const () as usize;)*
        };
    }
    set! {
        clGetPlatformInfo: q::platform_info,
        clGetDeviceIDs: q::device_ids,
        clGetDeviceInfo: q::device_info,
        clCreateContext: c::create_context,
        clReleaseContext: c::release,
        clCreateCommandQueue: c::create_queue,
        clRetainCommandQueue: c::release,
        clReleaseCommandQueue: c::release,
        clCreateBuffer: c::create_buffer,
        clReleaseMemObject: c::release_buffer,
        clSetMemObjectDestructorCallback: c::set_destructor,
        clCreateProgramWithSource: c::create_program,
        clReleaseProgram: c::release,
        clBuildProgram: c::build_program,
        clGetProgramBuildInfo: q::build_info,
        clCreateKernel: c::create_kernel,
        clReleaseKernel: c::release,
        clSetKernelArg: c::set_argument,
        clGetKernelInfo: q::kernel_info,
        clGetKernelWorkGroupInfo: q::work_group_info,
        clWaitForEvents: c::wait,
        clGetEventInfo: q::event_info,
        clRetainEvent: c::retain_event,
        clReleaseEvent: c::release,
        clFlush: c::flush,
        clFinish: c::finish,
        clEnqueueReadBuffer: c::read,
        clEnqueueWriteBuffer: c::write,
        clEnqueueCopyBuffer: c::copy,
        clEnqueueMapBuffer: c::map,
        clEnqueueNDRangeKernel: c::launch,
        clEnqueueMarker: c::marker,
        clGetExtensionFunctionAddress: crate::clGetExtensionFunctionAddress,
    }
    table
});
