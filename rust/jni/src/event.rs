//! Natives of `CLEvent` and `CLUserEvent`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::event::{Event, UserEvent};
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::java;
use crate::guard::guard;
use crate::handle::{self, Table};

/// The event behind the id of a command's event or of a user event.
pub fn get(id: i64) -> Result<Arc<Event>> {
    let table = Table::read();
    table.find::<UserEvent>(id).map_or_else(|| table.get(id), |user| Ok(user.event())).cloned()
}

pub fn all(ids: &[i64]) -> Result<Vec<Arc<Event>>> {
    ids.iter().map(|id| get(*id)).collect()
}

#[jni(package = "dev.clu", class = "CLEvent")]
fn hasEnded<'local>(env: &mut JNIEnv<'local>, event: i64) -> bool {
    guard(env, |_| Ok(get(event)?.is_done()))
}

#[jni(package = "dev.clu", class = "CLEvent")]
fn waitFor<'local>(env: &mut JNIEnv<'local>, event: i64) {
    guard(env, |_| get(event)?.wait())
}

#[jni(package = "dev.clu", class = "CLEvent")]
fn nanoseconds<'local>(env: &mut JNIEnv<'local>, event: i64) -> JObject<'local> {
    guard(env, |env| java(env, get(event)?.times()?.map(|time| time.as_nanos() as i64).to_vec()))
}

/// Gives a second id, which doesn't keep a user event from being forgotten.
#[jni(package = "dev.clu", class = "CLEvent")]
fn share<'local>(env: &mut JNIEnv<'local>, event: i64) -> i64 {
    guard(env, |_| get(event).map(handle::insert))
}

#[jni(package = "dev.clu", class = "CLUserEvent")]
fn create<'local>(env: &mut JNIEnv<'local>, context: i64) -> i64 {
    guard(env, |_| Ok(handle::insert(Arc::new(UserEvent::new(&handle::get(context)?)))))
}

#[jni(package = "dev.clu", class = "CLUserEvent")]
fn decide<'local>(env: &mut JNIEnv<'local>, event: i64, failure: Option<String>) -> bool {
    guard(env, |_| Ok(handle::get::<UserEvent>(event)?.decide(failure)))
}
