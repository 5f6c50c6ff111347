//! Natives of `CLProgram`.

use std::sync::Arc;

use clu_core::kernel::Kernel;
use clu_core::program::Program;
use jni::JNIEnv;
use jni::objects::{JObject, JObjectArray};
use jni_toolbox::jni;

use crate::convert::{java, strings};
use crate::guard::guard;
use crate::kernel::JavaKernel;
use crate::source::Sources;
use crate::{device, handle};

#[jni(package = "dev.clu", class = "CLProgram")]
fn fromSources<'local>(
    env: &mut JNIEnv<'local>,
    context: i64,
    sources: JObjectArray<'local>,
) -> i64 {
    guard(env, |env| {
        Ok(handle::insert(Arc::new(Program::new(
            &handle::get(context)?,
            Sources { env, array: &sources }.load()?,
        )?)))
    })
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn compile<'local>(
    env: &mut JNIEnv<'local>,
    program: i64,
    options: String,
    devices: Vec<i32>,
    sources: JObjectArray<'local>,
) {
    guard(env, |env| {
        handle::get::<Program>(program)?
            .build(&options, &device::by_ids(&devices)?, &mut Sources { env, array: &sources })
            .map(drop)
    })
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn instantiate<'local>(env: &mut JNIEnv<'local>, program: i64, name: String) -> i64 {
    guard(env, |_| {
        Kernel::create(&handle::get::<Program>(program)?.executable()?, &name)
            .map(JavaKernel::register)
    })
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn kernelNames<'local>(env: &mut JNIEnv<'local>, program: i64) -> JObject<'local> {
    guard(env, |env| strings(env, &handle::get::<Program>(program)?.executable()?.kernel_names()?))
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn source<'local>(env: &mut JNIEnv<'local>, program: i64) -> JObject<'local> {
    guard(env, |env| java(env, handle::get::<Program>(program)?.source()))
}
