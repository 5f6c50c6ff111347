//! Natives of `NativeLibrary`: the start and the end of the process.

use std::sync::OnceLock;

use anyhow::Result;
use clu_core::{exit, platform};
use jni::objects::JObject;
use jni::{JNIEnv, JavaVM};
use jni_toolbox::jni;

use crate::convert::java;
use crate::guard::guard;

#[jni(package = "dev.clu", class = "NativeLibrary")]
fn nativeVersion<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| java(env, env!("CARGO_PKG_VERSION")))
}

#[jni(package = "dev.clu", class = "NativeLibrary")]
fn start<'local>(env: &mut JNIEnv<'local>, guard_signals: bool) {
    static LOGGER: OnceLock<Logger> = OnceLock::new();
    guard(env, |env| {
        let vm = env.get_java_vm()?;
        if log::set_logger(LOGGER.get_or_init(|| Logger(vm))).is_ok() {
            log::set_max_level(log::LevelFilter::Debug);
            // The guard reports panics as exceptions; the default hook would print them as well.
            std::panic::set_hook(Box::new(|_| {}));
        }
        platform::discover(guard_signals);
        Ok(())
    })
}

#[jni(package = "dev.clu", class = "NativeLibrary")]
fn prepareExit<'local>(env: &mut JNIEnv<'local>) {
    guard(env, |_| {
        exit::prepare();
        Ok(())
    })
}

/// Passes the core's log to `System.Logger`. What is logged off a Java thread is dropped.
struct Logger(JavaVM);

impl Logger {
    fn forward(env: &mut JNIEnv, record: &log::Record) -> Result<()> {
        let message = env.new_string(record.args().to_string())?;
        let is_warning = record.level() <= log::Level::Warn;
        env.call_static_method(
            "dev/clu/Log",
            "fromNative",
            "(ZLjava/lang/String;)V",
            &[is_warning.into(), (&message).into()],
        )?;
        Ok(())
    }
}

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("clu_")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata())
            && let Ok(mut env) = self.0.get_env()
            && !env.exception_check().unwrap_or(true)
            && env.with_local_frame(4, |env| Self::forward(env, record)).is_err()
        {
            let _ = env.exception_clear();
        }
    }

    fn flush(&self) {}
}
