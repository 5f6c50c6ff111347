//! Host memory between two unmapped stretches.
//!
//! ```text
//! | fence | slack | the memory | slack | fence |
//!         '------- whole pages --------'
//! ```
//!
//! The memory ends as near to the last page's end as its alignment allows, since that is where most
//! mistakes land. The slack can't fault, so it holds a pattern.

use std::ptr;

use libc::*;

use super::trap::{self, FENCE, Slot};
use super::{Pattern, Stray, Term};

/// Memory in which the accesses that miss it can be found.
pub(crate) struct Fenced {
    pages: *mut [u8],
    bytes: *mut [u8],
    pattern: Pattern,
    slot: Option<&'static Slot>,
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for Fenced {}
// SAFETY: the methods that touch the memory are unsafe, and say who may call them.
unsafe impl Sync for Fenced {}

impl Fenced {
    /// Maps `size` bytes, which isn't 0, at a multiple of `alignment`. Returns None if the address
    /// space or the memory has run out.
    pub(crate) fn zeroed(size: usize, alignment: usize, term: Term) -> Option<Self> {
        let page = trap::page_size();
        let length = size.checked_next_multiple_of(page).filter(|_| alignment <= page)?;
        let (whole, flags) = (length.checked_add(2 * FENCE)?, MAP_PRIVATE | MAP_ANONYMOUS);
        // SAFETY: this makes a new mapping, wherever there is room.
        let base = unsafe { mmap(ptr::null_mut(), whole, PROT_NONE, flags | MAP_NORESERVE, -1, 0) };
        if base == MAP_FAILED {
            return None;
        }
        let first = base.cast::<u8>().wrapping_add(FENCE);
        let start = first.wrapping_add((length - size) / alignment * alignment);
        let mut fenced = Self {
            pages: ptr::slice_from_raw_parts_mut(first, length),
            bytes: ptr::slice_from_raw_parts_mut(start, size),
            pattern: Pattern::next(),
            slot: None,
        };
        // SAFETY: the pages are the middle of the new mapping, which the drop releases last.
        unsafe {
            if mprotect(first.cast(), length, PROT_READ | PROT_WRITE) == 0 {
                fenced.slot = Slot::claim(fenced.bytes, term);
            }
        }
        fenced.slot.map(|_| fenced)
    }

    /// Returns the memory, which is valid until this is dropped.
    pub(crate) fn bytes(&self) -> *mut [u8] {
        self.bytes
    }

    /// Forgets all earlier accesses.
    ///
    /// # Safety
    /// No kernel is running on the memory, and no other thread arms or inspects it.
    pub(crate) unsafe fn arm(&self) {
        self.slot.and_then(Slot::take_stray);
        for slack in self.slack() {
            // SAFETY: the slack is mapped, and the caller has it alone.
            unsafe { &mut *slack }.copy_from_slice(self.pattern.bytes(slack.len()));
        }
    }

    /// Returns the most telling access that has missed the memory since it was armed.
    ///
    /// # Safety
    /// As for [`Self::arm`].
    pub(crate) unsafe fn inspect(&self) -> Option<Stray> {
        let fault = self.slot.and_then(Slot::take_stray);
        // SAFETY: the slack is mapped, and the caller has it alone.
        let [before, after] = self.slack().map(|slack| unsafe { &*slack });
        self.pattern.find_write(before, self.bytes.len(), after).or(fault)
    }

    fn slack(&self) -> [*mut [u8]; 2] {
        let before = self.bytes.addr() - self.pages.addr();
        let (end, first) = (before + self.bytes.len(), self.pages.cast::<u8>());
        [
            ptr::slice_from_raw_parts_mut(first, before),
            ptr::slice_from_raw_parts_mut(first.wrapping_add(end), self.pages.len() - end),
        ]
    }
}

impl Drop for Fenced {
    fn drop(&mut self) {
        self.slot.inspect(|slot| slot.release());
        let base = self.pages.cast::<u8>().wrapping_sub(FENCE);
        // SAFETY: this is the mapping that `zeroed` made.
        unsafe { munmap(base.cast(), self.pages.len() + 2 * FENCE) };
    }
}

#[cfg(test)]
#[cfg(target_arch = "x86_64")]
mod tests {
    use super::*;
    use crate::guard::Touch;

    /// Returns what is found after `access` has been given the start of 4,000 fenced bytes.
    fn found_after(access: impl Fn(*mut u8)) -> Option<(Touch, isize)> {
        let fenced = Fenced::zeroed(4000, 128, Term::Launch).unwrap();
        // SAFETY: this thread has the memory alone.
        let [first, second] = [(); 2].map(|()| unsafe {
            fenced.arm();
            access(fenced.bytes().cast());
            fenced.inspect()
        });
        assert_eq!(first, second, "the fences were not closed again");
        first.map(|stray| (stray.touch, stray.offset))
    }

    fn write(start: *mut u8, offset: isize) {
        // SAFETY: the tests stay within the fences, where the handler lets any access through.
        unsafe { start.wrapping_offset(offset).write_volatile(1) }
    }

    fn read(start: *mut u8, offset: isize) {
        // SAFETY: as for `write`.
        unsafe { start.wrapping_offset(offset).read_volatile() };
    }

    #[test]
    fn accesses_are_found_near_and_far_on_both_sides() {
        assert_eq!(found_after(|start| (0..4000).for_each(|at| write(start, at))), None);
        for offset in [4000, 4096, -1, -5000, 16 << 30, -(16 << 30)] {
            assert_eq!(found_after(|start| write(start, offset)), Some((Touch::Write, offset)));
        }
        for offset in [4096, -5000, 8 << 30] {
            assert_eq!(found_after(|start| read(start, offset)), Some((Touch::Read, offset)));
        }
    }

    #[test]
    fn the_nearest_write_is_reported_before_any_read() {
        let found = found_after(|start| {
            read(start, 5000);
            [900_000, 20_000, -70_000].into_iter().for_each(|offset| write(start, offset));
        });
        assert_eq!(found, Some((Touch::Write, 20_000)));
    }

    #[test]
    fn writes_all_over_a_fence_are_let_through() {
        let found = found_after(|start| (1..4000).for_each(|step| write(start, step << 22)));
        assert_eq!(found, Some((Touch::Write, 1 << 22)));
    }
}
