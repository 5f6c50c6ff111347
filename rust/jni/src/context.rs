//! Natives of `CLContext`.

use clu_core::context::Context;
use clu_core::queue::Queue;
use jni::JNIEnv;
use jni_toolbox::jni;

use crate::guard::guard;
use crate::{device, handle};

#[jni(package = "dev.clu", class = "CLContext")]
fn open<'local>(env: &mut JNIEnv<'local>, devices: Vec<i32>, properties: Vec<i64>) -> i64 {
    guard(env, |_| Context::open(device::by_ids(&devices)?, &properties).map(handle::insert))
}

#[jni(package = "dev.clu", class = "CLContext")]
fn finishAll<'local>(env: &mut JNIEnv<'local>, context: i64) {
    guard(env, |_| Queue::settle_all(Some(&handle::get(context)?)))
}
