//! The kinds of failure that callers tell apart.

use crate::device::Device;
use crate::status;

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
        /// The compiler's whole output for each device.
        logs: Vec<(&'static Device, String)>,
    },
}

impl Fault {
    /// The failure of the OpenCL function `call` with status `code`.
    #[cold]
    pub fn of_call(call: &str, code: i32) -> Self {
        Self::Driver { code, message: format!("{call} failed with {}", status::describe(code)) }
    }

    /// The OpenCL status at the root of `error`, if it has one.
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

/// Turns the bare status that `opencl3`'s functions fail with into a [`Fault`].
pub(crate) trait Called<T> {
    /// Names the OpenCL function that was called.
    fn called(self, call: &str) -> anyhow::Result<T>;
}

impl<T> Called<T> for Result<T, i32> {
    #[inline]
    fn called(self, call: &str) -> anyhow::Result<T> {
        self.map_err(|code| Fault::of_call(call, code).into())
    }
}
