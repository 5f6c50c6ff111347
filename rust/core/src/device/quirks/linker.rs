//! The linker that a driver with [`Quirk::ExternalLinker`](super::Quirk::ExternalLinker) runs.
//!
//! PoCL links each kernel at its first launch, with the `ld` that it finds on the `PATH`. With none,
//! PoCL 3 aborts and PoCL 7 skips the kernel. Services and schedulers often start with no `PATH`.

use std::env;
use std::path::{Path, PathBuf};

/// Where systems install their linker.
const USUAL_FOLDERS: [&str; 3] = ["/usr/bin", "/bin", "/usr/local/bin"];

/// Puts the system's linker at the end of the process's `PATH`, unless that has one.
pub(super) fn make_reachable() {
    let has_linker = |folder: &Path| folder.join("ld").is_file();
    let mut folders: Vec<_> = env::var_os("PATH").iter().flat_map(env::split_paths).collect();
    if !cfg!(unix) || folders.iter().any(|folder| has_linker(folder)) {
        return;
    }
    let Some(found) = USUAL_FOLDERS.map(PathBuf::from).into_iter().find(|each| has_linker(each))
    else {
        // This is no refusal, since PoCL may bring a linker of its own, or have every kernel cached.
        return log::warn!(
            "PoCL may crash at a launch, since the PATH has no ld; install binutils"
        );
    };
    folders.push(found);
    if let Ok(path) = env::join_paths(folders) {
        // SAFETY: the variable is the only way to tell the driver. Setting it could race a native
        // thread that reads the environment; that is risked once, in place of a sure failure.
        unsafe { env::set_var("PATH", path) };
    }
}
