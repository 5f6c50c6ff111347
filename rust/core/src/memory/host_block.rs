//! Host memory that Java may have a view of: CLU's own, the user's, or shared virtual memory.
//!
//! Java can't take a `ByteBuffer` back, so a block must stay addressable until the collector finds
//! its last view unreachable. Its pages needn't stay, though: once its contents no longer matter,
//! [`HostBlock::discard`] gives them back to the system.

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use anyhow::Result;

use crate::context::{Context, Reaper};
use crate::driver::cl::CL_OUT_OF_HOST_MEMORY;
use crate::fail;
use crate::guard::{Fenced, Term};

/// The size of the largest vector, which every block is aligned to at least.
const MIN_ALIGNMENT: usize = 128;

static IN_USE: AtomicUsize = AtomicUsize::new(0);

/// Returns the bytes of host memory that buffers, mappings and pinned memory take. The collector
/// can't see them, so Java watches this number to know when a collection is due.
pub fn host_bytes_in_use() -> usize {
    IN_USE.load(Relaxed)
}

/// Counts towards [`host_bytes_in_use`] until it is dropped.
pub(super) struct Footprint(AtomicUsize);

impl Footprint {
    pub(super) fn new(size: usize) -> Self {
        IN_USE.fetch_add(size, Relaxed);
        Self(size.into())
    }

    fn shrink_to(&self, size: usize) {
        IN_USE.fetch_sub(self.0.fetch_min(size, Relaxed).saturating_sub(size), Relaxed);
    }
}

impl Drop for Footprint {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

/// When dropped, stops counting a block that only the driver still holds. Drivers let go later, on
/// threads of their own, and until then the block would pass for one that survived a collection.
pub(super) struct WriteOff(pub(super) Weak<HostBlock>);

impl Drop for WriteOff {
    fn drop(&mut self) {
        if self.0.strong_count() == 1
            && let Some(block) = self.0.upgrade()
        {
            block.footprint.shrink_to(0);
        }
    }
}

/// Memory that is aligned for every type of OpenCL C.
pub(super) struct HostBlock {
    source: Source,
    bytes: *mut [u8],
    footprint: Footprint,
}

enum Source {
    Heap(NonNull<u8>, Layout),
    Fenced(Fenced),
    /// Another's memory, with what keeps it. A driver's callback may drop the block, and must not
    /// call the driver or the JVM, so the reaper drops the keeper.
    Foreign(Option<Box<dyn Send>>, Arc<Reaper>),
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for HostBlock {}
// SAFETY: a shared reference gives only the address.
unsafe impl Sync for HostBlock {}

impl HostBlock {
    /// Allocates `size` bytes at a multiple of `alignment`, and of the largest vector's size.
    pub(super) fn zeroed(size: usize, alignment: usize) -> Result<Self> {
        let alignment = alignment.max(MIN_ALIGNMENT).next_power_of_two();
        // Aligning by hand leaves this to `calloc`, which needn't touch a large block's pages.
        let layout = Layout::array::<u8>(size.saturating_add(alignment))?;
        // SAFETY: the layout's size is not 0.
        let Some(allocation) = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }) else {
            fail!(Driver(CL_OUT_OF_HOST_MEMORY), "the host has no room for {size} more bytes");
        };
        let start = allocation.as_ptr().map_addr(|address| address.next_multiple_of(alignment));
        let bytes = ptr::slice_from_raw_parts_mut(start, size);
        let footprint = Footprint::new(layout.size());
        Ok(Self { source: Source::Heap(allocation, layout), bytes, footprint })
    }

    /// Allocates `size` bytes between fences, if `context` has a use for those and there is room.
    pub(super) fn fenced(context: &Context, size: usize, term: Term) -> Option<Self> {
        let alignment = context.base_alignment().max(MIN_ALIGNMENT).next_power_of_two();
        let fenced = context.can_fence().then(|| Fenced::zeroed(size, alignment, term))??;
        let bytes = fenced.bytes();
        Some(Self { source: Source::Fenced(fenced), bytes, footprint: Footprint::new(size) })
    }

    /// Takes memory that CLU didn't allocate. It counts as in use on the host if it `is_counted`.
    ///
    /// # Safety
    /// `bytes` stays valid until `keeper` is dropped.
    pub(super) unsafe fn foreign(
        context: &Context,
        bytes: *mut [u8],
        keeper: impl Send + 'static,
        is_counted: bool,
    ) -> Result<Self> {
        if !bytes.addr().is_multiple_of(MIN_ALIGNMENT) {
            fail!(
                Argument,
                "a buffer's memory must start at a multiple of {MIN_ALIGNMENT} bytes; allocate a segment with that alignment, or {} bytes more of a ByteBuffer and use alignedSlice({MIN_ALIGNMENT})",
                2 * MIN_ALIGNMENT
            );
        }
        let source = Source::Foreign(Some(Box::new(keeper)), context.reaper.clone());
        let footprint = Footprint::new(if is_counted { bytes.len() } else { 0 });
        Ok(Self { source, bytes, footprint })
    }

    pub(super) fn is_foreign(&self) -> bool {
        matches!(self.source, Source::Foreign(..))
    }

    pub(super) fn fences(&self) -> Option<&Fenced> {
        if let Source::Fenced(fenced) = &self.source { Some(fenced) } else { None }
    }

    /// Returns the memory, which is valid until the block is dropped.
    pub(super) fn bytes(&self) -> *mut [u8] {
        self.bytes
    }

    /// Frees the block's whole pages, whose contents become undefined but stay safe to touch.
    /// Foreign memory is left as it is.
    pub(super) fn discard(&self) {
        if !self.is_foreign() {
            self.free_pages();
        }
    }

    #[cfg(target_os = "linux")]
    fn free_pages(&self) {
        /// Page tables stay, and take about this share of the size.
        const TABLE_SHARE: usize = 256;
        // SAFETY: `sysconf` has no preconditions.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let start = self.bytes.cast::<u8>().map_addr(|address| address.next_multiple_of(page));
        let size =
            (self.bytes.addr() + self.bytes.len()).saturating_sub(start.addr()) / page * page;
        // SAFETY: the pages are inside the block, and read as zeros afterwards.
        if size > 0 && unsafe { libc::madvise(start.cast(), size, libc::MADV_DONTNEED) } == 0 {
            self.footprint.shrink_to(self.bytes.len() - size + size / TABLE_SHARE);
        }
    }

    /// On other systems the pages stay until the block is dropped.
    #[cfg(not(target_os = "linux"))]
    fn free_pages(&self) {
        self.footprint.shrink_to(self.bytes.len());
    }
}

impl Drop for HostBlock {
    fn drop(&mut self) {
        match &mut self.source {
            // SAFETY: this is what `zeroed` allocated.
            Source::Heap(allocation, layout) => unsafe {
                alloc::dealloc(allocation.as_ptr(), *layout)
            },
            Source::Fenced(_) => {}
            Source::Foreign(keeper, reaper) => reaper.drop_soon(keeper.take()),
        }
    }
}
