//! The cache of a driver with [`Quirk::FragileCache`](super::Quirk::FragileCache), which is PoCL's.
//!
//! PoCL compiles through files in this folder, and loads what it finds there unchecked. An entry is
//! a folder `AB/CDEF...`, which holds `program.bc` and a `KERNEL/VARIANT/KERNEL.so` for each shape
//! of launch. PoCL renames each file into place when it is whole, so one that is cut short is not
//! being written. It is left from a power cut or a full disk, and PoCL makes it again if it is gone.

use std::cmp::Reverse;
use std::env;
use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::cut_files::{is_cut_bitcode, is_cut_elf};

/// How many of the latest entries are checked. The cache has no bound, and start-up must have one.
const ENTRIES_CHECKED: usize = 100;
/// The bytes that must be free, which is several times what a small kernel's files take.
const ROOM: usize = 256 << 10;

/// Returns the folder that PoCL chooses.
fn folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let is_off = env::var("POCL_KERNEL_CACHE").is_ok_and(|value| value == "0");
    let usual = || {
        let caches = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        caches.unwrap_or("/tmp".into()).join(if is_off { "pocl/uncached" } else { "pocl/kcache" })
    };
    variable("POCL_CACHE_DIR").or_else(|| cfg!(unix).then(usual))
}

/// Says why PoCL can't write to its folder, if it can't.
pub(super) fn write_problem() -> Option<String> {
    problem(|_| true)
}

/// Says that the folder's disk is full, if it is.
pub(super) fn space_problem() -> Option<String> {
    problem(|kind| matches!(kind, ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
}

fn problem(counts: impl Fn(ErrorKind) -> bool) -> Option<String> {
    let folder = folder()?;
    let error = try_writing(&folder).err().filter(|error| counts(error.kind()))?;
    Some(format!(
        "PoCL can't write to its cache, {}: {error}; set POCL_CACHE_DIR to a folder that can be \
         written and has room",
        folder.display()
    ))
}

fn try_writing(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    tempfile::tempfile_in(folder)?.write_all(&vec![1; ROOM])
}

/// Removes the files that are cut short from the entries that were used last.
pub(super) fn remove_cut_files() {
    let Some(folder) = folder() else { return };
    let is_hash = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        name.iter().all(|letter| (b'A'..=b'P').contains(letter))
    };
    let groups = folders_in(&folder).filter(is_hash);
    let mut entries: Vec<_> = groups.flat_map(|group| folders_in(&group)).filter(is_hash).collect();
    entries.sort_by_cached_key(|entry| {
        let stamp = fs::metadata(entry.join("last_accessed")).or_else(|_| fs::metadata(entry));
        Reverse(stamp.and_then(|stamp| stamp.modified()).ok())
    });
    for entry in entries.iter().take(ENTRIES_CHECKED) {
        remove_if(&entry.join("program.bc"), is_cut_bitcode);
        for kernel in folders_in(entry) {
            let library = Path::new(kernel.file_name().unwrap_or_default()).with_extension("so");
            folders_in(&kernel).for_each(|variant| remove_if(&variant.join(&library), is_cut_elf));
        }
    }
}

/// Lists the folders in `folder`, without following links.
fn folders_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_folder = |entry: &DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
    fs::read_dir(folder).into_iter().flatten().flatten().filter(is_folder).map(|entry| entry.path())
}

fn remove_if(file: &Path, is_cut: fn(&[u8]) -> bool) {
    let is_file = fs::symlink_metadata(file).is_ok_and(|metadata| metadata.is_file());
    if is_file && fs::read(file).is_ok_and(|bytes| is_cut(&bytes)) {
        let name = file.display();
        match fs::remove_file(file) {
            Ok(()) => log::info!("{name} was cut short, so it has been removed from PoCL's cache"),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => log::warn!("PoCL may crash on {name}, which is cut short: {error}"),
        }
    }
}
