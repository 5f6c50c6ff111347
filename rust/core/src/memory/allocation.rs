//! One of the driver's memory objects, and the bookkeeping that buffers and images share.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};

use anyhow::{Context as _, Result};

use super::host_block::{HostBlock, WriteOff};
use super::{Access, Grain};
use crate::census::{Counted, Kind};
use crate::context::{Context, DriverQueue};
use crate::device::budget::Claim;
use crate::device::quirks::Quirk;
use crate::driver::Memory;
use crate::driver::cl::{CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
use crate::fail;
use crate::queue::{Queue, QueueSet};
use crate::scheduler::Unreported;
use crate::sync::{Mutex, Rank};
use crate::trace::{self, Work};

/// An allocation smaller than this stops counting against its device as soon as it is dropped.
const NEGLIGIBLE_SIZE: u64 = 16 << 10;

/// Sub-buffers by their first byte, each with its end.
pub(super) type KeptSlices = BTreeMap<usize, (usize, Arc<Memory>)>;

/// What the driver and the host hold for an allocation. An empty one has nothing, since OpenCL
/// doesn't allow it.
#[derive(Default)]
pub(super) struct Storage {
    pub(super) memory: Option<Memory>,
    /// The host's memory behind it, unless the driver allocated that. The driver keeps it alive.
    pub(super) host_block: Weak<HostBlock>,
    /// Its share of the device, unless another binding made it.
    pub(super) claim: Option<Claim>,
    /// What kernels may do with it, if it is a buffer that CLU made.
    pub(super) access: Access,
    /// Present if it is shared virtual memory.
    pub(super) grain: Option<Grain>,
}

impl Storage {
    /// Makes a buffer whose storage is `block`, which the driver keeps for as long as it may use it.
    pub(super) fn over(context: &Context, access: Access, block: Arc<HostBlock>) -> Result<Self> {
        Self::try_over(context, access, block)?
    }

    /// The inner error is that of a driver which can't say when it is done with the block.
    pub(super) fn try_over(
        context: &Context,
        access: Access,
        block: Arc<HostBlock>,
    ) -> Result<Result<Self>> {
        context.require_version(110, "a buffer over the host's memory")?;
        let host_block = Arc::downgrade(&block);
        // SAFETY: either the driver keeps the block, or the unused buffer is dropped before `block` is.
        unsafe {
            let memory =
                Memory::buffer_over(context.handle(), access.memory_flags(), block.bytes())?;
            let kept = memory.keep_until_destroyed(Tenancy(block.clone()));
            Ok(kept.map(|()| Self { memory: Some(memory), host_block, access, ..Self::default() }))
        }
    }
}

/// The driver's hold on a host block.
struct Tenancy(Arc<HostBlock>);

impl Drop for Tenancy {
    /// What still holds the block is the view of a closed mapping, which needs no contents.
    fn drop(&mut self) {
        if Arc::strong_count(&self.0) > 1 {
            self.0.discard();
        }
    }
}

/// A buffer's or an image's memory.
pub(crate) struct Allocation {
    storage: Storage,
    size: u64,
    /// The queue that carries its blocking commands.
    home: Arc<Queue>,
    /// The other queues that have been given work on it.
    other_queues: QueueSet,
    /// The launches that should have written to it, and were cancelled.
    pub(crate) unreported: Arc<Unreported>,
    /// The slices that must live as long as it does; see [`super::slices`].
    pub(super) kept_slices: Mutex<KeptSlices>,
    /// Where it lies in the host's memory, once a slice has had to ask the driver.
    pub(super) mapped_address: OnceLock<usize>,
    /// Held from a map to its unmap. Some drivers tell mappings apart by address alone, so one
    /// thread's unmap can free what another's map is about to return.
    pub(super) mapping_lock: Mutex<()>,
    /// Whether the caller has it mapped, in which case it takes no other work.
    pub(super) is_mapped: AtomicBool,
    _counted: Option<Counted>,
}

impl Allocation {
    pub(super) fn new(home: &Arc<Queue>, kind: Kind, size: u64, storage: Storage) -> Self {
        Self {
            _counted: storage.memory.as_ref().map(|_| Counted::new(kind)),
            storage,
            size,
            home: home.clone(),
            other_queues: QueueSet::new(),
            unreported: Unreported::new(),
            kept_slices: Mutex::new(Rank::Slices, KeptSlices::new()),
            mapped_address: OnceLock::new(),
            mapping_lock: Mutex::new(Rank::Mapping, ()),
            is_mapped: false.into(),
        }
    }

    /// Claims `size` bytes of the device of `home` for `allocate`.
    pub(super) fn with_claim<T>(
        home: &Queue,
        size: u64,
        allocate: impl FnOnce(Claim) -> Result<T>,
    ) -> Result<T> {
        let (budget, tracer) = (&home.device().budget, home.context().tracer());
        let _timer = tracer.timer(|| work("allocate", size));
        // Held commands keep closed buffers alive, and the budget can't tell those from open ones.
        if budget.is_tight(size) {
            home.context().scheduler.settle(&|| false);
        }
        budget.with_claim(size, tracer, allocate)
    }

    /// Returns the driver's object, or None if the allocation is empty.
    #[inline]
    pub(crate) fn handle(&self) -> Option<&Memory> {
        self.storage.memory.as_ref()
    }

    /// Returns the driver's object, for a command on a range that isn't empty.
    pub(super) fn memory(&self) -> Result<&Memory> {
        self.handle().context("a command was made for an empty buffer")
    }

    pub(super) fn size(&self) -> u64 {
        self.size
    }

    pub(super) fn access(&self) -> Access {
        self.storage.access
    }

    pub(super) fn grain(&self) -> Option<Grain> {
        self.storage.grain
    }

    /// Returns where the host's memory behind it starts, if that is known.
    pub(crate) fn host_address(&self) -> Option<usize> {
        self.host_block().map(|block| block.bytes().expose_provenance())
    }

    /// Returns where these of its bytes lie: in the memory object at an address, or else in the
    /// host's memory. Two allocations may be the same bytes.
    pub(super) fn extent(&self, bytes: Range<usize>) -> (Option<usize>, Range<usize>) {
        match self.host_address() {
            Some(start) => (None, start + bytes.start..start + bytes.end),
            None => (self.handle().map(Memory::address), bytes),
        }
    }

    /// Returns whether any of its bytes is one of `other`'s too.
    pub(super) fn meets(&self, other: &Self) -> bool {
        let [one, other] = [self, other].map(|each| each.extent(0..each.size() as usize));
        one.0 == other.0 && one.1.start.max(other.1.start) < one.1.end.min(other.1.end)
    }

    pub(super) fn host_block(&self) -> Option<Arc<HostBlock>> {
        self.storage.host_block.upgrade()
    }

    #[inline]
    pub(crate) fn home(&self) -> &Arc<Queue> {
        &self.home
    }

    #[inline]
    pub(crate) fn context(&self) -> &Arc<Context> {
        self.home.context()
    }

    /// Notes that `queue` is about to be given work on it. Returns false if it is mapped.
    #[inline]
    pub(crate) fn note_use(&self, queue: &Arc<Queue>) -> bool {
        if !Arc::ptr_eq(queue, &self.home) {
            self.other_queues.insert(queue);
        }
        !self.is_mapped.load(Relaxed)
    }

    /// Checks that `queue` may be given work on it, and notes that it is. Messages call it `noun`.
    pub(super) fn use_on(&self, queue: &Arc<Queue>, noun: &str) -> Result<()> {
        if !Arc::ptr_eq(queue.context(), self.context()) {
            fail!(Argument, "the {noun} belongs to another context");
        }
        if !self.note_use(queue) {
            fail!(State, "the {noun} is mapped; close the mapping first");
        }
        Ok(())
    }

    /// Waits until a command that the home queue's driver is given would come after all work on the
    /// allocation. Fails if a launch that should have come before was cancelled.
    pub(super) fn wait_for_queued_work(&self) -> Result<()> {
        let (wait, queue) =
            (self.context().tracer().possible_wait("earlier work"), &self.home.driver);
        self.other_queues.finish()?;
        self.home.drain()?;
        // A transfer that waited inside the driver would be charged with the kernels before it.
        if wait.is_on() && queue.is_in_order && !queue.is_idle() {
            queue.finish()?;
        }
        self.unreported.report_all()
    }

    /// Drops `thing` once the work that the driver has on the allocation has ended.
    pub(super) fn drop_after_work(&self, thing: impl Send + 'static) {
        let mut queues = self.other_queues.driver_queues();
        queues.push(self.home.driver.clone());
        self.context().reaper.drop_after_work(queues, thing);
    }

    /// Maps `range` and waits. With [`Access::WriteOnly`], the old contents may be gone.
    ///
    /// # Safety
    /// The range is inside the allocation and not empty, and the caller holds `mapping_lock`.
    pub(super) unsafe fn map(
        &self,
        queue: &DriverQueue,
        range: Range<usize>,
        access: Access,
    ) -> Result<*mut u8> {
        let flags = match access {
            Access::ReadOnly => CL_MAP_READ,
            Access::WriteOnly if queue.device.version >= 120 => CL_MAP_WRITE_INVALIDATE_REGION,
            _ => CL_MAP_READ | CL_MAP_WRITE,
        };
        let memory = self.memory()?;
        // SAFETY: the caller's promise.
        queue.run_blocking(|submission| unsafe { submission.map_buffer(memory, range, flags) })
    }

    /// Ends a mapping, and waits until every queue can see what was written to it.
    ///
    /// # Safety
    /// `start` is what [`Self::map`] returned, and this is the only call for that mapping.
    pub(super) unsafe fn unmap(&self, queue: &DriverQueue, start: *mut u8) -> Result<()> {
        let memory = self.memory()?;
        // SAFETY: the caller's promise.
        queue.run(|submission| unsafe { submission.unmap(memory, start) })
    }
}

fn work(name: &'static str, bytes: u64) -> Work {
    Work { bytes, ..Work::new(trace::Kind::Allocation, name) }
}

impl Drop for Allocation {
    /// The driver can't free the memory before the work on it has ended, so until then it still
    /// counts against the device. Kept slices must not be released before that either.
    fn drop(&mut self) {
        let slices = std::mem::take(self.kept_slices.get_mut());
        // The driver needn't keep a buffer that kernels reach only through pointers.
        let is_freed_early = self.storage.grain.is_some()
            || self.home.driver.device.quirks.has(Quirk::EarlyDestructors);
        if self.size >= NEGLIGIBLE_SIZE || !slices.is_empty() || is_freed_early {
            let _timer = self.context().tracer().timer(|| work("release", self.size));
            let Storage { memory, claim, host_block, .. } = std::mem::take(&mut self.storage);
            // A tuple is dropped from first to last.
            let remains = (slices, memory, WriteOff(host_block), claim.map(Claim::closing));
            self.drop_after_work(remains);
        }
    }
}
