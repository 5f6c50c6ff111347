//! Natives of `CLBuffer` and `Transfers`.

use std::sync::Arc;

use anyhow::{Result, bail};
use clu_core::memory::{Access, Buffer, Contents, Loan};
use clu_core::queue::Queue;
use clu_jni_macros::native;
use jni::JNIEnv;

use crate::bridge::host::{HostObject, Span, direction};
use crate::bridge::objects::java_enum;

java_enum!(Access = "CLAccess" { ReadWrite, ReadOnly, WriteOnly });

#[native("CLBuffer")]
fn create_zeroed(queue: Arc<Queue>, size: u64, access: Access) -> Result<Arc<Buffer>> {
    Buffer::create(&queue, access, Contents::Zeros(size))
}

#[native("CLBuffer")]
fn create_copy<'j>(
    env: &mut JNIEnv<'j>,
    queue: Arc<Queue>,
    array: HostObject<'j>,
    width: u32,
    size: usize,
) -> Result<Arc<Buffer>> {
    Span::of_array(env, array, width, size)?
        .lend(env, |host| Buffer::create(&queue, Access::ReadWrite, Contents::Copy(host)))
}

#[native("CLBuffer")]
fn create_over_host<'j>(
    env: &mut JNIEnv<'j>,
    queue: Arc<Queue>,
    host: HostObject<'j>,
    kind: i32,
    from: usize,
    size: usize,
) -> Result<Arc<Buffer>> {
    match Span::new(env, host, kind, 1, from..from + size)?.into_loan(env)? {
        Loan::Fixed(memory) => Buffer::over(&queue, memory),
        Loan::Movable(..) => bail!("a buffer can't lie in memory that moves"),
    }
}

#[native("CLBuffer")]
fn retain(queue: Arc<Queue>, cl_mem: u64) -> Result<Arc<Buffer>> {
    // SAFETY: the Java caller vouches for the handle, as `wrapMem` says.
    unsafe { Buffer::wrap(&queue, cl_mem as usize) }
}

#[native("CLBuffer")]
fn size_of(buffer: Arc<Buffer>) -> Result<u64> {
    Ok(buffer.size() as u64)
}

#[native("CLBuffer")]
fn create_slice(buffer: Arc<Buffer>, offset: usize, size: usize) -> Result<Arc<Buffer>> {
    buffer.slice(offset, size)
}

#[native("Transfers")]
fn transfer_bytes<'j>(
    env: &mut JNIEnv<'j>,
    buffer: Arc<Buffer>,
    offset: usize,
    is_read: bool,
    host: HostObject<'j>,
    kind: i32,
    width: u32,
    from: usize,
    size: usize,
) -> Result<()> {
    Span::new(env, host, kind, width, from..from + size)?
        .lend(env, |host| buffer.transfer(direction(is_read), offset, host))
}

#[native("CLBuffer")]
fn wait_for_queued_work(buffer: Arc<Buffer>) -> Result<()> {
    buffer.wait_for_queued_work()
}

/// Returns a new id of the buffer's home queue, which works even after its CLU is shut down.
#[native("CLBuffer")]
fn home_queue(buffer: Arc<Buffer>) -> Result<Arc<Queue>> {
    Ok(buffer.home().clone())
}
