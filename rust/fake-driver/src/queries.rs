//! The `clGet*` functions. The loader passes valid pointers, as OpenCL defines them.

use crate::objects::{Handle, PLATFORMS};

const DEVICE_NOT_FOUND: i32 = -1;
const OUT_OF_RESOURCES: i32 = -5;
const OUT_OF_HOST_MEMORY: i32 = -6;
const INVALID_VALUE: i32 = -30;
const GPU: u64 = 4;

/// Copies `items` to where the caller wants them.
pub fn give<T: Copy, N: TryFrom<usize>>(
    items: &[T],
    room: usize,
    to: *mut T,
    count: Option<&mut N>,
) -> i32 {
    if let (Some(count), Ok(length)) = (count, items.len().try_into()) {
        *count = length;
    }
    if !to.is_null() {
        // SAFETY: the caller has room for `room` items.
        unsafe { to.copy_from(items.as_ptr(), items.len().min(room)) };
    }
    0
}

pub fn answer(value: Option<Vec<u8>>, room: usize, to: *mut u8, size: Option<&mut usize>) -> i32 {
    value.map_or(INVALID_VALUE, |value| give(&value, room, to, size))
}

pub fn text(text: &str) -> Option<Vec<u8>> {
    Some([text.as_bytes(), &[0]].concat())
}

pub fn int(value: u32) -> Option<Vec<u8>> {
    Some(value.to_ne_bytes().into())
}

pub fn longs(values: &[u64]) -> Option<Vec<u8>> {
    Some(values.iter().flat_map(|value| value.to_ne_bytes()).collect())
}

pub extern "C" fn platform_ids(room: u32, to: *mut Handle, count: Option<&mut u32>) -> i32 {
    crate::grab_signals("platforms");
    give(&PLATFORMS, room as usize, to, count)
}

pub extern "C" fn platform_info(
    _: Handle,
    property: u32,
    room: usize,
    to: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    let value = match property {
        0x900 => text("FULL_PROFILE"),
        0x901 => text("OpenCL 1.1 fake"),
        0x902 | 0x903 | 0x920 => text("Fake"),
        0x904 => text("cl_khr_icd"),
        _ => None,
    };
    answer(value, room, to, size)
}

pub extern "C" fn device_ids(
    platform: Handle,
    kind: u64,
    room: u32,
    to: *mut Handle,
    count: Option<&mut u32>,
) -> i32 {
    match &platform.devices[..] {
        _ if platform.name == "broken" => OUT_OF_HOST_MEMORY,
        devices if devices.is_empty() || kind & GPU == 0 => DEVICE_NOT_FOUND,
        devices => give(devices, room as usize, to, count),
    }
}

pub extern "C" fn device_info(
    device: Handle,
    property: u32,
    room: usize,
    to: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    let value = match property {
        0x1000 => longs(&[GPU]),                          // TYPE
        0x1002 | 0x100C => int(device.name.len() as u32), // MAX_COMPUTE_UNITS, MAX_CLOCK_FREQUENCY
        0x1004 | 0x1023 => longs(&[256]),                 // MAX_WORK_GROUP_SIZE, LOCAL_MEM_SIZE
        0x1010 | 0x101F => longs(&[256 << 20]),           // MAX_MEM_ALLOC_SIZE, GLOBAL_MEM_SIZE
        0x1027 | 0x1028 => int(1),                        // AVAILABLE, COMPILER_AVAILABLE
        0x102B => text(&device.name),                     // NAME
        0x102C => text("Fake"),                           // VENDOR
        0x102D => text(&std::env::var("FAKE_VERSION").unwrap_or_else(|_| "1.0".into())), // DRIVER_VERSION
        0x102F | 0x103D if device.name == "malformed" => text("v3"),
        0x102F => text("OpenCL 1.1 fake"), // VERSION
        0x103D => text("OpenCL C 1.1"),    // OPENCL_C_VERSION
        0x1030 => text(if device.name == "doubles" { "cl_khr_fp64" } else { "" }), // EXTENSIONS
        _ => None,
    };
    answer(value, room, to, size)
}

pub extern "C" fn build_info(
    program: Handle,
    _: Handle,
    _: u32,
    room: usize,
    to: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    answer(
        text(if program.name == "nocompile" { "internal compiler error" } else { "" }),
        room,
        to,
        size,
    )
}

/// Knows only `CL_KERNEL_NUM_ARGS`, which it takes from the first parameter list in the source.
pub extern "C" fn kernel_info(
    kernel: Handle,
    property: u32,
    room: usize,
    to: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    let source = String::from_utf8_lossy(&kernel.data()).into_owned();
    let parameters = source
        .split_once("kernel void")
        .and_then(|(_, rest)| rest.split(')').next())
        .unwrap_or_default();
    answer(int(parameters.split(',').count() as u32).filter(|_| property == 0x1191), room, to, size)
}

pub extern "C" fn work_group_info(
    _: Handle,
    _: Handle,
    property: u32,
    room: usize,
    to: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    let value = match property {
        0x11B0 => longs(&[64]),      // WORK_GROUP_SIZE
        0x11B1 => longs(&[0, 0, 0]), // COMPILE_WORK_GROUP_SIZE
        _ => longs(&[0]),
    };
    answer(value, room, to, size)
}

/// Answers every question with the execution status.
pub extern "C" fn event_info(
    event: Handle,
    _: u32,
    room: usize,
    to: *mut u8,
    size: Option<&mut usize>,
) -> i32 {
    let status = if event.name == "fail" { OUT_OF_RESOURCES } else { 0 };
    answer(int(status.cast_unsigned()), room, to, size)
}
