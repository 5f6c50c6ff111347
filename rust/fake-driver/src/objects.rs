//! The driver's objects, which are never freed, and the dispatch table that each starts with.

use std::env;
use std::sync::{LazyLock, Mutex};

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
}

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
    }))
}

impl Object {
    pub fn data(&self) -> std::sync::MutexGuard<'_, Vec<u8>> {
        self.data.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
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

/// The functions at their places in `cl_icd_dispatch`.
static DISPATCH: LazyLock<[usize; 256]> = LazyLock::new(|| {
    let functions: [(usize, *const ()); 29] = [
        (1, q::platform_info as _),
        (2, q::device_ids as _),
        (3, q::device_info as _),
        (4, c::create_context as _),
        (7, c::release as _),
        (9, c::create_queue as _),
        (10, c::release as _),
        (11, c::release as _),
        (14, c::create_buffer as _),
        (18, c::release as _),
        (26, c::create_program as _),
        (29, c::release as _),
        (30, c::build_program as _),
        (33, q::build_info as _),
        (34, c::create_kernel as _),
        (37, c::release as _),
        (38, c::set_argument as _),
        (39, q::kernel_info as _),
        (40, q::work_group_info as _),
        (41, c::wait as _),
        (42, q::event_info as _),
        (44, c::release as _),
        (46, c::flush as _),
        (47, c::finish as _),
        (48, c::read as _),
        (49, c::write as _),
        (56, c::map as _),
        (59, c::launch as _),
        (65, crate::clGetExtensionFunctionAddress as _),
    ];
    let mut table = [0; 256];
    for (index, function) in functions {
        table[index] = function as usize;
    }
    table
});
