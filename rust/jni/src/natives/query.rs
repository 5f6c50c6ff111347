//! Natives of `CLQuery`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::device::Device;
use clu_core::kernel::Kernel;
use clu_core::program::Program;
use clu_core::{census, report};
use clu_jni_macros::{native, to_java};

use super::platform;
use crate::bridge::handle::OpenContext;

#[to_java("CLQuery$ObjectCount")]
struct ObjectCount {
    kind: String,
    count: u64,
}

#[native("CLQuery")]
fn object_counts() -> Result<Vec<ObjectCount>> {
    Ok(census::live_objects()
        .map(|(kind, count)| ObjectCount { kind: kind.into(), count })
        .collect())
}

#[native("CLQuery")]
fn of_everything() -> Result<String> {
    Ok(report::everything())
}

#[native("CLQuery")]
fn as_json() -> Result<String> {
    Ok(report::json())
}

#[native("CLQuery")]
fn of_platform(index: u32) -> Result<String> {
    Ok(report::platform(platform::at(index)?))
}

#[native("CLQuery")]
fn of_device(device: Arc<Device>) -> Result<String> {
    Ok(report::device(&device))
}

#[native("CLQuery")]
fn of_context(context: Arc<OpenContext>) -> Result<String> {
    Ok(report::context(&context.context))
}

#[native("CLQuery")]
fn of_program(program: Arc<Program>) -> Result<String> {
    report::program(&program)
}

#[native("CLQuery")]
fn of_build(program: Arc<Program>) -> Result<String> {
    report::build_log(&program)
}

#[native("CLQuery")]
fn of_kernel(kernel: Arc<Kernel>) -> Result<String> {
    report::kernel(&kernel)
}
