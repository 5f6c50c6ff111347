//! Natives of `CLKernel` and `Arguments`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::device::Device;
use clu_core::kernel::Kernel;
use clu_core::program::{Member, Parameter, Space, Type};
use clu_jni_macros::{native, to_java};
use jni::JNIEnv;

use super::device;
use crate::bridge::arguments::Packed;
use crate::bridge::objects::{JavaEnum, java_enum};

/// What a parameter holds or points to, apart from its lanes.
#[derive(Clone, Copy, PartialEq)]
#[rustfmt::skip]
enum BaseType {
    Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong, Half, Float, Double,
    Struct, Image, Sampler, Unsupported, Unknown,
}

java_enum!(BaseType = "internal/BaseType" {
    Char, Uchar, Short, Ushort, Int, Uint, Long, Ulong, Half, Float, Double,
    Struct, Image, Sampler, Unsupported, Unknown,
});
java_enum!(Space = "CLParameter$AddressSpace" { Private, Global, Constant, Local, Unknown });

#[to_java("CLParameter")]
struct JavaParameter {
    name: String,
    type_name: String,
    declaration: String,
    space: Space,
    base: BaseType,
    lanes: u32,
    size: u32,
    is_struct: bool,
    members: Vec<JavaMember>,
}

#[to_java("internal/StructMember")]
struct JavaMember {
    path: String,
    offset: u64,
    size: u64,
    base: BaseType,
    lanes: u32,
    element_size: u64,
}

impl From<&Member> for JavaMember {
    fn from(Member { path, offset, size, element }: &Member) -> Self {
        let (base, lanes) = base_and_lanes(element);
        let element_size = element.size().unwrap_or(*size) as u64;
        Self {
            path: path.clone(),
            offset: *offset as u64,
            size: *size as u64,
            base,
            lanes,
            element_size,
        }
    }
}

fn base_and_lanes(known: &Type) -> (BaseType, u32) {
    match known {
        Type::Number { scalar, lanes } => {
            let mut known = BaseType::VARIANTS.iter();
            let found = known.find(|(_, name)| name.eq_ignore_ascii_case(scalar));
            (found.map_or(BaseType::Unknown, |(base, _)| *base), *lanes as u32)
        }
        Type::Struct { .. } => (BaseType::Struct, 1),
        Type::Image => (BaseType::Image, 1),
        Type::Sampler => (BaseType::Sampler, 1),
        Type::Unsupported => (BaseType::Unsupported, 1),
        Type::Unknown => (BaseType::Unknown, 1),
    }
}

impl From<&Parameter> for JavaParameter {
    fn from(parameter: &Parameter) -> Self {
        let (base, lanes) = base_and_lanes(&parameter.resolved);
        let members = parameter.layout.iter().flat_map(|layout| &layout.members);
        Self {
            name: parameter.name.clone(),
            type_name: parameter.type_name.clone(),
            declaration: parameter.to_string(),
            space: parameter.space,
            base,
            lanes,
            size: parameter.element_size().unwrap_or(0) as u32,
            is_struct: base == BaseType::Struct || parameter.layout.is_some(),
            members: members.map(Into::into).collect(),
        }
    }
}

#[to_java("CLKernel$Limits")]
struct Limits {
    max_group_size: u64,
    group_size_multiple: u64,
    local_memory: u64,
    private_memory: u64,
}

#[native("CLKernel")]
fn parameters(kernel: Arc<Kernel>) -> Result<Vec<JavaParameter>> {
    Ok(kernel.signature().parameters.iter().map(Into::into).collect())
}

#[native("CLKernel")]
fn limits(kernel: Arc<Kernel>, device: Arc<Device>) -> Result<Limits> {
    let limits = kernel.limits(&device)?;
    Ok(Limits {
        max_group_size: limits.max_group_size,
        group_size_multiple: limits.group_size_multiple,
        local_memory: limits.local_memory,
        private_memory: limits.private_memory,
    })
}

#[native("CLKernel")]
fn sub_group_size(kernel: Arc<Kernel>, device: Arc<Device>, local: Vec<i64>) -> Result<u64> {
    let local: Vec<_> = local.into_iter().map(|size| size.try_into().unwrap_or(0)).collect();
    Ok(kernel.sub_group_size(&device, &local)? as u64)
}

#[native("CLKernel")]
fn required_local_size(kernel: Arc<Kernel>) -> Result<Vec<i64>> {
    let required = kernel.limits(&kernel.executable().devices()[0])?.required_local;
    Ok(required.into_iter().flatten().map(|size| size as i64).collect())
}

#[native("CLKernel")]
fn devices(kernel: Arc<Kernel>) -> Result<Vec<i64>> {
    Ok(device::ids_of(kernel.executable().devices()))
}

#[native("Arguments")]
fn apply<'j>(
    env: &mut JNIEnv<'j>,
    kernel: Arc<Kernel>,
    first: usize,
    packed: Packed<'j>,
    size: u32,
) -> Result<()> {
    packed.set(env, size, &kernel, first, |_| Ok(()))
}
