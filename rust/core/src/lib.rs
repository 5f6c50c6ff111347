//! All of CLU's OpenCL logic, with no knowledge of JNI.
//!
//! Whatever a driver might answer with a crash is checked here first. Each object holds an `Arc`
//! of what it was made from, so objects can be dropped in any order and from any thread.

mod alias;
pub mod argument;
mod backlog;
mod binary;
pub mod buffer;
pub mod cache;
mod claim;
pub mod command;
pub mod context;
pub mod device;
mod diagnostic;
pub mod driver;
pub mod error;
pub mod event;
pub mod executable;
pub mod exit;
mod files;
pub mod image;
pub mod info;
#[cfg(any(test, feature = "invariants"))]
pub mod invariants;
pub mod kernel;
pub mod mapping;
mod options;
pub mod pinned;
pub mod platform;
mod pocl;
pub mod preference;
mod probe;
pub mod program;
mod progress;
mod properties;
pub mod queue;
pub mod range;
pub mod rect;
pub mod report;
pub mod selection;
mod sharing;
mod signals;
pub mod signature;
pub mod source;
mod spirv;
mod staging;
pub mod status;
mod sub_buffer;
mod target;
pub mod transfer;
