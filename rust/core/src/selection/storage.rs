//! Reads and writes a profile's file.

use std::fs::File;
use std::path::Path;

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

pub(super) fn require_path(path: &Path) -> Result<()> {
    if path.as_os_str().is_empty() {
        fail!(Profile(INVALID_PROFILE), "the profile's path is empty");
    }
    Ok(())
}

fn file_error(error: std::io::Error) -> Fault {
    Fault::Profile { code: FILE_ERROR, message: error.to_string() }
}
