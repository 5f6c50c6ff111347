//! A profile: how long one workload takes on each device, and on the host.

use std::sync::Arc;

use crate::device::{Device, discovery};
use crate::driver::cl::CL_DRIVER_VERSION;

/// LibreOffice's status for a profile with no path.
pub const INVALID_PROFILE: i32 = 1000;
/// Its status for a file that is missing, isn't XML, or can't be written.
pub const FILE_ERROR: i32 = 1005;
/// Its status for XML that isn't a profile of the wanted version.
pub const PROFILE_FILE_ERROR: i32 = 1007;

/// How many entries of devices that aren't present a selection keeps, in case they come back.
const MAX_ABSENT: usize = 64;

/// The result of a measurement.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// Microseconds; infinite for an unusable device.
    pub time: f64,
    /// Whether anything went wrong.
    pub errors: bool,
    /// What went wrong, if that is known.
    pub reason: String,
}

impl Score {
    /// A success.
    pub fn of(time: f64) -> Self {
        Self { time, errors: false, reason: String::new() }
    }

    /// A failure.
    pub fn failed(reason: impl Into<String>) -> Self {
        Self { time: f64::INFINITY, errors: true, reason: reason.into() }
    }

    /// Why this score can't win, if it can't.
    pub fn failure(&self) -> Option<String> {
        let reason = if self.reason.is_empty() {
            "the profile records that it failed"
        } else {
            &self.reason
        };
        (self.errors || self.time.is_infinite()).then(|| reason.to_owned())
    }
}

/// One device, or the host.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// Whether it is the host's own processor, with no OpenCL.
    pub is_native: bool,
    /// The device's name.
    pub name: String,
    /// The driver's version.
    pub driver: String,
    /// None if it hasn't been measured.
    pub score: Option<Score>,
    /// The present device that it stands for.
    pub device: Option<Arc<Device>>,
}

impl Entry {
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.is_native == other.is_native
            && (self.is_native || (self.name == other.name && self.driver == other.driver))
    }

    pub(super) fn is_present(&self) -> bool {
        self.is_native || self.device.is_some()
    }

    pub(super) fn time(&self) -> f64 {
        self.score.as_ref().map_or(f64::INFINITY, |score| score.time)
    }
}

/// The entries of one workload.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// Stands for the workload; times of different versions don't compare.
    pub version: String,
    /// The devices, and then the host.
    pub entries: Vec<Entry>,
}

impl Profile {
    /// Every present device and then the host, not yet measured.
    pub fn present(version: &str) -> Self {
        let entry = |device: &Arc<Device>| Entry {
            name: device.name.clone(),
            driver: device.text(CL_DRIVER_VERSION),
            device: Some(device.clone()),
            ..Entry::default()
        };
        let native = Entry { is_native: true, ..Entry::default() };
        Self {
            version: version.to_owned(),
            entries: discovery::devices().map(entry).chain([native]).collect(),
        }
    }

    /// Takes over the stored scores, and the entries of devices that are absent.
    pub(super) fn with_scores_of(mut self, stored: Option<Self>) -> Self {
        let (present, absent): (Vec<_>, Vec<_>) =
            stored.into_iter().flat_map(|stored| stored.entries).partition(Entry::is_present);
        for entry in &mut self.entries {
            entry.score = present
                .iter()
                .find(|stored| stored.device == entry.device)
                .and_then(|stored| stored.score.clone());
        }
        let before_native = self.entries.len() - 1;
        self.entries.splice(before_native..before_native, absent.into_iter().take(MAX_ABSENT));
        self
    }
}
