//! Copies within the host's memory, which a pool of threads shares when they are large.

use std::sync::Arc;
use std::{iter, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::sync::{Mutex, Rank};

/// Copies from this size on are shared among threads.
const PARALLEL_SIZE: usize = 1 << 20;
/// What a thread copies at a time.
const PART_SIZE: usize = 256 << 10;
/// Beyond this many threads, memory is the limit.
const MAX_THREADS: usize = 12;

/// The threads that help with large copies: None until asked for, and then None if there are none.
static COPY_THREADS: Mutex<Option<Option<Arc<ThreadPool>>>> = Mutex::new(Rank::Leaf, None);

/// Copies bytes, on several threads if there are many: one core can't keep up with PCIe, or with
/// the memory itself.
pub(super) fn copy(from: &[u8], to: &mut [u8]) {
    let Some(helpers) = (from.len() >= PARALLEL_SIZE).then(copy_threads).flatten() else {
        return to.copy_from_slice(from);
    };
    // Threads wake at different times, so each takes the next part until none is left.
    let parts = Mutex::new(Rank::Leaf, to.chunks_mut(PART_SIZE).zip(from.chunks(PART_SIZE)));
    let work =
        || iter::from_fn(|| parts.lock().next()).for_each(|(to, from)| to.copy_from_slice(from));
    helpers.in_place_scope(|scope| {
        for _ in 0..helpers.current_num_threads().min(from.len() / PART_SIZE - 1) {
            scope.spawn(|_| work());
        }
        work();
    });
}

fn copy_threads() -> Option<Arc<ThreadPool>> {
    let start = || {
        let count = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS) - 1;
        let builder =
            ThreadPoolBuilder::new().num_threads(count).thread_name(|_| "clu-copy".into());
        (count > 0).then(|| builder.build().ok().map(Arc::new))?
    };
    COPY_THREADS.lock().get_or_insert_with(start).clone()
}

/// Ends the threads that help with large copies. The next such copy starts them again.
pub fn stop_copy_threads() {
    COPY_THREADS.lock().take();
}
