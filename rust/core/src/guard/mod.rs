//! What notices a kernel's access outside its memory, for checked mode.
//!
//! There are two means. A [`Pattern`] is written on both sides of the memory before a launch and
//! compared afterwards, which works on any device but sees only writes that land on it. Where a
//! kernel runs in this process, [`Fenced`] memory also has a vast unmapped stretch on each side, and
//! a signal handler notes any access to one and lets the kernel go on.
//!
//! Nothing here calls OpenCL. `memory::Watch` chooses the means for each buffer of a launch, and
//! `kernel::checked` runs the launch and words what was found.

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod fenced;
#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
#[path = "unfenced.rs"]
mod fenced;
mod pattern;
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
mod trap;

pub(crate) use self::fenced::Fenced;
pub(crate) use self::pattern::Pattern;

/// How closely launches are watched. It is chosen once, before the drivers are loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Checking {
    /// Not at all.
    #[default]
    Off,
    /// With fences and patterns, on the installed drivers.
    Bounds,
    /// By a simulator, which takes the place of the installed drivers.
    Deep,
}

/// How long fenced memory will be kept. Each term has its own share of the address space, so that
/// a program with many buffers leaves room for the copies that one launch needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    Buffer,
    Launch,
}

/// What an access did. The more harmful kinds come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only fences see reads"))]
pub(crate) enum Touch {
    Write,
    /// The processor doesn't tell reads from writes.
    Unknown,
    Read,
}

/// An access outside some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stray {
    pub(crate) touch: Touch,
    /// The bytes from the memory's start, which are negative before it.
    pub(crate) offset: isize,
}
