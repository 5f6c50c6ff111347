//! The geometry of boxes in buffers that hold rows and slices.

use std::ops::Range;

use anyhow::Result;

use crate::driver::Rect;
use crate::fail;

/// The size of a box: the bytes in a row, the rows in a slice, and the slices.
pub(super) type Size = [usize; 3];

/// Returns where a box of `size` lies when it is stored with no gaps.
pub(super) fn packed([width, height, _]: Size) -> Rect {
    Rect { start: 0, row_pitch: width, slice_pitch: width * height }
}

/// Returns the bytes from a box's first to past its last.
pub(super) fn span(rect: Rect, [width, height, depth]: Size) -> Result<Range<usize>> {
    if width == 0 || height == 0 || depth == 0 {
        return Ok(0..0);
    }
    let end = || {
        let rows = (height - 1).checked_mul(rect.row_pitch)?;
        let slices = (depth - 1).checked_mul(rect.slice_pitch)?;
        rect.start.checked_add(rows)?.checked_add(slices)?.checked_add(width)
    };
    let fits = width <= rect.row_pitch && height.saturating_mul(rect.row_pitch) <= rect.slice_pitch;
    match end() {
        Some(end) if fits => Ok(rect.start..end),
        _ => fail!(Bounds, "a box of {width} bytes x {height} x {depth} doesn't fit in {rect:?}"),
    }
}

/// Returns whether two boxes in one buffer share a byte. Both must have a [`span`].
pub(super) fn overlap(one: Rect, other: Rect, size: Size) -> bool {
    // Each box's rows are in ascending order, so the two can be merged.
    let (mut ones, mut others) = (rows(one, size).peekable(), rows(other, size).peekable());
    while let (Some(a), Some(b)) = (ones.peek(), others.peek()) {
        if a.abs_diff(*b) < size[0] {
            return true;
        }
        if a < b {
            ones.next()
        } else {
            others.next()
        };
    }
    false
}

/// Lists the first byte of each row.
pub(super) fn rows(rect: Rect, [_, height, depth]: Size) -> impl Iterator<Item = usize> {
    (0..depth).flat_map(move |z| {
        (0..height).map(move |y| rect.start + z * rect.slice_pitch + y * rect.row_pitch)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn boxes_overlap_exactly_if_they_share_a_byte(
            size in [1..4usize, 1..4, 1..3],
            places in [(0..30usize, 0..5usize, 0..3usize), (0..30, 0..5, 0..3)],
        ) {
            let rects = places.map(|(start, gap, spare_rows)| {
                let row_pitch = size[0] + gap;
                Rect { start, row_pitch, slice_pitch: row_pitch * (size[1] + spare_rows) }
            });
            let [one, other] = rects.map(|rect| {
                rows(rect, size).flat_map(|row| row..row + size[0]).collect::<HashSet<_>>()
            });
            prop_assert_eq!(overlap(rects[0], rects[1], size), !one.is_disjoint(&other));
            prop_assert_eq!(one.iter().max().map(|last| last + 1), Some(span(rects[0], size).unwrap().end));
        }
    }
}
