//! The end of a command, or of something that the host decides.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context as _, Result};

use crate::census::{Counted, Kind};
use crate::context::{Context, printing};
use crate::driver::cl::*;
use crate::driver::status;
use crate::scheduler::{Completion, HostWork, Outcome, Times};
use crate::trace::Work;
use crate::{driver, fail};

/// Something that completes or fails, once.
pub struct Event {
    work: Work,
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
        work: Work,
        completion: Arc<Completion>,
        is_profiled: bool,
    ) -> Arc<Self> {
        Arc::new(Self {
            work,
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
        let tracer = self.context.tracer();
        let _wait = (tracer.is_on() && !self.is_done()).then(|| tracer.wait("await"));
        let result = match self.context.scheduler.wait_for(&self.completion) {
            Outcome::Submitted(event) => event.wait(),
            Outcome::Done(_) => Ok(()),
            Outcome::Failed(failure) => Err(failure.to_error()),
        };
        printing::flush();
        result
    }

    /// Waits for it, and returns how long its command waited and ran.
    pub fn times(&self) -> Result<Times> {
        if let Outcome::Done(work) = self.profiled_outcome()? {
            return Ok(work.times);
        }
        let [queued, _, start, end] = self.timestamps()?;
        Ok(Times {
            waited: Duration::from_nanos(start.saturating_sub(queued)),
            ran: Duration::from_nanos(end.saturating_sub(start)),
        })
    }

    /// Waits for it, and returns when its command was queued, submitted, started and ended, in
    /// nanoseconds of the device's clock. The host's own work is submitted as it starts.
    pub fn timestamps(&self) -> Result<[u64; 4]> {
        let (outcome, devices) = (self.profiled_outcome()?, self.context.devices());
        if !devices.iter().any(|device| device.has_timer()) {
            fail!(Unsupported, "{} has no timer; time the command on the host", devices[0].name);
        }
        match outcome {
            Outcome::Submitted(event) => event.timestamps(),
            Outcome::Done(HostWork { times, device_start }) => {
                let start = device_start.context("the device's clock could not be read")?;
                let [waited, ran] = [times.waited, times.ran].map(|time| time.as_nanos() as u64);
                Ok([start.saturating_sub(waited), start, start, start.saturating_add(ran)])
            }
            Outcome::Failed(failure) => Err(failure.to_error()),
        }
    }

    fn profiled_outcome(&self) -> Result<&Outcome> {
        if !self.is_profiled {
            fail!(
                State,
                "the event has no times; use -Dclu.profiling=true, or a queue made with the PROFILING option"
            );
        }
        self.wait().map(|()| self.context.scheduler.wait_for(&self.completion))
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

/// Tells its command and its present state, without waiting.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match self.completion.outcome() {
            None => "pending on the host".into(),
            Some(Outcome::Done(_)) => "complete".into(),
            Some(Outcome::Failed(failure)) => format!("failed: {}", failure.message),
            Some(Outcome::Submitted(event)) => match event.status() {
                Ok(CL_QUEUED) => "queued".into(),
                Ok(CL_SUBMITTED) => "submitted".into(),
                Ok(CL_RUNNING) => "running".into(),
                Ok(CL_COMPLETE) => "complete".into(),
                Ok(code) => format!("failed: {}", status::describe(code)),
                Err(error) => format!("unknown: {error}"),
            },
        };
        write!(f, "{}, {state}", self.work)
    }
}
