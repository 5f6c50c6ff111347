//! A queue's track, and the reading of its commands' times.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::clock::Offset;
use super::span::{Span, Timing, Track};
use crate::driver::Event;
use crate::sync::{Mutex, Rank};

/// Times from two clocks that differ by fewer nanoseconds than this tell nothing of their order.
const CLOCK_SLACK: u64 = 20_000;

/// The track of one queue.
pub(crate) struct QueueTrack {
    pub(super) track: Arc<Track>,
    pub(super) is_in_order: bool,
    /// None if the device has no timer.
    offset: Option<Mutex<Offset>>,
    /// The end of the latest command that the device has timed.
    device_end: AtomicU64,
}

impl QueueTrack {
    pub(crate) fn new(track: Arc<Track>, is_in_order: bool, has_timer: bool) -> Arc<Self> {
        let offset = has_timer.then(|| Mutex::new(Rank::Leaf, Offset::default()));
        Arc::new(Self { track, is_in_order, offset, device_end: 0.into() })
    }

    /// Completes the spans of commands that have ended, in the order in which they were posted. One
    /// with an event covers the call that enqueued it, and is given the command's own times.
    pub(super) fn place(&self, span: &mut Span, event: Option<&Event>) {
        match event.map(|event| self.times(span.start..=span.end, event)) {
            Some(Ok(Some(times))) => {
                (span.start, span.end) = times;
                self.device_end.store(span.end, Relaxed);
            }
            Some(_) => (span.start, span.timing) = (span.end, Timing::Missing),
            None if self.is_in_order
                && self.device_end.load(Relaxed) > span.start + CLOCK_SLACK =>
            {
                span.timing = Timing::Shared;
            }
            None => {}
        }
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
