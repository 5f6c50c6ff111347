//! The one clock of a trace, and how a device's times are moved onto it.

use std::ops::RangeInclusive;
use std::sync::LazyLock;
use std::time::Instant;

/// Returns the nanoseconds since this was first called.
pub fn now() -> u64 {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed().as_nanos() as u64
}

/// How far a device's clock is from the host's.
///
/// Few drivers have the call that reads both clocks at once. But a driver stamps each command as
/// queued at some moment during the call that enqueues it, so every command bounds the offset. The
/// estimate is moved as little as each new command demands. It errs towards early, by less than the
/// quickest call so far took, and it follows a clock that drifts.
#[derive(Default)]
pub(super) struct Offset(Option<i128>);

impl Offset {
    /// Learns from a command that was stamped `queued` during `call`, and returns that moment on
    /// the host's clock.
    pub(super) fn align(&mut self, call: RangeInclusive<u64>, queued: u64) -> u64 {
        let [least, most] =
            [call.start(), call.end()].map(|host| i128::from(*host) - i128::from(queued));
        let offset = self.0.insert(self.0.unwrap_or(least).clamp(least, most));
        (i128::from(queued) + *offset) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A device's clock, far ahead of the host's.
    const AHEAD: u64 = 1 << 62;

    #[test]
    fn one_quick_call_corrects_the_slow_ones_after_it() {
        let mut offset = Offset::default();
        assert_eq!(offset.align(1000..=9000, AHEAD + 8000), 1000);
        assert_eq!(offset.align(10_000..=10_010, AHEAD + 10_002), 10_000);
        assert_eq!(offset.align(20_000..=29_000, AHEAD + 28_000), 27_998);
    }

    #[test]
    fn a_clock_that_runs_fast_or_slow_is_followed() {
        for rate in [999, 1001] {
            let mut offset = Offset::default();
            for host in (1..1000).map(|step| step * 1_000_000) {
                let placed = offset.align(host - 5..=host + 5, host / 1000 * rate);
                assert!(placed.abs_diff(host) <= 5, "{placed} for {host}");
            }
        }
    }
}
