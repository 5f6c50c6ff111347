//! Asks the system why a library doesn't load, which OpenCL's loader keeps to itself.

/// Returns the system's error for loading the library `name`, or None if it loads.
///
/// # Safety
/// The library is one that the process would load anyway, since loading it runs its code.
#[cfg(unix)]
pub(crate) unsafe fn load_error(name: &str) -> Option<String> {
    use std::ffi::{CStr, CString};
    let name = CString::new(name).ok()?;
    // SAFETY: the caller vouches for the library, which is never unloaded. The error belongs to this
    // thread, and is copied before the thread's next call could replace it.
    unsafe {
        if !libc::dlopen(name.as_ptr(), libc::RTLD_LAZY).is_null() {
            return None;
        }
        let error = libc::dlerror();
        (!error.is_null()).then(|| CStr::from_ptr(error).to_string_lossy().into_owned())
    }
}

/// Other systems register their drivers in ways that CLU doesn't read.
///
/// # Safety
/// There is nothing to uphold.
#[cfg(not(unix))]
pub(crate) unsafe fn load_error(_name: &str) -> Option<String> {
    None
}
