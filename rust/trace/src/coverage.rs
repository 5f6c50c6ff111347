//! Measures the time that is covered by at least one of many spans, in bounded memory.

use std::collections::BTreeMap;
use std::mem;

/// At this many blocks, the older half are joined in pairs.
const MAX_BLOCKS: usize = 1 << 16;

/// Disjoint stretches of time, by their start.
///
/// Joining two blocks keeps the sum exact, and forgets only where the gap between them was. That
/// matters only to a span which comes much later and ends inside the joined block, so that at most
/// the two blocks at its ends are estimated.
#[derive(Default)]
pub(crate) struct Coverage(BTreeMap<u64, Block>);

#[derive(Clone, Copy)]
struct Block {
    end: u64,
    covered: u64,
}

impl Coverage {
    pub(crate) fn add(&mut self, start: u64, end: u64) {
        if start == end {
            return;
        }
        while let Some((&old_start, &old)) = self.0.range(..end).next_back()
            && old.end > start
        {
            self.0.remove(&old_start);
            let share = |part: u64| {
                (u128::from(old.covered) * u128::from(part) / u128::from(old.end - old_start))
                    as u64
            };
            if old_start < start {
                self.0.insert(old_start, Block { end: start, covered: share(start - old_start) });
            }
            if old.end > end {
                self.0.insert(end, Block { end: old.end, covered: share(old.end - end) });
            }
        }
        self.0.insert(start, Block { end, covered: end - start });
        if self.0.len() >= MAX_BLOCKS {
            self.coarsen();
        }
    }

    pub(crate) fn total(&self) -> u64 {
        self.0.values().map(|block| block.covered).sum()
    }

    fn coarsen(&mut self) {
        let blocks = Vec::from_iter(mem::take(&mut self.0));
        let (older, newer) = blocks.split_at(MAX_BLOCKS / 2);
        let joined = older.as_chunks().0.iter().map(|[(start, first), (_, second)]| {
            (*start, Block { end: second.end, covered: first.covered + second.covered })
        });
        self.0 = joined.chain(newer.iter().copied()).collect();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::collection::vec;
    use proptest::proptest;

    use super::*;

    proptest! {
        #[test]
        fn spans_in_any_order_are_counted_once(spans in vec((0..300u64, 0..40u64), 0..40)) {
            let mut coverage = Coverage::default();
            spans.iter().for_each(|(start, length)| coverage.add(*start, start + length));
            let moments: HashSet<_> = spans.iter().flat_map(|(at, length)| *at..at + length).collect();
            assert_eq!(coverage.total(), moments.len() as u64);
        }
    }

    #[test]
    fn a_long_run_stays_small_and_exact_even_for_a_span_that_comes_late() {
        let (mut coverage, count) = (Coverage::default(), 3 * MAX_BLOCKS as u64);
        (0..count).for_each(|step| coverage.add(10 * step, 10 * step + 3));
        assert!(coverage.0.len() < MAX_BLOCKS);
        assert_eq!(coverage.total(), 3 * count);
        coverage.add(1000, 10 * count);
        assert!(coverage.total().abs_diff(300 + 10 * count - 1000) < 10);
    }
}
