//! Natives of `CLDevice`, which knows a device by its place among all devices.

use anyhow::{Context, Result};
use clu_core::device::{Device, Feature};
use clu_core::{platform, preference};
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::{java, unsigned};
use crate::guard::guard;

pub fn by_id(id: i32) -> Result<&'static Device> {
    platform::devices().nth(unsigned(id)?).context("no such device")
}

pub fn by_ids(ids: &[i32]) -> Result<Vec<&'static Device>> {
    ids.iter().map(|id| by_id(*id)).collect()
}

pub fn id_of(device: &Device) -> i32 {
    platform::devices().take_while(|other| *other != device).count() as i32
}

pub fn ids_of(devices: &[&Device]) -> Vec<i32> {
    devices.iter().map(|device| id_of(device)).collect()
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn choose<'local>(env: &mut JNIEnv<'local>, selector: Option<String>) -> i32 {
    guard(env, |_| {
        selector
            .map_or_else(preference::strongest, |selector| preference::find(&selector))
            .map(id_of)
    })
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn locate<'local>(env: &mut JNIEnv<'local>, platform: i32, index: i32) -> i32 {
    guard(env, |_| preference::at(platform, index).map(id_of))
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn name<'local>(env: &mut JNIEnv<'local>, id: i32) -> JObject<'local> {
    guard(env, |env| java(env, by_id(id)?.name.as_str()))
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn typeName<'local>(env: &mut JNIEnv<'local>, id: i32) -> JObject<'local> {
    guard(env, |env| java(env, by_id(id)?.kind.word().to_uppercase()))
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn version<'local>(env: &mut JNIEnv<'local>, id: i32, of_language: bool) -> i32 {
    guard(env, |_| {
        by_id(id).map(|device| if of_language { device.c_version() } else { device.version } as i32)
    })
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn listsExtension<'local>(env: &mut JNIEnv<'local>, id: i32, name: String) -> bool {
    guard(env, |_| Ok(by_id(id)?.has_extension(&name)))
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn text<'local>(env: &mut JNIEnv<'local>, id: i32, property: i32) -> JObject<'local> {
    guard(env, |env| java(env, by_id(id)?.info(property as u32)?.text()))
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn number<'local>(env: &mut JNIEnv<'local>, id: i32, property: i32) -> i64 {
    guard(env, |_| Ok(by_id(id)?.info(property as u32)?.number()? as i64))
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn hasFeature<'local>(env: &mut JNIEnv<'local>, id: i32, feature: i32) -> bool {
    guard(env, |_| Ok(by_id(id)?.supports(Feature::ALL[unsigned(feature)?])))
}

#[jni(package = "dev.clu", class = "CLDevice")]
fn raw<'local>(env: &mut JNIEnv<'local>, id: i32) -> i64 {
    guard(env, |_| Ok(by_id(id)?.raw().expose_provenance() as i64))
}
