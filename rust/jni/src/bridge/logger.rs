//! Passes the core's log to `System.Logger`. What is logged off a Java thread is dropped.

use std::sync::OnceLock;

use anyhow::Result;
use jni::{JNIEnv, JavaVM};

use super::objects::callback;

callback!(FROM_NATIVE = "internal/Log", "fromNative", "(ZLjava/lang/String;)V");

struct Logger(JavaVM);

/// Installs the logger, unless that has been done.
pub fn install(env: &JNIEnv) -> Result<()> {
    static LOGGER: OnceLock<Logger> = OnceLock::new();
    let vm = env.get_java_vm()?;
    if log::set_logger(LOGGER.get_or_init(|| Logger(vm))).is_ok() {
        log::set_max_level(log::LevelFilter::Debug);
        // The guard reports panics as exceptions, and the default hook would print them as well.
        // Debug builds keep it, since an assertion may fail on a thread that has no guard.
        if !cfg!(debug_assertions) {
            std::panic::set_hook(Box::new(|_| {}));
        }
    }
    Ok(())
}

fn forward(env: &mut JNIEnv, record: &log::Record) -> Result<()> {
    let message = env.new_string(record.args().to_string())?;
    let is_warning = record.level() <= log::Level::Warn;
    FROM_NATIVE.call_static(env, &[is_warning.into(), (&message).into()])
}

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("clu_")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata())
            && let Ok(mut env) = self.0.get_env()
            && !env.exception_check().unwrap_or(true)
            && env.with_local_frame(4, |env| forward(env, record)).is_err()
        {
            let _ = env.exception_clear();
        }
    }

    fn flush(&self) {}
}
