//! Waiting for held work. It is rare, so one condition serves every queue and event.

use parking_lot::{Condvar, Mutex};

static LOCK: Mutex<()> = Mutex::new(());
static CHANGED: Condvar = Condvar::new();

/// Blocks until `condition` holds. Whatever can make it hold must call [`announce`] afterwards,
/// with no lock held that the condition takes.
pub(crate) fn wait_until(mut condition: impl FnMut() -> bool) {
    CHANGED.wait_while(&mut LOCK.lock(), |()| !condition());
}

pub(crate) fn announce() {
    let _held = LOCK.lock();
    CHANGED.notify_all();
}
