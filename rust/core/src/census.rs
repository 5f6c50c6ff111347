//! Counts the objects that callers hold, by kind, so that a leak can be seen.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A kind of driver object.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Context,
    Queue,
    Program,
    Kernel,
    Buffer,
    Image,
    Sampler,
    Event,
}

/// The kinds' names, in the order of [`Kind`].
const NAMES: [&str; 8] =
    ["context", "queue", "program", "kernel", "buffer", "image", "sampler", "event"];

static COUNTS: [AtomicU64; NAMES.len()] = [const { AtomicU64::new(0) }; NAMES.len()];

/// Returns each kind's name, and how many such objects are held now. What CLU keeps for its own
/// purposes is left out.
pub fn live_objects() -> impl Iterator<Item = (&'static str, u64)> {
    NAMES.into_iter().zip(COUNTS.iter().map(|count| count.load(Relaxed)))
}

/// Counts as one live object until it is dropped.
#[derive(Debug)]
pub(crate) struct Counted(Kind);

impl Counted {
    pub(crate) fn new(kind: Kind) -> Self {
        COUNTS[kind as usize].fetch_add(1, Relaxed);
        Self(kind)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        COUNTS[self.0 as usize].fetch_sub(1, Relaxed);
    }
}
