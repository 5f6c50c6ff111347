//! Natives of `CLBuffer`. All offsets and sizes are in bytes.

use std::ptr;

use clu_core::buffer::{Access, Buffer};
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::unsigned;
use crate::guard::guard;
use crate::handle;
use crate::host::Span;

#[jni(package = "dev.clu", class = "CLBuffer")]
fn zeroed<'local>(env: &mut JNIEnv<'local>, queue: i64, size: i64, access: i32) -> i64 {
    guard(env, |_| {
        Buffer::zeroed(&handle::get(queue)?, size as u64, Access::ALL[unsigned(access)?])
            .map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "CLBuffer")]
fn copyOf<'local>(
    env: &mut JNIEnv<'local>,
    queue: i64,
    array: JObject<'local>,
    width: i32,
    size: i64,
) -> i64 {
    guard(env, |env| {
        Span::new(false, false, width, 0, size)?
            .lend(env, &array, |host| Buffer::copy_of(&handle::get(queue)?, host))
            .map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "CLBuffer")]
fn wrap<'local>(env: &mut JNIEnv<'local>, queue: i64, raw: i64) -> i64 {
    guard(env, |_| {
        // SAFETY: the Java caller vouches for the handle, as `wrapMem` says.
        unsafe {
            Buffer::wrap(&handle::get(queue)?, ptr::with_exposed_provenance_mut(raw as usize))
        }
        .map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "CLBuffer")]
fn size<'local>(env: &mut JNIEnv<'local>, buffer: i64) -> i64 {
    guard(env, |_| Ok(handle::get::<Buffer>(buffer)?.size() as i64))
}

#[jni(package = "dev.clu", class = "CLBuffer")]
fn part<'local>(env: &mut JNIEnv<'local>, buffer: i64, offset: i64, size: i64) -> i64 {
    guard(env, |_| {
        handle::get::<Buffer>(buffer)?.slice(unsigned(offset)?, unsigned(size)?).map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "CLBuffer")]
fn transfer<'local>(
    env: &mut JNIEnv<'local>,
    buffer: i64,
    offset: i64,
    is_read: bool,
    host: JObject<'local>,
    is_direct: bool,
    width: i32,
    from: i64,
    size: i64,
) {
    guard(env, |env| {
        let (buffer, span) =
            (handle::get::<Buffer>(buffer)?, Span::new(is_read, is_direct, width, from, size)?);
        span.lend(env, &host, |host| buffer.transfer(span.direction, unsigned(offset)?, host))
    })
}

/// Gives a new id of the queue on which a command comes after all work on the buffer.
#[jni(package = "dev.clu", class = "CLBuffer")]
fn catchUp<'local>(env: &mut JNIEnv<'local>, buffer: i64) -> i64 {
    guard(env, |_| {
        let buffer = handle::get::<Buffer>(buffer)?;
        buffer.catch_up()?;
        Ok(handle::insert(buffer.home().clone()))
    })
}
