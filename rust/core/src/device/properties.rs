//! The properties of platforms and devices, decoded, for reports.

use anyhow::Result;
use serde_json::Value;

use super::{Device, Platform};
use crate::driver::Info;
use crate::driver::cl::*;

/// How a property's bytes are read and shown.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Text,
    Words,
    Number,
    Bytes,
    Flag,
    Sizes,
    /// The names of the bits, lowest first.
    Bits(&'static [&'static str]),
    /// The names of the values, from 0.
    Choice(&'static [&'static str]),
}

pub(crate) struct Property {
    /// The words of the constant's name, such as `MAX_COMPUTE_UNITS`.
    pub(crate) name: &'static str,
    pub(crate) format: Format,
    /// Null if the driver can't answer.
    pub(crate) value: Value,
}

type Row = (&'static str, u32, Format);

macro_rules! rows {
    ($($format:expr => [$($constant:ident),+ $(,)?]),+ $(,)?) => {
        &[$($((stringify!($constant), $constant, $format),)+)+]
    };
}

use Format::*;

const FP_CONFIG: Format = Bits(FP_BITS.split_at(7).0);
/// The last is defined for `float` alone.
const FP_BITS: &[&str] = &[
    "denorm",
    "inf_nan",
    "round_to_nearest",
    "round_to_zero",
    "round_to_inf",
    "fma",
    "soft_float",
    "correctly_rounded_divide_sqrt",
];

const PLATFORM: &[Row] = rows! {
    Text => [CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_VERSION, CL_PLATFORM_PROFILE],
    Words => [CL_PLATFORM_EXTENSIONS],
};

const DEVICE: &[Row] = rows! {
    Text => [CL_DEVICE_NAME, CL_DEVICE_VENDOR],
    Number => [CL_DEVICE_VENDOR_ID],
    Bits(&["default", "cpu", "gpu", "accelerator", "custom"]) => [CL_DEVICE_TYPE],
    Text => [CL_DEVICE_VERSION, CL_DRIVER_VERSION, CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_PROFILE],
    Flag => [CL_DEVICE_AVAILABLE, CL_DEVICE_COMPILER_AVAILABLE, CL_DEVICE_LINKER_AVAILABLE],
    Words => [CL_DEVICE_IL_VERSION, CL_DEVICE_EXTENSIONS],

    Number => [CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_MAX_CLOCK_FREQUENCY, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS],
    Sizes => [CL_DEVICE_MAX_WORK_ITEM_SIZES],
    Number => [CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_NUM_SUB_GROUPS, CL_DEVICE_PROFILING_TIMER_RESOLUTION],
    Bits(&["out_of_order_exec_mode_enable", "profiling_enable"]) => [CL_DEVICE_QUEUE_ON_HOST_PROPERTIES],

    Number => [CL_DEVICE_ADDRESS_BITS, CL_DEVICE_MEM_BASE_ADDR_ALIGN],
    Flag => [CL_DEVICE_ENDIAN_LITTLE, CL_DEVICE_HOST_UNIFIED_MEMORY, CL_DEVICE_ERROR_CORRECTION_SUPPORT],
    Bytes => [CL_DEVICE_GLOBAL_MEM_SIZE, CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE],
    Choice(&["none", "read_only_cache", "read_write_cache"]) => [CL_DEVICE_GLOBAL_MEM_CACHE_TYPE],
    Choice(&["none", "local", "global"]) => [CL_DEVICE_LOCAL_MEM_TYPE],
    Bytes => [CL_DEVICE_LOCAL_MEM_SIZE, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, CL_DEVICE_MAX_PARAMETER_SIZE, CL_DEVICE_PRINTF_BUFFER_SIZE],
    Number => [CL_DEVICE_MAX_CONSTANT_ARGS],

    Number => [
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT,
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT,
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT,
        CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF,
        CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
    ],
    Bits(FP_BITS) => [CL_DEVICE_SINGLE_FP_CONFIG],
    FP_CONFIG => [CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_DOUBLE_FP_CONFIG],

    Flag => [CL_DEVICE_IMAGE_SUPPORT],
    Number => [
        CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
        CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
        CL_DEVICE_MAX_READ_IMAGE_ARGS, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, CL_DEVICE_MAX_SAMPLERS,
    ],
};

pub(crate) fn of_platform(platform: &Platform) -> Vec<Property> {
    read(PLATFORM, |id| platform.info(id))
}

pub(crate) fn of_device(device: &Device) -> Vec<Property> {
    read(DEVICE, |id| device.info(id))
}

fn read(rows: &[Row], query: impl Fn(u32) -> Result<Info>) -> Vec<Property> {
    let property = |&(constant, id, format): &Row| Property {
        name: ["CL_DEVICE_", "CL_PLATFORM_", "CL_"]
            .iter()
            .find_map(|prefix| constant.strip_prefix(prefix))
            .unwrap_or(constant),
        format,
        value: query(id).and_then(|info| decode(&info, format)).unwrap_or_default(),
    };
    rows.iter().map(property).collect()
}

fn decode(info: &Info, format: Format) -> Result<Value> {
    Ok(match format {
        Text => info.text().into(),
        Words => info.text().split_whitespace().collect(),
        Number | Bytes => info.number()?.into(),
        Flag => (info.number()? != 0).into(),
        Sizes => info.sizes().into(),
        Choice(names) => names.get(info.number()? as usize).copied().into(),
        Bits(names) => {
            let bits = info.number()?;
            (0..)
                .zip(names)
                .filter(|(bit, _)| bits >> bit & 1 != 0)
                .map(|(_, name)| *name)
                .collect()
        }
    })
}
