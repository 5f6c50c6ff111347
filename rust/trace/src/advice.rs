//! Finds the known causes of slowness in a trace, and says what to do about each.

use std::collections::HashMap;

use clu_core::trace::{Kind, Span, Text, Timing};

/// A cause is worth advice if it takes one part in this many of the trace's time.
const SHARE: u64 = 20;
/// From this many on, builds of one text are a habit.
const MANY_BUILDS: u64 = 3;
/// From this many on, transfers, waits and allocations are.
const MANY_CALLS: u64 = 100;
/// A transfer of fewer bytes costs little more than one of none.
const TINY_TRANSFER: u64 = 4096;
/// How many texts and threads are followed at once.
const MAX_FOLLOWED: usize = 4096;

/// How often something happened, and how long that took.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: u64,
    nanos: u64,
}

impl Tally {
    fn add(&mut self, nanos: u64) {
        (self.count, self.nanos) = (self.count + 1, self.nanos.saturating_add(nanos));
    }
}

/// What a trace's spans say about each cause.
#[derive(Default)]
pub(crate) struct Symptoms {
    /// Each program's name and builds, by the digest of its text and options.
    builds: HashMap<Text, (Text, Tally)>,
    tiny_transfers: Tally,
    allocations: Tally,
    kernels: Tally,
    /// When each thread began its latest launch, if it has not waited since.
    launchers: HashMap<u64, u64>,
    /// From the start of a launch to the end of the wait that follows it.
    round_trips: Tally,
    untimed: u64,
    shared: u64,
}

impl Symptoms {
    pub(crate) fn note(&mut self, span: &Span) {
        let (work, thread) = (&span.work, span.track.id);
        self.untimed += u64::from(span.timing == Timing::Missing);
        self.shared += u64::from(span.timing == Timing::Shared);
        match (work.kind, work.name.as_str()) {
            (Kind::Build | Kind::CacheHit, _) if !work.detail.is_empty() => self.note_build(span),
            (Kind::Transfer, "read" | "write") if work.bytes < TINY_TRANSFER => {
                self.tiny_transfers.add(span.nanos())
            }
            (Kind::Allocation, "allocate") => self.allocations.add(span.nanos()),
            (Kind::Kernel, _) => self.kernels.add(span.nanos()),
            (Kind::Call, "launch") => {
                if self.launchers.len() >= MAX_FOLLOWED {
                    self.launchers.clear();
                }
                self.launchers.insert(thread, span.start);
            }
            (Kind::Wait, "finish" | "await" | "earlier work") => {
                if let Some(launched) = self.launchers.remove(&thread) {
                    self.round_trips.add(span.end.saturating_sub(launched));
                }
            }
            _ => {}
        }
    }

    fn note_build(&mut self, span: &Span) {
        if self.builds.len() >= MAX_FOLLOWED {
            let mut builds = Vec::from_iter(self.builds.drain());
            builds.sort_by_key(|(_, (_, tally))| tally.count);
            self.builds.extend(builds.drain(MAX_FOLLOWED / 2..));
        }
        let first = || (span.work.name.clone(), Tally::default());
        self.builds.entry(span.work.detail.clone()).or_insert_with(first).1.add(span.nanos());
    }

    /// Returns the advice for a trace of `wall` nanoseconds, with the costliest cause first.
    pub(crate) fn advice(&self, wall: u64) -> Vec<String> {
        let mut causes = Vec::new();
        let mut advise = |tally: Tally, least_count, what: &str, cure: &str| {
            if tally.count >= least_count && tally.nanos >= wall / SHARE {
                let (count, millis) = (tally.count, tally.nanos as f64 / 1e6);
                causes.push((tally.nanos, format!("{count} {what} {millis:.1} ms. {cure}")));
            }
        };
        for (name, builds) in self.builds.values() {
            let cure = "Build it once, and keep the program or its kernels.";
            advise(*builds, MANY_BUILDS, &format!("builds of the same {name} took"), cure);
        }
        let cure = "Move the data in fewer, larger transfers, or pass small values as arguments.";
        advise(self.tiny_transfers, MANY_CALLS, "tiny transfers, of under 4 KiB each, took", cure);
        let cure = "Keep buffers, and use them again.";
        advise(self.allocations, MANY_CALLS, "allocations took", cure);
        if self.untimed == 0 {
            let cure = "A queue keeps its order, so queue many launches and wait once.";
            let most = MANY_CALLS.max(self.kernels.count * 3 / 4);
            let nanos = self.round_trips.nanos.saturating_sub(self.kernels.nanos);
            let what = "waits, one after each launch, left the device idle for";
            advise(Tally { nanos, ..self.round_trips }, most, what, cure);
        }
        causes.sort();
        let mut advice: Vec<_> = causes.into_iter().rev().map(|(_, text)| text).collect();
        if self.shared > 0 {
            advice.push(format!(
                "{} of the transfers shared their queue with other threads' commands, so their times \
                 include waiting for those. Only on a queue of its own can a transfer overlap them.",
                self.shared
            ));
        }
        if self.untimed > 0 {
            advice.push(format!(
                "The driver gave no times for {} of the commands, so they count as idle time. Either \
                 the device has no timer, or getHandle() was called on their queue before the trace \
                 began; then use -Dclu.profiling=true.",
                self.untimed
            ));
        }
        advice
    }
}

#[cfg(test)]
mod tests {
    use clu_core::trace::Work;

    use super::*;
    use crate::testing::{Tracks, summed};

    const MS: u64 = 1_000_000;

    /// Returns the advice for `rounds` of these spans, each `length` long and after the last.
    fn advice(rounds: usize, length: u64, round: &[(Kind, &str, u64)]) -> String {
        let tracks = Tracks::new();
        let steps = (0..).zip(round.iter().cycle().take(rounds * round.len()));
        let span = |(i, (kind, name, bytes)): (u64, &(Kind, &str, u64))| {
            tracks.span(*kind, name, i * length..(i + 1) * length, *bytes)
        };
        summed(&steps.map(span).collect::<Vec<_>>()).advice.join("\n")
    }

    #[test]
    fn only_builds_of_one_text_are_repeats() {
        let tracks = Tracks::new();
        let advice = |digests: [&str; 3]| {
            let build = tracks.span(Kind::Build, "a.cl", 0..MS, 0);
            let with = |digest: &str| Span {
                work: Work { detail: digest.into(), ..build.work.clone() },
                ..build.clone()
            };
            summed(&digests.map(with)).advice.concat()
        };
        assert!(advice(["1"; 3]).starts_with("3 builds of the same a.cl took 3.0 ms."));
        assert_eq!(advice(["1", "1", "2"]), "");
    }

    #[test]
    fn transfers_must_be_many_and_tiny_and_take_a_fair_share() {
        let tiny = (Kind::Transfer, "write", 16);
        assert!(advice(100, MS, &[tiny]).contains("100 tiny transfers"));
        assert_eq!(advice(99, MS, &[tiny]), "");
        assert_eq!(advice(100, MS, &[(Kind::Transfer, "write", 4096)]), "");
        let mut mostly_kernels = [(Kind::Kernel, "k", 0); 25];
        mostly_kernels[0] = tiny;
        assert_eq!(advice(100, MS, &mostly_kernels), "");
    }

    #[test]
    fn waits_must_follow_most_launches_and_leave_the_device_idle() {
        let [launch, kernel, wait] =
            [(Kind::Call, "launch", 0), (Kind::Kernel, "k", 0), (Kind::Wait, "finish", 0)];
        assert!(
            advice(200, MS, &[launch, kernel, wait])
                .contains("200 waits, one after each launch, left the device idle for 400.0 ms")
        );
        let tracks = Tracks::new();
        let busy_round = |at: u64| {
            let span = |(kind, name, _), from, to| tracks.span(kind, name, at + from..at + to, 0);
            [span(launch, 0, 1), span(wait, 1, 100), span(kernel, 2, 99)]
        };
        assert_eq!(
            summed(&Vec::from_iter((0..200).flat_map(|i| busy_round(100 * i)))).advice,
            [""; 0]
        );
        assert_eq!(advice(200, 1000, &[launch, kernel, launch, kernel, wait, wait]), "");
    }

    #[test]
    fn allocations_are_counted_without_their_releases() {
        let round = [(Kind::Allocation, "allocate", 9), (Kind::Allocation, "release", 9)];
        assert!(advice(100, MS, &round).contains("100 allocations took 100.0 ms"));
    }
}
