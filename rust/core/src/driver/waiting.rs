//! Runs the calls that wait for a device.
//!
//! A driver for the CPU may put the waiting thread to work on kernels, those of other queues too.
//! A Java thread has a megabyte of stack, which large private arrays overflow. Once the process has
//! such a kernel, each wait is therefore made on a thread of its own.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::deep_stack;

static NEEDS_DEEP_STACK: AtomicBool = AtomicBool::new(false);

/// Gives every later wait a deep stack, at the price of starting a thread.
pub(crate) fn use_deep_stacks() {
    NEEDS_DEEP_STACK.store(true, Relaxed);
}

/// Marks a call into OpenCL as one that may wait.
macro_rules! may_wait {
    ($call:expr) => {{
        let call = || $call;
        // SAFETY: any thread may make the calls that wait.
        unsafe { $crate::driver::waiting::run(call) }
    }};
}

pub(super) use may_wait;

/// # Safety
/// `call` and its result may be used from another thread, while this one waits.
#[inline]
pub(super) unsafe fn run<T>(call: impl Fn() -> T) -> T {
    if !NEEDS_DEEP_STACK.load(Relaxed) {
        return call();
    }
    let call = Shared(call);
    deep_stack::run("clu-waiter", || Shared(call.get()())).0
}

/// Lends the driver's pointers to another thread, while the one that has them waits.
struct Shared<T>(T);

// SAFETY: the contract of `run`.
unsafe impl<T> Send for Shared<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Shared<T> {}

impl<T> Shared<T> {
    fn get(&self) -> &T {
        &self.0
    }
}
