//! Finds the drivers among the loaded objects, as early as each can be found, and redirects them.

use std::collections::HashSet;
use std::ffi::{CStr, c_char, c_void};
use std::panic;

use super::elf::Object;
use super::handlers::{self, Snapshot};
use crate::driver::call;
use crate::sync::{Mutex, Rank};

/// Every driver exports this, and so does the loader.
const OPENCL_SYMBOL: &CStr = c"clGetExtensionFunctionAddress";
/// Only the loader, or a driver that is used without one, also exports this.
const LOADER_SYMBOL: &CStr = c"clEnqueueNDRangeKernel";

/// The redirected objects, held open for good.
static REDIRECTED: Mutex<Vec<Object>> = Mutex::new(Rank::Leaf, Vec::new());
/// The handlers from before the drivers were loaded; present while they are being loaded.
static BEFORE: Mutex<Option<Snapshot>> = Mutex::new(Rank::SignalSnapshot, None);

/// Runs `load_drivers`, which makes the process's first OpenCL calls, with the handlers protected.
///
/// Several copies of this library must not do so at once, since each changes page protections.
pub(crate) fn guarding<T>(load_drivers: impl FnOnce() -> T) -> T {
    if handlers::are_chained_by_libjsig() || call::loader().is_none() {
        return load_drivers();
    }
    *BEFORE.lock() = Some(Snapshot::take());
    // The loader opens and calls each driver inside one `clGetPlatformIDs`. Between the two it looks
    // up the driver's entry point, and that is the moment to act.
    let loaders: Vec<_> = Object::all()
        .into_iter()
        .filter(|object| {
            object.defines(LOADER_SYMBOL) && !object.defines(c"clIcdGetPlatformIDsKHR")
        })
        .collect();
    let (plain, watched) = (libc::dlsym as *const () as usize, watched_dlsym as *const () as usize);
    let switch = |from, to| {
        for loader in &loaders {
            // SAFETY: both functions have `dlsym`'s signature.
            report(loader, unsafe { loader.redirect(c"dlsym", from, to) });
        }
    };
    switch(plain, watched);
    redirect_drivers();
    let result = load_drivers();
    redirect_drivers();
    switch(watched, plain);
    *BEFORE.lock() = None;
    result
}

unsafe extern "C" fn watched_dlsym(handle: *mut c_void, symbol: *const c_char) -> *mut c_void {
    // A panic can't unwind through the loader; the pass after loading would raise it again.
    let _ = panic::catch_unwind(redirect_drivers);
    // SAFETY: these are the loader's own arguments to `dlsym`.
    unsafe { libc::dlsym(handle, symbol) }
}

/// Redirects each driver, the plug-ins that are linked against it, and all that those depend on.
fn redirect_drivers() {
    let before = BEFORE.lock();
    let Some(before) = before.as_ref() else { return };
    let mut objects = Object::all();
    let is_driver = |object: &Object| {
        object.defines(c"clIcdGetPlatformIDsKHR")
            || (object.defines(OPENCL_SYMBOL) && !object.defines(LOADER_SYMBOL))
    };
    let drivers: HashSet<_> =
        objects.iter().filter(|object| is_driver(object)).map(Object::id).collect();
    let is_wanted = |object: &Object| {
        object.defines(OPENCL_SYMBOL) || object.dependencies().iter().any(|id| drivers.contains(id))
    };
    let mut wanted: Vec<_> =
        objects.iter().filter(|object| is_wanted(object)).map(Object::id).collect();

    let mut redirected = REDIRECTED.lock();
    let known = redirected.len();
    while let Some(id) = wanted.pop() {
        if let Some(index) = objects.iter().position(|object| object.id() == id)
            && !redirected.iter().any(|object| object.id() == id)
        {
            wanted.extend(objects[index].dependencies());
            redirected.push(objects.swap_remove(index));
        }
    }
    before.reclaim(|address| redirected.iter().any(|object| object.contains(address)));
    for object in &redirected[known..] {
        for (symbol, original, replacement) in handlers::replacements() {
            // SAFETY: each replacement has its symbol's signature.
            report(object, unsafe { object.redirect(symbol, original, replacement) });
        }
    }
}

fn report(object: &Object, result: std::io::Result<()>) {
    if let Err(error) = result {
        log::warn!(
            "{} may replace the JVM's signal handlers, since it can't be redirected: {error}",
            object.path.to_string_lossy()
        );
    }
}
