//! The entry points for command queues, and the arguments that every enqueue call shares.

use std::ptr;

use anyhow::{Context as _, Result};
use smallvec::SmallVec;

use super::call::{call, create};
use super::cl::{cl_command_queue, cl_event};
use super::context::Context;
use super::event::Event;
use super::handle::handle;
use super::platform::DeviceId;
use super::waiting::may_wait;
use crate::sync;

handle! {
    /// A `cl_command_queue`.
    Queue, "a queue", clReleaseCommandQueue
}

/// The right to enqueue one command: the queue, the events to wait for, and the place for the
/// command's own event. Each `clEnqueue*` entry point is a method that uses it up.
pub(crate) struct Submission<'a> {
    pub(super) queue: cl_command_queue,
    pub(super) waits: &'a [cl_event],
    /// Null if no event is wanted. Making one is a large part of a small launch's cost.
    pub(super) event: *mut cl_event,
}

impl Submission<'_> {
    /// Returns the wait list as OpenCL takes it, where an empty one must be null.
    #[inline]
    pub(super) fn wait_list(&self) -> (u32, *const cl_event) {
        let list = if self.waits.is_empty() { ptr::null() } else { self.waits.as_ptr() };
        (self.waits.len() as u32, list)
    }
}

impl Queue {
    /// # Safety
    /// `device` is one of the context's.
    pub(crate) unsafe fn create(context: &Context, device: DeviceId, flags: u64) -> Result<Self> {
        create!(clCreateCommandQueue(context.raw(), device.raw(), flags)).map(Self)
    }

    /// Lets `command` enqueue one command that waits for no event and makes none.
    #[inline]
    pub(crate) fn submit<T>(&self, command: impl FnOnce(Submission) -> Result<T>) -> Result<T> {
        command(Submission { queue: self.raw(), waits: &[], event: ptr::null_mut() })
    }

    /// Lets `command` enqueue one command that waits for `after`, and returns its event.
    pub(crate) fn submit_with_event(
        &self,
        after: &[&Event],
        command: impl FnOnce(Submission) -> Result<()>,
    ) -> Result<Event> {
        let waits: SmallVec<[cl_event; 4]> = after.iter().map(|event| event.raw()).collect();
        let mut event = ptr::null_mut();
        command(Submission { queue: self.raw(), waits: &waits, event: &raw mut event })?;
        (!event.is_null()).then(|| Event(event)).context("the driver made no event for a command")
    }

    pub(crate) fn flush(&self) -> Result<()> {
        call!(clFlush(self.raw()))
    }

    pub(crate) fn finish(&self) -> Result<()> {
        sync::assert_may_wait();
        may_wait!(call!(clFinish(self.raw())))
    }
}
