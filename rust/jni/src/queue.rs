//! Natives of `CLCommandQueue`.

use anyhow::Result;
use clu_core::queue::Queue;
use clu_core::range::Range;
use jni::JNIEnv;
use jni_toolbox::jni;

use crate::convert::unsigned;
use crate::guard::guard;
use crate::handle::Table;
use crate::kernel::JavaKernel;
use crate::{device, handle};

#[jni(package = "dev.clu", class = "CLCommandQueue")]
fn create<'local>(env: &mut JNIEnv<'local>, context: i64, device: i32, profiling: bool) -> i64 {
    guard(env, |_| {
        Queue::create(&handle::get(context)?, device::by_id(device)?, profiling).map(handle::insert)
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

/// Sets the first `count` arguments from the kernel's block, and launches. `lx` is 0 for no local size.
#[jni(package = "dev.clu", class = "CLCommandQueue")]
fn enqueue<'local>(
    env: &mut JNIEnv<'local>,
    queue: i64,
    kernel: i64,
    count: i32,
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
) {
    guard(env, |_| {
        let local = (lx != 0).then(|| sizes([lx, ly, lz])).transpose()?;
        let range = Range {
            dimensions: unsigned(dimensions)?,
            global: sizes([gx, gy, gz])?,
            local,
            offset: sizes([ox, oy, oz])?,
        };
        let (queue, kernel) = {
            let table = Table::read();
            (table.get::<Queue>(queue)?.clone(), table.get::<JavaKernel>(kernel)?.clone())
        };
        let mut locked = kernel.kernel.lock();
        kernel.apply(&Table::read(), &mut locked, 0..unsigned(count)?)?;
        queue.launch(locked, &range)
    })
}

#[inline]
fn sizes([x, y, z]: [i64; 3]) -> Result<[usize; 3]> {
    Ok([unsigned(x)?, unsigned(y)?, unsigned(z)?])
}
