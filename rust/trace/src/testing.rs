//! Made-up spans, for the tests.

use std::ops::Range;
use std::sync::Arc;

use clu_core::trace::{Kind, Span, Track, Work};

use crate::summary::{Figures, Summary};

/// One thread, and one device with one queue.
pub(crate) struct Tracks {
    thread: Arc<Track>,
    queue: Arc<Track>,
    memory: Arc<Track>,
}

impl Tracks {
    pub(crate) fn new() -> Self {
        let [queue, memory] = ["queue 1", "memory"].map(|name| Track::new(name, "0:0 card"));
        Self { thread: Track::new("main", ""), queue, memory }
    }

    pub(crate) fn span(&self, kind: Kind, name: &str, time: Range<u64>, bytes: u64) -> Span {
        let track = match kind {
            Kind::Kernel | Kind::Transfer => &self.queue,
            Kind::Memory => &self.memory,
            _ => &self.thread,
        };
        let work = Work { kind, name: name.into(), bytes, detail: "".into() };
        Span { end: time.end, ..Span::at(time.start, work, track.clone()) }
    }
}

pub(crate) fn summed(spans: &[Span]) -> Figures {
    let mut summary = Summary::default();
    spans.iter().for_each(|span| summary.add(span));
    summary.figures()
}
