//! Natives of `CLQuery`.

use clu_core::driver::live_objects;
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::{java, strings};
use crate::guard::guard;

#[jni(package = "dev.clu", class = "CLQuery")]
fn objectKinds<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| strings(env, &live_objects().map(|(kind, _)| kind).collect::<Vec<_>>()))
}

#[jni(package = "dev.clu", class = "CLQuery")]
fn objectCounts<'local>(env: &mut JNIEnv<'local>) -> JObject<'local> {
    guard(env, |env| java(env, live_objects().map(|(_, count)| count as i64).collect::<Vec<_>>()))
}
