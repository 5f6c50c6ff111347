//! The bytes that are put on both sides of some memory, to show a write that misses it.

use std::sync::LazyLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::{Stray, Touch};

/// How many patterns are made before one comes again.
const VARIETY: usize = 4096;

/// Every pattern is a window on these words, whose bytes lie from 0xA0 to 0xAF. Read as a number of
/// any type they are negative, and as a float they are tiny but not denormal. So adding to one,
/// scaling it or clamping it changes it, as storing zero does. The floats are all near enough in
/// size, and so are the doubles, that adding one pattern to another changes it too.
static NOISE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    const FIXED: u64 = 0xA4A0_A0A0_A4A0_A0A0;
    const FREE: u64 = 0x000F_0F0F_010F_0F0F;
    let mut state = 1u64;
    let mut half = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        state >> 32
    };
    // A word's top byte lies just before a memory, and is most of an exponent. It takes three
    // values in turn, so that patterns which are made together differ there.
    let top = |word: usize| (word as u64 % 3) << 56;
    let next = |word| (FIXED | top(word) | (half() << 32 | half()) & FREE).to_ne_bytes();
    (0..VARIETY + Pattern::MAX_LENGTH / size_of::<u64>()).flat_map(next).collect()
});

/// One pattern. They differ, so that copying one memory's surroundings to another's is noticed.
#[derive(Clone, Copy)]
pub(crate) struct Pattern {
    start: usize,
}

impl Pattern {
    /// The most bytes on one side, which is also the largest page of any processor.
    pub(crate) const MAX_LENGTH: usize = 64 << 10;

    pub(crate) fn next() -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        Self { start: MADE.fetch_add(1, Relaxed) % VARIETY * size_of::<u64>() }
    }

    /// Returns its first `length` bytes.
    pub(crate) fn bytes(self, length: usize) -> &'static [u8] {
        &NOISE[self.start..][..length]
    }

    /// Returns the nearest write to what lies `before` and `after` a memory of `size` bytes. Each
    /// of the two was filled with the pattern. A write past the end is the likelier cause, and so
    /// comes first.
    pub(crate) fn find_write(self, before: &[u8], size: usize, after: &[u8]) -> Option<Stray> {
        let (old_before, old_after) = (self.bytes(before.len()), self.bytes(after.len()));
        let differs = |(now, old): (&u8, &u8)| now != old;
        let offset = if after != old_after {
            (size + after.iter().zip(old_after).position(differs)?) as isize
        } else if before != old_before {
            before.iter().zip(old_before).rposition(differs)? as isize - before.len() as isize
        } else {
            return None;
        };
        Some(Stray { touch: Touch::Write, offset })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_changed_byte_is_found_on_either_side() {
        let pattern = Pattern::next();
        let (mut before, mut after) = (pattern.bytes(100).to_vec(), pattern.bytes(28).to_vec());
        let found = |before: &[u8], after: &[u8]| {
            pattern.find_write(before, 1000, after).map(|stray| stray.offset)
        };
        assert_eq!(found(&before, &after), None);
        (before[10], before[97]) = (0, 0);
        assert_eq!(found(&before, &after), Some(-3));
        (after[4], after[20]) = (0, 0);
        assert_eq!(found(&before, &after), Some(1004));
    }

    #[test]
    fn neighbouring_patterns_differ_in_the_byte_just_before_a_memory() {
        let last = |word: usize| Pattern { start: word * size_of::<u64>() }.bytes(4096)[4095];
        for word in 0..VARIETY - 2 {
            assert!(last(word) != last(word + 1) && last(word) != last(word + 2));
        }
    }

    #[test]
    fn adding_one_pattern_to_another_changes_it() {
        let [x, y] = [(); 2].map(|()| Pattern::next().bytes(Pattern::MAX_LENGTH));
        for (x, y) in x.chunks(4).zip(y.chunks(4)) {
            let [x, y] = [x, y].map(|bytes| f32::from_ne_bytes(bytes.try_into().unwrap()));
            assert_ne!(y + 0.001 * x, y);
        }
        for (x, y) in x.chunks(8).zip(y.chunks(8)) {
            let [x, y] = [x, y].map(|bytes| f64::from_ne_bytes(bytes.try_into().unwrap()));
            assert_ne!(y + 0.001 * x, y);
        }
    }

    #[test]
    fn arithmetic_on_a_pattern_changes_it() {
        for bytes in Pattern::next().bytes(Pattern::MAX_LENGTH).chunks(4) {
            let number = f32::from_ne_bytes(bytes.try_into().unwrap());
            assert!(number.is_normal() && number + 1e-6 != number && number.max(0.0) != number);
        }
    }
}
