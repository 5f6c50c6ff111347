//! The native methods of `dev.clu`, one module for each class.
//!
//! An export looks up its handles, converts its arguments and calls `clu-core`, all inside
//! [`guard::guard`]. No OpenCL logic lives here.

#![allow(non_snake_case, reason = "exports are named after their Java methods")]
#![allow(clippy::too_many_arguments, reason = "exports take scalars, which cross JNI for free")]

mod arguments;
mod buffer;
mod command;
mod context;
mod convert;
mod device;
mod diagnostics;
mod event;
mod guard;
mod handle;
mod host;
mod image;
mod kernel;
mod library;
mod mapping;
mod platform;
mod profile;
mod program;
mod query;
mod queue;
mod selector;
mod source;
