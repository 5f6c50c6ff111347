//! The spans of a thread.

use std::sync::Arc;

use super::clock::now;
use super::collector::{self, Audience, Entry};
use super::span::{Span, Text, Work};
use super::threads;

/// Records the time from its making to its drop, on the track of the thread that made it.
#[must_use]
pub struct Timer(Option<Box<Running>>);

struct Running {
    audience: Audience,
    span: Span,
    /// A span of fewer nanoseconds is left out.
    shortest: u64,
}

impl Timer {
    /// A timer that records nothing.
    pub(super) const OFF: Self = Self(None);

    #[cold]
    pub(super) fn start(audience: Audience, work: Work, link: u64, shortest: u64) -> Self {
        let (track, section) = (threads::track(), threads::section());
        let span = Span { section, link, ..Span::at(now(), work, track) };
        Self(Some(Box::new(Running { audience, span, shortest })))
    }

    pub(crate) fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// Changes what the span will say, once more is known.
    pub(crate) fn amend(&mut self, change: impl FnOnce(&mut Work)) {
        if let Some(running) = &mut self.0 {
            change(&mut running.span.work);
        }
    }
}

impl Drop for Timer {
    #[inline]
    fn drop(&mut self) {
        if let Some(running) = self.0.take() {
            running.stop();
        }
    }
}

impl Running {
    #[cold]
    fn stop(mut self) {
        self.span.end = now();
        if self.span.nanos() >= self.shortest {
            collector::post(Entry { audience: self.audience, span: self.span, command: None });
            collector::help_if_behind();
        }
    }
}

/// A named stretch of one thread's work. The calls made in it, and their commands, carry its name.
pub struct Section {
    _name: Arc<Text>,
    _timer: Timer,
}

impl Section {
    pub(super) fn new(name: Text, timer: Timer) -> Self {
        let name = Arc::new(name);
        threads::enter(&name);
        Self { _name: name, _timer: timer }
    }
}
