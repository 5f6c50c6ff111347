//! An event that the host decides.

use std::sync::Arc;

use super::event::Event;
use crate::context::Context;
use crate::scheduler::{Failure, HostWork, Outcome};
use crate::trace::{Kind, Work};

/// The right to decide an event. Dropping it undecided fails the event, so nothing waits for ever.
pub struct UserEvent(Arc<Event>);

impl UserEvent {
    /// Creates an undecided event. `origin` says where in the user's code that was done, and is
    /// logged if the event holds a thread up for long.
    pub fn new(context: &Arc<Context>, origin: String) -> Self {
        let work = Work::new(Kind::Call, "user event");
        Self(Event::new(context, work, context.scheduler.add_user_event(origin), false))
    }

    /// Returns the event that commands wait for.
    pub fn event(&self) -> &Arc<Event> {
        &self.0
    }

    /// Lets the commands that wait for it run. Returns false if it was already decided.
    pub fn complete(&self) -> bool {
        self.decide(Outcome::Done(HostWork::default()))
    }

    /// Fails it and all that waits for it. Returns false if it was already decided.
    pub fn fail(&self, reason: &str) -> bool {
        self.decide(Outcome::Failed(Failure::cancelled(reason)))
    }

    fn decide(&self, outcome: Outcome) -> bool {
        self.0.context.scheduler.decide(&self.0.completion, outcome)
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        self.fail("a user event was closed or forgotten before it was completed");
    }
}
