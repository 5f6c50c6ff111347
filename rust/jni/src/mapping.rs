//! Natives of `CLMapping` and of pinned memory: native memory behind a `ByteBuffer`.

use std::sync::Arc;

use clu_core::buffer::Access;
use clu_core::mapping::Mapping;
use clu_core::pinned::Pinned;
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::unsigned;
use crate::guard::guard;
use crate::handle::{self, Table};

#[jni(package = "dev.clu", class = "CLMapping")]
fn open<'local>(env: &mut JNIEnv<'local>, buffer: i64, offset: i64, size: i32, access: i32) -> i64 {
    guard(env, |_| {
        let mapping = Mapping::open(
            handle::get(buffer)?,
            unsigned(offset)?,
            unsigned(size)?,
            Access::ALL[unsigned(access)?],
        )?;
        Ok(handle::insert(Arc::new(mapping)))
    })
}

#[jni(package = "dev.clu", class = "CLMapping")]
fn unmap<'local>(env: &mut JNIEnv<'local>, mapping: i64) {
    guard(env, |_| handle::get::<Mapping>(mapping)?.close())
}

#[jni(package = "dev.clu", class = "NativeMemory")]
fn pin<'local>(env: &mut JNIEnv<'local>, queue: i64, size: i32) -> i64 {
    guard(env, |_| {
        Ok(handle::insert(Arc::new(Pinned::zeroed(&handle::get(queue)?, unsigned(size)?)?)))
    })
}

#[jni(package = "dev.clu", class = "NativeMemory")]
fn view<'local>(env: &mut JNIEnv<'local>, id: i64, size: i32) -> JObject<'local> {
    guard(env, |env| {
        let pinned = Table::read().find::<Pinned>(id).map(|pinned| pinned.start());
        let start =
            pinned.map_or_else(|| handle::get::<Mapping>(id).map(|mapping| mapping.start()), Ok)?;
        // SAFETY: Java passes the size that it asked for, and releases the id only once the buffer is unreachable.
        Ok(unsafe { env.new_direct_byte_buffer(start, unsigned(size)?) }?.into())
    })
}
