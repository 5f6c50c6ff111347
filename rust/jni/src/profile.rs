//! Natives of `CLProfile`, and the conversion of its entries.

use std::path::Path;

use anyhow::Result;
use clu_core::selection::profile::{Entry, Profile, Score};
use jni::JNIEnv;
use jni::objects::{JObject, JObjectArray, JValue};
use jni_toolbox::jni;

use crate::convert::{array, elements, string_field};
use crate::device;
use crate::guard::guard;

const ENTRY: &str = "dev/clu/CLProfile$Entry";

/// An unmeasured entry has a time of NaN.
pub fn to_java<'j>(env: &mut JNIEnv<'j>, entries: &[Entry]) -> Result<JObject<'j>> {
    array(env, ENTRY, entries, |env, entry| {
        let score = entry.score.clone().unwrap_or(Score::of(f64::NAN));
        let (name, driver, reason) = (
            env.new_string(&entry.name)?,
            env.new_string(&entry.driver)?,
            env.new_string(&score.reason)?,
        );
        let values: [JValue; 7] = [
            entry.is_native.into(),
            (&name).into(),
            (&driver).into(),
            entry.device.map_or(-1, device::id_of).into(),
            score.time.into(),
            score.errors.into(),
            (&reason).into(),
        ];
        Ok(env.new_object(
            ENTRY,
            "(ZLjava/lang/String;Ljava/lang/String;IDZLjava/lang/String;)V",
            &values,
        )?)
    })
}

pub fn from_java(env: &mut JNIEnv, entry: &JObject) -> Result<Entry> {
    let score = Score {
        time: env.get_field(entry, "time", "D")?.d()?,
        errors: env.get_field(entry, "errors", "Z")?.z()?,
        reason: string_field(env, entry, "reason")?,
    };
    Ok(Entry {
        is_native: env.get_field(entry, "isNative", "Z")?.z()?,
        name: string_field(env, entry, "name")?,
        driver: string_field(env, entry, "driverVersion")?,
        score: (!score.time.is_nan()).then_some(score),
        device: None,
    })
}

#[jni(package = "dev.clu", class = "CLProfile")]
fn present<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| to_java(env, &Profile::present("").entries))
}

#[jni(package = "dev.clu", class = "CLProfile")]
fn load<'local>(env: &mut JNIEnv<'local>, path: String, version: String) -> JObject<'local> {
    guard(env, |env| to_java(env, &Profile::read(Path::new(&path), &version)?.entries))
}

#[jni(package = "dev.clu", class = "CLProfile")]
fn store<'local>(
    env: &mut JNIEnv<'local>,
    path: String,
    version: String,
    entries: JObjectArray<'local>,
) {
    guard(env, |env| {
        Profile {
            version,
            entries: elements(env, &entries, |env, _, entry| from_java(env, entry))?,
        }
        .write(Path::new(&path))
    })
}
