//! Natives of `CLImage`, `ImageCommands` and `CLSampler`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::memory::{Access, Buffer, Image, ImageFormat, Region, Sampler, Toward};
use clu_core::queue::{Event, Queue};
use clu_jni_macros::{native, to_java};
use jni::JNIEnv;

use super::commands::Triple;
use crate::bridge::handle::{Events, OpenContext};
use crate::bridge::host::{HostObject, Span, direction};

#[to_java("CLImage$FormatCodes")]
struct FormatCodes {
    channel_order: u32,
    channel_type: u32,
}

#[native("CLImage")]
fn create_zeroed(
    queue: Arc<Queue>,
    kind: u32,
    channel_order: u32,
    channel_type: u32,
    pixel_size: usize,
    width: i32,
    height: i32,
    depth: i32,
) -> Result<Arc<Image>> {
    let extent = [width, height, depth].map(|size| size.max(0) as usize);
    Image::zeroed(&queue, kind, ImageFormat { channel_order, channel_type }, pixel_size, extent)
}

#[native("CLImage")]
fn create_over(
    buffer: Arc<Buffer>,
    channel_order: u32,
    channel_type: u32,
    pixel_size: usize,
) -> Result<Arc<Image>> {
    Image::over(&buffer, ImageFormat { channel_order, channel_type }, pixel_size)
}

#[native("CLImage")]
fn list_formats(context: Arc<OpenContext>, kind: u32, access: Access) -> Result<Vec<FormatCodes>> {
    let codes =
        |ImageFormat { channel_order, channel_type }| FormatCodes { channel_order, channel_type };
    Ok(Image::formats(&context.context, kind, access)?.into_iter().map(codes).collect())
}

#[native("ImageCommands")]
fn transfer_pixels<'j>(
    env: &mut JNIEnv<'j>,
    image: Arc<Image>,
    is_read: bool,
    origin: Triple,
    extent: Triple,
    host: HostObject<'j>,
    kind: i32,
    width: u32,
    from: usize,
    size: usize,
) -> Result<()> {
    let region = Region { origin: origin.into(), extent: extent.into() };
    Span::new(env, host, kind, width, from..from + size)?
        .lend(env, |host| image.transfer(direction(is_read), region, host))
}

#[native("ImageCommands")]
fn enqueue_transfer<'j>(
    env: &mut JNIEnv<'j>,
    queue: Arc<Queue>,
    image: Arc<Image>,
    is_read: bool,
    origin: Triple,
    extent: Triple,
    host: HostObject<'j>,
    kind: i32,
    width: u32,
    from: usize,
    size: usize,
    after: Events,
) -> Result<Arc<Event>> {
    let region = Region { origin: origin.into(), extent: extent.into() };
    let loan = Span::new(env, host, kind, width, from..from + size)?.into_loan(env)?;
    queue.transfer_image(direction(is_read), image, region, loan, &after.0)
}

#[native("ImageCommands")]
fn enqueue_image_copy(
    queue: Arc<Queue>,
    source: Arc<Image>,
    from: Triple,
    target: Arc<Image>,
    to: Triple,
    extent: Triple,
    after: Events,
) -> Result<Arc<Event>> {
    let region = Region { origin: from.into(), extent: extent.into() };
    queue.copy_image((source, region), (target, to.into()), &after.0)
}

#[native("ImageCommands")]
fn enqueue_buffer_copy(
    queue: Arc<Queue>,
    is_to_buffer: bool,
    image: Arc<Image>,
    origin: Triple,
    extent: Triple,
    buffer: Arc<Buffer>,
    offset: usize,
    after: Events,
) -> Result<Arc<Event>> {
    let region = Region { origin: origin.into(), extent: extent.into() };
    let toward = if is_to_buffer { Toward::Buffer } else { Toward::Image };
    queue.copy_pixels(toward, (image, region), (&buffer, offset), &after.0)
}

#[native("CLSampler")]
fn create(
    context: Arc<OpenContext>,
    normalised: bool,
    addressing: u32,
    filter: u32,
) -> Result<Arc<Sampler>> {
    Sampler::create(&context.context, normalised, addressing, filter)
}
