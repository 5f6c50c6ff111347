//! The environment variables through which particular drivers and tools change what CLU must do.

use std::env;
use std::ffi::OsString;

/// Names the OpenCL library to load, in place of the system's loader.
pub(super) const LOADER: &str = "OPENCL_DYLIB_PATH";

/// Returns the settings that drivers add to every build, which a cached binary depends on.
pub(crate) fn added_build_options() -> [Option<OsString>; 6] {
    [
        "POCL_EXTRA_BUILD_FLAGS",
        "POCL_PREGION_VALUE_REMAT",
        "AMD_OCL_BUILD_OPTIONS",
        "AMD_OCL_BUILD_OPTIONS_APPEND",
        "OCLGRIND_BUILD_OPTIONS",
        "RUSTICL_FEATURES",
    ]
    .map(env::var_os)
}

/// Makes CLU use the OpenCL library that the `oclgrind` command preloads, if it runs under that.
/// Opening any other loader beside it would mix the two, and crash.
pub(crate) fn choose_loader() {
    let preloaded = env::var("LD_PRELOAD").unwrap_or_default();
    if let Some(library) =
        preloaded.split([':', ' ']).find(|library| library.contains("liboclgrind-rt."))
    {
        // SAFETY: the variable is the only way to choose the library. Setting it could race a native
        // thread that reads the environment; that is risked only under this debugger, in place of a
        // sure crash.
        unsafe { env::set_var(LOADER, library) };
    }
}
