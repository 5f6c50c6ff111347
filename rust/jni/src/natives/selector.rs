//! Natives of `CLSelector` and of `Measurer`, its child process.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clu_core::device::{Device, Feature};
use clu_core::selection::child::{self, Isolated};
use clu_core::selection::profile::{Entry, Score};
use clu_core::selection::rules::{Rule, Rules};
use clu_core::selection::{self, Measure, Request, workload};
use clu_jni_macros::{from_java, native, to_java};
use jni::JNIEnv;

use super::device;
use super::profile::{JavaEntry, to_java_entries};
use crate::bridge::FromJava;
use crate::bridge::objects::{FRAME_SIZE, callback, opaque};

callback!(TIME = "CLSelector$Timer", "time", "(J)Ldev/clu/CLProfile$Entry;");

opaque! {
    /// The caller's own workload, or null for the default one.
    Timer = "Ldev/clu/CLSelector$Timer;"
}

#[from_java("CLSelector$Rule")]
struct JavaRule {
    system: String,
    vendor: String,
    device: String,
    driver: String,
}

#[to_java("CLSelection")]
struct JavaSelection {
    device_id: i64,
    ranking: Vec<JavaEntry>,
    left_out: Vec<JavaEntry>,
    reasons: Vec<String>,
    notes: Vec<String>,
    is_saved: bool,
}

struct JavaWorkload<'a, 'j> {
    env: &'a mut JNIEnv<'j>,
    timer: Timer<'j>,
}

impl Measure for JavaWorkload<'_, '_> {
    fn measure(&mut self, device: Option<&Arc<Device>>, _notes: &mut Vec<String>) -> Result<Score> {
        self.env.with_local_frame(FRAME_SIZE, |env| {
            let entry = TIME.call(env, &self.timer.0, &[device::id_of(device).into()])?.l()?;
            Ok(Entry::from(JavaEntry::from_java(env, entry)?).score.unwrap_or(Score::failed("")))
        })
    }
}

fn compile(rules: Vec<JavaRule>) -> Result<Vec<Rule>> {
    let compile =
        |JavaRule { system, vendor, device, driver }| Rule::new(&[system, vendor, device, driver]);
    rules.into_iter().map(compile).collect()
}

#[native("CLSelector")]
fn choose<'j>(
    env: &mut JNIEnv<'j>,
    path: Option<String>,
    version: String,
    force: bool,
    chosen_by_user: Option<String>,
    required: Vec<Feature>,
    allowed: Vec<JavaRule>,
    denied: Vec<JavaRule>,
    timer: Timer<'j>,
    command: Vec<String>,
    limit_millis: u64,
) -> Result<JavaSelection> {
    let rules = Rules { required, allowed: compile(allowed)?, denied: compile(denied)? };
    let request = Request { path: path.map(Into::into), version, rules, force, chosen_by_user };
    let selection = if timer.0.is_null() {
        selection::select(
            &request,
            &mut Isolated { command, limit: Duration::from_millis(limit_millis) },
        )
    } else {
        selection::select(&request, &mut JavaWorkload { env, timer })
    }?;
    let (left_out, reasons) = selection.left_out.into_iter().unzip();
    Ok(JavaSelection {
        device_id: device::id_of(&selection.device),
        ranking: to_java_entries(selection.ranking),
        left_out: to_java_entries(left_out),
        reasons,
        notes: selection.notes,
        is_saved: !selection.has_unsaved_times,
    })
}

#[native("CLSelector")]
fn default_version() -> Result<String> {
    Ok(workload::VERSION.into())
}

#[native("CLSelector")]
fn preferred(path: Option<String>) -> Result<i64> {
    Ok(device::id_of(&selection::preferred(path.as_deref().map(Path::new))?))
}

#[native("internal.Measurer")]
fn serve(position: String, fingerprint: String) -> Result<()> {
    child::serve(&position, &fingerprint)
}
