//! Natives of `CLPlatform`, which knows a platform by its index.

use anyhow::{Context as _, Result};
use clu_core::device::{Platform, discovery};
use clu_jni_macros::native;

use super::device;

pub fn at(index: u32) -> Result<&'static Platform> {
    Ok(discovery::platforms().get(index as usize).context("no such platform")?)
}

#[native("CLPlatform")]
fn count() -> Result<u32> {
    Ok(discovery::platforms().len() as u32)
}

#[native("CLPlatform")]
fn device_ids(index: u32) -> Result<Vec<i64>> {
    Ok(device::ids_of(discovery::devices_of(at(index)?)))
}

#[native("CLPlatform")]
fn name(index: u32) -> Result<String> {
    Ok(at(index)?.name.clone())
}

#[native("CLPlatform")]
fn text(index: u32, property: u32) -> Result<String> {
    at(index)?.info(property)?.checked_text()
}

#[native("CLPlatform")]
fn number(index: u32, property: u32) -> Result<u64> {
    at(index)?.info(property)?.number()
}

#[native("CLPlatform")]
fn driver_address(index: u32) -> Result<u64> {
    Ok(at(index)?.address() as u64)
}

#[native("CLPlatform")]
fn bytes(index: u32, property: u32) -> Result<Vec<u8>> {
    Ok(at(index)?.info(property)?.into_bytes())
}
