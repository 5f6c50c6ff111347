//! Keeps drivers from replacing the JVM's signal handlers.
//!
//! HotSpot handles SIGSEGV and SIGFPE in its normal course: null checks, safepoints, division by
//! zero. CPU drivers, and the LLVM inside them, install their own handlers, and the JVM then dies at
//! random. Putting the JVM's back after each call leaves a window that a busy JVM falls through. So
//! the drivers' calls to `sigaction` and `signal` are redirected before they make any, to functions
//! that record a handler without installing it.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod drivers;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod elf;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod handlers;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) use drivers::guarding;

/// Other systems' drivers are not known to touch signals.
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
pub(crate) fn guarding<T>(load_drivers: impl FnOnce() -> T) -> T {
    load_drivers()
}
