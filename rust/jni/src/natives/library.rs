//! Natives of `NativeLibrary`, `ExitHook` and `Collector`: the library's own life in the process.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use clu_core::device::discovery::{self, Settings};
use clu_core::guard::Checking;
use clu_core::trace::{self, Kind, Timer};
use clu_core::{exit, memory};
use clu_jni_macros::native;
use jni::JNIEnv;

use crate::bridge::objects::java_enum;
use crate::bridge::{array, handle, logger, manifest, spans};

java_enum!(Checking = "internal/Checking" { Off, Bounds, Deep });

#[native("internal.NativeLibrary")]
fn native_version() -> Result<String> {
    Ok(env!("CARGO_PKG_VERSION").into())
}

#[native("internal.NativeLibrary")]
fn start(
    env: &mut JNIEnv,
    guard_signals: bool,
    forced_quirks: Option<String>,
    checking: Checking,
    trace_file: Option<String>,
) -> Result<()> {
    let quirks = forced_quirks.unwrap_or_default().parse().context("can't use clu.quirks")?;
    logger::install(env)?;
    handle::bind(env)?;
    array::probe(env)?;
    spans::name_threads(env)?;
    if let Some(file) = trace_file {
        clu_trace::record_process(Path::new(&file)).context("can't use clu.trace")?;
    }
    let _loading = trace::time_for_all(Kind::Setup, "load the drivers");
    discovery::load_drivers(Settings { allows_driver_signals: !guard_signals, quirks, checking })
}

#[native("internal.NativeLibrary")]
fn describe_bridge() -> Result<Vec<String>> {
    Ok(manifest::lines())
}

#[native("internal.ExitHook")]
fn prepare_exit() -> Result<()> {
    exit::prepare();
    Ok(())
}

/// Waits until nothing is left that an exit would have to wait for, and ends the idle threads.
#[native("internal.ExitHook")]
fn come_to_rest() -> Result<()> {
    exit::drain();
    memory::stop_copy_threads();
    Ok(())
}

#[native("internal.Collector")]
fn time_collection() -> Result<Arc<Timer>> {
    Ok(Arc::new(trace::time_for_all(Kind::Allocation, "collect garbage")))
}

#[native("internal.Collector")]
fn host_bytes_in_use() -> Result<u64> {
    Ok(memory::host_bytes_in_use() as u64)
}
