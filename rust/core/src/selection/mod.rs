//! Chooses the fastest working device by measuring, and remembers the times in a profile.
//!
//! [`select`] reads the stored [`profile`], leaves out what the [`rules`] exclude, and measures the
//! devices that have no time yet. The default [`workload`] runs in a [`child`] process, so a driver
//! that crashes or hangs is only left out. The host's own processor is ranked too, because a
//! device that it beats isn't worth using.

pub mod child;
pub mod profile;
pub mod rules;
mod storage;
pub mod workload;
pub(crate) mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use self::profile::{Entry, Profile, Score};
use self::rules::Rules;
use self::storage::Store;
use crate::device::{Device, discovery, preference};
use crate::trace::{self, Kind};

/// Something that can be timed on a device, or on the host.
pub trait Measure {
    /// A device's own failure is a [`Score`]; an error ends the selection.
    fn measure(&mut self, device: Option<&Arc<Device>>, notes: &mut Vec<String>) -> Result<Score>;
}

/// What to choose among, and where the times are kept.
pub struct Request {
    /// The profile's file. With none, everything is measured and nothing is kept.
    pub path: Option<PathBuf>,
    /// The profile's version, which stands for the workload.
    pub version: String,
    /// Which devices may be chosen.
    pub rules: Rules,
    /// Whether to measure devices that already have a time.
    pub force: bool,
    /// A selector that overrides everything.
    pub chosen_by_user: Option<String>,
}

/// The outcome of a selection.
#[derive(Default)]
pub struct Selection {
    /// The fastest device, if any works.
    pub device: Option<Arc<Device>>,
    /// What worked, the host included, fastest first.
    pub ranking: Vec<Entry>,
    /// The other entries, each with the reason.
    pub left_out: Vec<(Entry, String)>,
    /// What the user should know about how it went.
    pub notes: Vec<String>,
    /// Whether something was measured that the profile's file doesn't have.
    pub has_unsaved_times: bool,
}

/// Measures what the profile has no time for, and ranks.
pub fn select(request: &Request, workload: &mut dyn Measure) -> Result<Selection> {
    let mut store = Store::new(request.path.as_deref())?;
    let mut selection = Selection {
        device: request.chosen_by_user.as_deref().map(preference::find).transpose()?,
        ..Selection::default()
    };
    let stored = store.load(&request.version, &mut selection.notes);
    let mut saved = Ok(());
    let mut profile = Profile::present(&request.version).with_scores_of(stored);

    for index in 0..profile.entries.len() {
        let entry = &profile.entries[index];
        if !entry.is_present() {
            continue;
        }
        let excluded = match &selection.device {
            Some(chosen) if entry.device.as_ref() != Some(chosen) => {
                Some(format!("clu.device or CLU_DEVICE chooses {chosen}"))
            }
            Some(_) => None,
            None => entry.device.as_ref().and_then(|device| request.rules.exclusion(device)),
        };
        if excluded.is_none()
            && selection.device.is_none()
            && (request.force || entry.score.is_none())
        {
            let _measuring = trace::time_for_all(Kind::Setup, "measure a device");
            profile.entries[index].score =
                Some(workload.measure(entry.device.as_ref(), &mut selection.notes)?);
            // Saved at once, so that a later failure doesn't cost this measurement.
            saved = store.save(&profile, &mut selection.notes);
        }
        let entry = profile.entries[index].clone();
        match excluded.or_else(|| entry.score.as_ref()?.failure()) {
            Some(reason) if entry.device.is_none() || entry.device != selection.device => {
                selection.left_out.push((entry, reason))
            }
            _ => selection.ranking.push(entry),
        }
    }
    selection.ranking.sort_by(|a, b| a.time().total_cmp(&b.time()));
    selection.device = selection
        .device
        .or_else(|| selection.ranking.iter().find_map(|entry| entry.device.clone()));
    selection.has_unsaved_times = saved.is_err();
    selection.notes.extend(saved.err().map(|error| format!("{error:#}")));
    selection.notes.dedup();
    selection.notes.iter().for_each(|note| log::warn!("{note}"));
    Ok(selection)
}

/// Returns the fastest device in the default workload's profile at `path`, if that covers the present
/// devices; otherwise the one that looks strongest and isn't known to fail. It never measures.
pub fn preferred(path: Option<&Path>) -> Result<Arc<Device>> {
    let stored = path.and_then(|path| Profile::read(path, workload::VERSION).ok());
    let stored = stored.map(|profile| profile.entries).unwrap_or_default();
    let score = |device: &Device| {
        stored.iter().find(|entry| entry.device.as_deref() == Some(device))?.score.as_ref()
    };
    let works = |device: &Device| score(device).is_none_or(|score| score.failure().is_none());
    let usable: Vec<_> = discovery::devices().filter(|device| device.is_usable()).collect();
    let timed: Option<Vec<_>> =
        usable.iter().map(|device| Some((score(device)?.time, *device))).collect();
    let fastest = timed
        .into_iter()
        .flatten()
        .filter(|(_, device)| works(device))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    match fastest
        .map(|(_, device)| device.clone())
        .or_else(|| preference::strongest_where(|device| device.is_usable() && works(device)))
    {
        Some(device) => Ok(device),
        None => preference::strongest().inspect(|device| {
            if let Some(path) = path {
                log::warn!("opening {device}, though {} records that it failed", path.display())
            }
        }),
    }
}
