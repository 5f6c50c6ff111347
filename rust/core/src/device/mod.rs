//! The installed platforms and their devices.
//!
//! [`discovery`] loads the drivers once and describes each device. A [`Device`] is then immutable:
//! it holds the limits that launches and allocations are checked against, and the [`quirks`] of its
//! driver, so that higher layers ask what a device needs and never who made it. Devices are shared
//! through `Arc`s and compared by the driver's handle, so one that discovery didn't list, such as
//! a sub-device, is just another `Device`.
//!
//! [`preference`] picks a device from those facts alone, and a [`budget`] counts the memory in use
//! on each.

pub(crate) mod budget;
pub mod discovery;
mod partition;
mod platform;
pub mod preference;
pub(crate) mod properties;
pub mod quirks;
mod registration;
pub(crate) mod version;

use std::fmt;
use std::sync::Arc;

use anyhow::Result;

use self::budget::Budget;
pub use self::platform::Platform;
use self::quirks::{Overrides, Quirks};
use self::version::{dotted, parse_version};
use crate::driver::cl::*;
use crate::driver::{DeviceId, Info};
use crate::fail;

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
    /// Returns the lower-case word that selects this type.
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
    /// Sub-groups, as OpenCL 2.1 has them.
    SubGroups,
    /// Shared virtual memory that the host must map.
    CoarseSvm,
    /// Shared virtual memory that the host may touch at any time.
    FineSvm,
    /// Atomic operations that the host and kernels share, in such memory.
    SvmAtomics,
}

/// A processor that runs kernels.
pub struct Device {
    pub(crate) id: DeviceId,
    /// The driver that it belongs to.
    pub platform: Arc<Platform>,
    /// Its place among its platform's devices, by which users refer to it.
    pub index: usize,
    /// The name that the driver gives it.
    pub name: String,
    /// What kind of processor it is.
    pub kind: DeviceType,
    /// The OpenCL version, as 120 for 1.2.
    pub version: u32,
    /// The faults of its driver that CLU works round.
    pub quirks: Quirks,
    pub(crate) shares_host_memory: bool,
    pub(crate) max_group_size: u64,
    pub(crate) max_local_sizes: Vec<u64>,
    pub(crate) max_global_size: u64,
    pub(crate) local_memory: u64,
    /// The bytes that the start of a buffer or a slice must be a multiple of.
    pub(crate) base_alignment: usize,
    pub(crate) budget: Arc<Budget>,
}

impl Device {
    /// Asks the driver about a device. A limit that it won't tell is taken as absent, and left for
    /// the driver to enforce.
    fn describe(platform: &Arc<Platform>, index: usize, id: DeviceId, forced: &Overrides) -> Self {
        let text = |property| id.info(property).ok().map(|info| info.text());
        let number = |property| id.info(property).and_then(|info| info.number()).ok();
        let limit = |property| number(property).unwrap_or(u64::MAX);
        let kind = match number(CL_DEVICE_TYPE).unwrap_or(0) {
            bits if bits & CL_DEVICE_TYPE_GPU != 0 => DeviceType::Gpu,
            bits if bits & CL_DEVICE_TYPE_CPU != 0 => DeviceType::Cpu,
            bits if bits & CL_DEVICE_TYPE_ACCELERATOR != 0 => DeviceType::Accelerator,
            _ => DeviceType::Custom,
        };
        let name = text(CL_DEVICE_NAME).unwrap_or_else(|| "unnamed device".into());
        let (memory, largest) =
            (limit(CL_DEVICE_GLOBAL_MEM_SIZE), limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
        let is_narrow = number(CL_DEVICE_ADDRESS_BITS) == Some(32);
        let alignment_bits = number(CL_DEVICE_MEM_BASE_ADDR_ALIGN).unwrap_or(0);
        Self {
            id,
            platform: platform.clone(),
            index,
            kind,
            version: parse_version(&text(CL_DEVICE_VERSION).unwrap_or_default()),
            quirks: Quirks::detect(&platform.name, kind == DeviceType::Cpu).with(forced),
            shares_host_memory: kind == DeviceType::Cpu
                || number(CL_DEVICE_HOST_UNIFIED_MEMORY) == Some(1),
            max_group_size: limit(CL_DEVICE_MAX_WORK_GROUP_SIZE),
            max_local_sizes: id
                .info(CL_DEVICE_MAX_WORK_ITEM_SIZES)
                .map(|sizes| sizes.sizes())
                .unwrap_or_default(),
            max_global_size: if is_narrow { u32::MAX.into() } else { i64::MAX as u64 },
            local_memory: limit(CL_DEVICE_LOCAL_MEM_SIZE),
            base_alignment: (alignment_bits as usize / 8).max(1),
            budget: Arc::new(Budget::new(&name, &label(platform, index, &name), memory, largest)),
            name,
        }
    }

    /// Returns the preferred device with other quirks, and a budget of its own.
    #[cfg(test)]
    pub(crate) fn for_test(quirks: &str) -> Arc<Self> {
        let real = preference::strongest().unwrap();
        Arc::new(Self::describe(&real.platform, real.index, real.id, &quirks.parse().unwrap()))
    }

    /// Returns the platform's index, and the device's index in it.
    pub fn position(&self) -> (usize, usize) {
        (self.platform.index, self.index)
    }

    /// Returns its `cl_device_id`, for other bindings.
    pub fn address(&self) -> usize {
        self.id.address()
    }

    /// Returns any `CL_DEVICE_*` property.
    pub fn info(&self, property: u32) -> Result<Info> {
        self.id.info(property)
    }

    /// Returns a text property, or nothing if the driver won't tell.
    pub(crate) fn text(&self, property: u32) -> String {
        self.info(property).map(|info| info.text()).unwrap_or_default()
    }

    /// Returns a numeric property, or 0 if the driver won't tell.
    pub(crate) fn number(&self, property: u32) -> u64 {
        self.info(property).and_then(|info| info.number()).unwrap_or(0)
    }

    /// Returns whether its events' times mean anything. A driver with no timer still gives some.
    pub(crate) fn has_timer(&self) -> bool {
        self.number(CL_DEVICE_PROFILING_TIMER_RESOLUTION) != 0
    }

    /// Returns the OpenCL C version, as 120 for 1.2.
    pub fn c_version(&self) -> u32 {
        parse_version(&self.text(CL_DEVICE_OPENCL_C_VERSION))
    }

    /// Returns whether the device lists an extension of exactly this name.
    pub fn has_extension(&self, name: &str) -> bool {
        self.text(CL_DEVICE_EXTENSIONS).split_whitespace().any(|extension| extension == name)
    }

    /// Returns whether the device has `feature`.
    pub fn supports(&self, feature: Feature) -> bool {
        let has_svm =
            |bits| self.version >= 200 && self.number(CL_DEVICE_SVM_CAPABILITIES) & bits == bits;
        match feature {
            // OpenCL 1.2 made doubles an optional core feature, with no extension to list.
            Feature::Double if self.version < 120 => self.has_extension("cl_khr_fp64"),
            Feature::Double => self.number(CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
            Feature::Half => self.has_extension("cl_khr_fp16"),
            Feature::Images => self.number(CL_DEVICE_IMAGE_SUPPORT) != 0,
            Feature::SubGroups => {
                self.version >= 210 && self.number(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0
            }
            Feature::CoarseSvm => has_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER),
            Feature::FineSvm => has_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER),
            Feature::SvmAtomics => has_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS),
            Feature::Spirv => {
                self.version >= 210 && self.text(CL_DEVICE_IL_VERSION).contains("SPIR-V")
            }
        }
    }

    /// Returns whether the device can compile and run kernels now.
    pub fn is_usable(&self) -> bool {
        self.number(CL_DEVICE_AVAILABLE) != 0 && self.number(CL_DEVICE_COMPILER_AVAILABLE) != 0
    }

    /// Fails unless the device can compile and link in separate steps.
    pub(crate) fn require_linker(&self) -> Result<()> {
        self.require_version(120, "compiling and linking in separate steps")?;
        if self.number(CL_DEVICE_LINKER_AVAILABLE) == 0 {
            fail!(Unsupported, "{} has no linker", self.name);
        }
        Ok(())
    }

    /// Fails unless the driver is recent enough. The loader calls through an older driver's
    /// missing entry points without looking.
    pub fn require_version(&self, version: u32, feature: &str) -> Result<()> {
        if self.version < version {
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
        self.id == other.id
    }
}

fn label(platform: &Platform, index: usize, name: &str) -> String {
    format!("{}:{index} {name}", platform.index)
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&label(&self.platform, self.index, &self.name))
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
