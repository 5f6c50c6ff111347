//! Keeps the spans of every context for a caller that fetches them now and then.

use std::mem;
use std::sync::Arc;

use clu_core::sync::{Mutex, Rank};
use clu_core::trace::{self, Sink, Span, Subscription, Tracer};

/// Spans beyond this many are dropped, because the program must not wait for the caller.
const CAPACITY: usize = 1 << 17;

/// A subscription whose spans wait to be taken. Their times are those of [`trace::now`].
pub struct Mailbox {
    contents: Arc<Contents>,
    _subscription: Subscription,
}

/// The spans, and how many were dropped.
struct Contents(Mutex<(Vec<Span>, u64)>);

impl Mailbox {
    /// Subscribes to the whole process. It is for the caller to have the queues
    /// [follow](clu_core::context::follow_tracing), now and after the drop.
    pub fn open() -> Self {
        let contents = Arc::new(Contents(Mutex::new(Rank::Leaf, (Vec::new(), 0))));
        Self { _subscription: Tracer::of_process().subscribe(contents.clone()), contents }
    }

    /// Returns the spans that have ended since the last call, and how many more were dropped.
    pub fn take(&self) -> (Vec<Span>, u64) {
        trace::collect();
        mem::take(&mut self.contents.0.lock())
    }
}

impl Sink for Contents {
    fn accept(&self, spans: &[&Span]) {
        let (kept, dropped) = &mut *self.0.lock();
        let room = spans.len().min(CAPACITY - kept.len());
        kept.extend(spans[..room].iter().copied().cloned());
        *dropped += (spans.len() - room) as u64;
    }
}
