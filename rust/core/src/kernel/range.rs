//! The work-items of a launch.

use std::fmt;

use anyhow::Result;

use crate::device::Device;
use crate::device::quirks::Quirk;
use crate::fail;

/// Global sizes, with optional work-group sizes and offsets. Unused dimensions have size 1.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    /// From 1 to 3.
    pub dimensions: usize,
    /// Work-items in each dimension.
    pub global: [usize; 3],
    /// Work-items in a group, or the driver's choice.
    pub local: Option<[usize; 3]>,
    /// The first global id.
    pub offset: [usize; 3],
}

impl Range {
    /// Returns a one-dimensional range with the driver's choice of groups.
    pub fn linear(size: usize) -> Self {
        Self { dimensions: 1, global: [size, 1, 1], local: None, offset: [0; 3] }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.global.contains(&0)
    }

    /// Returns the work-items in a group, if the range says.
    pub(super) fn group_size(&self) -> Option<u64> {
        self.local.map(product)
    }

    /// Takes on the size that a kernel declares with `reqd_work_group_size`.
    pub(super) fn require_local(&mut self, required: [usize; 3]) -> Result<()> {
        let fits = required[self.dimensions..].iter().all(|&size| size == 1);
        if !fits || self.local.is_some_and(|local| local != required) {
            let given = self.local.map_or_else(
                || format!("{} dimensions", self.dimensions),
                |local| format!("local size {}", self.show(local)),
            );
            let [x, y, z] = required;
            fail!(
                Argument,
                "it declares reqd_work_group_size({x}, {y}, {z}), but the range has {given}"
            );
        }
        self.local = Some(required);
        Ok(())
    }

    pub(super) fn check(&self, device: &Device) -> Result<()> {
        let limit = device.max_global_size;
        let ends_in_reach =
            (0..3).all(|d| (self.global[d] as u64).saturating_add(self.offset[d] as u64) <= limit);
        if !ends_in_reach || product(self.global) > limit {
            let (global, offset) = (self.show(self.global), self.show(self.offset));
            fail!(
                Argument,
                "global size {global} at offset {offset} passes the {limit} work-items that {} can count",
                device.name
            );
        }
        if self.offset != [0; 3] {
            device.require_version(110, "a global offset")?;
        }
        self.check_group_count(device)?;
        let Some(local) = self.local else { return Ok(()) };
        if product(local) > device.max_group_size {
            let (shown, limit) = (self.show(local), device.max_group_size);
            fail!(
                Argument,
                "local size {shown} is {} work-items, but {} allows {limit} in a group",
                product(local),
                device.name
            );
        }
        for (d, (&global, &size)) in self.global.iter().zip(&local).enumerate() {
            let limit = device.max_local_sizes.get(d).copied().unwrap_or(u64::MAX);
            if size == 0 || size as u64 > limit {
                fail!(
                    Argument,
                    "local size {size} in dimension {d} is outside the 1 to {limit} that {} allows",
                    device.name
                );
            }
            if !global.is_multiple_of(size) {
                fail!(
                    Argument,
                    "local size {size} doesn't divide global size {global} in dimension {d}; \
                     round the global size up to {} with roundUp(), and have the kernel skip the extra work-items",
                    global.next_multiple_of(size)
                );
            }
        }
        Ok(())
    }

    /// Without a local size, the groups may be single work-items.
    #[inline]
    fn check_group_count(&self, device: &Device) -> Result<()> {
        const MAX_GROUPS: u64 = u32::MAX as u64;
        let items = product(self.global);
        if items > MAX_GROUPS
            && items / self.group_size().unwrap_or(1).max(1) > MAX_GROUPS
            && device.quirks.has(Quirk::NarrowGroupCount)
        {
            fail!(
                Argument,
                "global size {} may be more than the {MAX_GROUPS} work-groups that {} can count; give a larger local size",
                self.show(self.global),
                device.quirks.driver_name
            );
        }
        Ok(())
    }

    fn show(&self, sizes: [usize; 3]) -> String {
        sizes[..self.dimensions].iter().map(usize::to_string).collect::<Vec<_>>().join(" x ")
    }
}

/// Writes it as `1024x768 by 16x16 from 0x32`, without the parts that were left to their defaults.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let offset = Some(self.offset).filter(|offset| *offset != [0; 3]);
        for (lead, sizes) in [("", Some(self.global)), (" by ", self.local), (" from ", offset)] {
            for (axis, size) in sizes.iter().flatten().take(self.dimensions).enumerate() {
                write!(f, "{}{size}", if axis == 0 { lead } else { "x" })?;
            }
        }
        Ok(())
    }
}

fn product(sizes: [usize; 3]) -> u64 {
    sizes.into_iter().fold(1, |product: u64, size| product.saturating_mul(size as u64))
}
