//! Natives of `CLCommandQueue`.

use anyhow::Result;
use clu_core::queue::{Properties, Queue};
use clu_core::range::Range;
use jni::JNIEnv;
use jni::objects::JLongArray;
use jni_toolbox::{FromJava, jni};

use crate::convert::sizes;
use crate::guard::guard;
use crate::handle::Table;
use crate::kernel::JavaKernel;
use crate::{device, event, handle};

#[jni(package = "dev.clu", class = "CLCommandQueue")]
fn create<'local>(
    env: &mut JNIEnv<'local>,
    context: i64,
    device: i32,
    profiling: bool,
    out_of_order: bool,
) -> i64 {
    guard(env, |_| {
        Queue::create(
            &handle::get(context)?,
            device::by_id(device)?,
            Properties { profiling, out_of_order },
        )
        .map(handle::insert)
    })
}

#[jni(package = "dev.clu", class = "CLCommandQueue")]
fn flush<'local>(env: &mut JNIEnv<'local>, queue: i64) {
    guard(env, |_| handle::get::<Queue>(queue)?.flush())
}

#[jni(package = "dev.clu", class = "CLCommandQueue")]
fn finish<'local>(env: &mut JNIEnv<'local>, queue: i64) {
    guard(env, |_| handle::get::<Queue>(queue)?.finish())
}

/// Sets the first `count` arguments from the kernel's block, and launches. `lx` is 0 for no local
/// size. With `after`, it gives an event.
#[jni(package = "dev.clu", class = "CLCommandQueue")]
fn enqueue<'local>(
    env: &mut JNIEnv<'local>,
    queue: i64,
    kernel: i64,
    count: i32,
    changed: i64,
    after: JLongArray<'local>,
    dimensions: i32,
    gx: i64,
    gy: i64,
    gz: i64,
    lx: i64,
    ly: i64,
    lz: i64,
    ox: i64,
    oy: i64,
    oz: i64,
) -> i64 {
    guard(env, |env| {
        let local = (lx != 0).then(|| sizes([lx, ly, lz])).transpose()?;
        let range = Range {
            dimensions: dimensions as usize,
            global: sizes([gx, gy, gz])?,
            local,
            offset: sizes([ox, oy, oz])?,
        };
        let after = (!after.is_null())
            .then(|| -> Result<_> { event::all(&Vec::from_java(env, after)?) })
            .transpose()?;
        let table = Table::read();
        let (queue, kernel) =
            (table.get::<Queue>(queue)?.clone(), table.get::<JavaKernel>(kernel)?.clone());
        let mut locked = kernel.kernel.lock();
        kernel.apply(&table, &mut locked, 0..count as usize, changed)?;
        drop(table);
        match after {
            None => queue.launch(locked, &range).map(|()| 0),
            Some(after) => queue.launch_async(locked, &range, &after).map(handle::insert),
        }
    })
}
