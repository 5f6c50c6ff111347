//! Natives of `CLProgram`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::device::Device;
use clu_core::kernel::Kernel;
use clu_core::program::{BuildStatus, Cache, CacheMode, ObjectCode, Program};
use clu_jni_macros::{from_java, native, to_java};
use jni::JNIEnv;

use super::device;
use crate::bridge::handle::OpenContext;
use crate::bridge::objects::java_enum;
use crate::bridge::source::Sources;

java_enum!(BuildStatus = "CLProgram$BuildStatus" { None, Success, Error });
java_enum!(CacheMode = "internal/CacheSettings$Mode" { Auto, On, Off });

#[from_java("internal.CacheSettings")]
struct CacheSettings {
    mode: CacheMode,
    folder: String,
}

impl From<CacheSettings> for Cache {
    fn from(CacheSettings { mode, folder }: CacheSettings) -> Self {
        Self { mode, folder: folder.into() }
    }
}

#[to_java("CLProgram$Outcome")]
struct Outcome {
    status: BuildStatus,
    log: String,
}

#[native("CLProgram")]
fn from_sources<'j>(
    env: &mut JNIEnv<'j>,
    context: Arc<OpenContext>,
    sources: Sources<'j>,
) -> Result<Arc<Program>> {
    Program::from_sources(&context.context, sources.load(env)?).map(Arc::new)
}

#[native("CLProgram")]
fn from_binary(
    context: Arc<OpenContext>,
    device: Arc<Device>,
    binary: Vec<u8>,
) -> Result<Arc<Program>> {
    Program::from_binary(&context.context, &device, &binary).map(Arc::new)
}

#[native("CLProgram")]
fn from_spirv(context: Arc<OpenContext>, module: Vec<u8>) -> Result<Arc<Program>> {
    Program::from_spirv(&context.context, module).map(Arc::new)
}

#[native("CLProgram")]
fn from_parts(parts: Vec<Arc<ObjectCode>>) -> Result<Arc<Program>> {
    Program::from_parts(parts).map(Arc::new)
}

/// Returns a kernel of the context's one build of the first of `sources`.
#[native("CLProgram")]
fn shared_kernel<'j>(
    env: &mut JNIEnv<'j>,
    context: Arc<OpenContext>,
    sources: Sources<'j>,
    name: String,
    cache: CacheSettings,
) -> Result<Arc<Kernel>> {
    let source = sources.load(env)?.remove(0);
    let executable = context.builds.get(&source, &mut sources.resources(env), &cache.into())?;
    Kernel::create(&executable, &name)
}

#[native("CLProgram")]
fn build_executable<'j>(
    env: &mut JNIEnv<'j>,
    program: Arc<Program>,
    options: String,
    devices: Vec<Arc<Device>>,
    sources: Sources<'j>,
    cache: CacheSettings,
) -> Result<()> {
    program.build(&options, &devices, &mut sources.resources(env), &cache.into()).map(drop)
}

#[native("CLProgram")]
fn compile_object_code<'j>(
    env: &mut JNIEnv<'j>,
    program: Arc<Program>,
    options: String,
    devices: Vec<Arc<Device>>,
    sources: Sources<'j>,
) -> Result<Arc<ObjectCode>> {
    program.compile(&options, &devices, &mut sources.resources(env))
}

#[native("CLProgram")]
fn instantiate(program: Arc<Program>, name: String) -> Result<Arc<Kernel>> {
    Kernel::create(&program.executable()?, &name)
}

#[native("CLProgram")]
fn list_kernels(program: Arc<Program>) -> Result<Vec<String>> {
    program.executable()?.kernel_names()
}

#[native("CLProgram")]
fn source(program: Arc<Program>) -> Result<String> {
    Ok(program.source())
}

#[native("CLProgram")]
fn devices(program: Arc<Program>) -> Result<Vec<i64>> {
    Ok(device::ids_of(program.devices()))
}

#[native("CLProgram")]
fn binary(program: Arc<Program>, device: Arc<Device>, is_wrapped: bool) -> Result<Vec<u8>> {
    let executable = program.executable()?;
    if is_wrapped { executable.binary(&device) } else { executable.code(&device) }
}

#[native("CLProgram")]
fn outcome(program: Arc<Program>, device: Arc<Device>) -> Result<Outcome> {
    program.outcome(&device).map(|(status, log)| Outcome { status, log })
}
