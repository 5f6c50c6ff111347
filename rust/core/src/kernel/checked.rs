//! A launch in checked mode, which waits for the kernel and fails if that made a mistake.

use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::argument::{Object, Remembered};
use super::launch::Launch;
use super::{Kernel, LockedKernel, mistake};
use crate::device::quirks::simulator;
use crate::memory::{Buffer, Usage, Watch};
use crate::queue::{Queue, WaitList};
use crate::{driver, fail};

/// A launch with the arguments that its kernel had, for now or for later.
pub(super) struct CheckedLaunch {
    kernel: Arc<Kernel>,
    arguments: Vec<Remembered>,
    is_exposed: bool,
    launch: Launch,
}

/// One buffer of a launch, with the indexes of the parameters that it is given to.
struct Given<'a> {
    buffer: &'a Buffer,
    indexes: Vec<usize>,
    may_write: bool,
}

impl CheckedLaunch {
    /// Unlocks the kernel, since nothing may wait for the device under its lock.
    pub(super) fn new(locked: LockedKernel, launch: Launch) -> Self {
        let (kernel, state) = (Arc::<Kernel>::clone(locked.kernel), &locked.state);
        Self { kernel, arguments: state.arguments.clone(), is_exposed: state.is_exposed, launch }
    }

    /// Runs it once the context is idle, and returns its event, which has ended.
    pub(super) fn run(&self, queue: &Queue, waits: WaitList) -> Result<Arc<driver::Event>> {
        let checks = queue.context().checks.as_ref();
        let mut spares = checks.context("the context is not in checked mode")?.take();
        queue.context().queues.finish_busy();
        let given = self.buffers();
        let watches = given.iter().map(|each| {
            // SAFETY: the buffer isn't empty, and the context is idle and taken.
            unsafe {
                Watch::begin(each.buffer, self.usage(each, &given), &queue.driver, &mut spares)
            }
        });
        let watches = watches.collect::<Result<Vec<_>>>()?;

        let (event, findings) = simulator::observe(|| {
            let event = self.enqueue(queue, waits, given.iter().zip(&watches))?;
            event.wait().and(queue.driver.finish()).map(|()| event)
        });
        let (event, signature) = (event?, &self.kernel.signature);
        let mut mistakes = Vec::new();
        for (each, watch) in given.iter().zip(watches) {
            let misuse = watch.end(&mut spares)?;
            let size = each.buffer.size();
            mistakes.extend(misuse.map(|it| mistake::describe(signature, &each.indexes, size, it)));
        }
        mistakes.extend(findings.iter().map(|found| format!("kernel {}: {found}", signature.name)));
        if !mistakes.is_empty() {
            fail!(Mistake, "{}", mistakes.join("\n"));
        }
        Ok(Arc::new(event))
    }

    /// Lists the buffers that aren't empty, each once however many parameters it is given to.
    fn buffers(&self) -> Vec<Given<'_>> {
        let mut all: Vec<Given> = Vec::new();
        for (index, object) in &self.launch.objects {
            let Object::Buffer(buffer) = object else { continue };
            let may_write = self.kernel.signature.parameters[*index].is_writable();
            let is_same = |known: &&mut Given| known.buffer.extent() == buffer.extent();
            match all.iter_mut().find(is_same) {
                Some(known) => {
                    known.indexes.push(*index);
                    known.may_write |= may_write;
                }
                None if buffer.size() == 0 => {}
                None => all.push(Given { buffer, indexes: vec![*index], may_write }),
            }
        }
        all
    }

    fn usage(&self, one: &Given, all: &[Given]) -> Usage {
        let conflicts = |other: &Given| {
            other.indexes != one.indexes
                && other.buffer.overlaps(one.buffer)
                && (other.may_write || one.may_write)
        };
        // Another binding may have set any argument of an exposed kernel, this one included.
        let is_aliased = self.is_exposed || one.buffer.arena.is_some() || all.iter().any(conflicts);
        Usage { may_write: one.may_write, is_aliased }
    }

    /// Gives the driver the launch with its stand-ins, and then takes those off the kernel again.
    fn enqueue<'a>(
        &self,
        queue: &Queue,
        waits: WaitList,
        watched: impl Iterator<Item = (&'a Given<'a>, &'a Watch<'a>)>,
    ) -> Result<driver::Event> {
        let mut locked = self.kernel.lock();
        let is_changed = (locked.state.arguments.iter().zip(&self.arguments))
            .any(|(now, then)| then.recall(|argument| now.is(argument)) == Some(false));
        // It counts as stale until the end, in case a call fails on the way.
        let was_stale = std::mem::replace(&mut locked.state.is_stale, true);
        if is_changed || was_stale {
            locked.send_all(&self.arguments)?;
        }
        let mut replaced = Vec::new();
        for (given, watch) in watched {
            let Some(stand_in) = watch.stand_in() else { continue };
            for &index in &given.indexes {
                // SAFETY: the lock is held, and the parameter took a buffer.
                unsafe { self.kernel.handle.set_memory(index, Some(stand_in)) }?;
                replaced.push(index);
            }
        }
        let event = queue.driver.submit_with_event(waits, |submission| {
            locked.enqueue(submission, queue.device(), &self.launch)
        });
        let mut originals = self.launch.objects.iter().filter(|(at, _)| replaced.contains(at));
        let restored = originals.try_for_each(|(at, it)| locked.send(*at, it.argument()));
        locked.state.is_stale = is_changed || restored.is_err();
        event
    }
}
