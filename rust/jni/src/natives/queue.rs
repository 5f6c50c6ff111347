//! Natives of `CLCommandQueue`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::device::Device;
use clu_core::exit;
use clu_core::kernel::{Kernel, Range};
use clu_core::queue::{Properties, Queue};
use clu_jni_macros::native;
use jni::JNIEnv;

use crate::bridge::arguments::Packed;
use crate::bridge::handle::{self, Events, OpenContext};

#[native("CLCommandQueue")]
fn create(
    context: Arc<OpenContext>,
    device: Arc<Device>,
    profiling: bool,
    out_of_order: bool,
) -> Result<Arc<Queue>> {
    Queue::create(&context.context, &device, Properties { profiling, out_of_order })
}

#[native("CLCommandQueue")]
fn flush_queue(queue: Arc<Queue>) -> Result<()> {
    queue.flush()
}

#[native("CLCommandQueue")]
fn finish_queue(queue: Arc<Queue>) -> Result<()> {
    queue.finish()
}

#[native("CLCommandQueue")]
fn report_failures(queue: Arc<Queue>) -> Result<()> {
    queue.report_failures()
}

/// Waits for the work that the driver has, before the queue is closed. Closing doesn't throw.
#[native("CLCommandQueue")]
fn settle(queue: Arc<Queue>) -> Result<()> {
    if let Err(error) = queue.finish_submitted(&exit::is_overdue) {
        log::warn!("a queue was closed with failed work on it: {error:#}");
    }
    Ok(())
}

#[native("CLCommandQueue")]
fn keep_pace(queue: Arc<Queue>) -> Result<()> {
    queue.keep_pace()
}

/// Sets the packed arguments and launches, as one step. `local_x` is 0 for no local size. Returns
/// the id of an event if there is a list of events to wait for, and otherwise 0.
#[native("CLCommandQueue")]
fn enqueue_launch<'j>(
    env: &mut JNIEnv<'j>,
    queue: Arc<Queue>,
    kernel: Arc<Kernel>,
    packed: Packed<'j>,
    packed_size: u32,
    after: Option<Events>,
    dimensions: u32,
    global_x: usize,
    global_y: usize,
    global_z: usize,
    local_x: usize,
    local_y: usize,
    local_z: usize,
    offset_x: usize,
    offset_y: usize,
    offset_z: usize,
) -> Result<i64> {
    let range = Range {
        dimensions: dimensions as usize,
        global: [global_x, global_y, global_z],
        local: (local_x != 0).then_some([local_x, local_y, local_z]),
        offset: [offset_x, offset_y, offset_z],
    };
    packed.set(env, packed_size, &kernel, 0, |kernel| match after {
        None => kernel.launch(&queue, &range).map(|()| 0),
        Some(after) => kernel.launch_after(&queue, &range, &after.0).map(handle::insert),
    })
}
