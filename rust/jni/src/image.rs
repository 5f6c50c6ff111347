//! Natives of `CLImage` and `CLSampler`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::image::{self, Image, Region, Sampler};
use clu_core::queue::Queue;
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::convert::{java, sizes, unsigned};
use crate::guard::guard;
use crate::host::Span;
use crate::{event, handle};

#[jni(package = "dev.clu", class = "CLImage")]
fn zeroed<'local>(
    env: &mut JNIEnv<'local>,
    queue: i64,
    kind: i32,
    order: i32,
    data_type: i32,
    pixel_size: i32,
    width: i32,
    height: i32,
    depth: i32,
) -> i64 {
    guard(env, |_| {
        let (format, extent) = (
            [order as u32, data_type as u32],
            [width, height, depth].map(|size| size.max(0) as usize),
        );
        Ok(handle::insert(Arc::new(Image::zeroed(
            &handle::get(queue)?,
            kind as u32,
            format,
            unsigned(pixel_size)?,
            extent,
        )?)))
    })
}

/// The channel order and the channel type of each.
#[jni(package = "dev.clu", class = "CLImage")]
fn formats<'local>(env: &mut JNIEnv<'local>, context: i64, kind: i32) -> JObject<'local> {
    guard(env, |env| {
        java(
            env,
            image::formats(&*handle::get(context)?, kind as u32)?
                .as_flattened()
                .iter()
                .map(|code| *code as i32)
                .collect::<Vec<_>>(),
        )
    })
}

#[jni(package = "dev.clu", class = "CLImage")]
fn transfer<'local>(
    env: &mut JNIEnv<'local>,
    image: i64,
    is_read: bool,
    region: Vec<i64>,
    array: JObject<'local>,
    width: i32,
    size: i64,
) {
    guard(env, |env| {
        let (image, span) =
            (handle::get::<Image>(image)?, Span::new(is_read, false, width, 0, size)?);
        span.lend(env, &array, |host| image.transfer(span.direction, region_of(&region)?, host))
    })
}

#[jni(package = "dev.clu", class = "CLImage")]
fn transferLater<'local>(
    env: &mut JNIEnv<'local>,
    queue: i64,
    image: i64,
    is_read: bool,
    region: Vec<i64>,
    array: JObject<'local>,
    width: i32,
    size: i64,
    after: Vec<i64>,
) -> i64 {
    guard(env, |env| {
        let span = Span::new(is_read, false, width, 0, size)?;
        let (direction, lender) = (span.direction, span.lend_later(env, &array)?);
        handle::get::<Queue>(queue)?
            .transfer_image(
                direction,
                handle::get(image)?,
                region_of(&region)?,
                unsigned(size)?,
                lender,
                &event::all(&after)?,
            )
            .map(handle::insert)
    })
}

/// From the origin and then the sizes.
fn region_of(numbers: &[i64]) -> Result<Region> {
    let (origin, extent) = numbers.split_at(3);
    Ok(Region { origin: sizes(origin.try_into()?)?, extent: sizes(extent.try_into()?)? })
}

#[jni(package = "dev.clu", class = "CLSampler")]
fn create<'local>(
    env: &mut JNIEnv<'local>,
    context: i64,
    normalised: bool,
    addressing: i32,
    filter: i32,
) -> i64 {
    guard(env, |_| {
        Ok(handle::insert(Arc::new(Sampler::create(
            &handle::get(context)?,
            normalised,
            addressing as u32,
            filter as u32,
        )?)))
    })
}
