//! Natives of `RectTransfer`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::memory::{Buffer, RectTransfer};
use clu_core::queue::{Event, Queue};
use clu_jni_macros::{from_java, native};
use jni::JNIEnv;

use super::commands::{Placement, Triple};
use crate::bridge::handle::Events;
use crate::bridge::host::{HostObject, Span, direction};

#[from_java("RectTransfer$Boxes")]
struct Boxes {
    is_read: bool,
    in_buffer: Placement,
    on_host: Placement,
    size: Triple,
}

impl From<Boxes> for RectTransfer {
    fn from(Boxes { is_read, in_buffer, on_host, size }: Boxes) -> Self {
        Self {
            direction: direction(is_read),
            in_buffer: in_buffer.into(),
            on_host: on_host.into(),
            size: size.into(),
        }
    }
}

#[native("RectTransfer")]
fn transfer<'j>(
    env: &mut JNIEnv<'j>,
    buffer: Arc<Buffer>,
    boxes: Boxes,
    array: HostObject<'j>,
    width: u32,
    size: usize,
) -> Result<()> {
    Span::of_array(env, array, width, size)?
        .lend(env, |host| RectTransfer::from(boxes).run(&buffer, host))
}

#[native("RectTransfer")]
fn enqueue<'j>(
    env: &mut JNIEnv<'j>,
    queue: Arc<Queue>,
    buffer: Arc<Buffer>,
    boxes: Boxes,
    array: HostObject<'j>,
    width: u32,
    size: usize,
    after: Events,
) -> Result<Arc<Event>> {
    let loan = Span::of_array(env, array, width, size)?.into_loan(env)?;
    RectTransfer::from(boxes).submit(&queue, &buffer, loan, &after.0)
}
