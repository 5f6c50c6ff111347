//! A device, with the limits that launches and allocations are checked against.

use std::fmt;
use std::sync::atomic::AtomicU64;

use anyhow::Result;
use opencl3::device::*;

use crate::error::Called;
use crate::fail;
use crate::info::{Info, parse_version};
use crate::platform::{self, Platform};

/// What kind of processor a device is, from the least to the most preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeviceType {
    /// Runs only built-in kernels.
    Custom,
    /// The host's processor.
    Cpu,
    /// An FPGA, a DSP or the like.
    Accelerator,
    /// A graphics processor.
    Gpu,
}

impl DeviceType {
    /// The lower-case word that selects this type.
    pub fn word(self) -> &'static str {
        match self {
            Self::Custom => "custom",
            Self::Cpu => "cpu",
            Self::Accelerator => "accelerator",
            Self::Gpu => "gpu",
        }
    }
}

/// Something that only some devices can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    /// Arithmetic on `double`.
    Double,
    /// Arithmetic on `half`.
    Half,
    /// Images and samplers.
    Images,
    /// Programs from SPIR-V.
    Spirv,
}

impl Feature {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Double, Self::Half, Self::Images, Self::Spirv];
}

/// One device. Devices live as long as the process, so they are passed as `&'static`.
#[derive(Debug)]
pub struct Device {
    id: opencl3::device::Device,
    /// The platform's index, and the device's index in it.
    pub position: (usize, usize),
    /// The name that the driver gives it.
    pub name: String,
    /// What kind of processor it is.
    pub kind: DeviceType,
    /// The OpenCL version, as 120 for 1.2.
    pub version: u32,
    pub(crate) shares_host_memory: bool,
    pub(crate) max_group_size: u64,
    pub(crate) max_local_sizes: Vec<u64>,
    pub(crate) max_global_size: u64,
    pub(crate) local_memory: u64,
    pub(crate) global_memory: u64,
    pub(crate) max_allocation: u64,
    /// The bytes in live buffers, over all contexts.
    pub(crate) held: AtomicU64,
}

impl Device {
    /// A limit that the driver won't tell is taken as absent, and left for the driver to enforce.
    pub(crate) fn describe(platform: usize, index: usize, id: cl_device_id) -> Self {
        let info = |property| get_device_data(id, property).ok().map(Info);
        let number = |property| info(property)?.number().ok();
        let limit = |property| number(property).unwrap_or(u64::MAX);
        let kind = match number(CL_DEVICE_TYPE).unwrap_or(0) {
            bits if bits & CL_DEVICE_TYPE_GPU != 0 => DeviceType::Gpu,
            bits if bits & CL_DEVICE_TYPE_CPU != 0 => DeviceType::Cpu,
            bits if bits & CL_DEVICE_TYPE_ACCELERATOR != 0 => DeviceType::Accelerator,
            _ => DeviceType::Custom,
        };
        Self {
            id: id.into(),
            position: (platform, index),
            name: info(CL_DEVICE_NAME).map_or_else(|| "unnamed device".into(), |name| name.text()),
            kind,
            version: parse_version(
                &info(CL_DEVICE_VERSION).map(|version| version.text()).unwrap_or_default(),
            ),
            shares_host_memory: kind == DeviceType::Cpu
                || number(CL_DEVICE_HOST_UNIFIED_MEMORY) == Some(1),
            max_group_size: limit(CL_DEVICE_MAX_WORK_GROUP_SIZE),
            max_local_sizes: info(CL_DEVICE_MAX_WORK_ITEM_SIZES)
                .map(|sizes| sizes.sizes())
                .unwrap_or_default(),
            max_global_size: if number(CL_DEVICE_ADDRESS_BITS) == Some(32) {
                u32::MAX.into()
            } else {
                i64::MAX as u64
            },
            local_memory: limit(CL_DEVICE_LOCAL_MEM_SIZE),
            global_memory: limit(CL_DEVICE_GLOBAL_MEM_SIZE),
            max_allocation: limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            held: AtomicU64::new(0),
        }
    }

    /// The driver's handle.
    pub fn raw(&self) -> cl_device_id {
        self.id.id()
    }

    /// The driver that it belongs to.
    pub fn platform(&self) -> &'static Platform {
        &platform::all()[self.position.0]
    }

    /// Any `CL_DEVICE_*` property.
    pub fn info(&self, property: u32) -> Result<Info> {
        get_device_data(self.raw(), property).map(Info).called("clGetDeviceInfo")
    }

    /// A text property, or nothing if the driver won't tell.
    pub(crate) fn text(&self, property: u32) -> String {
        self.info(property).map(|info| info.text()).unwrap_or_default()
    }

    /// A numeric property, or 0 if the driver won't tell.
    pub(crate) fn number(&self, property: u32) -> u64 {
        self.info(property).and_then(|info| info.number()).unwrap_or(0)
    }

    /// The OpenCL C version, as 120 for 1.2.
    pub fn c_version(&self) -> u32 {
        parse_version(&self.text(CL_DEVICE_OPENCL_C_VERSION))
    }

    /// Whether the device lists an extension of exactly this name.
    pub fn has_extension(&self, name: &str) -> bool {
        self.text(CL_DEVICE_EXTENSIONS).split_whitespace().any(|extension| extension == name)
    }

    /// Whether it has `feature`.
    pub fn supports(&self, feature: Feature) -> bool {
        match feature {
            // OpenCL 1.2 made doubles an optional core feature, with no extension to list.
            Feature::Double if self.version < 120 => self.has_extension("cl_khr_fp64"),
            Feature::Double => self.number(CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
            Feature::Half => self.has_extension("cl_khr_fp16"),
            Feature::Images => self.number(CL_DEVICE_IMAGE_SUPPORT) != 0,
            Feature::Spirv => {
                self.version >= 210 && self.text(CL_DEVICE_IL_VERSION).contains("SPIR-V")
            }
        }
    }

    /// Whether it can compile and run kernels now.
    pub fn is_usable(&self) -> bool {
        self.number(CL_DEVICE_AVAILABLE) != 0 && self.number(CL_DEVICE_COMPILER_AVAILABLE) != 0
    }

    /// Fails unless the driver is recent enough. The loader calls through an older driver's
    /// missing entry points without looking.
    pub fn require_version(&self, version: u32, feature: &str) -> Result<()> {
        if self.version < version {
            let dotted = |version: u32| format!("{}.{}", version / 100, version / 10 % 10);
            fail!(
                Unsupported,
                "{feature} needs OpenCL {}, but {} has {}",
                dotted(version),
                self.name,
                dotted(self.version)
            );
        }
        Ok(())
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{} {}", self.position.0, self.position.1, self.name)
    }
}
