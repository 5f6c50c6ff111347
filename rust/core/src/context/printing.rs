//! Makes what kernels print appear by the time a wait for them returns.
//!
//! Some drivers print through C's `stdout`, which holds its text back until the exit unless it is a
//! terminal. So once a program that may print has been loaded, every wait flushes that stream. The
//! stream belongs to the process, and so does the flag. Until it is set, a wait only reads it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

static MAY_PRINT: AtomicBool = AtomicBool::new(false);

/// Notes source text or build options that the driver is given.
pub(crate) fn note_text(text: &str) {
    if text.contains("printf") {
        note_compiled_code();
    }
}

/// Notes a binary or a module, in which a call of `printf` can't be told by its name.
pub(crate) fn note_compiled_code() {
    MAY_PRINT.store(true, Relaxed);
}

/// Writes out whatever kernels have printed.
#[inline]
pub(crate) fn flush() {
    if MAY_PRINT.load(Relaxed) {
        // SAFETY: the C library's `stdout` is valid for the life of the process, and has a lock.
        unsafe { libc::fflush(standard_output()) };
    }
}

#[cfg(unix)]
fn standard_output() -> *mut libc::FILE {
    unsafe extern "C" {
        #[cfg_attr(target_os = "macos", link_name = "__stdoutp")]
        static mut stdout: *mut libc::FILE;
    }
    // SAFETY: the C library sets this variable before any of this code runs.
    unsafe { stdout }
}

/// Null stands for every stream that is open for output.
#[cfg(not(unix))]
fn standard_output() -> *mut libc::FILE {
    std::ptr::null_mut()
}
