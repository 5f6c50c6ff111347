//! The only door to OpenCL: every call into the loader or a driver is made in this folder.
//!
//! There is one function for each entry point, as a method of a typed handle. It does no more than
//! convert its arguments, make the call, and turn a failure into an error that names the entry
//! point. All calls pass through [`call::invoke`], which is the place to observe them.
//!
//! A function is `unsafe` unless its typed handles are all that the driver needs in order to be
//! safe. Its contract then says what the layers above must have checked: this layer validates
//! nothing, and decides on no workaround.
//!
//! Four hazards belong to being in the driver's process at all, and are dealt with here too: its
//! compiler needs a deep stack and must not be running at exit ([`compiler`]), it may run kernels
//! on a thread that waits ([`waiting`]), it may bear calls from only one thread
//! ([`one_thread`]), and it may replace the process's signal handlers ([`signals`]).

mod call;
mod commands;
pub(crate) mod compiler;
mod context;
mod deep_stack;
mod event;
mod handle;
mod info;
mod kernel;
pub(crate) mod library;
mod memory;
pub(crate) mod one_thread;
mod platform;
mod program;
mod queue;
mod shared;
pub(crate) mod signals;
pub mod status;
pub(crate) mod waiting;

pub(crate) use self::commands::Blocking;
pub use self::commands::{Rect, Region};
pub(crate) use self::context::{Context, Sampler};
pub(crate) use self::event::Event;
pub use self::info::Info;
pub(crate) use self::kernel::Kernel;
pub(crate) use self::memory::Memory;
pub(crate) use self::platform::{DeviceId, PlatformId};
pub(crate) use self::program::Program;
pub(crate) use self::queue::{Queue, Submission};
pub(crate) use self::shared::SharedBlock;

/// OpenCL's constants and plain types, and the statuses that stand for a missing loader.
pub(crate) mod cl {
    pub(crate) use cl3::error_codes::{DLOPEN_FUNCTION_NOT_AVAILABLE, DLOPEN_RUNTIME_LOAD_FAILED};
    pub(crate) use opencl_sys::*;
}
