//! Counts of what the driver was asked for, by which a test can tell that a path was really taken.
//!
//! With `FAKE_GPU_COUNTS` set, the process ends by printing them to standard error, on one line:
//! `fake GPU counts: buffers=5 pinned_blocks=2 ...`.

use std::env;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub struct Count {
    name: &'static str,
    value: AtomicU64,
}

/// Buffers that have memory of their own.
pub static BUFFERS: Count = Count::new("buffers");
/// Buffers made with `CL_MEM_ALLOC_HOST_PTR`.
pub static PINNED_BLOCKS: Count = Count::new("pinned_blocks");
/// Maps of all other buffers.
pub static MAPS: Count = Count::new("maps");
/// Reads and writes of buffers and images that block.
pub static BLOCKING_TRANSFERS: Count = Count::new("blocking_transfers");
/// Reads and writes that don't block.
pub static NON_BLOCKING_TRANSFERS: Count = Count::new("non_blocking_transfers");
/// Reads and writes of either kind whose host memory is a mapped pinned block.
pub static PINNED_TRANSFERS: Count = Count::new("pinned_transfers");
/// Sub-buffers made.
pub static SUB_BUFFERS: Count = Count::new("sub_buffers");
/// Markers and barriers.
pub static MARKERS: Count = Count::new("markers");
/// Calls of `clFinish`.
pub static FINISHES: Count = Count::new("finishes");

impl Count {
    const fn new(name: &'static str) -> Self {
        Self { name, value: AtomicU64::new(0) }
    }

    pub fn increment(&self) {
        self.value.fetch_add(1, Relaxed);
    }
}

pub fn print_at_exit_if_asked() {
    if env::var_os("FAKE_GPU_COUNTS").is_some() {
        // SAFETY: the C library calls `print` before it would unload this library.
        unsafe { libc::atexit(print) };
    }
}

extern "C" fn print() {
    let counts = [
        &BUFFERS,
        &PINNED_BLOCKS,
        &MAPS,
        &BLOCKING_TRANSFERS,
        &NON_BLOCKING_TRANSFERS,
        &PINNED_TRANSFERS,
        &SUB_BUFFERS,
        &MARKERS,
        &FINISHES,
    ];
    let pairs = counts.map(|count| format!("{}={}", count.name, count.value.load(Relaxed)));
    eprintln!("fake GPU counts: {}", pairs.join(" "));
}
