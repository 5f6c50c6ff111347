//! Makes every call on one thread, for a driver that keeps its state in thread-local storage.

use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::deep_stack;

/// A pool of one. It runs a call from its own thread at once, as a driver's callback needs.
static THREAD: OnceLock<ThreadPool> = OnceLock::new();

/// Sends all later calls to a thread of their own.
pub(crate) fn start() {
    let builder = ThreadPoolBuilder::new().num_threads(1).stack_size(deep_stack::SIZE);
    match builder.thread_name(|_| "clu-driver".into()).build() {
        Ok(thread) => drop(THREAD.set(thread)),
        Err(error) => log::warn!("the driver may crash, since it can't have a thread: {error}"),
    }
}

/// Makes a call into OpenCL, on that thread if it has been started.
#[inline(always)]
pub(super) fn run(call: impl FnOnce() -> Option<i32>) -> Option<i32> {
    match THREAD.get() {
        None => call(),
        Some(thread) => hand_over(thread, Lent(call)),
    }
}

#[cold]
fn hand_over(thread: &ThreadPool, call: Lent<impl FnOnce() -> Option<i32>>) -> Option<i32> {
    thread.install(move || call.into_inner()())
}

struct Lent<T>(T);

// SAFETY: a call holds only the driver's handles and pointers to its caller's memory, and the caller
// waits until it has returned.
unsafe impl<T> Send for Lent<T> {}

impl<T> Lent<T> {
    fn into_inner(self) -> T {
        self.0
    }
}
