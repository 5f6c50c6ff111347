//! Lends a deep stack to driver code that would overflow a Java thread's megabyte.

use std::{panic, thread};

/// Only the pages that are touched take memory.
pub(super) const SIZE: usize = 256 << 20;

/// Runs `work` on a new thread called `name`, or on this one if the system allows no more.
pub(super) fn run<T: Send>(name: &str, work: impl Fn() -> T + Sync) -> T {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(name.into()).stack_size(SIZE);
        match builder.spawn_scoped(scope, &work) {
            Ok(thread) => thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
            Err(_) => work(),
        }
    })
}
