//! Failures of launches that have no event, kept until somebody can be told.
//!
//! Such a failure is filed with the launch's queue, and with each buffer that the launch would have
//! written. The thread that launched is then told before it can read stale data. Another thread is
//! told only if it finishes the queue or reads one of those buffers.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::thread::{self, ThreadId};

use anyhow::Result;

use super::outcome::Failure;
use crate::fail;
use crate::sync::{Mutex, Rank};

/// The launches of one thread that were lost to one failure.
pub(super) struct LostLaunches {
    failure: Failure,
    launcher: ThreadId,
    /// Once the launcher has been told, the failure is not reported anywhere again.
    is_launcher_told: AtomicBool,
}

impl LostLaunches {
    pub(super) fn new(failure: Failure, launcher: ThreadId) -> Arc<Self> {
        Arc::new(Self { failure, launcher, is_launcher_told: false.into() })
    }
}

/// The failures that concern one queue or one allocation.
pub(crate) struct Unreported {
    /// Spares every transfer the lock.
    has_any: AtomicBool,
    lost: Mutex<Vec<Arc<LostLaunches>>>,
}

impl Unreported {
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self { has_any: false.into(), lost: Mutex::new(Rank::Leaf, Vec::new()) })
    }

    /// Only a thread's first failure is kept, since only one can be thrown.
    pub(super) fn file(&self, new: &Arc<LostLaunches>) {
        let mut lost = self.lost.lock();
        lost.retain(|old| !old.is_launcher_told.load(Relaxed));
        if !lost.iter().any(|old| old.launcher == new.launcher) {
            lost.push(new.clone());
        }
        self.has_any.store(true, Release);
    }

    /// Fails if any thread's launch was lost, and forgets all such launches.
    #[inline]
    pub(crate) fn report_all(&self) -> Result<()> {
        if self.has_any.load(Acquire) { self.report(true) } else { Ok(()) }
    }

    /// Fails if one of the calling thread's launches was lost, and leaves other threads' alone.
    #[inline]
    pub(crate) fn report_own(&self) -> Result<()> {
        if self.has_any.load(Acquire) { self.report(false) } else { Ok(()) }
    }

    /// Does [`Self::report_all`] for the launches that ran and made a mistake, and forgets the rest.
    pub(crate) fn report_mistakes(&self) -> Result<()> {
        self.lost.lock().retain(|each| each.failure.is_mistake);
        self.report_all()
    }

    #[cold]
    fn report(&self, includes_others: bool) -> Result<()> {
        let (caller, mut lost, mut first) = (thread::current().id(), self.lost.lock(), None);
        for taken in lost.extract_if(.., |each| includes_others || each.launcher == caller) {
            if !taken.is_launcher_told.fetch_or(taken.launcher == caller, Relaxed) {
                first.get_or_insert(taken.failure.clone());
            }
        }
        self.has_any.store(!lost.is_empty(), Release);
        match first {
            Some(failure) if failure.is_mistake => Err(failure.to_error()),
            Some(Failure { code, message, .. }) => {
                fail!(Driver(code), "an earlier launch didn't run: {message}")
            }
            None => Ok(()),
        }
    }
}
