//! Natives of `CLSelector` and of `Measurer`, its child process.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use clu_core::device::{Device, Feature};
use clu_core::selection::child::{self, Isolated};
use clu_core::selection::profile::Score;
use clu_core::selection::rules::{Rule, Rules};
use clu_core::selection::{self, Measure, Request, Selection, workload};
use jni::JNIEnv;
use jni::objects::{JObject, JObjectArray, JValue};
use jni_toolbox::jni;

use crate::convert::{java, read_strings, strings, unsigned};
use crate::guard::guard;
use crate::{device, profile};

/// The caller's workload, behind `CLSelector.Timer`.
struct JavaWorkload<'a, 'j> {
    env: &'a mut JNIEnv<'j>,
    timer: &'a JObject<'j>,
}

impl Measure for JavaWorkload<'_, '_> {
    fn measure(
        &mut self,
        device: Option<&'static Device>,
        _notes: &mut Vec<String>,
    ) -> Result<Score> {
        self.env.with_local_frame(16, |env| {
            let entry = env
                .call_method(
                    self.timer,
                    "time",
                    "(I)Ldev/clu/CLProfile$Entry;",
                    &[device.map_or(-1, device::id_of).into()],
                )?
                .l()?;
            Ok(profile::from_java(env, &entry)?.score.unwrap_or(Score::failed("")))
        })
    }
}

/// Four patterns for each rule.
fn rules(env: &mut JNIEnv, patterns: &JObjectArray) -> Result<Vec<Rule>> {
    read_strings(env, patterns)?.as_chunks().0.iter().map(Rule::new).collect()
}

#[jni(package = "dev.clu", class = "CLSelector")]
fn choose<'local>(
    env: &mut JNIEnv<'local>,
    path: String,
    version: String,
    force: bool,
    chosen_by_user: Option<String>,
    features: Vec<i32>,
    allowed: JObjectArray<'local>,
    denied: JObjectArray<'local>,
    timer: JObject<'local>,
    command: JObjectArray<'local>,
    limit_millis: i64,
) -> JObject<'local> {
    guard(env, |env| {
        let required = features
            .iter()
            .map(|feature| Ok(Feature::ALL[unsigned(*feature)?]))
            .collect::<Result<_>>()?;
        let rules =
            Rules { required, allowed: rules(env, &allowed)?, denied: rules(env, &denied)? };
        let request = Request { path: path.into(), version, rules, force, chosen_by_user };
        let selection = if timer.is_null() {
            selection::select(
                &request,
                &mut Isolated {
                    command: read_strings(env, &command)?,
                    limit: Duration::from_millis(limit_millis as u64),
                },
            )
        } else {
            selection::select(&request, &mut JavaWorkload { env, timer: &timer })
        };
        to_java(env, selection?)
    })
}

fn to_java<'j>(env: &mut JNIEnv<'j>, selection: Selection) -> Result<JObject<'j>> {
    let (left_out, reasons): (Vec<_>, Vec<_>) = selection.left_out.into_iter().unzip();
    let (ranking, left_out) =
        (profile::to_java(env, &selection.ranking)?, profile::to_java(env, &left_out)?);
    let (reasons, notes) = (strings(env, &reasons)?, strings(env, &selection.notes)?);
    let values: [JValue; 5] = [
        selection.device.map_or(-1, device::id_of).into(),
        (&ranking).into(),
        (&left_out).into(),
        (&reasons).into(),
        (&notes).into(),
    ];
    let signature = "(I[Ldev/clu/CLProfile$Entry;[Ldev/clu/CLProfile$Entry;[Ljava/lang/String;[Ljava/lang/String;)V";
    Ok(env.new_object("dev/clu/CLSelection", signature, &values)?)
}

#[jni(package = "dev.clu", class = "CLSelector")]
fn defaultVersion<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| java(env, workload::VERSION))
}

#[jni(package = "dev.clu", class = "CLSelector")]
fn preferred<'local>(env: &mut JNIEnv<'local>, path: String) -> i32 {
    guard(env, |_| selection::preferred(Path::new(&path)).map(device::id_of))
}

#[jni(package = "dev.clu", class = "Measurer")]
fn serve<'local>(env: &mut JNIEnv<'local>, position: String, fingerprint: String) {
    guard(env, |_| child::serve(&position, &fingerprint))
}
