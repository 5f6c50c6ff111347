//! The checks before a kernel is launched, and the launch.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use smallvec::SmallVec;
use smol_str::ToSmolStr;

use super::argument::{Argument, Object, Remembered};
use super::range::Range;
use super::{Kernel, LockedKernel};
use crate::device::Device;
use crate::driver::cl::{CL_INVALID_WORK_GROUP_SIZE, CL_OUT_OF_RESOURCES};
use crate::driver::{self, Submission};
use crate::error::Fault;
use crate::fail;
use crate::memory::Allocation;
use crate::queue::{Queue, WaitList};
use crate::scheduler::Unreported;
use crate::trace::{Kind, Work};

/// A launch, and what its checks have found.
pub(super) struct Launch {
    range: Range,
    /// The objects among the arguments, with their indexes, kept until the driver has the launch.
    pub(super) objects: SmallVec<[(usize, Object); 8]>,
    /// The shared virtual memory that pointers among the arguments may lead to.
    reachable: Vec<Arc<Allocation>>,
    /// The parameters that are sized per work-item, with their bytes for this range.
    sized_now: Vec<(usize, u64)>,
}

impl Launch {
    /// Returns a launch that has yet to be [prepared](LockedKernel::prepare). It is filled in where
    /// it lies, since moving it would take a tenth of CLU's time for a launch.
    #[inline]
    pub(super) fn of(range: &Range) -> Self {
        Self {
            range: *range,
            objects: SmallVec::new(),
            reachable: Vec::new(),
            sized_now: Vec::new(),
        }
    }
}

/// Adds an arena's `members` to what a launch on `queue` may reach. Returns false if one is mapped.
#[cold]
fn reach(
    reachable: &mut Vec<Arc<Allocation>>,
    members: &[Arc<Allocation>],
    queue: &Arc<Queue>,
) -> bool {
    reachable.extend_from_slice(members);
    reachable.sort_unstable_by_key(Arc::as_ptr);
    reachable.dedup_by_key(|allocation| Arc::as_ptr(allocation));
    members.iter().all(|member| member.note_use(queue))
}

impl LockedKernel<'_> {
    /// Checks all that a driver might crash on or not explain. Returns false if there is nothing to run.
    pub(super) fn prepare(&self, queue: &Arc<Queue>, launch: &mut Launch) -> Result<bool> {
        let (signature, device) = (&self.kernel.signature, queue.device());
        if !Arc::ptr_eq(queue.context(), self.kernel.executable.context()) {
            fail!(
                Argument,
                "{signature} belongs to another context; launch it on a queue of the CLU that made it"
            );
        }
        let (limits, range) = (self.kernel.limits(device)?, &mut launch.range);
        let fitted = limits.required_local.map_or(Ok(()), |required| range.require_local(required));
        fitted
            .and_then(|()| range.check(device))
            .with_context(|| format!("can't launch {}", signature.name))?;

        let mut local_memory = limits.local_memory;
        for (index, remembered) in self.state.arguments.iter().enumerate() {
            let name = || signature.argument(index);
            match remembered {
                Remembered::Unset if !self.state.is_exposed => {
                    fail!(State, "{} has not been set", name())
                }
                Remembered::Unset | Remembered::Value(_) | Remembered::Null => {}
                Remembered::Buffer(_) | Remembered::Image(_) | Remembered::Sampler(_) => {
                    let Some(object) = remembered.object() else {
                        fail!(State, "{} has been closed", name())
                    };
                    if object.allocation().is_some_and(|memory| !memory.note_use(queue)) {
                        fail!(State, "{} is mapped; close the mapping first", name());
                    }
                    if let Object::Buffer(buffer) = &object
                        && let Some(arena) = &buffer.arena
                        && !reach(&mut launch.reachable, &arena.launch_on(queue), queue)
                    {
                        fail!(
                            State,
                            "{} is of an arena with a buffer that is mapped; close the mapping first",
                            name()
                        );
                    }
                    launch.objects.push((index, object));
                }
                Remembered::Local(bytes) => local_memory = local_memory.saturating_add(*bytes),
                Remembered::LocalPerItem(bytes) => {
                    let Some(items) = range.group_size() else {
                        fail!(
                            Argument,
                            "{} is sized per work-item, so the range needs .local(...)",
                            name()
                        )
                    };
                    local_memory = local_memory.saturating_add(bytes.saturating_mul(items));
                    launch.sized_now.push((index, bytes.saturating_mul(items)));
                }
            }
        }
        if local_memory > device.local_memory {
            let (name, limit) = (&device.name, device.local_memory);
            fail!(
                Argument,
                "{signature} needs {local_memory} bytes of local memory, but {name} has {limit}"
            );
        }
        Ok(!range.is_empty())
    }

    /// Describes the launch. Only a trace needs its range in words.
    pub(super) fn work(&self, queue: &Queue, launch: &Launch) -> Work {
        let mut work = Work::new(Kind::Kernel, &self.kernel.signature.name);
        if queue.context().tracer().is_on() {
            work.detail = launch.range.to_smolstr();
        }
        work
    }

    /// Returns where the loss of this launch must be reported: with the memory that it could write.
    pub(super) fn outputs(&self, launch: &Launch) -> Vec<Arc<Unreported>> {
        let parameters = &self.kernel.signature.parameters;
        let writable = launch.objects.iter().filter(|(index, _)| parameters[*index].is_writable());
        let direct = writable.filter_map(|(_, object)| object.allocation());
        let all = direct.chain(launch.reachable.iter().map(Arc::as_ref));
        all.map(|allocation| allocation.unreported.clone()).collect()
    }

    /// Returns the launch as a command for later, with the arguments that the kernel has now.
    pub(super) fn postpone(
        self,
        launch: Launch,
    ) -> impl FnOnce(&Queue, WaitList) -> Result<Arc<driver::Event>> + use<> {
        let (kernel, arguments) = (Arc::<Kernel>::clone(self.kernel), self.state.arguments.clone());
        move |queue, waits| {
            let mut locked = kernel.lock();
            locked.state.is_stale = true;
            locked.send_all(&arguments)?;
            locked.enqueue_with_event(queue, waits, &launch)
        }
    }

    /// Gives the driver the kernel's own arguments again, if a held launch has replaced them.
    #[inline]
    pub(super) fn refresh(&mut self) -> Result<()> {
        if self.state.is_stale {
            self.send_all(&self.state.arguments)?;
            self.state.is_stale = false;
        }
        Ok(())
    }

    /// The caller holds a [`Launch`], which keeps the objects among `arguments` alive.
    pub(super) fn send_all(&self, arguments: &[Remembered]) -> Result<()> {
        let send = |(index, each): (usize, &Remembered)| {
            each.recall(|argument| self.send(index, argument))
        };
        arguments.iter().enumerate().filter_map(send).collect()
    }

    pub(super) fn enqueue_with_event(
        &self,
        queue: &Queue,
        waits: WaitList,
        launch: &Launch,
    ) -> Result<Arc<driver::Event>> {
        queue.enqueue_with_event(waits, |submission| {
            self.enqueue(submission, queue.device(), launch)
        })
    }

    #[inline]
    pub(super) fn enqueue(
        &self,
        submission: Submission,
        device: &Device,
        launch: &Launch,
    ) -> Result<()> {
        for &(index, bytes) in &launch.sized_now {
            self.send(index, Argument::Local(bytes))?;
        }
        if !launch.reachable.is_empty() || self.state.has_reachable.get() {
            self.declare(&launch.reachable)?;
        }
        let Range { dimensions, global, local, offset } = &launch.range;
        let offset = (*offset != [0; 3]).then(|| &offset[..*dimensions]);
        let local = local.as_ref().map(|local| &local[..*dimensions]);
        // SAFETY: the lock is held, the launch keeps the arguments alive, and the range was checked.
        unsafe { submission.launch(&self.kernel.handle, offset, &global[..*dimensions], local) }
            .map_err(|error| self.explain_refusal(device, &launch.range, error))
    }

    /// Tells the driver what the kernel may reach. That lasts, so it must be undone before the memory goes.
    #[cold]
    fn declare(&self, reachable: &[Arc<Allocation>]) -> Result<()> {
        let mut addresses: Vec<_> =
            reachable.iter().filter_map(|each| each.host_address()).collect();
        let has_reachable = !addresses.is_empty();
        // SAFETY: the lock is held, and the launch keeps the memory. Some has been made in this
        // context, which has checked the version.
        unsafe {
            if !has_reachable {
                // A driver may refuse an empty list.
                addresses.push(self.kernel.executable.context().queues.placeholder()?);
            }
            self.kernel.handle.set_reachable(&addresses)?;
        }
        self.state.has_reachable.set(has_reachable);
        Ok(())
    }

    /// The kernel's own group limit is applied only once the driver has refused, because some
    /// report 256 for kernels that run well with 1024.
    #[cold]
    fn explain_refusal(
        &self,
        device: &Device,
        range: &Range,
        error: anyhow::Error,
    ) -> anyhow::Error {
        let limit = self.kernel.limits(device).map_or(u64::MAX, |limits| limits.max_group_size);
        let error = match (range.group_size(), Fault::code_of(&error)) {
            (Some(items), Some(CL_INVALID_WORK_GROUP_SIZE | CL_OUT_OF_RESOURCES))
                if items > limit =>
            {
                let name = &device.name;
                Fault::Argument(format!(
                    "the local size is {items} work-items, but this kernel allows {limit} on {name}"
                ))
                .into()
            }
            _ => error,
        };
        error.context(format!("can't launch {}", self.kernel.signature.name))
    }
}
