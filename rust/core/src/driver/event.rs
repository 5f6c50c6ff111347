//! The entry points for events.

use std::ptr;

use anyhow::Result;

use super::call::{call, create};
use super::cl::{
    CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_PROFILING_COMMAND_END,
    CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_SUBMIT,
};
use super::context::Context;
use super::handle::handle;
use super::status;
use super::waiting::may_wait;
use crate::{fail, sync};

handle! {
    /// A `cl_event`.
    Event, "an event", clReleaseEvent
}

impl Event {
    /// Creates a user event that is already complete. The driver is never given one that isn't.
    ///
    /// # Safety
    /// The context's devices have OpenCL 1.1.
    pub(crate) unsafe fn completed(context: &Context) -> Result<Self> {
        let event = create!(clCreateUserEvent(context.raw())).map(Self)?;
        call!(clSetUserEventStatus(event.raw(), CL_COMPLETE))?;
        Ok(event)
    }

    /// Waits for the command to end, and fails if it did. Some drivers report a failed command
    /// only in its status, and let the wait succeed.
    pub(crate) fn wait(&self) -> Result<()> {
        sync::assert_may_wait();
        let waited = self.wait_unchecked();
        match self.status() {
            Ok(code) if code < CL_COMPLETE => {
                fail!(Driver(code), "the command failed with {}", status::describe(code))
            }
            _ => waited,
        }
    }

    /// Waits even under a lock that should be brief, for the rare error that leaves no choice.
    pub(crate) fn wait_unchecked(&self) -> Result<()> {
        may_wait!(call!(clWaitForEvents(1, &raw const self.0)))
    }

    /// Returns whether the command has completed or failed. The status is asked for, because for
    /// a failed command some drivers never call back, and others call back with success.
    pub(crate) fn has_ended(&self) -> bool {
        self.status().map_or(true, |status| status <= CL_COMPLETE)
    }

    /// Returns when the command was queued, submitted, started and ended, in nanoseconds of the
    /// device's clock.
    pub(crate) fn timestamps(&self) -> Result<[u64; 4]> {
        let timestamp = |moment| {
            let mut nanos = 0u64;
            let (room, answer) = (size_of_val(&nanos), (&raw mut nanos).cast());
            call!(clGetEventProfilingInfo(self.raw(), moment, room, answer, ptr::null_mut()))
                .map(|()| nanos)
        };
        Ok([
            timestamp(CL_PROFILING_COMMAND_QUEUED)?,
            timestamp(CL_PROFILING_COMMAND_SUBMIT)?,
            timestamp(CL_PROFILING_COMMAND_START)?,
            timestamp(CL_PROFILING_COMMAND_END)?,
        ])
    }

    /// This is polled, so it skips the question about the answer's size.
    pub(crate) fn status(&self) -> Result<i32> {
        let mut status = 0i32;
        call!(clGetEventInfo(
            self.raw(),
            CL_EVENT_COMMAND_EXECUTION_STATUS,
            size_of_val(&status),
            (&raw mut status).cast(),
            ptr::null_mut()
        ))?;
        Ok(status)
    }
}
