//! Two fakes for the tests, in one library: a faulty driver, and a GPU made of PoCL.
//!
//! # The faulty driver
//!
//! Listed in an `.icd` file, the library is an OpenCL 1.1 driver that runs no kernels and has the
//! faults that real drivers won't show on demand. Its dispatch table has no later entry points, so
//! calling one crashes.
//!
//! | Variable | Effect |
//! |---|---|
//! | `FAKE_PLATFORMS` | Platforms, separated by `;`. Each is `broken`, or its devices' names separated by `,`. |
//! | `FAKE_FAILURE` | `clFinish=-5` makes that function fail with that status. |
//! | `FAKE_VERSION` | The driver's version, which is otherwise `1.0`. |
//! | `FAKE_SIGNALS` | `constructor` or `platforms`: when to replace the SIGSEGV handler with one that aborts. |
//!
//! A device's name is its behaviour: `crash` and `hang` do so at a launch, `nocompile` fails each
//! build, `fail` ends each launch with an error that only its event's status shows, `malformed` has
//! no readable version, `doubles` claims `cl_khr_fp64`, and any other leaves its buffers as they were.
//!
//! # The fake GPU
//!
//! Named in `OPENCL_LAYERS`, the library is a layer between the loader and PoCL, on Linux. Kernels
//! really run, but PoCL's CPU device looks and behaves like a GPU with memory of its own:
//!
//! - A new buffer is full of garbage.
//! - A mapping is a copy, and touching it after its unmap has completed crashes the process.
//! - A non-blocking read or write touches the host's memory only when it is waited for, or after
//!   20 ms, so reusing that memory early gives wrong data.
//! - Sub-buffers may be released at any time, which PoCL 7's own don't survive.
//!
//! | Variable | Effect |
//! |---|---|
//! | `FAKE_GPU=generic` | The platform is of an unknown vendor. |
//! | `FAKE_GPU=nvidia` | The platform is `NVIDIA CUDA`, and what corrupts that driver aborts the process with a message; `gpu/nvidia.rs` has the rules. |
//! | `FAKE_GPU_IMAGES=read-only` | Kernels can write no image format. |
//! | `FAKE_GPU_COUNTS` | If set, a line at exit tells how often the driver was asked for what; `gpu/counts.rs` has the names. |

#![allow(non_snake_case, reason = "the exports have OpenCL's names")]

mod commands;
#[cfg(target_os = "linux")]
mod gpu;
mod objects;
mod queries;

use std::env;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

/// The loader's way in.
///
/// # Safety
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clGetExtensionFunctionAddress(name: *const c_char) -> *const c_void {
    // SAFETY: the caller's promise.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"clIcdGetPlatformIDsKHR" => queries::platform_ids as _,
        b"clGetPlatformInfo" => queries::platform_info as _,
        _ => ptr::null(),
    }
}

/// The status that `FAKE_FAILURE` asks of `function`, or success.
fn status(function: &str) -> i32 {
    let failure = env::var("FAKE_FAILURE").unwrap_or_default();
    failure
        .split_once('=')
        .filter(|(name, _)| *name == function)
        .and_then(|(_, code)| code.parse().ok())
        .unwrap_or(0)
}

fn grab_signals(moment: &str) {
    extern "C" fn die(_signal: c_int) {
        std::process::abort();
    }
    if env::var("FAKE_SIGNALS").is_ok_and(|when| when == moment) {
        // SAFETY: `die` is a valid handler; harming the process is the point.
        unsafe { libc::signal(libc::SIGSEGV, die as *const () as usize) };
    }
}

#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = {
    extern "C" fn construct() {
        grab_signals("constructor");
    }
    construct
};
