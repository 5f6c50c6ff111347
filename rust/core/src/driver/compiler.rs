//! Runs the calls that enter a driver's compiler.
//!
//! Compilers recurse over the source, and generated code soon overflows a Java thread's megabyte
//! of stack. They also crash if the process exits under them, because `exit` destroys their
//! static objects.

use std::{panic, thread};

use crate::sync::{Rank, RwLock};

/// Only the pages that are touched take memory.
const STACK_SIZE: usize = 256 << 20;

static AT_WORK: RwLock<()> = RwLock::new(Rank::Compilers, ());

/// Runs `work` on a deep stack, and holds up [`wait_until_idle`] meanwhile.
pub(super) fn run<T: Send>(work: impl Fn() -> T + Sync) -> T {
    let _at_work = AT_WORK.read();
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("clu-compiler".into()).stack_size(STACK_SIZE);
        match builder.spawn_scoped(scope, &work) {
            Ok(thread) => thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)),
            Err(_) => work(),
        }
    })
}

/// Waits for a moment at which no thread is in a compiler on CLU's behalf.
pub(crate) fn wait_until_idle() {
    drop(AT_WORK.write());
}
