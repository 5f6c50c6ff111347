//! Natives of `CLQuery`.

use clu_core::driver::live_objects;
use clu_core::report;
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::{java, strings};
use crate::guard::guard;
use crate::kernel::JavaKernel;
use crate::{device, handle, platform};

#[jni(package = "dev.clu", class = "CLQuery")]
fn objectKinds<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| strings(env, &live_objects().map(|(kind, _)| kind).collect::<Vec<_>>()))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn objectCounts<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| java(env, live_objects().map(|(_, count)| count as i64).collect::<Vec<_>>()))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn ofEverything<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| java(env, report::everything()))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn asJson<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| java(env, report::json()))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn ofPlatform<'local>(env: &mut JNIEnv<'local>, index: i32) -> JObject<'local> {
    guard(env, |env| java(env, report::platform(platform::at(index)?)))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn ofDevice<'local>(env: &mut JNIEnv<'local>, id: i32) -> JObject<'local> {
    guard(env, |env| java(env, report::device(device::by_id(id)?)))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn ofContext<'local>(env: &mut JNIEnv<'local>, id: i64) -> JObject<'local> {
    guard(env, |env| java(env, report::context(&*handle::get(id)?)))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn ofProgram<'local>(env: &mut JNIEnv<'local>, id: i64) -> JObject<'local> {
    guard(env, |env| java(env, report::program(&*handle::get(id)?)?))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn ofBuild<'local>(env: &mut JNIEnv<'local>, id: i64) -> JObject<'local> {
    guard(env, |env| java(env, report::build_log(&*handle::get(id)?)?))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn ofKernel<'local>(env: &mut JNIEnv<'local>, id: i64) -> JObject<'local> {
    guard(env, |env| java(env, report::kernel(&handle::get::<JavaKernel>(id)?.kernel)?))
}
