//! Host memory for the caller that transfers reach at the full speed of the bus.
//!
//! For a device with memory of its own that is a block which the driver has pinned. A CPU device
//! reaches all memory alike, so there it is a plain [`HostBlock`].

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::allocation::Allocation;
use super::host_block::{Footprint, HostBlock};
use crate::census::{Counted, Kind};
use crate::context::{PinnedBlock, Reaper};
use crate::device::budget::Claim;
use crate::queue::Queue;
use crate::sync::{Mutex, Rank, RwLock};

/// The blocks that are in use, by their first address and with their end.
static IN_USE: RwLock<BTreeMap<usize, (usize, Weak<Lease>)>> =
    RwLock::new(Rank::Leaf, BTreeMap::new());

/// Returns the lease on the pinned memory that `bytes` starts in, if there is one.
pub(super) fn find(bytes: *const [u8]) -> Option<Arc<Lease>> {
    let in_use = IN_USE.read();
    let (_, (end, lease)) = in_use.range(..=bytes.addr()).next_back()?;
    (bytes.addr() < *end).then(|| lease.upgrade())?
}

/// A block of pinned memory, which stays addressable until this is dropped, even once it is closed.
pub struct PinnedMemory {
    lease: Mutex<Option<Arc<Lease>>>,
    block: Arc<Block>,
}

/// Keeps a block's contents. The caller has one until it closes the block, and so has each queued
/// transfer that uses it.
pub(super) struct Lease {
    block: Arc<Block>,
    /// A host block's claim, which ends with its contents.
    _claim: Option<Claim>,
    _counted: Counted,
}

enum Block {
    Host(HostBlock),
    /// The driver's memory can't be freed while Java can still see it. It is None only in the drop.
    Driver(Option<(PinnedBlock, Footprint, Claim)>, Arc<Reaper>),
}

impl PinnedMemory {
    /// Allocates `size` zero bytes that count against the device of `queue`.
    pub fn zeroed(queue: &Queue, size: usize) -> Result<Self> {
        let context = queue.context();
        Allocation::with_claim(queue, size as u64, |claim| {
            let (block, claim) = if context.is_on_host() {
                (Block::Host(HostBlock::zeroed(size, queue.device().base_alignment)?), Some(claim))
            } else {
                Freeing::catch_up();
                let block = PinnedBlock::allocate(context, size.max(1))?;
                // SAFETY: the block is new, so nothing else can see it.
                unsafe { &mut *block.bytes() }.fill(0);
                let parts = (block, Footprint::new(size), claim);
                (Block::Driver(Some(parts), context.reaper.clone()), None)
            };
            let (start, block) = (block.start().addr(), Arc::new(block));
            let _counted = Counted::new(Kind::Buffer);
            let lease = Arc::new(Lease { block: block.clone(), _claim: claim, _counted });
            IN_USE.write().insert(start, (start + size, Arc::downgrade(&lease)));
            Ok(Self { lease: Mutex::new(Rank::Leaf, Some(lease)), block })
        })
    }

    /// Returns its first byte.
    pub fn start(&self) -> *mut u8 {
        self.block.start()
    }

    /// Gives up its contents, once the transfers that are queued on it have ended.
    pub fn close(&self) {
        let lease = self.lease.lock().take();
        drop(lease);
    }
}

impl Block {
    fn start(&self) -> *mut u8 {
        match self {
            Self::Host(block) => block.bytes().cast(),
            Self::Driver(parts, _) => {
                parts.as_ref().map_or(std::ptr::null_mut(), |(block, ..)| block.bytes().cast())
            }
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        IN_USE.write().remove(&self.block.start().addr());
        if let Block::Host(block) = &*self.block {
            block.discard();
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Self::Driver(parts, reaper) = self
            && let Some((block, _, claim)) = parts.take()
        {
            let freeing = Freeing::new(block.bytes().len());
            reaper.drop_soon((block, claim.closing(), freeing));
        }
    }
}

/// Counts a block that a reaper has yet to give back to its driver. A driver can pin memory faster
/// than it unpins it, so new blocks wait while those are many.
struct Freeing(usize);

static FREEING: AtomicUsize = AtomicUsize::new(0);

impl Freeing {
    const MOST_BYTES: usize = 64 << 20;

    fn new(size: usize) -> Self {
        FREEING.fetch_add(size, Relaxed);
        Self(size)
    }

    fn catch_up() {
        while FREEING.load(Relaxed) > Self::MOST_BYTES {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Freeing {
    fn drop(&mut self) {
        FREEING.fetch_sub(self.0, Relaxed);
    }
}
