//! The fake GPU: an OpenCL layer (`cl_loader_layers`) over PoCL's CPU device.
//!
//! The loader sends the application's calls to the hooks that the modules here install, and these
//! pass the work on through [`real!`](real::real). Calls without a hook go straight to PoCL.
//!
//! Every hook is an `unsafe fn` with one contract: its arguments are valid for the OpenCL function
//! that it stands for. PoCL may call a destructor callback from inside any release, and that
//! callback may call a hook, so nothing is released while one of the layer's locks is held.

mod buffers;
mod commands;
mod counts;
mod delay;
mod identity;
mod images;
mod kernels;
mod mappings;
mod nvidia;
mod pages;
mod pending;
mod real;
mod transfers;

use std::ffi::c_void;
use std::sync::LazyLock;
use std::{env, mem, process};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_layer::{CL_LAYER_API_VERSION, CL_LAYER_API_VERSION_100, cl_layer_info};
use opencl_sys::{CL_SUCCESS, cl_int, cl_uint};

use crate::queries::{answer, int};

/// The number of functions in a dispatch table.
const ENTRIES: usize = size_of::<cl_icd_dispatch>() / size_of::<usize>();

/// Whose driver the layer imitates.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Personality {
    Generic,
    Nvidia,
}

static PERSONALITY: LazyLock<Personality> =
    LazyLock::new(|| match env::var("FAKE_GPU").as_deref() {
        Ok("generic") => Personality::Generic,
        Ok("nvidia") => Personality::Nvidia,
        _ => abort("FAKE_GPU must be generic or nvidia"),
    });

/// Tells the loader which version of the layer interface this is.
#[unsafe(no_mangle)]
extern "C" fn clGetLayerInfo(
    property: cl_layer_info,
    room: usize,
    to: *mut c_void,
    size: Option<&mut usize>,
) -> cl_int {
    let version = int(CL_LAYER_API_VERSION_100).filter(|_| property == CL_LAYER_API_VERSION);
    answer(version, room, to.cast(), size)
}

/// Takes the table of the functions below the layer, and gives the loader the table of hooks.
///
/// # Safety
/// `target` points to a dispatch table of `target_entries` functions.
#[unsafe(no_mangle)]
unsafe extern "C" fn clInitLayer(
    target_entries: cl_uint,
    target: *const cl_icd_dispatch,
    hook_entries: &mut cl_uint,
    hooks: &mut *const cl_icd_dispatch,
) -> cl_int {
    LazyLock::force(&PERSONALITY);
    // SAFETY: the caller's promise.
    unsafe { real::connect(target, target_entries as usize) };
    counts::print_at_exit_if_asked();

    let table = Box::leak(Box::new(empty_table()));
    buffers::install(table);
    commands::install(table);
    identity::install(table);
    images::install(table);
    kernels::install(table);
    mappings::install(table);
    transfers::install(table);
    (*hook_entries, *hooks) = (ENTRIES as cl_uint, table);
    CL_SUCCESS
}

fn empty_table() -> cl_icd_dispatch {
    // SAFETY: each field is an optional function pointer or an integer, and zero is valid for both.
    unsafe { mem::zeroed() }
}

/// Ends the process, saying why.
fn abort(reason: &str) -> ! {
    eprintln!("fake GPU: {reason}");
    process::abort()
}

/// Returns `result` in the way of the OpenCL functions that create something.
///
/// # Safety
/// `status` is null or writable.
unsafe fn created<T>(result: Result<*mut T, cl_int>, status: *mut cl_int) -> *mut T {
    // SAFETY: the caller's promise.
    if let Some(status) = unsafe { status.as_mut() } {
        *status = result.err().unwrap_or(CL_SUCCESS);
    }
    result.unwrap_or_default()
}

/// Turns an OpenCL status into a result.
fn checked(status: cl_int) -> Result<(), cl_int> {
    if status == CL_SUCCESS { Ok(()) } else { Err(status) }
}
