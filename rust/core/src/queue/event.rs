//! The end of a command, or of something that the host decides.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use crate::census::{Counted, Kind};
use crate::context::{Context, printing};
use crate::driver::cl::*;
use crate::scheduler::{Completion, Outcome, Times};
use crate::{driver, fail};

/// Something that completes or fails, once.
pub struct Event {
    pub(super) completion: Arc<Completion>,
    /// A driver's event for work that the host did, which is made only if another binding asks.
    stand_in: OnceLock<driver::Event>,
    is_profiled: bool,
    pub(super) context: Arc<Context>,
    _counted: Counted,
}

impl Event {
    pub(super) fn new(
        context: &Arc<Context>,
        completion: Arc<Completion>,
        is_profiled: bool,
    ) -> Arc<Self> {
        Arc::new(Self {
            completion,
            stand_in: OnceLock::new(),
            is_profiled,
            context: context.clone(),
            _counted: Counted::new(Kind::Event),
        })
    }

    /// Returns whether it has completed or failed.
    pub fn is_done(&self) -> bool {
        let is_done = match self.completion.outcome() {
            None => false,
            Some(Outcome::Submitted(event)) => event.has_ended(),
            Some(Outcome::Done(_) | Outcome::Failed(_)) => true,
        };
        if is_done {
            printing::flush();
        }
        is_done
    }

    /// Waits for it, and fails if it did.
    pub fn wait(&self) -> Result<()> {
        let result = match self.context.scheduler.wait_for(&self.completion) {
            Outcome::Submitted(event) => event.wait(),
            Outcome::Done(_) => Ok(()),
            Outcome::Failed(failure) => Err(failure.to_error()),
        };
        printing::flush();
        result
    }

    /// Waits for it, and returns its command's times.
    pub fn times(&self) -> Result<Times> {
        if !self.is_profiled {
            fail!(
                State,
                "the event has no times; use -Dclu.profiling=true, or a queue made with the PROFILING option"
            );
        }
        self.wait()?;
        match self.context.scheduler.wait_for(&self.completion) {
            Outcome::Submitted(event) => {
                self.require_timer()?;
                let queued = event.timestamp(CL_PROFILING_COMMAND_QUEUED)?;
                let start = event.timestamp(CL_PROFILING_COMMAND_START)?;
                let end = event.timestamp(CL_PROFILING_COMMAND_END)?;
                Ok(Times {
                    waited: Duration::from_nanos(start.saturating_sub(queued)),
                    ran: Duration::from_nanos(end.saturating_sub(start)),
                })
            }
            Outcome::Done(times) => Ok(*times),
            Outcome::Failed(failure) => Err(failure.to_error()),
        }
    }

    /// A driver whose devices have no timer still answers, with numbers that mean nothing.
    fn require_timer(&self) -> Result<()> {
        let devices = self.context.devices();
        if devices.iter().all(|device| device.number(CL_DEVICE_PROFILING_TIMER_RESOLUTION) == 0) {
            fail!(Unsupported, "{} has no timer; time the command on the host", devices[0].name);
        }
        Ok(())
    }

    /// Returns its `cl_event`, for other bindings.
    pub fn address(&self) -> Result<usize> {
        match self.completion.outcome() {
            None => fail!(
                State,
                "the event has no handle yet, because it waits for the host; await it first"
            ),
            Some(Outcome::Submitted(event)) => Ok(event.address()),
            Some(Outcome::Failed(failure)) => Err(failure.to_error()),
            Some(Outcome::Done(_)) => {
                self.context.require_version(110, "a handle for this event")?;
                // SAFETY: the version has just been checked.
                let event = unsafe { driver::Event::completed(self.context.handle()) }?;
                Ok(self.stand_in.get_or_init(|| event).address())
            }
        }
    }
}
