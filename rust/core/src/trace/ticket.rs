//! The spans of a queue.

use std::sync::Arc;

use anyhow::Result;

use super::clock::now;
use super::collector::{self, Audience, Command, Entry};
use super::queue_track::QueueTrack;
use super::span::{Span, Work};
use super::threads;
use crate::driver::Event;

/// The span of a command that hasn't run yet. If the command never does, nothing is recorded.
pub(crate) struct Ticket(Option<Box<Issued>>);

struct Issued {
    audience: Audience,
    span: Span,
    queue: Arc<QueueTrack>,
}

impl Ticket {
    /// A ticket that records nothing.
    pub(super) const OFF: Self = Self(None);

    pub(super) fn issue(
        audience: Audience,
        work: Work,
        link: u64,
        queue: &Arc<QueueTrack>,
    ) -> Self {
        let span =
            Span { section: threads::section(), link, ..Span::at(0, work, queue.track.clone()) };
        Self(Some(Box::new(Issued { audience, span, queue: queue.clone() })))
    }

    /// Lets `enqueue` give the driver the command, which is then timed by its event.
    #[inline]
    pub(crate) fn follow(self, enqueue: impl FnOnce() -> Result<Arc<Event>>) -> Result<Arc<Event>> {
        self.around(enqueue, |event| Some(event.clone()))
    }

    /// Times a command that the host carries out from its start to its end.
    #[inline]
    pub(crate) fn time<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.around(work, |_| None)
    }

    #[inline]
    fn around<T>(
        self,
        action: impl FnOnce() -> Result<T>,
        event_of: impl FnOnce(&T) -> Option<Arc<Event>>,
    ) -> Result<T> {
        let begun = self.0.map(|issued| (issued, now()));
        let result = action()?;
        if let Some((issued, start)) = begun {
            let Issued { audience, span, queue } = *issued;
            let span = Span { start, end: now(), ..span };
            let command = Some(Command { queue, event: event_of(&result) });
            collector::post(Entry { audience, span, command });
        }
        Ok(result)
    }
}
