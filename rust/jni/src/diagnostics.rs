//! Natives of `CLDiagnostics`.

use clu_core::status;
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::java;
use crate::guard::guard;

#[jni(package = "dev.clu", class = "CLDiagnostics")]
fn name<'local>(env: &mut JNIEnv<'local>, code: i32) -> JObject<'local> {
    guard(env, |env| java(env, status::name(code)))
}

#[jni(package = "dev.clu", class = "CLDiagnostics")]
fn explanation<'local>(env: &mut JNIEnv<'local>, code: i32) -> JObject<'local> {
    guard(env, |env| java(env, status::explanation(code)))
}
