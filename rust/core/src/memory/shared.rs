//! Shared virtual memory: buffers that may hold pointers to each other.
//!
//! Nobody can tell which pointers a buffer holds, so those that may point to each other are made in
//! one arena, and are freed together. Each buffer keeps every allocation of its arena. A
//! launch that is given one buffer counts as using them all.

use std::sync::Arc;

use anyhow::Result;

use super::allocation::{Allocation, Storage};
use super::buffer::Buffer;
use super::contents::Contents;
use super::host_block::HostBlock;
use super::members::Members;
use super::{Access, Grain};
use crate::census::Kind;
use crate::device::Feature;
use crate::driver::SharedBlock;
use crate::driver::cl::{CL_MEM_READ_WRITE, CL_MEM_SVM_ATOMICS, CL_MEM_SVM_FINE_GRAIN_BUFFER};
use crate::fail;
use crate::queue::Queue;

/// Allocations of shared virtual memory that live equally long.
pub struct SharedArena {
    home: Arc<Queue>,
    grain: Grain,
    members: Arc<Members>,
}

impl SharedArena {
    /// Opens an arena whose buffers have `home` as their home queue.
    pub fn open(home: &Arc<Queue>, grain: Grain) -> Result<Arc<Self>> {
        let (feature, what) = match grain {
            Grain::Coarse => (Feature::CoarseSvm, "shared virtual memory"),
            Grain::Fine => (Feature::FineSvm, "fine-grained shared virtual memory"),
            Grain::FineWithAtomics => (Feature::SvmAtomics, "atomics in shared virtual memory"),
        };
        if let Some(device) = home.context().devices().iter().find(|it| !it.supports(feature)) {
            fail!(Unsupported, "{} has no {what}", device.name);
        }
        Ok(Arc::new(Self { home: home.clone(), grain, members: Members::new() }))
    }

    /// Creates a buffer of `size` zero bytes.
    pub fn allocate(&self, size: u64) -> Result<Arc<Buffer>> {
        let allocation = Allocation::with_claim(&self.home, size, |claim| {
            // The claim has shown that the size fits.
            let storage = if size == 0 { Storage::default() } else { self.storage(size as usize)? };
            let storage = Storage { claim: Some(claim), grain: Some(self.grain), ..storage };
            Ok(Arc::new(Allocation::new(&self.home, Kind::Buffer, size, storage)))
        })?;
        if size > 0 {
            Contents::Zeros(size).put_in(&allocation)?;
            self.members.add(&allocation);
        }
        Ok(Buffer::covering(allocation, Some(self.members.clone())))
    }

    /// Returns the address of one of its buffers, which is 0 for an empty allocation.
    pub fn address_of(&self, buffer: &Buffer) -> Result<usize> {
        if !buffer.arena.as_ref().is_some_and(|own| Arc::ptr_eq(own, &self.members)) {
            fail!(Argument, "the buffer is not of this arena, so a pointer to it could dangle");
        }
        Ok(buffer.allocation.host_address().map_or(0, |start| start + buffer.range().start))
    }

    fn storage(&self, size: usize) -> Result<Storage> {
        let context = self.home.context();
        let flags = match self.grain {
            Grain::Coarse => 0,
            Grain::Fine => CL_MEM_SVM_FINE_GRAIN_BUFFER,
            Grain::FineWithAtomics => CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
        };
        // SAFETY: `open` has checked the devices, and the driver's block keeps its bytes.
        let block = unsafe {
            let shared = SharedBlock::allocate(context.handle(), CL_MEM_READ_WRITE | flags, size)?;
            HostBlock::foreign(context, shared.bytes(), shared, true)
        }?;
        Storage::over(context, Access::ReadWrite, Arc::new(block))
    }
}
