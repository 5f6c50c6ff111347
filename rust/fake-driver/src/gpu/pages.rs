//! Memory that starts as garbage and becomes inaccessible for good when it is dropped.

use std::ffi::c_void;
use std::ptr;

use libc::{MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};

const GARBAGE: u8 = 0xEE;
const NO_FILE: i32 = -1;

/// Whole pages from the system. Their addresses are never used again, so that a dangling pointer
/// always crashes.
pub struct Pages {
    start: *mut c_void,
    size: usize,
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for Pages {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for Pages {}

impl Pages {
    /// Returns `size` bytes of garbage, or nothing if the system refuses them.
    pub fn new(size: usize) -> Option<Self> {
        let (access, flags) = (PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
        // SAFETY: the system chooses an address that nothing else uses.
        let start = unsafe { libc::mmap(ptr::null_mut(), size, access, flags, NO_FILE, 0) };
        (start != MAP_FAILED).then(|| {
            // SAFETY: these bytes were just mapped as writable.
            unsafe { start.cast::<u8>().write_bytes(GARBAGE, size) };
            Self { start, size }
        })
    }

    pub fn start(&self) -> *mut c_void {
        self.start
    }

    pub fn size(&self) -> usize {
        self.size
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
        // SAFETY: this replaces only the value's own pages, which frees them but keeps their addresses.
        unsafe { libc::mmap(self.start, self.size, PROT_NONE, flags, NO_FILE, 0) };
    }
}
