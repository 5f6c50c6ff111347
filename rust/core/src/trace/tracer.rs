//! Says whether anyone is listening, and starts the spans if so.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::clock::now;
use super::collector::{self, Audience, Entry, Sink};
use super::queue_track::QueueTrack;
use super::span::{Kind, Span, Text, Track, Work, next_id};
use super::ticket::Ticket;
use super::timer::{Section, Timer};

/// A call that might have waited, and took fewer nanoseconds than this, had nothing to wait for.
const SHORTEST_WAIT: u64 = 5000;

/// How many subscriptions there are to the whole process.
static PROCESS_SUBSCRIBERS: AtomicUsize = AtomicUsize::new(0);

/// Times some work of this thread's that belongs to no context, for every trace that is open.
pub fn time_for_all(kind: Kind, name: &'static str) -> Timer {
    if collector::has_sinks() {
        Timer::start(None, Work::new(kind, name), 0, 0)
    } else {
        Timer::OFF
    }
}

/// The source of one context's spans, or of all.
#[derive(Clone)]
pub struct Tracer {
    audience: Audience,
    subscribers: Arc<AtomicUsize>,
}

impl Tracer {
    /// Returns the tracer of the process, whose subscribers get the spans of every context.
    pub fn of_process() -> Self {
        Self { audience: None, subscribers: Arc::default() }
    }

    pub(crate) fn of_new_context() -> Self {
        Self { audience: Some(next_id()), subscribers: Arc::default() }
    }

    /// Returns whether its spans are wanted.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.subscribers.load(Relaxed) + PROCESS_SUBSCRIBERS.load(Relaxed) > 0
    }

    /// Has `sink` given the spans from now on. For their commands to have times, the queues that
    /// exist already must then be [told](crate::context::follow_tracing).
    pub fn subscribe(&self, sink: Arc<dyn Sink>) -> Subscription {
        collector::add_sink(self.audience, Arc::downgrade(&sink));
        self.subscribers().fetch_add(1, Relaxed);
        Subscription { tracer: self.clone(), _sink: sink }
    }

    /// Times the making of something that is neither memory nor a program.
    pub(crate) fn setup(&self, name: &'static str) -> Timer {
        self.timer(|| Work::new(Kind::Setup, name))
    }

    /// Opens a section on this thread.
    pub fn section(&self, name: &str) -> Section {
        Section::new(name.into(), self.timer(|| Work::new(Kind::Section, name)))
    }

    /// Times some work of this thread's.
    #[inline]
    pub(crate) fn timer(&self, work: impl FnOnce() -> Work) -> Timer {
        if self.is_on() { Timer::start(self.audience, work(), 0, 0) } else { Timer::OFF }
    }

    /// Times a wait that the user has asked for.
    #[inline]
    pub(crate) fn wait(&self, name: &'static str) -> Timer {
        self.timer(|| Work::new(Kind::Wait, name))
    }

    /// Times a step that often has nothing to wait for, and then leaves no span.
    #[inline]
    pub(crate) fn possible_wait(&self, name: &'static str) -> Timer {
        match self.is_on() {
            true => Timer::start(self.audience, Work::new(Kind::Wait, name), 0, SHORTEST_WAIT),
            false => Timer::OFF,
        }
    }

    /// Times a call that gives `queue` some work, and returns the ticket for that work. What is
    /// no [command](Kind::is_command), such as a marker, leaves no span on the queue.
    #[inline]
    pub(crate) fn call(&self, work: &Work, queue: &Arc<QueueTrack>) -> (Timer, Ticket) {
        if !self.is_on() || !work.kind.is_command() {
            return (self.timer(|| work.clone()), Ticket::OFF);
        }
        let (name, detail) = match work.kind {
            Kind::Kernel => (Text::new_static("launch"), work.name.clone()),
            _ => (work.name.clone(), Text::default()),
        };
        let (call, link) = (Work { kind: Kind::Call, name, detail, bytes: 0 }, next_id());
        let timer = Timer::start(self.audience, call, link, 0);
        (timer, Ticket::issue(self.audience, work.clone(), link, queue))
    }

    /// Notes that `bytes` of a device's `memory` are in use now. This never waits.
    pub(crate) fn note_memory(&self, memory: &Arc<Track>, bytes: u64) {
        if self.is_on() {
            let work = Work { bytes, ..Work::new(Kind::Memory, "memory in use") };
            let span = Span::at(now(), work, memory.clone());
            collector::post(Entry { audience: self.audience, span, command: None });
        }
    }

    fn subscribers(&self) -> &AtomicUsize {
        if self.audience.is_some() { &self.subscribers } else { &PROCESS_SUBSCRIBERS }
    }
}

/// Keeps a sink supplied until it is dropped.
pub struct Subscription {
    tracer: Tracer,
    _sink: Arc<dyn Sink>,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.tracer.subscribers().fetch_sub(1, Relaxed);
    }
}
