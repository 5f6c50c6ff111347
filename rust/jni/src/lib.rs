//! The native library in CLU's jar: the bridge between `dev.clu` and `clu-core`.
//!
//! [`natives`] has the native methods, in modules that follow the Java classes. Each is a plain Rust
//! function under `#[native]`, and does little more than call the core; no OpenCL logic lives here.
//! [`bridge`] has what makes that possible: conversions, the table of handles, exceptions, and the
//! manifest by which a test holds the two sides to each other.

#![allow(clippy::too_many_arguments, reason = "natives take scalars, which cross JNI for free")]

mod bridge;
mod natives;
