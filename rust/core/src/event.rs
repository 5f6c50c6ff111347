//! The outcome of a command, or of something that the host decides.
//!
//! The driver never waits for the host: PoCL hangs on work behind a failed user event. A command
//! that depends on one is held in its queue's [`Backlog`](crate::backlog::Backlog) instead.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use opencl3::error_codes::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
use opencl3::event::*;
use opencl3::types::cl_event;

use crate::context::Context;
use crate::driver::{Kind, Owned};
use crate::error::{Called, Fault};
use crate::info::Info;
use crate::{backlog, fail, progress, status};

/// The status of a command that was cancelled, and of a user event that was failed.
pub(crate) const CANCELLED: i32 = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

/// How long a command waited after it was queued, and how long it ran.
pub type Times = [Duration; 2];

pub(crate) enum Outcome {
    /// The driver has the command, and will end it without any help.
    Submitted(Owned),
    /// The host did the work.
    Done(Times),
    Failed(i32, String),
}

/// Something that completes or fails, once.
pub struct Event {
    /// Empty while it is held.
    outcome: OnceLock<Outcome>,
    /// A driver's event for work that the host did.
    stand_in: OnceLock<Owned>,
    is_profiled: bool,
    context: Arc<Context>,
}

impl Event {
    pub(crate) fn held(context: &Arc<Context>, is_profiled: bool) -> Arc<Self> {
        Arc::new(Self {
            outcome: OnceLock::new(),
            stand_in: OnceLock::new(),
            is_profiled,
            context: context.clone(),
        })
    }

    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.context
    }

    pub(crate) fn outcome(&self) -> Option<&Outcome> {
        self.outcome.get()
    }

    /// False if it already has an outcome. The caller announces the change.
    pub(crate) fn settle(&self, outcome: Outcome) -> bool {
        self.outcome.set(outcome).is_ok()
    }

    /// What the driver is to wait for in its place.
    pub(crate) fn submitted(&self) -> Option<cl_event> {
        if let Some(Outcome::Submitted(event)) = self.outcome() { Some(event.raw()) } else { None }
    }

    /// Whether it has completed or failed. The status is asked for, since drivers' callbacks may
    /// not come for a failure, or may call it a success.
    pub fn is_done(&self) -> bool {
        match self.outcome() {
            None => false,
            Some(Outcome::Submitted(event)) => {
                execution_status(event).is_none_or(|status| status <= CL_COMPLETE)
            }
            Some(_) => true,
        }
    }

    /// Waits for it, and fails if it did.
    pub fn wait(&self) -> Result<()> {
        if self.outcome().is_none() {
            progress::wait_until(|| self.outcome().is_some());
        }
        match self.outcome() {
            Some(Outcome::Submitted(event)) => {
                let waited = wait_for_events(&[event.raw()]);
                match execution_status(event) {
                    Some(code) if code < 0 => {
                        fail!(Driver(code), "the command failed with {}", status::describe(code))
                    }
                    _ => waited.called("clWaitForEvents"),
                }
            }
            Some(Outcome::Failed(code, message)) => fail!(Driver(*code), "{message}"),
            _ => Ok(()),
        }
    }

    /// Waits for it, and gives its times.
    pub fn times(&self) -> Result<Times> {
        if !self.is_profiled {
            fail!(
                State,
                "the event has no times; use -Dclu.profiling=true, or a queue made with the PROFILING option"
            );
        }
        self.wait()?;
        if let Some(Outcome::Done(times)) = self.outcome() {
            return Ok(*times);
        }
        let event = self.raw()?;
        let at = |moment| {
            get_event_profiling_data(event, moment)
                .map(Info)
                .called("clGetEventProfilingInfo")?
                .number()
        };
        let (queued, start, end) = (
            at(CL_PROFILING_COMMAND_QUEUED)?,
            at(CL_PROFILING_COMMAND_START)?,
            at(CL_PROFILING_COMMAND_END)?,
        );
        Ok([start.saturating_sub(queued), end.saturating_sub(start)].map(Duration::from_nanos))
    }

    /// The driver's event, for other bindings.
    pub fn raw(&self) -> Result<cl_event> {
        match self.outcome() {
            None => fail!(
                State,
                "the event has no handle yet, because it waits for the host; await it first"
            ),
            Some(Outcome::Submitted(event)) => Ok(event.raw()),
            Some(_) => {
                self.wait()?;
                // SAFETY: the event was just created.
                let event = unsafe {
                    Owned::new(
                        Kind::Event,
                        create_user_event(self.context.raw()).called("clCreateUserEvent")?,
                    )
                };
                set_user_event_status(event.raw(), CL_COMPLETE).called("clSetUserEventStatus")?;
                Ok(self.stand_in.get_or_init(|| event).raw())
            }
        }
    }
}

fn execution_status(event: &Owned) -> Option<i32> {
    Some(Info(get_event_data(event.raw(), CL_EVENT_COMMAND_EXECUTION_STATUS).ok()?).number().ok()?
        as i32)
}

impl From<anyhow::Error> for Outcome {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(Fault::code_of(&error).unwrap_or(CANCELLED), format!("{error:#}"))
    }
}

/// The right to decide an event. Dropping it undecided fails the event, so nothing waits for ever.
pub struct UserEvent(Arc<Event>);

impl UserEvent {
    /// An undecided event.
    pub fn new(context: &Arc<Context>) -> Self {
        Self(Event::held(context, false))
    }

    /// What commands wait for.
    pub fn event(&self) -> &Arc<Event> {
        &self.0
    }

    /// Completes it, or fails it and all that waits for it. False if it was already decided.
    pub fn decide(&self, failure: Option<String>) -> bool {
        let is_first =
            self.0.settle(failure.map_or(Outcome::Done(Times::default()), |reason| {
                Outcome::Failed(CANCELLED, reason)
            }));
        if is_first {
            backlog::spread_outcome(&self.0);
        }
        is_first
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        self.decide(Some("a user event was closed or forgotten before it was completed".into()));
    }
}
