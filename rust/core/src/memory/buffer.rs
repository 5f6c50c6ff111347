//! A range of bytes in a device's memory.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::allocation::{Allocation, Storage};
use super::contents::Contents;
use super::host::{Direction, FixedMemory, HostMemory};
use super::host_block::HostBlock;
use super::members::Members;
use super::transfer::Transfer;
use super::{Access, pinned, slices};
use crate::census::{Counted, Kind};
use crate::context::Context;
use crate::driver::Memory;
use crate::driver::cl::{CL_MEM_CONTEXT, CL_MEM_OBJECT_BUFFER, CL_MEM_SIZE, CL_MEM_TYPE};
use crate::fail;
use crate::guard::Term;
use crate::queue::Queue;

/// A range of an allocation, which is freed once all of its buffers are dropped and the work on it
/// has ended.
pub struct Buffer {
    /// What kernels are given for a range that is neither empty nor the whole.
    slice: Option<(Arc<Memory>, Counted)>,
    range: Range<usize>,
    pub(crate) allocation: Arc<Allocation>,
    /// If it is shared virtual memory, all that its pointers may lead to.
    pub(crate) arena: Option<Arc<Members>>,
}

impl Buffer {
    /// Creates a buffer whose blocking commands go to `home`. It doesn't wait for queued work,
    /// unless the device is short of memory.
    pub fn create(home: &Arc<Queue>, access: Access, mut contents: Contents) -> Result<Arc<Self>> {
        let size = match &contents {
            Contents::Undefined(size) | Contents::Zeros(size) => *size,
            Contents::Copy(host) => host.size() as u64,
        };
        Allocation::with_claim(home, size, |claim| {
            // The claim has shown that the size fits.
            let (context, size, flags) = (home.context(), size as usize, access.memory_flags());
            let whole = |storage| {
                Self::whole(home, size, Storage { claim: Some(claim), access, ..storage })
            };
            if size == 0 {
                return Ok(whole(Storage::default()));
            }
            if let Some(storage) = host_storage(context, access, size, &mut contents)? {
                return Ok(whole(storage));
            }
            let memory = Some(Memory::buffer(context.handle(), flags, size)?);
            let buffer = whole(Storage { memory, ..Storage::default() });
            contents.put_in(&buffer.allocation)?;
            Ok(buffer)
        })
    }

    /// Creates a buffer whose storage is the user's memory. A device with memory of its own works
    /// on a copy, which a mapping brings back.
    pub fn over(home: &Arc<Queue>, memory: FixedMemory) -> Result<Arc<Self>> {
        let (context, bytes) = (home.context(), memory.bytes);
        if pinned::find(bytes).is_some() {
            fail!(
                Argument,
                "a buffer can't lie in pinned memory, which loses its contents when it is closed"
            );
        }
        // SAFETY: fixed memory keeps its bytes.
        let foreign = || unsafe { HostBlock::foreign(context, bytes, memory, false) };
        let block = (!bytes.is_empty()).then(foreign).transpose()?;
        Allocation::with_claim(home, bytes.len() as u64, |claim| {
            let storage = match block {
                Some(block) => Storage::over(context, Access::ReadWrite, Arc::new(block))?,
                None => Storage::default(),
            };
            Ok(Self::whole(home, bytes.len(), Storage { claim: Some(claim), ..storage }))
        })
    }

    /// Shares a buffer that another binding made.
    ///
    /// # Safety
    /// `address` is 0 or a live `cl_mem`.
    pub unsafe fn wrap(home: &Arc<Queue>, address: usize) -> Result<Arc<Self>> {
        if address == 0 {
            fail!(Argument, "the cl_mem is null");
        }
        // SAFETY: the caller's promise.
        let memory = unsafe { Memory::retain(address) }?;
        let number = |property| memory.info(property)?.number();
        if number(CL_MEM_CONTEXT)? != home.context().address() as u64
            || number(CL_MEM_TYPE)? != u64::from(CL_MEM_OBJECT_BUFFER)
        {
            fail!(Argument, "the cl_mem is not a buffer of this context");
        }
        let size = number(CL_MEM_SIZE)? as usize;
        Ok(Self::whole(home, size, Storage { memory: Some(memory), ..Storage::default() }))
    }

    fn whole(home: &Arc<Queue>, size: usize, storage: Storage) -> Arc<Self> {
        Self::covering(Arc::new(Allocation::new(home, Kind::Buffer, size as u64, storage)), None)
    }

    pub(super) fn covering(allocation: Arc<Allocation>, arena: Option<Arc<Members>>) -> Arc<Self> {
        Arc::new(Self { slice: None, range: 0..allocation.size() as usize, allocation, arena })
    }

    /// Returns a buffer over part of the same memory.
    pub fn slice(&self, offset: usize, size: usize) -> Result<Arc<Self>> {
        let range = self.locate(offset, size)?;
        let memory = match &self.slice {
            _ if range.is_empty() => None,
            same if range == self.range => same.as_ref().map(|(memory, _)| memory.clone()),
            // SAFETY: the range has been checked.
            _ => Some(unsafe { slices::create(&self.allocation, range.clone()) }?),
        };
        let slice = memory.map(|memory| (memory, Counted::new(Kind::Buffer)));
        Ok(Arc::new(Self {
            slice,
            range,
            allocation: self.allocation.clone(),
            arena: self.arena.clone(),
        }))
    }

    /// Returns its size in bytes.
    pub fn size(&self) -> usize {
        self.range.len()
    }

    /// Returns the queue that carries its blocking commands.
    pub fn home(&self) -> &Arc<Queue> {
        self.allocation.home()
    }

    /// Returns its `cl_mem`, for other bindings; 0 if it is empty.
    pub fn address(&self) -> usize {
        self.handle().map_or(0, Memory::address)
    }

    /// Moves the bytes from `offset` on to or from `host`, after all work queued on the buffer.
    pub fn transfer(
        &self,
        direction: Direction,
        offset: usize,
        host: &mut dyn HostMemory,
    ) -> Result<()> {
        let range = self.use_on(self.home(), offset, host.size())?;
        self.wait_for_queued_work()?;
        let queue = &self.home().driver;
        // SAFETY: the range has been checked.
        unsafe { Transfer::new(queue, &self.allocation, range.start, direction) }.run(host)
    }

    /// Waits until a command on its [home queue](Self::home) would come after all work on it.
    pub fn wait_for_queued_work(&self) -> Result<()> {
        self.allocation.wait_for_queued_work()
    }

    /// Returns what a kernel is given. For an empty buffer that is the null pointer.
    #[inline]
    pub(crate) fn handle(&self) -> Option<&Memory> {
        match &self.slice {
            Some((memory, _)) => Some(memory),
            None => self.allocation.handle().filter(|_| !self.range.is_empty()),
        }
    }

    /// Returns where it lies in its allocation.
    pub(crate) fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Returns the memory that commands use for a buffer that isn't empty, and its offset there.
    pub(super) fn place(&self) -> Result<(&Memory, usize)> {
        Ok((self.allocation.memory()?, self.range.start))
    }

    /// Returns whether the two share a byte. Buffers over another binding's or the user's memory
    /// may, with an allocation each.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let ((memory, one), (other_memory, other)) = (self.extent(), other.extent());
        memory == other_memory && one.start.max(other.start) < one.end.min(other.end)
    }

    /// Returns a memory object's address and the bytes in it, or else None and bytes of the host's.
    pub(crate) fn extent(&self) -> (Option<usize>, Range<usize>) {
        self.allocation.extent(self.range())
    }

    /// Checks that `queue` may be given work on these bytes, notes that it is, and returns where
    /// they lie in the allocation.
    pub(super) fn use_on(
        &self,
        queue: &Arc<Queue>,
        offset: usize,
        size: usize,
    ) -> Result<Range<usize>> {
        let range = self.locate(offset, size)?;
        self.allocation.use_on(queue, "buffer")?;
        Ok(range)
    }

    fn locate(&self, offset: usize, size: usize) -> Result<Range<usize>> {
        let length = self.size();
        if offset.checked_add(size).is_none_or(|end| end > length) {
            fail!(
                Bounds,
                "{size} bytes at offset {offset} don't fit in a buffer of {length} bytes"
            );
        }
        Ok(self.range.start + offset..self.range.start + offset + size)
    }
}

/// Returns a buffer over a host block with `contents` in it, or None if the driver must allocate:
/// for a device with memory of its own, or if it can't say when it is done with the block.
fn host_storage(
    context: &Context,
    access: Access,
    size: usize,
    contents: &mut Contents,
) -> Result<Option<Storage>> {
    if !context.is_on_host() || context.require_version(110, "").is_err() {
        return Ok(None);
    }
    let block = Arc::new(match HostBlock::fenced(context, size, Term::Buffer) {
        Some(fenced) => fenced,
        None => HostBlock::zeroed(size, context.base_alignment())?,
    });
    if let Contents::Copy(host) = contents {
        // SAFETY: the block is new, so nothing else can see it.
        host.exchange(Direction::ToDevice, 0, unsafe { &mut *block.bytes() })?;
    }
    Ok(Storage::try_over(context, access, block)?.ok())
}
