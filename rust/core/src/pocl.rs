//! What is valid OpenCL but crashes PoCL, or makes it misread, and so is refused there.

use anyhow::Result;

use crate::device::Device;
use crate::fail;
use crate::range::Range;
use crate::signature::{Parameter, Signature, Type};

/// It names files after a kernel, and aborts if the system won't have such a name.
const MAX_NAME: usize = 200;
/// It counts work-groups in 32 bits.
const MAX_GROUPS: u64 = u32::MAX as u64;

pub(crate) fn check_kernel(signature: &Signature, device: &Device) -> Result<()> {
    // It knows images and samplers by their types' names. Behind a typedef, it reads zeros from an
    // image and crashes on a sampler.
    let is_disguised = |parameter: &Parameter| match parameter.resolved {
        Type::Image => {
            !(parameter.type_name.contains("image") && parameter.type_name.ends_with("_t"))
        }
        Type::Sampler => Type::named(&parameter.type_name).is_none(),
        _ => false,
    };
    if !device.platform().is_pocl() {
        return Ok(());
    }
    if let Some(index) = signature.parameters.iter().position(is_disguised) {
        fail!(
            Unsupported,
            "{} is an image or a sampler behind a typedef, which PoCL misreads; write the type out",
            signature.argument(index)
        );
    }
    if signature.name.len() > MAX_NAME {
        fail!(
            Unsupported,
            "a kernel's name has {} letters, but PoCL can take {MAX_NAME}",
            signature.name.len()
        );
    }
    Ok(())
}

/// Without a local size, the groups may be single work-items.
#[inline]
pub(crate) fn check_range(range: &Range, items: u64, device: &Device) -> Result<()> {
    if items > MAX_GROUPS
        && items / range.group_size().unwrap_or(1).max(1) > MAX_GROUPS
        && device.platform().is_pocl()
    {
        fail!(
            Argument,
            "global size {} may be more than the {MAX_GROUPS} work-groups that PoCL can count; give a larger local size",
            range.show(range.global)
        );
    }
    Ok(())
}
