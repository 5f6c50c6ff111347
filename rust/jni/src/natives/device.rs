//! Natives of `CLDevice`.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use clu_core::device::{Device, DeviceType, Feature, preference};
use clu_core::sync::{Mutex, Rank};
use clu_jni_macros::native;

use crate::bridge::handle;
use crate::bridge::objects::java_enum;

java_enum!(DeviceType = "CLDevice$Type" { Cpu, Gpu, Accelerator, Custom });
java_enum!(Feature = "CLDevice$Feature" { Double, Half, Images, Spirv, SubGroups, CoarseSvm, FineSvm, SvmAtomics });

/// Java has one object for each device, so each has one id, which is never released.
static IDS: Mutex<BTreeMap<usize, i64>> = Mutex::new(Rank::Leaf, BTreeMap::new());

/// Returns the id by which Java knows `device`, or 0 for none.
pub fn id_of<'a>(device: impl Into<Option<&'a Arc<Device>>>) -> i64 {
    let Some(device) = device.into() else { return 0 };
    let known = IDS.lock().get(&device.address()).copied();
    known.unwrap_or_else(|| {
        // Of two threads that come here at once, one leaves an id unused.
        let id = handle::insert(device.clone());
        *IDS.lock().entry(device.address()).or_insert(id)
    })
}

pub fn ids_of<'a>(devices: impl IntoIterator<Item = &'a Arc<Device>>) -> Vec<i64> {
    devices.into_iter().map(id_of).collect()
}

#[native("CLDevice")]
fn choose(selector: Option<String>) -> Result<i64> {
    let chosen =
        selector.map_or_else(preference::strongest, |selector| preference::find(&selector));
    Ok(id_of(&chosen?))
}

#[native("CLDevice")]
fn locate(platform_index: i32, device_index: i32) -> Result<i64> {
    Ok(id_of(&preference::at(platform_index, device_index)?))
}

#[native("CLDevice")]
fn name(device: Arc<Device>) -> Result<String> {
    Ok(device.name.clone())
}

#[native("CLDevice")]
fn kind(device: Arc<Device>) -> Result<DeviceType> {
    Ok(device.kind)
}

#[native("CLDevice")]
fn version(device: Arc<Device>, of_language: bool) -> Result<u32> {
    Ok(if of_language { device.c_version() } else { device.version })
}

#[native("CLDevice")]
fn lists_extension(device: Arc<Device>, name: String) -> Result<bool> {
    Ok(device.has_extension(&name))
}

#[native("CLDevice")]
fn lists_quirk(device: Arc<Device>, name: String) -> Result<bool> {
    Ok(device.quirks.iter().any(|quirk| quirk.name() == name))
}

#[native("CLDevice")]
fn has_feature(device: Arc<Device>, feature: Feature) -> Result<bool> {
    Ok(device.supports(feature))
}

#[native("CLDevice")]
fn text(device: Arc<Device>, property: u32) -> Result<String> {
    device.info(property)?.checked_text()
}

#[native("CLDevice")]
fn number(device: Arc<Device>, property: u32) -> Result<u64> {
    device.info(property)?.number()
}

#[native("CLDevice")]
fn bytes(device: Arc<Device>, property: u32) -> Result<Vec<u8>> {
    Ok(device.info(property)?.into_bytes())
}

#[native("CLDevice")]
fn divide(device: Arc<Device>, units: Vec<i64>) -> Result<Vec<i64>> {
    let units: Vec<_> = units.into_iter().map(|count| count.try_into().unwrap_or(0)).collect();
    Ok(ids_of(&device.partition(&units)?))
}
