//! Natives of `Commands`: what a queue takes besides launches.

use std::sync::Arc;

use anyhow::Result;
use clu_core::memory::{Buffer, Rect};
use clu_core::queue::{Event, Queue};
use clu_jni_macros::{from_java, native};
use jni::JNIEnv;

use crate::bridge::handle::Events;
use crate::bridge::host::{HostObject, Span, direction};

#[from_java("CLRect$Placement")]
pub struct Placement {
    start: usize,
    row_pitch: usize,
    slice_pitch: usize,
}

impl From<Placement> for Rect {
    fn from(Placement { start, row_pitch, slice_pitch }: Placement) -> Self {
        Self { start, row_pitch, slice_pitch }
    }
}

#[from_java("CLRect$Triple")]
pub struct Triple {
    x: usize,
    y: usize,
    z: usize,
}

impl From<Triple> for [usize; 3] {
    fn from(Triple { x, y, z }: Triple) -> Self {
        [x, y, z]
    }
}

#[native("Commands")]
fn enqueue_marker(queue: Arc<Queue>, is_barrier: bool, after: Events) -> Result<Arc<Event>> {
    queue.marker(is_barrier, &after.0)
}

#[native("Commands")]
fn enqueue_end(queue: Arc<Queue>) -> Result<Arc<Event>> {
    queue.mark(false, &[])
}

#[native("Commands")]
fn enqueue_transfer<'j>(
    env: &mut JNIEnv<'j>,
    queue: Arc<Queue>,
    buffer: Arc<Buffer>,
    offset: usize,
    is_read: bool,
    host: HostObject<'j>,
    kind: i32,
    width: u32,
    from: usize,
    size: usize,
    after: Events,
) -> Result<Arc<Event>> {
    let loan = Span::new(env, host, kind, width, from..from + size)?.into_loan(env)?;
    queue.transfer(direction(is_read), &buffer, offset, loan, &after.0)
}

#[native("Commands")]
fn enqueue_fill(
    queue: Arc<Queue>,
    buffer: Arc<Buffer>,
    offset: usize,
    size: usize,
    pattern: Vec<u8>,
    after: Events,
) -> Result<Arc<Event>> {
    queue.fill(&buffer, offset, size, pattern, &after.0)
}

#[native("Commands")]
fn enqueue_copy(
    queue: Arc<Queue>,
    source: Arc<Buffer>,
    from: usize,
    target: Arc<Buffer>,
    to: usize,
    size: usize,
    after: Events,
) -> Result<Arc<Event>> {
    queue.copy((&source, from), (&target, to), size, &after.0)
}

#[native("Commands")]
fn enqueue_copy_rect(
    queue: Arc<Queue>,
    source: Arc<Buffer>,
    from: Placement,
    target: Arc<Buffer>,
    to: Placement,
    size: Triple,
    after: Events,
) -> Result<Arc<Event>> {
    queue.copy_rect((&source, from.into()), (&target, to.into()), size.into(), &after.0)
}

#[native("Commands")]
fn enqueue_migration(queue: Arc<Queue>, buffer: Arc<Buffer>, after: Events) -> Result<Arc<Event>> {
    queue.migrate(&buffer, &after.0)
}
