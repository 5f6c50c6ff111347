//! CLU's core: all of its OpenCL logic, with no knowledge of Java.
//!
//! The core stands between a caller that may make any mistake and a driver that may answer one
//! with a crash, so it checks each request before the driver sees it.
//!
//! # Layers
//!
//! The modules below are listed from the bottom up. Each imports only from lower layers, which
//! `tests/architecture.rs` enforces, and each folder's `mod.rs` explains its design.
//!
//! # Ownership
//!
//! Every object holds an `Arc` of what it was made from, so objects may be dropped in any order
//! and on any thread. Dropping never waits for the device: whatever queued work still needs goes
//! to the context's reaper, which releases it later.

// Layer 0: utilities that know nothing of OpenCL's calls.
pub mod census;
pub mod error;
mod files;
pub mod sync;
mod weak_set;

// Layer 1: the calls into OpenCL, the text that is given to its compiler, and guarded memory.
mod driver;
pub mod guard;
pub mod source;

// Layer 2: the recording of where the time goes.
pub mod trace;

// Layer 3: what is installed, and the ordering of commands that the driver can't be given yet.
pub mod device;
mod scheduler;

// Layer 4: what the objects of one context share.
pub mod context;

// Layer 5: where commands go, and the code that kernels come from.
pub mod program;
pub mod queue;

// Layer 6: buffers, images and their commands.
pub mod memory;

// Layer 7: arguments and launches.
pub mod kernel;

// Layer 8: features that use all of the above.
pub mod exit;
pub mod report;
pub mod selection;

// Layer 9: what the tests and the fuzzer share.
#[cfg(any(test, feature = "invariants"))]
pub mod invariants;
#[cfg(test)]
mod testing;

pub use driver::{Info, status};
