//! Natives of `CLProfile`, and the conversion of its entries.

use std::path::Path;

use anyhow::Result;
use clu_core::selection::profile::{Entry, Profile, Score};
use clu_jni_macros::{from_java, native, to_java};

use super::device;

/// An entry as Java has it, where an unmeasured one has a time of NaN.
#[to_java("CLProfile$Entry")]
#[from_java("CLProfile$Entry")]
pub struct JavaEntry {
    is_native: bool,
    name: String,
    driver_version: String,
    device_id: i64,
    time: f64,
    errors: bool,
    reason: String,
}

impl From<Entry> for JavaEntry {
    fn from(Entry { is_native, name, driver, score, device }: Entry) -> Self {
        let Score { time, errors, reason } = score.unwrap_or(Score::of(f64::NAN));
        let device_id = device::id_of(&device);
        Self { is_native, name, driver_version: driver, device_id, time, errors, reason }
    }
}

impl From<JavaEntry> for Entry {
    fn from(entry: JavaEntry) -> Self {
        let JavaEntry { is_native, name, driver_version, time, errors, reason, .. } = entry;
        let score = (!time.is_nan()).then_some(Score { time, errors, reason });
        Self { is_native, name, driver: driver_version, score, device: None }
    }
}

pub fn to_java_entries(entries: Vec<Entry>) -> Vec<JavaEntry> {
    entries.into_iter().map(Into::into).collect()
}

#[native("CLProfile")]
fn present() -> Result<Vec<JavaEntry>> {
    Ok(to_java_entries(Profile::present("").entries))
}

#[native("CLProfile")]
fn load(path: String, version: String) -> Result<Vec<JavaEntry>> {
    Ok(to_java_entries(Profile::read(Path::new(&path), &version)?.entries))
}

#[native("CLProfile")]
fn store(path: String, version: String, entries: Vec<JavaEntry>) -> Result<()> {
    Profile { version, entries: entries.into_iter().map(Into::into).collect() }
        .write(Path::new(&path))
}
