//! A queue's track, and the reading of its commands' times.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;

use super::clock::Offset;
use super::span::{Span, Track};
use crate::driver::Event;
use crate::sync::{Mutex, Rank};

/// The track of one queue.
pub(crate) struct QueueTrack {
    pub(super) track: Arc<Track>,
    pub(super) is_in_order: bool,
    /// None if the device has no timer.
    offset: Option<Mutex<Offset>>,
}

impl QueueTrack {
    pub(crate) fn new(track: Arc<Track>, is_in_order: bool, has_timer: bool) -> Arc<Self> {
        let offset = has_timer.then(|| Mutex::new(Rank::Leaf, Offset::default()));
        Arc::new(Self { track, is_in_order, offset })
    }

    /// Takes a span that covers the call which enqueued a command, and gives it the times of the
    /// command itself, which has ended.
    pub(super) fn place(&self, span: &mut Span, event: &Event) {
        let times = self.times(span.start..=span.end, event).ok().flatten();
        span.is_timed = times.is_some();
        (span.start, span.end) = times.unwrap_or((span.end, span.end));
    }

    fn times(&self, call: RangeInclusive<u64>, event: &Event) -> Result<Option<(u64, u64)>> {
        let Some(offset) = &self.offset else { return Ok(None) };
        let [queued, _, start, end] = event.timestamps()?;
        // A driver's zeros, or its times for a command that failed, must not move the estimate.
        if queued == 0 || start == 0 || end < start {
            return Ok(None);
        }
        let start_here =
            offset.lock().align(call, queued).saturating_add(start.saturating_sub(queued));
        Ok(Some((start_here, start_here.saturating_add(end - start))))
    }
}
