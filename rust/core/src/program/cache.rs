//! Compiled programs on disk, one file for each program and device.
//!
//! There are no locks. Entries are written atomically and checked when read, and any failure here
//! costs only a compile.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};
use sha2::{Digest, Sha256};

use super::binary::{self, Binary, Compiler, Header};
use super::target::Target;
use crate::device::Device;
use crate::device::quirks::{Quirk, environment};
use crate::files;

/// Past this many bytes, the entries that were used longest ago are removed.
const MAX_SIZE: u64 = 256 << 20;

/// When the cache is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheMode {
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
    pub mode: CacheMode,
    /// The folder of its entries.
    pub folder: PathBuf,
}

impl Cache {
    /// Returns a cache that is never used.
    pub fn off() -> Self {
        Self { mode: CacheMode::Off, folder: PathBuf::new() }
    }

    pub(super) fn serves(&self, target: &Target) -> bool {
        match self.mode {
            CacheMode::On => true,
            CacheMode::Off => false,
            // Current drivers have caches of their own, which also hold the machine code that a
            // binary may lack, and some compile every kernel again in order to make a binary.
            CacheMode::Auto => {
                target.devices.iter().all(|device| device.quirks.has(Quirk::NoDriverCache))
            }
        }
    }

    /// Returns a binary for each of the target's devices, if all are present and sound.
    pub(super) fn load(&self, target: &Target, text: &str) -> Option<Vec<Binary>> {
        let load = |device: &Arc<Device>| {
            let key = key(device, target, text);
            let file = File::open(self.folder.join(&key)).ok()?;
            read_entry(&file, &key, device)
                .inspect_err(|error| log::debug!("cache entry {key} is ignored: {error:#}"))
                .ok()
        };
        target.devices.iter().map(load).collect()
    }

    /// Keeps what `binary_for` gives for each of the target's devices.
    pub(super) fn store(
        &self,
        target: &Target,
        text: &str,
        binary_for: impl Fn(&Device) -> Result<(Header, Vec<u8>)>,
    ) {
        let store = |device: &Arc<Device>| -> Result<()> {
            let (key, (header, code)) = (key(device, target, text), binary_for(device)?);
            let entry = binary::wrap(&Header { name: key.clone(), ..header }, &code)?;
            Ok(files::write_atomically(&self.folder.join(key), &entry)?)
        };
        let stored = target.devices.iter().try_for_each(store);
        if let Err(error) = stored.and_then(|()| trim(&self.folder, MAX_SIZE)) {
            log::debug!("can't keep a binary in {}: {error:#}", self.folder.display());
        }
    }
}

/// Returns the name of an entry's file. `text` has every header in it.
fn key(device: &Device, target: &Target, text: &str) -> String {
    let added = environment::added_build_options();
    // An entry also holds what the compiler said of types, which checked mode asks more about.
    let settings = format!(
        "{} with layouts {:?} {:?} {:?} {added:?}\n",
        env!("CARGO_PKG_VERSION"),
        target.context.checking,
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
        let name = entry.file_name().into_string().ok()?;
        let is_hash = |stem: &str| stem.len() == 64 && stem.bytes().all(|c| c.is_ascii_hexdigit());
        let is_ours = name.strip_suffix(".bin").is_some_and(is_hash) || files::is_temporary(&name);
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
        let [new, old, used] = ["1", "2", "3"].map(|digit| digit.repeat(64) + ".bin");
        let ours = [(&*new, 1), (&old, 30), (".clu-killed.tmp", 40), (&used, 2)];
        let users = [("users-own.bin", 50), (".clu-profile.xml", 60)];
        for (name, age) in ours.into_iter().chain(users) {
            let file = File::create(folder.path().join(name)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        trim(folder.path(), 250).unwrap();
        let mut left: Vec<_> =
            fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(left, [".clu-profile.xml", &new, &used, "users-own.bin"]);
    }
}
