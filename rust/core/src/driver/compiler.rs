//! Runs the calls that enter a driver's compiler.
//!
//! Compilers recurse over the source, and generated code soon overflows a Java thread's megabyte
//! of stack. They also crash if the process exits under them, because `exit` destroys their
//! static objects.

use super::deep_stack;
use crate::sync::{Rank, RwLock};

static AT_WORK: RwLock<()> = RwLock::new(Rank::Compilers, ());

/// Runs `work` on a deep stack, and holds up [`wait_until_idle`] meanwhile.
pub(super) fn run<T: Send>(work: impl Fn() -> T + Sync) -> T {
    let _at_work = AT_WORK.read();
    deep_stack::run("clu-compiler", work)
}

/// Waits for a moment at which no thread is in a compiler on CLU's behalf.
pub(crate) fn wait_until_idle() {
    drop(AT_WORK.write());
}
