//! Memory on a device, and the commands that fill, copy, transfer and map it.
//!
//! An [`Allocation`] is one of the driver's memory objects, with all that must be known about it:
//! its share of the device, the queues that have work on it, and whether it is mapped. A [`Buffer`]
//! is a range of bytes in one, so a slice is just another buffer, and an [`Image`] is one with a
//! shape. Element types are the caller's business.
//!
//! On a CPU device CLU allocates a buffer's storage itself, as a [`host_block`], and lends it to
//! the driver. Such memory needs no clearing and has a known address, and a mapping of it stays
//! valid for as long as Java can see it. A block may also be the user's own memory, or the shared
//! virtual memory of a [`SharedArena`]. To every command, those are buffers like any other.
//!
//! Blocking commands run on an allocation's *home queue*, after the work that any queue has on it.
//! Asynchronous ones are methods of the queue, in [`commands`]. Both check everything at once.
//!
//! In checked mode, a [`Watch`] finds what a launch does outside a buffer.

mod allocation;
mod buffer;
mod commands;
mod contents;
mod host;
mod host_block;
mod image;
mod image_copies;
mod mapping;
mod members;
mod parallel_copy;
mod pinned;
mod rect;
mod rect_transfer;
mod sampler;
mod shared;
mod slices;
mod staging;
mod stand_in;
#[cfg(test)]
mod tests;
mod transfer;
mod watch;

pub(crate) use self::allocation::Allocation;
pub use self::buffer::Buffer;
pub use self::contents::Contents;
pub use self::host::{Direction, FixedMemory, HostMemory, Lender, Loan};
pub use self::host_block::host_bytes_in_use;
pub use self::image::{Image, ImageFormat};
pub use self::image_copies::Toward;
pub use self::mapping::Mapping;
pub use self::parallel_copy::stop_copy_threads;
pub use self::pinned::PinnedMemory;
pub use self::rect_transfer::RectTransfer;
pub use self::sampler::Sampler;
pub use self::shared::SharedArena;
pub(crate) use self::watch::{Misuse, Usage, Watch};
use crate::driver::cl::{CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY};
pub use crate::driver::{Rect, Region};

/// What may be done with memory: by kernels with a buffer, or by the host with a mapping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// Reading and writing.
    #[default]
    ReadWrite,
    /// Reading alone.
    ReadOnly,
    /// Writing alone.
    WriteOnly,
}

/// When the host and kernels see each other's writes to shared virtual memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// At transfers and mappings.
    Coarse,
    /// Also at the start and the end of each launch.
    Fine,
    /// Also at atomic operations, while a kernel runs.
    FineWithAtomics,
}

impl Access {
    fn memory_flags(self) -> u64 {
        match self {
            Self::ReadWrite => CL_MEM_READ_WRITE,
            Self::ReadOnly => CL_MEM_READ_ONLY,
            Self::WriteOnly => CL_MEM_WRITE_ONLY,
        }
    }
}
