//! Natives of `CLPlatform`, which knows a platform by its index.

use anyhow::{Context, Result};
use clu_core::platform::{self, Platform};
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::{java, unsigned};
use crate::guard::guard;

pub fn at(index: i32) -> Result<&'static Platform> {
    platform::all().get(unsigned(index)?).context("no such platform")
}

#[jni(package = "dev.clu", class = "CLPlatform")]
fn deviceCounts<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| {
        java(
            env,
            platform::all()
                .iter()
                .map(|platform| platform.devices.len() as i32)
                .collect::<Vec<_>>(),
        )
    })
}

#[jni(package = "dev.clu", class = "CLPlatform")]
fn name<'local>(env: &mut JNIEnv<'local>, index: i32) -> JObject<'local> {
    guard(env, |env| java(env, at(index)?.name.as_str()))
}

#[jni(package = "dev.clu", class = "CLPlatform")]
fn text<'local>(env: &mut JNIEnv<'local>, index: i32, property: i32) -> JObject<'local> {
    guard(env, |env| java(env, at(index)?.info(property as u32)?.text()))
}

#[jni(package = "dev.clu", class = "CLPlatform")]
fn number<'local>(env: &mut JNIEnv<'local>, index: i32, property: i32) -> i64 {
    guard(env, |_| Ok(at(index)?.info(property as u32)?.number()? as i64))
}

#[jni(package = "dev.clu", class = "CLPlatform")]
fn raw<'local>(env: &mut JNIEnv<'local>, index: i32) -> i64 {
    guard(env, |_| Ok(at(index)?.raw().expose_provenance() as i64))
}
