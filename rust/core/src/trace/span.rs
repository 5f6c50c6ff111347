//! What a trace is made of.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A name, which is cheap to clone.
pub type Text = smol_str::SmolStr;

/// What a span stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A queue runs a kernel.
    Kernel,
    /// A queue moves bytes to, from or within its device.
    Transfer,
    /// A thread compiles a program, or loads a compiled one.
    Build,
    /// A thread finds a program already built, on the disk or in the context.
    CacheHit,
    /// A thread makes or releases device memory, or collects garbage to find some.
    Allocation,
    /// A thread queues a command, and waits for it if it is a blocking transfer.
    Call,
    /// A thread waits for the device.
    Wait,
    /// A thread loads the drivers, measures a device, or makes a context, a queue or a kernel.
    Setup,
    /// A thread is inside a [`Section`](super::Section).
    Section,
    /// The bytes that are in use on a device from this moment on. It has no length.
    Memory,
}

impl Kind {
    /// Returns whether it belongs on a queue's track.
    pub fn is_command(self) -> bool {
        matches!(self, Self::Kernel | Self::Transfer)
    }
}

/// Says what is being done.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    /// Its kind.
    pub kind: Kind,
    /// The name of a kernel, a program or a section, or else a word such as `read`.
    pub name: Text,
    /// The bytes that it moves or allocates.
    pub bytes: u64,
    /// A launch's range, or the digest of a build's text; often empty.
    pub detail: Text,
}

impl Work {
    pub(crate) fn new(kind: Kind, name: impl Into<Text>) -> Self {
        Self { kind, name: name.into(), bytes: 0, detail: Text::default() }
    }

    pub(crate) fn transfer(name: &'static str, bytes: usize) -> Self {
        Self { bytes: bytes as u64, ..Self::new(Kind::Transfer, Text::new_static(name)) }
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Kernel => write!(f, "launch of {}", self.name),
            Kind::Transfer => write!(f, "{} of {} bytes", self.name, self.bytes),
            _ => f.write_str(&self.name),
        }
    }
}

/// A thread, a queue, or a device's memory.
#[derive(Debug)]
pub struct Track {
    /// A number that no other track in the trace has.
    pub id: u64,
    /// What people call it.
    pub name: Text,
    /// Its device; empty for a thread.
    pub device: Text,
}

impl Track {
    /// Creates a track with a new id.
    pub fn new(name: impl Into<Text>, device: impl Into<Text>) -> Arc<Self> {
        Arc::new(Self { id: next_id(), name: name.into(), device: device.into() })
    }
}

/// One piece of work, with its times in nanoseconds of [`now`](super::now).
#[derive(Clone, Debug)]
pub struct Span {
    /// What was done.
    pub work: Work,
    /// Who did it.
    pub track: Arc<Track>,
    /// The innermost section that its call was made in; empty if there was none.
    pub section: Text,
    /// When it began.
    pub start: u64,
    /// When it ended, which is never before it began.
    pub end: u64,
    /// A number that a call and its command share; 0 for other spans.
    pub link: u64,
    /// How far its times can be trusted.
    pub timing: Timing,
}

/// How well a command's span tells when it ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// The span is the command's alone.
    Exact,
    /// The host timed it, while other threads' commands ran on the same in-order queue. So it
    /// includes some waiting for those.
    Shared,
    /// The driver gave no times. The span lies at its call, with no length.
    Missing,
}

impl Span {
    /// Creates a span of no length.
    pub fn at(moment: u64, work: Work, track: Arc<Track>) -> Self {
        let section = Text::default();
        Self { work, track, section, start: moment, end: moment, link: 0, timing: Timing::Exact }
    }

    /// Returns its length.
    pub fn nanos(&self) -> u64 {
        self.end - self.start
    }
}

/// Returns a new number, which is never 0.
pub(super) fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}
