//! Natives of `Commands`: what a queue takes besides launches. Offsets and sizes are in bytes.

use clu_core::queue::Queue;
use clu_core::rect::Rect;
use jni::JNIEnv;
use jni::objects::{JByteArray, JObject};
use jni_toolbox::jni;

use crate::convert::{sizes, unsigned};
use crate::guard::guard;
use crate::host::Span;
use crate::{event, handle};

#[jni(package = "dev.clu", class = "Commands")]
fn marker<'local>(env: &mut JNIEnv<'local>, queue: i64, is_barrier: bool, after: Vec<i64>) -> i64 {
    guard(env, |_| {
        handle::get::<Queue>(queue)?.marker(is_barrier, &event::all(&after)?).map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "Commands")]
fn transfer<'local>(
    env: &mut JNIEnv<'local>,
    queue: i64,
    buffer: i64,
    offset: i64,
    is_read: bool,
    host: JObject<'local>,
    is_direct: bool,
    width: i32,
    from: i64,
    size: i64,
    after: Vec<i64>,
) -> i64 {
    guard(env, |env| {
        let span = Span::new(is_read, is_direct, width, from, size)?;
        let (direction, lender) = (span.direction, span.lend_later(env, &host)?);
        handle::get::<Queue>(queue)?
            .transfer(
                direction,
                handle::get(buffer)?,
                unsigned(offset)?,
                unsigned(size)?,
                lender,
                &event::all(&after)?,
            )
            .map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "Commands")]
fn fill<'local>(
    env: &mut JNIEnv<'local>,
    queue: i64,
    buffer: i64,
    offset: i64,
    size: i64,
    pattern: JByteArray<'local>,
    after: Vec<i64>,
) -> i64 {
    guard(env, |env| {
        let (pattern, after) = (env.convert_byte_array(pattern)?, event::all(&after)?);
        handle::get::<Queue>(queue)?
            .fill(handle::get(buffer)?, unsigned(offset)?, unsigned(size)?, pattern, &after)
            .map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "Commands")]
fn copy<'local>(
    env: &mut JNIEnv<'local>,
    queue: i64,
    source: i64,
    from: i64,
    target: i64,
    to: i64,
    size: i64,
    after: Vec<i64>,
) -> i64 {
    guard(env, |_| {
        let (source, target) =
            ((handle::get(source)?, unsigned(from)?), (handle::get(target)?, unsigned(to)?));
        handle::get::<Queue>(queue)?
            .copy(source, target, unsigned(size)?, &event::all(&after)?)
            .map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "Commands")]
fn copyRect<'local>(
    env: &mut JNIEnv<'local>,
    queue: i64,
    source: i64,
    from: Vec<i64>,
    target: i64,
    to: Vec<i64>,
    size: Vec<i64>,
    after: Vec<i64>,
) -> i64 {
    guard(env, |_| {
        let three = |numbers: &[i64]| sizes(numbers.try_into()?);
        let rect = |numbers| {
            three(numbers).map(|[start, row_pitch, slice_pitch]| Rect {
                start,
                row_pitch,
                slice_pitch,
            })
        };
        let (source, target) =
            ((handle::get(source)?, rect(&from)?), (handle::get(target)?, rect(&to)?));
        handle::get::<Queue>(queue)?
            .copy_rect(source, target, three(&size)?, &event::all(&after)?)
            .map(handle::insert)
    })
}
