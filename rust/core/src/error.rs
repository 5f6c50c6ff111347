//! The kinds of failure that callers tell apart.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The root cause of an error; `anyhow` context around it says what was being done.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The caller passed a value that can't be used.
    #[error("{0}")]
    Argument(String),
    /// An object is closed, or not ready for the call.
    #[error("{0}")]
    State(String),
    /// A range lies outside a buffer or an array.
    #[error("{0}")]
    Bounds(String),
    /// The device or its driver lacks a feature.
    #[error("{0}")]
    Unsupported(String),
    /// A launch in checked mode ran, and its kernel did something wrong.
    #[error("{0}")]
    Mistake(String),
    /// There is no loader, no driver, or no device like the one asked for.
    #[error("{message}")]
    Unavailable {
        /// The OpenCL status.
        code: i32,
        /// What is missing, and how to get it.
        message: String,
    },
    /// The driver refused a call, or would have.
    #[error("{message}")]
    Driver {
        /// The OpenCL status.
        code: i32,
        /// The call or the limit, and what the status means.
        message: String,
    },
    /// A device profile can't be read or written.
    #[error("{message}")]
    Profile {
        /// LibreOffice's status.
        code: i32,
        /// What is wrong with the file.
        message: String,
    },
    /// A program didn't compile.
    #[error("{message}")]
    Build {
        /// The OpenCL status.
        code: i32,
        /// The first errors, with the user's source lines.
        message: String,
        /// Each device's name, with the compiler's whole output for it.
        logs: Vec<(String, String)>,
    },
}

impl Fault {
    /// Returns the OpenCL status at the root of `error`, if it has one.
    pub fn code_of(error: &anyhow::Error) -> Option<i32> {
        match error.downcast_ref()? {
            Self::Unavailable { code, .. }
            | Self::Driver { code, .. }
            | Self::Profile { code, .. }
            | Self::Build { code, .. } => Some(*code),
            _ => None,
        }
    }
}

/// Runs `body`, and turns a panic into an error that has its message.
#[inline]
pub fn catching<T>(body: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|payload| Err(describe_panic(payload.as_ref())))
}

#[cold]
fn describe_panic(payload: &(dyn Any + Send)) -> anyhow::Error {
    let message = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or_else(|| payload.downcast_ref::<&str>().copied())
        .unwrap_or("no message");
    anyhow::anyhow!("CLU has a bug, and this call didn't complete: {message}")
}

/// Returns early with a [`Fault`] of the given kind and a formatted message.
#[macro_export]
macro_rules! fail {
    ($kind:ident($code:expr), $($message:tt)+) => {
        return Err($crate::error::Fault::$kind { code: $code, message: format!($($message)+) }.into())
    };
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::error::Fault::$kind(format!($($message)+)).into())
    };
}
