//! Lets the driver come to rest before the process ends.
//!
//! `exit` runs the static destructors of the driver's compiler while other threads may still be
//! inside it, and PoCL compiles on its worker threads at a kernel's first launch.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use parking_lot::{RwLock, RwLockReadGuard};

use crate::queue::Queue;

/// How long the exit may be held up.
const PATIENCE: Duration = Duration::from_secs(5);

static BUSY: RwLock<()> = RwLock::new(());

/// Marks work in the driver that no live queue accounts for, until the guard is dropped.
pub(crate) fn busy() -> RwLockReadGuard<'static, ()> {
    BUSY.read_recursive()
}

/// Waits, within a bound, for builds and queued work; call it when the process begins to shut down.
pub fn prepare() {
    let drained = drain(PATIENCE);
    last_moment::register(if drained { PATIENCE } else { Duration::ZERO });
}

fn drain(patience: Duration) -> bool {
    let (done, wait) = mpsc::channel();
    let drainer = thread::Builder::new().name("clu-drain".into()).spawn(move || {
        // Failed work has stopped, which is all that matters here.
        let _ = Queue::settle_all(None);
        drop(BUSY.write());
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
        if !super::drain(Duration::from_millis(patience.addr() as u64)) {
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
