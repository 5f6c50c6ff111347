//! Natives of `CLObjectCode`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::device::Device;
use clu_core::program::ObjectCode;
use clu_jni_macros::native;

use super::device;

#[native("CLObjectCode")]
fn link_library(parts: Vec<Arc<ObjectCode>>) -> Result<Arc<ObjectCode>> {
    ObjectCode::library(&parts)
}

#[native("CLObjectCode")]
fn name_of(code: Arc<ObjectCode>) -> Result<String> {
    Ok(code.name().to_owned())
}

#[native("CLObjectCode")]
fn devices_of(code: Arc<ObjectCode>) -> Result<Vec<i64>> {
    Ok(device::ids_of(code.devices()))
}

#[native("CLObjectCode")]
fn log_of(code: Arc<ObjectCode>, device: Arc<Device>) -> Result<String> {
    code.log(&device).map(str::to_owned)
}

#[native("CLObjectCode")]
fn binary_of(code: Arc<ObjectCode>, device: Arc<Device>) -> Result<Vec<u8>> {
    code.binary(&device)
}
