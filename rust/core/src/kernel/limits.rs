//! What a kernel needs and allows on a device, and what a driver's quirks make it refuse.

use anyhow::Result;

use crate::device::Device;
use crate::device::quirks::Quirk;
use crate::driver::Info;
use crate::driver::cl::*;
use crate::program::{Parameter, Signature, Type};
use crate::{driver, fail};

/// The longest name that a driver with [`Quirk::ShortKernelNames`] takes.
const MAX_NAME: usize = 200;
/// The most private memory that a driver with [`Quirk::KernelsOnWaiters`] may take from a caller's
/// stack. That is a quarter of a Java thread's.
const MAX_ON_CALLERS_STACK: u64 = 256 << 10;

/// What a kernel needs and allows on one device.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The largest work-group that the driver vouches for.
    pub max_group_size: u64,
    /// Work-groups of a multiple of this size use the device best.
    pub group_size_multiple: u64,
    /// Its `reqd_work_group_size`.
    pub required_local: Option<[usize; 3]>,
    /// Bytes of `local` variables, without the arguments.
    pub local_memory: u64,
    /// Bytes of private memory for each work-item.
    pub private_memory: u64,
}

impl Limits {
    pub(super) fn query(kernel: &driver::Kernel, device: &Device) -> Result<Self> {
        let properties = [
            CL_KERNEL_WORK_GROUP_SIZE,
            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
            CL_KERNEL_LOCAL_MEM_SIZE,
            CL_KERNEL_PRIVATE_MEM_SIZE,
        ];
        let [group, multiple, required, local, private] =
            kernel.work_group_info(device.id, properties);
        let optional = |info: Result<Info>| info.and_then(|info| info.number()).unwrap_or(0);
        let private_memory = optional(private);
        if let Some(limit) = device.quirks.max_private_memory().filter(|max| private_memory > *max)
        {
            fail!(
                Unsupported,
                "a kernel needs {private_memory} bytes of private memory, but {} can give it {limit}; \
                 keep large arrays in a buffer, or raise ulimit -s",
                device.quirks.driver_name
            );
        }
        if device.quirks.has(Quirk::KernelsOnWaiters) && private_memory > MAX_ON_CALLERS_STACK {
            driver::waiting::use_deep_stacks();
        }
        Ok(Self {
            max_group_size: group?.number()?,
            group_size_multiple: optional(multiple).max(1),
            required_local: match required?.sizes()[..] {
                [x, y, z] if x > 0 => Some([x as usize, y as usize, z as usize]),
                _ => None,
            },
            local_memory: local?.number()?,
            private_memory,
        })
    }
}

/// Refuses a kernel that is valid OpenCL, but that the device's driver would crash on or misread.
pub(super) fn check_quirks(signature: &Signature, device: &Device) -> Result<()> {
    let (quirks, driver) = (device.quirks, device.quirks.driver_name);
    if quirks.has(Quirk::NoImageTypedefs)
        && let Some(index) = signature.parameters.iter().position(is_behind_typedef)
    {
        fail!(
            Unsupported,
            "{} is an image or a sampler behind a typedef, which {driver} misreads; write the type out",
            signature.argument(index)
        );
    }
    let length = signature.name.len();
    if quirks.has(Quirk::ShortKernelNames) && length > MAX_NAME {
        fail!(
            Unsupported,
            "a kernel's name has {length} letters, but {driver} can take {MAX_NAME}"
        );
    }
    Ok(())
}

fn is_behind_typedef(Parameter { resolved, type_name, .. }: &Parameter) -> bool {
    match resolved {
        Type::Image => !(type_name.contains("image") && type_name.ends_with("_t")),
        Type::Sampler => Type::named(type_name).is_none(),
        _ => false,
    }
}
