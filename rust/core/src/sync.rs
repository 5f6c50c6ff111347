//! Locks that have a rank, and so can't deadlock each other.
//!
//! A thread may take a lock only if it ranks after every lock that the thread holds, and may wait
//! for the device only under the ranks that allow it. Debug builds assert both rules on every
//! acquisition, so a wrong order fails a test even when no second thread is there to collide with.
//! In release builds these types are `parking_lot`'s.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

/// A lock's place in the order of acquisition, outermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rank {
    /// The build of one source text, which other threads that want the same text wait for.
    SharedBuild,
    /// The answers that a program's compiler has given about types.
    TypeAnswers,
    /// Shared by every compiler at work, and taken alone at exit.
    Compilers,
    /// The signal handlers from before the drivers were loaded.
    SignalSnapshot,
    /// Taken alone by a checked launch, and shared by other commands; see `context::Checks`.
    CheckedLaunch,
    /// The simulator's log, for the length of a launch.
    Findings,
    /// A kernel's arguments, from setting them until the driver has the launch.
    KernelArguments,
    /// The slices of one allocation.
    Slices,
    /// One of a context's staging rings, for the length of a transfer.
    StagingRing,
    /// The right to map one allocation.
    Mapping,
    /// Shared while a command is handed to the driver; see `context::DriverQueues`.
    Submission,
    /// Shared while a command is enqueued, and taken alone to change the queue that gets it.
    QueueChoice,
    /// The passing of spans to the sinks of traces.
    Collection,
    /// One trace's sums and its file.
    TraceOutput,
    /// A context's held commands.
    Scheduler,
    /// A lock on plain data, under which no other lock is taken.
    Leaf,
}

impl Rank {
    const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// The locks that other threads expect to get at once.
const BRIEF_RANKS: u32 = Rank::KernelArguments.bit() | Rank::Scheduler.bit() | Rank::Leaf.bit();

thread_local! {
    /// A bit for each rank that this thread holds. Only debug builds keep it.
    static HELD_RANKS: Cell<u32> = const { Cell::new(0) };
}

/// Asserts, in debug builds, that this thread holds no lock that must be brief.
#[inline]
#[track_caller]
pub(crate) fn assert_may_wait() {
    debug_assert!(HELD_RANKS.get() & BRIEF_RANKS == 0, "waiting under a lock that must be brief");
}

/// Records that this thread holds a lock of some rank.
struct Held(Rank);

impl Held {
    #[inline]
    #[track_caller]
    fn new(rank: Rank) -> Self {
        if cfg!(debug_assertions) {
            let held = HELD_RANKS.get();
            assert!(held < rank.bit(), "a lock of rank {rank:?} is taken out of order");
            HELD_RANKS.set(held | rank.bit());
        }
        Self(rank)
    }
}

impl Drop for Held {
    #[inline]
    fn drop(&mut self) {
        if cfg!(debug_assertions) {
            HELD_RANKS.set(HELD_RANKS.get() & !self.0.bit());
        }
    }
}

/// Gives access to a lock's data, and unlocks it when dropped.
pub struct Guard<G> {
    inner: G,
    held: Held,
}

/// The guard of a [`Mutex`].
pub type MutexGuard<'a, T> = Guard<parking_lot::MutexGuard<'a, T>>;

/// The shared guard of an [`RwLock`].
pub type ReadGuard<'a, T> = Guard<parking_lot::RwLockReadGuard<'a, T>>;

/// The exclusive guard of an [`RwLock`].
pub type WriteGuard<'a, T> = Guard<parking_lot::RwLockWriteGuard<'a, T>>;

impl<G: Deref> Deref for Guard<G> {
    type Target = G::Target;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

impl<G: DerefMut> DerefMut for Guard<G> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.inner
    }
}

/// A mutual exclusion lock with a rank.
pub struct Mutex<T> {
    rank: Rank,
    inner: parking_lot::Mutex<T>,
}

impl<T> Mutex<T> {
    /// Creates an unlocked mutex.
    pub const fn new(rank: Rank, value: T) -> Self {
        Self { rank, inner: parking_lot::Mutex::new(value) }
    }

    /// Waits for the lock and takes it.
    #[inline]
    #[track_caller]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        Guard { held: Held::new(self.rank), inner: self.inner.lock() }
    }

    /// Does [`Self::lock`] if that needs no waiting.
    #[track_caller]
    pub(crate) fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        let held = Held::new(self.rank);
        self.inner.try_lock().map(|inner| Guard { held, inner })
    }

    /// Returns the data, which needs no lock because nobody else can reach it.
    pub fn get_mut(&mut self) -> &mut T {
        self.inner.get_mut()
    }
}

/// A readers-writer lock with a rank. A thread must not take it twice, even to read.
pub struct RwLock<T> {
    rank: Rank,
    inner: parking_lot::RwLock<T>,
}

impl<T> RwLock<T> {
    /// Creates an unlocked lock.
    pub const fn new(rank: Rank, value: T) -> Self {
        Self { rank, inner: parking_lot::RwLock::new(value) }
    }

    /// Waits for shared access and takes it.
    #[inline]
    #[track_caller]
    pub fn read(&self) -> ReadGuard<'_, T> {
        Guard { held: Held::new(self.rank), inner: self.inner.read() }
    }

    /// Waits for exclusive access and takes it.
    #[inline]
    #[track_caller]
    pub fn write(&self) -> WriteGuard<'_, T> {
        Guard { held: Held::new(self.rank), inner: self.inner.write() }
    }

    /// Does [`Self::write`], unless that would have to wait.
    #[track_caller]
    pub(crate) fn try_write(&self) -> Option<WriteGuard<'_, T>> {
        let held = Held::new(self.rank);
        self.inner.try_write().map(|inner| Guard { held, inner })
    }

    /// Does [`Self::write`], but stops waiting once `give_up` says so.
    #[track_caller]
    pub(crate) fn write_unless(&self, give_up: &dyn Fn() -> bool) -> Option<WriteGuard<'_, T>> {
        let held = Held::new(self.rank);
        loop {
            match self.inner.try_write_for(Duration::from_millis(50)) {
                Some(inner) => return Some(Guard { held, inner }),
                None if give_up() => return None,
                None => {}
            }
        }
    }
}

/// A condition variable for a [`Mutex`].
#[derive(Default)]
pub(crate) struct Condvar(parking_lot::Condvar);

impl Condvar {
    /// Waits until `is_met` holds or `limit` has passed, and returns whether it holds.
    #[track_caller]
    pub(crate) fn wait_until<T>(
        &self,
        guard: &mut MutexGuard<T>,
        limit: Duration,
        mut is_met: impl FnMut(&mut T) -> bool,
    ) -> bool {
        if is_met(guard) {
            return true;
        }
        debug_assert!(
            HELD_RANKS.get() & BRIEF_RANKS & !guard.held.0.bit() == 0,
            "waiting under a lock that must be brief"
        );
        self.0.wait_while_for(&mut guard.inner, |data| !is_met(data), limit);
        is_met(guard)
    }

    pub(crate) fn notify_one(&self) {
        self.0.notify_one();
    }

    pub(crate) fn notify_all(&self) {
        self.0.notify_all();
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::*;

    #[test]
    fn locks_nest_in_the_order_of_their_ranks_and_unlock_in_any() {
        let (outer, inner) = (Mutex::new(Rank::Slices, 1), RwLock::new(Rank::Submission, 2));
        let (first, second) = (outer.lock(), inner.read());
        assert_may_wait();
        drop(first);
        assert_eq!(HELD_RANKS.get(), Rank::Submission.bit());
        drop(second);
        assert_eq!(HELD_RANKS.get(), 0);
    }

    #[test]
    #[should_panic(expected = "rank Slices is taken out of order")]
    fn an_outer_lock_is_refused_under_an_inner_one() {
        let (outer, inner) = (Mutex::new(Rank::Slices, ()), RwLock::new(Rank::Submission, ()));
        let _guards = (inner.read(), outer.lock());
    }

    #[test]
    #[should_panic(expected = "rank Leaf is taken out of order")]
    fn two_locks_of_one_rank_are_refused() {
        let (one, other) = (Mutex::new(Rank::Leaf, ()), Mutex::new(Rank::Leaf, ()));
        let _guards = (one.lock(), other.lock());
    }

    #[test]
    #[should_panic(expected = "must be brief")]
    fn waiting_is_refused_under_a_kernels_lock() {
        let arguments = Mutex::new(Rank::KernelArguments, ());
        let _guard = arguments.lock();
        assert_may_wait();
    }
}
