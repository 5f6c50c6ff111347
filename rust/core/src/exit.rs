//! Lets the driver come to rest before the process ends.
//!
//! `exit` runs the static destructors of the driver's compiler while other threads may still be
//! inside it, and CPU drivers compile on their own threads at a kernel's first launch. So the exit
//! waits for builds and queued work, but only for so long: a kernel may never end.

use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use crate::context::DriverQueues;
use crate::driver::compiler;
use crate::scheduler::Scheduler;
use crate::trace;

/// How long the exit may be held up.
const PATIENCE: Duration = Duration::from_secs(5);

static BEGUN: OnceLock<Instant> = OnceLock::new();

/// Waits, within a bound, for builds and queued work. Call it when the process begins to shut down.
pub fn prepare() {
    BEGUN.get_or_init(Instant::now);
    let is_drained = drain_within(PATIENCE);
    last_moment::register(if is_drained { PATIENCE } else { Duration::ZERO });
}

/// Returns whether the process is shutting down and has waited long enough. Closing something then
/// stops waiting for its work, so that a shutdown hook can't hold the exit up for ever.
pub fn is_overdue() -> bool {
    BEGUN.get().is_some_and(|begun| begun.elapsed() > PATIENCE)
}

/// Waits for all builds and all work in the process, except what waits for a user event, and lets
/// the traces have their last spans.
pub fn drain() {
    for scheduler in Scheduler::all() {
        scheduler.settle(&|| false);
    }
    // Work that has failed has stopped, which is all that matters here.
    DriverQueues::everywhere().iter().for_each(|queue| drop(queue.finish()));
    trace::collect();
    compiler::wait_until_idle();
}

fn drain_within(patience: Duration) -> bool {
    let (done, wait) = mpsc::channel();
    let drainer = thread::Builder::new().name("clu-drain".into()).spawn(move || {
        drain();
        let _ = done.send(());
    });
    drainer.is_ok() && wait.recv_timeout(patience).is_ok()
}

/// Other threads can queue more work until `exit` itself, so it drains once more. Exit handlers run
/// newest first, which puts this one ahead of the driver's destructors.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod last_moment {
    use std::ffi::{c_int, c_void};
    use std::ptr;
    use std::time::Duration;

    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }

    pub(super) fn register(patience: Duration) {
        // SAFETY: the library is never unloaded, and the argument is a number, not followed.
        unsafe {
            on_exit(drain_or_leave, ptr::without_provenance_mut(patience.as_millis() as usize))
        };
    }

    extern "C" fn drain_or_leave(status: c_int, patience: *mut c_void) {
        crate::context::Reaper::stop_all();
        crate::trace::stop_polling();
        if !super::drain_within(Duration::from_millis(patience.addr() as u64)) {
            // SAFETY: both may be called from an exit handler. The driver is still at work, so
            // skipping the destructors is the only safe way out.
            unsafe {
                libc::fflush(ptr::null_mut());
                libc::_exit(status);
            }
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod last_moment {
    pub(super) fn register(_patience: std::time::Duration) {}
}
