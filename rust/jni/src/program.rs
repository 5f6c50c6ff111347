//! Natives of `CLProgram`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::cache::{Cache, Mode};
use clu_core::kernel::Kernel;
use clu_core::program::Program;
use jni::JNIEnv;
use jni::objects::{JByteArray, JObject, JObjectArray};
use jni_toolbox::jni;

use crate::convert::{java, strings};
use crate::guard::guard;
use crate::kernel::JavaKernel;
use crate::source::Sources;
use crate::{device, handle};

fn register(program: Result<Program>) -> Result<i64> {
    Ok(handle::insert(Arc::new(program?)))
}

/// Java has checked the mode's spelling.
fn cache(mode: &str, folder: String) -> Cache {
    let mode = match mode {
        "on" => Mode::On,
        "auto" => Mode::Auto,
        _ => Mode::Off,
    };
    Cache { mode, folder: folder.into() }
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn fromSources<'local>(
    env: &mut JNIEnv<'local>,
    context: i64,
    sources: JObjectArray<'local>,
) -> i64 {
    guard(env, |env| {
        register(Program::from_sources(
            &handle::get(context)?,
            Sources { env, array: &sources }.load()?,
        ))
    })
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn fromBinary<'local>(
    env: &mut JNIEnv<'local>,
    context: i64,
    device: i32,
    bytes: JByteArray<'local>,
) -> i64 {
    guard(env, |env| {
        register(Program::from_binary(
            &handle::get(context)?,
            device::by_id(device)?,
            &env.convert_byte_array(bytes)?,
        ))
    })
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn fromSpirv<'local>(env: &mut JNIEnv<'local>, context: i64, bytes: JByteArray<'local>) -> i64 {
    guard(env, |env| {
        register(Program::from_spirv(&handle::get(context)?, env.convert_byte_array(bytes)?))
    })
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn sharedKernel<'local>(
    env: &mut JNIEnv<'local>,
    context: i64,
    source: JObjectArray<'local>,
    name: String,
    cache_mode: String,
    cache_folder: String,
) -> i64 {
    guard(env, |env| {
        let mut sources = Sources { env, array: &source };
        let source = sources.load()?.remove(0);
        let executable = Program::shared(
            &handle::get(context)?,
            source,
            &mut sources,
            &cache(&cache_mode, cache_folder),
        )?;
        Kernel::create(&executable, &name).map(JavaKernel::register)
    })
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn compile<'local>(
    env: &mut JNIEnv<'local>,
    program: i64,
    options: String,
    devices: Vec<i32>,
    sources: JObjectArray<'local>,
    cache_mode: String,
    cache_folder: String,
) {
    guard(env, |env| {
        let (program, devices) = (handle::get::<Program>(program)?, device::by_ids(&devices)?);
        program
            .build(
                &options,
                &devices,
                &mut Sources { env, array: &sources },
                &cache(&cache_mode, cache_folder),
            )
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

#[jni(package = "dev.clu", class = "CLProgram")]
fn devices<'local>(env: &mut JNIEnv<'local>, program: i64) -> JObject<'local> {
    guard(env, |env| java(env, device::ids_of(handle::get::<Program>(program)?.devices())))
}

#[jni(package = "dev.clu", class = "CLProgram")]
fn binary<'local>(
    env: &mut JNIEnv<'local>,
    program: i64,
    device: i32,
    wrapped: bool,
) -> JObject<'local> {
    guard(env, |env| {
        let (executable, device) =
            (handle::get::<Program>(program)?.executable()?, device::by_id(device)?);
        let bytes = if wrapped { executable.binary(device) } else { executable.code(device) };
        Ok(env.byte_array_from_slice(&bytes?)?.into())
    })
}

/// The status's name, and the log.
#[jni(package = "dev.clu", class = "CLProgram")]
fn outcome<'local>(env: &mut JNIEnv<'local>, program: i64, device: i32) -> JObject<'local> {
    guard(env, |env| {
        let (status, log) = handle::get::<Program>(program)?.outcome(device::by_id(device)?)?;
        strings(env, &[format!("{status:?}").to_uppercase(), log])
    })
}
