//! Natives of `CLBuffer`. All offsets and sizes are in bytes.

use clu_core::buffer::Buffer;
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::unsigned;
use crate::guard::guard;
use crate::handle;
use crate::host::{Kind, with_host};

#[jni(package = "dev.clu", class = "CLBuffer")]
fn zeroed<'local>(env: &mut JNIEnv<'local>, queue: i64, size: i64) -> i64 {
    guard(env, |_| Buffer::zeroed(&handle::get(queue)?, size as u64).map(handle::insert))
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
        let kind = Kind { is_direct: false, is_written: false, width: unsigned(width)? };
        with_host(env, &array, kind, 0, size, |host| Buffer::copy_of(&handle::get(queue)?, host))
            .map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "CLBuffer")]
fn transfer<'local>(
    env: &mut JNIEnv<'local>,
    buffer: i64,
    is_read: bool,
    offset: i64,
    host: JObject<'local>,
    is_direct: bool,
    width: i32,
    from: i64,
    size: i64,
) {
    guard(env, |env| {
        let (buffer, offset) = (handle::get::<Buffer>(buffer)?, unsigned(offset)?);
        let kind = Kind { is_direct, is_written: is_read, width: unsigned(width)? };
        with_host(env, &host, kind, from, size, |host| {
            if is_read { buffer.read(offset, host) } else { buffer.write(offset, host) }
        })
    })
}
