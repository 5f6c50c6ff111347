//! Copies within the host's memory, which a pool of threads shares when they are large.

use std::sync::{Arc, Weak};
use std::{iter, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::sync::{Mutex, Rank};

/// Copies from this size on are shared among threads.
const PARALLEL_SIZE: usize = 1 << 20;
/// What a thread copies at a time. One is woken for every two parts.
const PART_SIZE: usize = 128 << 10;
/// Beyond this many threads, memory is the limit.
const MAX_THREADS: usize = 16;

/// The threads that help with large copies: None until asked for, and then None if there are none.
static COPY_THREADS: Mutex<Option<Option<Arc<ThreadPool>>>> = Mutex::new(Rank::Leaf, None);

/// Copies bytes, on several threads if there are many: one core can't keep up with PCIe, or with
/// the memory itself.
pub(super) fn copy(from: &[u8], to: &mut [u8]) {
    in_parts(from, to, |from, to| to.copy_from_slice(from));
}

/// Does [`copy`] to memory that is too large to stay in the caches. Stores that bypass them don't
/// first read what they overwrite.
pub(super) fn copy_past_caches(from: &[u8], to: &mut [u8]) {
    in_parts(from, to, stream);
}

#[cfg(target_arch = "x86_64")]
fn stream(from: &[u8], to: &mut [u8]) {
    use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128};
    // SAFETY: any bytes are a vector.
    let (head, vectors, tail) = unsafe { to.align_to_mut::<__m128i>() };
    let (first, rest) = from.split_at(head.len());
    let (middle, last) = rest.split_at(size_of_val(vectors));
    head.copy_from_slice(first);
    tail.copy_from_slice(last);
    // SAFETY: each chunk is as long as a vector, and the fence precedes any other use of the stores.
    unsafe {
        for (vector, chunk) in vectors.iter_mut().zip(middle.chunks_exact(size_of::<__m128i>())) {
            _mm_stream_si128(vector, _mm_loadu_si128(chunk.as_ptr().cast()));
        }
        _mm_sfence();
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn stream(from: &[u8], to: &mut [u8]) {
    to.copy_from_slice(from);
}

fn in_parts(from: &[u8], to: &mut [u8], copy_part: fn(&[u8], &mut [u8])) {
    let Some(helpers) = (from.len() >= PARALLEL_SIZE).then(copy_threads).flatten() else {
        return copy_part(from, to);
    };
    // Threads wake at different times, so each takes the next part until none is left.
    let parts = Mutex::new(Rank::Leaf, to.chunks_mut(PART_SIZE).zip(from.chunks(PART_SIZE)));
    let work = || iter::from_fn(|| parts.lock().next()).for_each(|(to, from)| copy_part(from, to));
    helpers.in_place_scope(|scope| {
        for _ in 0..helpers.current_num_threads().min(from.len() / (2 * PART_SIZE) - 1) {
            scope.spawn(|_| work());
        }
        work();
    });
}

/// Keeps the threads looking for work until the result is dropped. Waking them for each piece of a
/// transfer takes about as long as they need to copy it.
pub(super) fn keep_awake() -> impl Sized {
    // The threads loop while a token lives. Overlapping transfers share one, or the loops would nest.
    static TOKEN: Mutex<Weak<()>> = Mutex::new(Rank::Leaf, Weak::new());
    let helpers = copy_threads();
    let mut token = TOKEN.lock();
    if let Some(shared) = token.upgrade() {
        return shared;
    }
    let new = Arc::new(());
    *token = Arc::downgrade(&new);
    if let Some(helpers) = helpers {
        let token = token.clone();
        helpers.spawn_broadcast(move |_| {
            while token.strong_count() > 0 {
                if rayon::yield_now() == Some(rayon::Yield::Idle) {
                    thread::yield_now();
                }
            }
        });
    }
    new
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_past_the_caches_is_exact_at_any_alignment() {
        let from: Vec<u8> = (0..PARALLEL_SIZE + 99).map(|i| (i % 251 + 1) as u8).collect();
        for (start, size) in [(0, 0), (1, 7), (3, 16), (16, 64), (5, 1001), (9, PARALLEL_SIZE + 33)]
        {
            let mut to = vec![0; start + size + 32];
            copy_past_caches(&from[2..2 + size], &mut to[start..start + size]);
            assert!(
                to == [&vec![0; start], &from[2..2 + size], &[0; 32]].concat(),
                "{size} at {start}"
            );
        }
    }
}
