//! Device memory, in bytes. Element types are the caller's business.

use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use anyhow::Result;
use opencl3::memory::*;
use opencl3::types::cl_mem;
use parking_lot::Mutex;

use crate::claim::Claim;
use crate::context::Context;
use crate::driver::{Kind, Owned};
use crate::error::Called;
use crate::fail;
use crate::info::Info;
use crate::queue::Queue;
use crate::sub_buffer::SubBuffers;
use crate::transfer::{self, Direction, Host};

/// What may be done with memory: by kernels, or for a mapping by the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Both.
    ReadWrite,
    /// Reading alone.
    ReadOnly,
    /// Writing alone.
    WriteOnly,
}

impl Access {
    /// In the order of their numbers.
    pub const ALL: [Self; 3] = [Self::ReadWrite, Self::ReadOnly, Self::WriteOnly];

    fn flags(self) -> u64 {
        match self {
            Self::ReadWrite => CL_MEM_READ_WRITE,
            Self::ReadOnly => CL_MEM_READ_ONLY,
            Self::WriteOnly => CL_MEM_WRITE_ONLY,
        }
    }
}

/// One allocation, which a buffer shares with its slices.
pub(crate) struct Storage {
    /// Before the handle, so that they are released before it.
    sub_buffers: Mutex<SubBuffers>,
    /// None if it is empty, which OpenCL doesn't allow.
    handle: Option<Owned>,
    /// The queue that carries its blocking reads and writes.
    home: Arc<Queue>,
    /// The other queues that have been given work on it.
    visited: Mutex<Vec<Weak<Queue>>>,
    /// Held while a transfer maps it. PoCL tells mappings apart by address, so one thread's unmap
    /// can free what another's map is about to return.
    pub(crate) transfer_mapping: Mutex<()>,
    /// Whether the caller has it mapped.
    pub(crate) is_mapped: AtomicBool,
    _claim: Option<Claim>,
}

impl Storage {
    fn other_queues(&self) -> Vec<Arc<Queue>> {
        self.visited.lock().iter().filter_map(Weak::upgrade).collect()
    }
}

impl Drop for Storage {
    /// Sub-buffers that were kept are freed only once their work has ended. Work that has failed has ended too.
    fn drop(&mut self) {
        if !self.sub_buffers.get_mut().is_empty() {
            let others = self.other_queues();
            others.iter().chain([&self.home]).for_each(|queue| drop(queue.finish_submitted()));
        }
    }
}

/// A range of an allocation. The driver frees that once all are dropped and the queued work has ended.
pub struct Buffer {
    /// What kernels are given for a range that isn't the whole.
    sub_buffer: Option<Arc<Owned>>,
    origin: usize,
    size: usize,
    pub(crate) is_image: bool,
    /// That of its home queue, which is three dependent loads away from here.
    pub(crate) context: Arc<Context>,
    pub(crate) storage: Arc<Storage>,
}

impl Buffer {
    pub(crate) fn new(
        home: &Arc<Queue>,
        handle: Option<Owned>,
        size: usize,
        claim: Option<Claim>,
    ) -> Self {
        let storage = Storage {
            sub_buffers: Mutex::default(),
            handle,
            home: home.clone(),
            visited: Mutex::default(),
            transfer_mapping: Mutex::default(),
            is_mapped: false.into(),
            _claim: claim,
        };
        Self {
            sub_buffer: None,
            origin: 0,
            size,
            is_image: false,
            context: home.context().clone(),
            storage: Arc::new(storage),
        }
    }

    /// A buffer of `size` zero bytes.
    pub fn zeroed(home: &Arc<Queue>, size: u64, access: Access) -> Result<Arc<Self>> {
        Self::allocate(home, size, access, |buffer| {
            if home.device().version < 120 {
                return buffer.initialise(&mut vec![0u8; buffer.size].as_mut_slice());
            }
            transfer::clear(home, buffer)
        })
    }

    /// A buffer with a copy of `host`.
    pub fn copy_of(home: &Arc<Queue>, host: &mut dyn Host) -> Result<Arc<Self>> {
        Self::allocate(home, host.size() as u64, Access::ReadWrite, |buffer| {
            buffer.initialise(host)
        })
    }

    /// Nothing that is held can concern a new buffer, so this doesn't wait for it.
    fn initialise(&self, host: &mut dyn Host) -> Result<()> {
        transfer::run(self.home(), self, Direction::ToDevice, 0, host)
    }

    /// Drivers allocate at first use, so a lack of memory may show only in `initialise`.
    fn allocate(
        home: &Arc<Queue>,
        size: u64,
        access: Access,
        initialise: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<Arc<Self>> {
        Claim::with(home.device(), size, |claim| {
            // SAFETY: no host pointer is passed, and the new buffer's reference is ours.
            let handle = (size > 0).then(|| unsafe {
                create_buffer(home.context().raw(), access.flags(), size as usize, ptr::null_mut())
                    .map(|raw| Owned::new(Kind::Buffer, raw))
            });
            let buffer = Self::new(
                home,
                handle.transpose().called("clCreateBuffer")?,
                size as usize,
                Some(claim),
            );
            initialise(&buffer)?;
            Ok(Arc::new(buffer))
        })
    }

    /// Shares a buffer that was made elsewhere.
    ///
    /// # Safety
    /// `raw` is null or a live memory object.
    pub unsafe fn wrap(home: &Arc<Queue>, raw: cl_mem) -> Result<Arc<Self>> {
        if raw.is_null() {
            fail!(Argument, "the cl_mem is null");
        }
        let number = |property| {
            get_mem_object_data(raw, property).map(Info).called("clGetMemObjectInfo")?.number()
        };
        if number(CL_MEM_CONTEXT)? != home.context().raw().addr() as u64
            || number(CL_MEM_TYPE)? != u64::from(CL_MEM_OBJECT_BUFFER)
        {
            fail!(Argument, "the cl_mem is not a buffer of this context");
        }
        // SAFETY: the caller's promise; the retain makes a reference of our own.
        let handle = unsafe { retain_mem_object(raw).map(|()| Owned::new(Kind::Buffer, raw)) }
            .called("clRetainMemObject")?;
        Ok(Arc::new(Self::new(home, Some(handle), number(CL_MEM_SIZE)? as usize, None)))
    }

    /// A buffer over part of the same memory.
    pub fn slice(&self, offset: usize, size: usize) -> Result<Arc<Self>> {
        self.check(offset, size)?;
        let origin = self.origin + offset;
        let is_whole = self.sub_buffer.is_none() && size == self.size;
        let sub_buffer = (size > 0 && !is_whole)
            .then(|| self.storage.sub_buffers.lock().get(self, origin..origin + size))
            .transpose()?;
        Ok(Arc::new(Self {
            sub_buffer,
            origin,
            size,
            is_image: false,
            context: self.context.clone(),
            storage: self.storage.clone(),
        }))
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Moves the bytes from `offset` on to or from `host`, after all work queued on the buffer.
    pub fn transfer(&self, direction: Direction, offset: usize, host: &mut dyn Host) -> Result<()> {
        self.use_on(self.home(), offset, host.size())?;
        self.catch_up()?;
        transfer::run(self.home(), self, direction, offset, host)
    }

    /// Returns once a command given to the driver's home queue would come after all work on the buffer.
    pub fn catch_up(&self) -> Result<()> {
        self.storage.other_queues().iter().try_for_each(|queue| queue.finish())?;
        self.home().backlog.drain()
    }

    fn check(&self, offset: usize, size: usize) -> Result<()> {
        if offset.checked_add(size).is_none_or(|end| end > self.size) {
            fail!(
                Bounds,
                "{size} bytes at offset {offset} don't fit in a buffer of {} bytes",
                self.size
            );
        }
        Ok(())
    }

    /// Checks that `queue` may be given work on this range, and notes that it is.
    pub(crate) fn use_on(&self, queue: &Arc<Queue>, offset: usize, size: usize) -> Result<()> {
        self.check(offset, size)?;
        if !Arc::ptr_eq(queue.context(), &self.context) {
            fail!(
                Argument,
                "the {} belongs to another context",
                if self.is_image { "image" } else { "buffer" }
            );
        }
        if !self.visit(queue) {
            fail!(State, "the buffer is mapped; close the mapping first");
        }
        Ok(())
    }

    /// Notes that `queue` is about to be given work on the buffer; false if it may not be.
    #[inline]
    pub(crate) fn visit(&self, queue: &Arc<Queue>) -> bool {
        if !Arc::ptr_eq(queue, self.home()) {
            let mut visited = self.storage.visited.lock();
            if !visited.iter().any(|known| known.as_ptr() == Arc::as_ptr(queue)) {
                visited.retain(|known| known.strong_count() > 0);
                visited.push(Arc::downgrade(queue));
            }
        }
        !self.storage.is_mapped.load(Relaxed)
    }

    /// The queue that carries its blocking commands.
    #[inline]
    pub fn home(&self) -> &Arc<Queue> {
        &self.storage.home
    }

    /// The whole allocation. Commands use that, since drivers' sub-buffers are less well tried.
    #[inline]
    pub(crate) fn root(&self) -> cl_mem {
        self.storage.handle.as_ref().map_or(ptr::null_mut(), Owned::raw)
    }

    /// Where it starts in [`Self::root`].
    pub(crate) fn origin(&self) -> usize {
        self.origin
    }

    /// The driver's handle; null for an empty buffer, which is what a kernel then sees.
    #[inline]
    pub fn raw(&self) -> cl_mem {
        if self.size == 0 {
            ptr::null_mut()
        } else {
            self.sub_buffer.as_deref().map_or_else(|| self.root(), Owned::raw)
        }
    }
}
