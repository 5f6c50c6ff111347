//! Keeps the spans of every context for a caller that fetches them now and then.

use std::mem;
use std::sync::Arc;

use clu_core::context;
use clu_core::sync::{Mutex, Rank};
use clu_core::trace::{self, Sink, Span, Subscription, Tracer};

/// Spans beyond this many are dropped, because the program must not wait for the caller.
const CAPACITY: usize = 1 << 17;

/// A subscription whose spans wait to be taken. Their times are those of [`trace::now`].
pub struct Mailbox {
    contents: Arc<Contents>,
    subscription: Subscription,
}

/// The spans, and how many were dropped.
struct Contents(Mutex<(Vec<Span>, u64)>);

impl Mailbox {
    /// Subscribes to the whole process. Each queue that isn't timed yet is waited for.
    pub fn open() -> Self {
        let contents = Arc::new(Contents(Mutex::new(Rank::Leaf, (Vec::new(), 0))));
        let subscription = Tracer::of_process().subscribe(contents.clone());
        context::follow_tracing();
        Self { contents, subscription }
    }

    /// Returns the spans that have ended since the last call, and how many more were dropped.
    pub fn take(&self) -> (Vec<Span>, u64) {
        trace::collect();
        mem::take(&mut self.contents.0.lock())
    }

    /// Ends the subscription, and lets the queues stop timing their commands.
    pub fn close(self) {
        drop(self.subscription);
        context::follow_tracing();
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
