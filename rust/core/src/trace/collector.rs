//! Gathers the spans of all threads, completes those of commands, and passes them to the sinks.
//!
//! A thread of its own does that a few times a second, and exists only while there are spans. Memory
//! stays bounded because a queue's throttle bounds the commands that haven't ended, and because a
//! thread that finds the inbox full empties it itself.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{mem, thread};

use super::queue_track::QueueTrack;
use super::span::Span;
use crate::driver::Event;
use crate::sync::{Mutex, Rank};

/// The pause between two collections, which is about as much as a killed process loses.
const PAUSE: Duration = Duration::from_millis(50);
/// The thread ends after this many collections in a row that found nothing.
const IDLE_ROUNDS: u32 = 20;
/// The entries at which the inbox is full.
const INBOX_SIZE: usize = 16 << 10;

static INBOX: Mutex<Inbox> =
    Mutex::new(Rank::Leaf, Inbox { entries: Vec::new(), has_thread: false });
static IS_FULL: AtomicBool = AtomicBool::new(false);
/// The commands that had not ended at the last collection. Its lock is held throughout one.
static UNFINISHED: Mutex<Vec<Entry>> = Mutex::new(Rank::Collection, Vec::new());
static SINKS: Mutex<Vec<(Audience, Weak<dyn Sink>)>> = Mutex::new(Rank::Leaf, Vec::new());
static IS_STOPPED: AtomicBool = AtomicBool::new(false);

/// Takes spans that have ended.
pub trait Sink: Send + Sync {
    /// Takes the next batch, which is sorted by start. A long span comes in a later batch than the
    /// short ones that began after it. This may be called on any thread, and must not call the core.
    fn accept(&self, spans: &[&Span]);
}

/// The number of one context's tracer, or None for the whole process. A span of the whole process
/// goes to every sink, and a sink of the whole process gets every span.
pub(super) type Audience = Option<u64>;

/// A span on its way to the sinks.
pub(super) struct Entry {
    pub(super) audience: Audience,
    pub(super) span: Span,
    pub(super) command: Option<Command>,
}

/// What a span on a queue's track waits for.
pub(super) struct Command {
    pub(super) queue: Arc<QueueTrack>,
    /// None if the host has timed the command.
    pub(super) event: Option<Arc<Event>>,
}

struct Inbox {
    entries: Vec<Entry>,
    has_thread: bool,
}

/// Has `sink` given the spans of `audience`, for as long as it lives.
pub(super) fn add_sink(audience: Audience, sink: Weak<dyn Sink>) {
    let mut sinks = SINKS.lock();
    sinks.retain(|(_, sink)| sink.strong_count() > 0);
    sinks.push((audience, sink));
}

pub(super) fn has_sinks() -> bool {
    SINKS.lock().iter().any(|(_, sink)| sink.strong_count() > 0)
}

/// Puts `entry` in the inbox. This never waits.
pub(super) fn post(entry: Entry) {
    let mut inbox = INBOX.lock();
    inbox.entries.push(entry);
    if inbox.entries.len() >= INBOX_SIZE {
        IS_FULL.store(true, Relaxed);
    }
    if !inbox.has_thread {
        // If no thread can be started, the next entry tries again.
        inbox.has_thread = thread::Builder::new().name("clu-tracer".into()).spawn(run).is_ok();
    }
}

/// Slows the caller to the pace of the sinks, so that no span has to be dropped.
pub(super) fn help_if_behind() {
    if IS_FULL.load(Relaxed) && !IS_STOPPED.load(Relaxed) {
        collect();
    }
}

/// Ends the thread's polling, because the process is about to destroy the driver.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn stop_polling() {
    IS_STOPPED.store(true, Relaxed);
}

/// Gives the sinks every span that has ended by now. It doesn't wait for the device.
pub fn collect() {
    collect_round();
}

/// Returns whether there was anything to collect, or to poll.
fn collect_round() -> bool {
    let mut unfinished = UNFINISHED.lock();
    let incoming = mem::take(&mut INBOX.lock().entries);
    IS_FULL.store(false, Relaxed);
    if incoming.is_empty() && unfinished.is_empty() {
        return false;
    }
    let (mut ended, mut busy_queues) = (Vec::new(), HashSet::new());
    for Entry { audience, mut span, command } in
        mem::take(&mut *unfinished).into_iter().chain(incoming)
    {
        if let Some(Command { queue, event }) = &command {
            // On an in-order queue, nothing behind an unfinished command need be asked about.
            if (queue.is_in_order && busy_queues.contains(&queue.track.id))
                || event.as_ref().is_some_and(|event| !event.has_ended())
            {
                busy_queues.insert(queue.track.id);
                unfinished.push(Entry { audience, span, command });
                continue;
            }
            queue.place(&mut span, event.as_deref());
        }
        ended.push((audience, span));
    }
    deliver(&ended);
    true
}

fn deliver(ended: &[(Audience, Span)]) {
    let sinks = SINKS.lock().clone();
    for (wanted, sink) in sinks {
        let Some(sink) = sink.upgrade() else { continue };
        let own = ended.iter().filter(|(audience, _)| {
            wanted.zip(*audience).is_none_or(|(wanted, own)| wanted == own)
        });
        let mut spans: Vec<_> = own.map(|(_, span)| span).collect();
        spans.sort_by_key(|span| (span.start, u64::MAX - span.end));
        if !spans.is_empty() {
            sink.accept(&spans);
        }
    }
}

fn run() {
    let mut idle_rounds = 0;
    loop {
        thread::sleep(PAUSE);
        if IS_STOPPED.load(Relaxed) {
            return;
        }
        idle_rounds = if collect_round() { 0 } else { idle_rounds + 1 };
        if idle_rounds >= IDLE_ROUNDS {
            // Another thread's collection may have left commands that still need polling.
            let (unfinished, mut inbox) = (UNFINISHED.lock(), INBOX.lock());
            inbox.has_thread = !(unfinished.is_empty() && inbox.entries.is_empty());
            if !inbox.has_thread {
                return;
            }
        }
    }
}
