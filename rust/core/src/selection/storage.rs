//! Reads and writes a profile's file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::profile::{FILE_ERROR, INVALID_PROFILE, Profile};
use super::xml;
use crate::error::Fault;
use crate::{fail, files};

/// The most bytes in a file: room for thousands of devices.
const MAX_SIZE: usize = 1 << 20;

impl Profile {
    /// Reads the file's entries, each matched to a present device where there is one. The nth of several
    /// identical entries goes to the nth such card.
    pub fn read(path: &Path, version: &str) -> Result<Self> {
        require_path(path)?;
        let read = || {
            let bytes = File::open(path)
                .and_then(|file| files::read_limited(&file, MAX_SIZE))
                .map_err(file_error)?;
            if bytes.len() > MAX_SIZE {
                fail!(
                    Profile(FILE_ERROR),
                    "it is larger than the {} MiB that a profile may be",
                    MAX_SIZE >> 20
                );
            }
            xml::parse(&files::decode(&bytes), version)
        };
        let mut profile = read().with_context(|| format!("can't read {}", path.display()))?;
        for present in Self::present(version).entries {
            if let Some(entry) = profile
                .entries
                .iter_mut()
                .find(|entry| entry.device.is_none() && entry.is_same(&present))
            {
                entry.device = present.device;
            }
        }
        Ok(profile)
    }

    /// Replaces the file in one step.
    pub fn write(&self, path: &Path) -> Result<()> {
        require_path(path)?;
        files::write_atomically(path, xml::format(self).as_bytes())
            .map_err(file_error)
            .with_context(|| format!("can't write {}", path.display()))
    }
}

/// The file in which one selection keeps its times, if it has one.
pub(super) struct Store<'a> {
    path: Option<&'a Path>,
    /// A file that couldn't be read may still be somebody's, so it is renamed and never replaced.
    needs_backup: bool,
}

impl<'a> Store<'a> {
    pub(super) fn new(path: Option<&'a Path>) -> Result<Self> {
        path.map(require_path).transpose()?;
        Ok(Self { path, needs_backup: false })
    }

    /// Returns the stored profile, unless it is absent or can't be read.
    pub(super) fn load(&mut self, version: &str, notes: &mut Vec<String>) -> Option<Profile> {
        let stored = Profile::read(self.path.filter(|path| path.exists())?, version);
        self.needs_backup = stored.is_err();
        stored
            .inspect_err(|error| notes.push(format!("the profile is treated as absent: {error:#}")))
            .ok()
    }

    pub(super) fn save(&mut self, profile: &Profile, notes: &mut Vec<String>) -> Result<()> {
        let path = self.path.context("the times aren't kept, because there is no cache folder")?;
        if self.needs_backup && path.is_file() {
            let backup = back_up(path)
                .with_context(|| format!("can't make a backup of {}", path.display()))?;
            notes.push(format!("the old file is kept as {}", backup.display()));
        }
        self.needs_backup = false;
        profile.write(path)
    }
}

/// Renames a file to the first unused name of `NAME.bak`, `NAME.2.bak` and so on, and returns that.
fn back_up(path: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let mut backup = path.as_os_str().to_owned();
        backup.push(if number == 1 { ".bak".into() } else { format!(".{number}.bak") });
        // Creating the file claims its name, even against another process.
        match File::create_new(&backup).map(drop) {
            Ok(()) => {
                fs::rename(path, &backup).inspect_err(|_| drop(fs::remove_file(&backup)))?;
                return Ok(backup.into());
            }
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
        }
    }
}

fn require_path(path: &Path) -> Result<()> {
    if path.as_os_str().is_empty() {
        fail!(Profile(INVALID_PROFILE), "the profile's path is empty");
    }
    Ok(())
}

fn file_error(error: io::Error) -> Fault {
    Fault::Profile { code: FILE_ERROR, message: error.to_string() }
}
