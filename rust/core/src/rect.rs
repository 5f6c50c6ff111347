//! Where a box lies in a buffer that holds rows and slices.

use std::ops::Range;

use anyhow::Result;

use crate::fail;

/// All in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Rect {
    /// The box's first byte.
    pub start: usize,
    /// From one row to the next.
    pub row_pitch: usize,
    /// From one slice to the next.
    pub slice_pitch: usize,
}

impl Rect {
    /// From the first to past the last byte of a box of `width` bytes, `height` rows and `depth` slices.
    pub(crate) fn span(&self, [width, height, depth]: [usize; 3]) -> Result<Range<usize>> {
        if width == 0 || height == 0 || depth == 0 {
            return Ok(0..0);
        }
        let end = || {
            let rows = (height - 1)
                .checked_mul(self.row_pitch)?
                .checked_add((depth - 1).checked_mul(self.slice_pitch)?)?;
            self.start.checked_add(rows)?.checked_add(width)
        };
        match end() {
            Some(end)
                if width <= self.row_pitch
                    && height.saturating_mul(self.row_pitch) <= self.slice_pitch =>
            {
                Ok(self.start..end)
            }
            _ => {
                fail!(Bounds, "a box of {width} bytes x {height} x {depth} doesn't fit in {self:?}")
            }
        }
    }
}
