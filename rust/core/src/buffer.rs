//! Device memory, in bytes. Element types are the caller's business.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use anyhow::{Context as _, Result};
use opencl3::error_codes::{CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE};
use opencl3::memory::{CL_MEM_READ_WRITE, create_buffer};
use opencl3::types::cl_mem;
use parking_lot::Mutex;

use crate::device::Device;
use crate::driver::{Kind, Owned, call};
use crate::error::Called;
use crate::fail;
use crate::queue::Queue;
use crate::transfer::{self, Host};

/// A buffer on the device. The driver frees it once it is dropped and the work queued on it has ended.
pub struct Buffer {
    /// None if the buffer is empty, which OpenCL doesn't allow.
    handle: Option<Owned>,
    size: usize,
    /// The queue that carries the buffer's own reads and writes.
    home: Arc<Queue>,
    /// The other queues that have been given work on it.
    visited: Mutex<Vec<Weak<Queue>>>,
    /// Held while it is mapped. PoCL tells mappings apart by address, so one thread's unmap can free
    /// what another's map is about to return.
    pub(crate) mapping: Mutex<()>,
    _claim: Claim,
}

impl Buffer {
    /// A buffer of `size` zero bytes.
    pub fn zeroed(home: &Arc<Queue>, size: u64) -> Result<Arc<Self>> {
        Self::allocate(home, size, Self::clear)
    }

    /// A buffer with a copy of `host`.
    pub fn copy_of(home: &Arc<Queue>, host: &mut dyn Host) -> Result<Arc<Self>> {
        Self::allocate(home, host.size() as u64, |buffer| buffer.write(0, host))
    }

    /// Drivers allocate at first use, so a lack of memory may show only in `initialise`.
    fn allocate(
        home: &Arc<Queue>,
        size: u64,
        initialise: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<Arc<Self>> {
        let device = home.device();
        let create = || {
            let claim = Claim::new(device, size)?;
            let size = size as usize;
            // SAFETY: no host pointer is passed, and the new buffer's reference is ours.
            let handle = (size > 0).then(|| unsafe {
                create_buffer(home.context().raw(), CL_MEM_READ_WRITE, size, ptr::null_mut())
                    .map(|raw| Owned::new(Kind::Buffer, raw))
            });
            let handle = handle.transpose().called("clCreateBuffer")?;
            let buffer = Self {
                handle,
                size,
                home: home.clone(),
                visited: Mutex::default(),
                mapping: Mutex::default(),
                _claim: claim,
            };
            initialise(&buffer)?;
            anyhow::Ok(Arc::new(buffer))
        };
        create().with_context(|| {
            let (held, total) = (device.held.load(Relaxed), device.global_memory);
            format!(
                "can't allocate {size} bytes on {}, where buffers hold {held} of {total} bytes",
                device.name
            )
        })
    }

    fn clear(&self) -> Result<()> {
        if self.size == 0 {
            return Ok(());
        }
        if self.home.device().version < 120 {
            return self.write(0, &mut vec![0u8; self.size].as_mut_slice());
        }
        // The widest pattern that divides the size is the fastest.
        let pattern = [0u8; 16];
        let width = 1 << self.size.trailing_zeros().min(4);
        call!(clEnqueueFillBuffer(
            self.home.raw(),
            self.raw(),
            pattern.as_ptr().cast(),
            width,
            0,
            self.size,
            0,
            ptr::null(),
            ptr::null_mut()
        ))
        .called("clEnqueueFillBuffer")?;
        // Another queue may be the first to use the buffer.
        self.home.finish()
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Fills `host` from byte `offset` on, after all work queued on the buffer.
    pub fn read(&self, offset: usize, host: &mut dyn Host) -> Result<()> {
        if self.begin_transfer(offset, host.size())? {
            transfer::read(self, offset, host)
        } else {
            Ok(())
        }
    }

    /// Copies `host` to byte `offset` on, after all work queued on the buffer.
    pub fn write(&self, offset: usize, host: &mut dyn Host) -> Result<()> {
        if self.begin_transfer(offset, host.size())? {
            transfer::write(self, offset, host)
        } else {
            Ok(())
        }
    }

    /// Checks the range and waits for other queues. False if there is nothing to move.
    fn begin_transfer(&self, offset: usize, size: usize) -> Result<bool> {
        if offset.checked_add(size).is_none_or(|end| end > self.size) {
            fail!(
                Bounds,
                "{size} bytes at offset {offset} don't fit in a buffer of {} bytes",
                self.size
            );
        }
        let others: Vec<_> = self.visited.lock().iter().filter_map(Weak::upgrade).collect();
        others.iter().try_for_each(|queue| queue.finish())?;
        Ok(size > 0)
    }

    /// Notes that `queue` is about to be given work on the buffer.
    #[inline]
    pub(crate) fn visit(&self, queue: &Arc<Queue>) {
        if Arc::ptr_eq(queue, &self.home) {
            return;
        }
        let mut visited = self.visited.lock();
        if !visited.iter().any(|known| known.as_ptr() == Arc::as_ptr(queue)) {
            visited.retain(|known| known.strong_count() > 0);
            visited.push(Arc::downgrade(queue));
        }
    }

    pub(crate) fn home(&self) -> &Arc<Queue> {
        &self.home
    }

    /// Null for an empty buffer, which is what a kernel then sees.
    pub(crate) fn raw(&self) -> cl_mem {
        self.handle.as_ref().map_or(ptr::null_mut(), Owned::raw)
    }
}

/// A share of a device's memory. A CPU driver never refuses an allocation; the system kills the
/// process when the pages are touched. So the total is kept here.
struct Claim {
    device: &'static Device,
    size: u64,
}

impl Claim {
    fn new(device: &'static Device, size: u64) -> Result<Self> {
        let limit = device.max_allocation.min(isize::MAX as u64);
        if size > limit {
            fail!(Driver(CL_INVALID_BUFFER_SIZE), "the largest buffer it allows is {limit} bytes");
        }
        let add = |held: u64| held.checked_add(size).filter(|&total| total <= device.global_memory);
        if device.held.fetch_update(Relaxed, Relaxed, add).is_err() {
            fail!(
                Driver(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                "it is full; close the buffers that are no longer needed"
            );
        }
        Ok(Self { device, size })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.device.held.fetch_sub(self.size, Relaxed);
    }
}
