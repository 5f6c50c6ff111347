//! Adds spans up into the figures of a trace's table.

use std::cmp::Reverse;
use std::collections::HashMap;

use clu_core::trace::{Kind, Span, Text, Timing};

use crate::advice::Symptoms;
use crate::coverage::Coverage;

/// Spans of further names share one row for each kind.
const MAX_ROWS: usize = 1000;

/// The sums over the spans of one kind and name.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The spans' kind.
    pub kind: Kind,
    /// Their name.
    pub name: Text,
    /// The section that they were queued in, if they are commands.
    pub section: Text,
    /// How many there were.
    pub count: u64,
    /// The sum of their lengths.
    pub nanos: u64,
    /// The greatest length.
    pub longest: u64,
    /// The sum of their bytes.
    pub bytes: u64,
}

/// What a trace comes to. Times are in nanoseconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    /// Those of each kind together, and the longest first.
    pub rows: Vec<Row>,
    /// From the trace's start to its end.
    pub wall: u64,
    /// The time that some span covers.
    pub accounted: u64,
    /// The time in which some command ran.
    pub busy: u64,
    /// The time in which a kernel and a transfer ran at once.
    pub overlap: u64,
    /// The most bytes that were in use on any one device.
    pub peak_memory: u64,
    /// A sentence or two for each known cause of slowness, and for each gap in the figures.
    pub advice: Vec<String>,
}

/// The running sums over a trace's spans.
#[derive(Default)]
pub(crate) struct Summary {
    rows: HashMap<(Kind, Text, Text), Row>,
    everything: Coverage,
    commands: Coverage,
    kernels: Coverage,
    transfers: Coverage,
    peak_memory: u64,
    end: u64,
    symptoms: Symptoms,
}

impl Summary {
    pub(crate) fn add(&mut self, span: &Span) {
        let Span { work, start, end, .. } = span;
        self.extend_to(*end);
        if work.kind == Kind::Memory {
            self.peak_memory = self.peak_memory.max(work.bytes);
            return;
        }
        self.everything.add(*start, *end);
        if work.kind.is_command() {
            self.commands.add(*start, *end);
            // A transfer that waited behind kernels must not be taken to overlap them.
            let own = if work.kind == Kind::Kernel || span.timing == Timing::Shared {
                &mut self.kernels
            } else {
                &mut self.transfers
            };
            own.add(*start, *end);
        }
        let row = self.row_of(span);
        row.count += 1;
        row.nanos = row.nanos.saturating_add(span.nanos());
        row.longest = row.longest.max(span.nanos());
        row.bytes = row.bytes.saturating_add(work.bytes);
        self.symptoms.note(span);
    }

    /// Notes that the trace lasted at least until `end`.
    pub(crate) fn extend_to(&mut self, end: u64) {
        self.end = self.end.max(end);
    }

    fn row_of(&mut self, Span { work, section, .. }: &Span) -> &mut Row {
        let section = if work.kind.is_command() { section.clone() } else { Text::default() };
        let mut key = (work.kind, work.name.clone(), section);
        if self.rows.len() >= MAX_ROWS && !self.rows.contains_key(&key) {
            key = (work.kind, "(others)".into(), Text::default());
        }
        self.rows.entry(key).or_insert_with_key(|key| {
            let (kind, name, section) = key.clone();
            Row { kind, name, section, count: 0, nanos: 0, longest: 0, bytes: 0 }
        })
    }

    pub(crate) fn figures(&self) -> Figures {
        let mut rows: Vec<_> = self.rows.values().cloned().collect();
        rows.sort_by_cached_key(|row| {
            (row.kind, Reverse(row.nanos), row.name.clone(), row.section.clone())
        });
        let busy = self.commands.total();
        Figures {
            rows,
            wall: self.end,
            accounted: self.everything.total(),
            busy,
            overlap: self
                .kernels
                .total()
                .saturating_sub(busy.saturating_sub(self.transfers.total())),
            peak_memory: self.peak_memory,
            advice: self.symptoms.advice(self.end),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Tracks, summed};

    #[test]
    fn overlapping_spans_are_summed_in_rows_but_counted_once_in_the_totals() {
        let tracks = Tracks::new();
        let figures = summed(&[
            tracks.span(Kind::Kernel, "blur", 100..400, 0),
            tracks.span(Kind::Transfer, "write", 300..500, 4000),
            tracks.span(Kind::Kernel, "blur", 700..800, 0),
            tracks.span(Kind::Wait, "finish", 450..1000, 0),
            tracks.span(Kind::Memory, "memory in use", 5..5, 64),
            tracks.span(Kind::Memory, "memory in use", 9..9, 8),
        ]);
        let Figures { wall, accounted, busy, overlap, peak_memory, .. } = figures;
        assert_eq!([wall, accounted, busy, overlap, peak_memory], [1000, 900, 500, 100, 64]);
        let sums = |row: &Row| [row.count, row.nanos, row.longest, row.bytes];
        let sums: Vec<_> = figures.rows.iter().map(sums).collect();
        assert_eq!(sums, [[2, 400, 300, 0], [1, 200, 200, 4000], [1, 550, 550, 0]]);
    }

    #[test]
    fn a_transfer_that_waited_behind_a_kernel_is_no_overlap() {
        let tracks = Tracks::new();
        let read = Span { timing: Timing::Shared, ..tracks.span(Kind::Transfer, "read", 0..90, 8) };
        let figures = summed(&[tracks.span(Kind::Kernel, "blur", 10..80, 0), read]);
        assert_eq!((figures.busy, figures.overlap), (90, 0));
        assert!(figures.advice[0].starts_with("1 of the transfers shared"));
    }

    #[test]
    fn names_without_end_share_a_row_and_are_still_counted() {
        let tracks = Tracks::new();
        let span = |i: u64| tracks.span(Kind::Section, &format!("request {i}"), i..i + 1, 0);
        let rows = summed(&(0..5000).map(span).collect::<Vec<_>>()).rows;
        assert_eq!(rows.len(), MAX_ROWS + 1);
        assert_eq!((rows[0].name.as_str(), rows[0].count), ("(others)", 4000));
    }
}
