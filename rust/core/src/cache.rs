//! Compiled programs on disk, one file for each program and device.
//!
//! There are no locks. Entries are written atomically and checked when read, and any failure here
//! costs only a compile.

use std::cmp::Reverse;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};
use sha2::{Digest, Sha256};

use crate::binary::{self, Binary, Compiler, Header};
use crate::device::Device;
use crate::executable::Executable;
use crate::files;
use crate::target::Target;

/// Past this many bytes, the entries that were used longest ago are removed.
const MAX_SIZE: u64 = 256 << 20;

/// When the cache is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Always.
    On,
    /// Never.
    Off,
    /// Where it beats the driver on a second start and costs nothing on a first.
    Auto,
}

/// Where the cache is, and when it is used.
pub struct Cache {
    /// When it is used.
    pub mode: Mode,
    /// The folder of its entries.
    pub folder: PathBuf,
}

impl Cache {
    /// A cache that is never used.
    pub fn off() -> Self {
        Self { mode: Mode::Off, folder: PathBuf::new() }
    }

    pub(crate) fn serves(&self, target: &Target) -> bool {
        match self.mode {
            Mode::On => true,
            Mode::Off => false,
            Mode::Auto => target.devices.iter().all(|device| gains_for_free(device)),
        }
    }

    /// A binary for each of the target's devices, if all are present and sound.
    pub(crate) fn load(&self, target: &Target, text: &str) -> Option<Vec<Binary>> {
        let load = |device: &&Device| {
            let key = key(device, target, text);
            let file = File::open(self.folder.join(&key)).ok()?;
            read_entry(&file, &key, device)
                .inspect_err(|error| log::debug!("cache entry {key} is ignored: {error:#}"))
                .ok()
        };
        target.devices.iter().map(load).collect()
    }

    pub(crate) fn store(&self, executable: &Executable, text: &str) {
        let store = |device: &&Device| -> Result<()> {
            let key = key(device, executable.target(), text);
            let header = Header { name: key.clone(), ..executable.header(device)? };
            Ok(files::write_atomically(
                &self.folder.join(key),
                &binary::wrap(&header, &executable.code(device)?)?,
            )?)
        };
        if let Err(error) = executable
            .devices()
            .iter()
            .try_for_each(store)
            .and_then(|()| trim(&self.folder, MAX_SIZE))
        {
            log::debug!("can't keep a binary in {}: {error:#}", self.folder.display());
        }
    }
}

/// Current drivers have caches of their own, which also hold the machine code that a binary may
/// lack. PoCL compiles every kernel again to make a binary, so there even a first start would pay.
/// That leaves NVIDIA's driver when its cache has been switched off.
fn gains_for_free(device: &Device) -> bool {
    device.platform().is_nvidia() && env::var("CUDA_CACHE_DISABLE").is_ok_and(|value| value == "1")
}

/// `text` has every header in it. Drivers add options from their own variables.
fn key(device: &Device, target: &Target, text: &str) -> String {
    let added = ["POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND"]
        .map(env::var_os);
    let settings = format!(
        "{} {:?} {:?} {added:?}\n",
        env!("CARGO_PKG_VERSION"),
        Compiler::of(device),
        target.options
    );
    let hash = Sha256::new().chain_update(settings).chain_update(text).finalize();
    format!("{hash:x}.bin")
}

fn read_entry(file: &File, key: &str, device: &Device) -> Result<Binary> {
    ensure!(files::is_private(&file.metadata()?), "another user could have written it");
    let binary =
        Binary::read(&files::read_limited(file, MAX_SIZE as usize)?, &Compiler::of(device))?;
    ensure!(
        binary.header.as_ref().context("it has no header")?.name == key,
        "it belongs to another program"
    );
    // The time of last use; a read-only cache keeps the old one.
    let _ = file.set_modified(SystemTime::now());
    Ok(binary)
}

/// Also removes, in their turn, the temporary files of writers that were killed.
fn trim(folder: &Path, limit: u64) -> Result<()> {
    let describe = |entry: fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        let is_ours =
            entry.path().extension().is_some_and(|ending| ending == "bin" || ending == "tmp");
        is_ours.then_some((Reverse(metadata.modified().ok()?), metadata.len(), entry.path()))
    };
    let mut entries: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    entries.sort();
    let mut total = 0;
    for (_, size, path) in entries {
        total += size;
        if total > limit {
            // Another process may have been quicker.
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_entries_used_longest_ago_go_first() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [
            ("new.bin", 1),
            ("old.bin", 30),
            ("killed.tmp", 40),
            ("used.bin", 2),
            ("notes.txt", 50),
        ] {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        trim(folder.path(), 250).unwrap();
        let mut left: Vec<_> =
            fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(left, ["new.bin", "notes.txt", "used.bin"]);
    }
}
