//! The drivers that are registered with the loader, and why some of them don't load.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::driver::library;

const SYSTEM_FOLDER: &str = "/etc/OpenCL/vendors";

/// Returns a sentence for each registered driver that doesn't load. `listed` is the list of drivers
/// from the environment, and `loaded` is how many platforms the loader has found.
pub(super) fn load_failures(listed: Option<&OsStr>, loaded: usize) -> Vec<String> {
    let listed = listed.into_iter().flat_map(env::split_paths);
    let mut drivers: Vec<_> = listed.chain(registrations()).filter_map(library_of).collect();
    drivers.sort();
    drivers.dedup();
    if drivers.len() <= loaded {
        return Vec::new();
    }
    let failure = |name: &String| {
        // SAFETY: the loader has just tried to load the same library.
        let error = unsafe { library::load_error(name) }?;
        Some(format!("the driver {name} is installed, but doesn't load: {error}"))
    };
    drivers.iter().filter_map(failure).collect()
}

/// Returns the `.icd` files that the loader reads, or the one library that it is told to use.
fn registrations() -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let chosen = variable("OCL_ICD_VENDORS").or_else(|| variable("OPENCL_VENDOR_PATH"));
    let place = PathBuf::from(chosen.unwrap_or(SYSTEM_FOLDER.into()));
    match fs::read_dir(&place) {
        Ok(files) => files.flatten().map(|file| file.path()).filter(|path| is_icd(path)).collect(),
        Err(_) if place.is_file() => vec![place],
        Err(_) => Vec::new(),
    }
}

/// Returns the library that `path` is, or that it names if it is an `.icd` file.
fn library_of(path: PathBuf) -> Option<String> {
    let name = if is_icd(&path) { fs::read_to_string(path).ok()? } else { path.to_str()?.into() };
    Some(name.trim().to_owned()).filter(|name| !name.is_empty())
}

fn is_icd(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "icd")
}
