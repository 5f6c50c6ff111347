//! Chooses how a launch reaches its queue: now or in its turn, and plain or checked.

use std::sync::Arc;

use anyhow::Result;

use super::LockedKernel;
use super::checked::CheckedLaunch;
use super::launch::Launch;
use super::range::Range;
use crate::queue::{After, Event, Queue};

impl LockedKernel<'_> {
    /// Queues the kernel with the arguments that it has now. An empty range does nothing. Outside
    /// checked mode this never waits, so a caller that launches in a loop must call
    /// [`Queue::keep_pace`] now and then.
    #[inline]
    pub fn launch(mut self, queue: &Arc<Queue>, range: &Range) -> Result<()> {
        let mut launch = Launch::of(range);
        if !self.prepare(queue, &mut launch)? {
            return Ok(());
        }
        if queue.context().checks.is_some() {
            return self.launch_checked(queue, launch);
        }
        if queue.accepts(&[])? {
            self.refresh()?;
            return queue.enqueue(
                || self.work(queue, &launch),
                |submission| self.enqueue(submission, queue.device(), &launch),
            );
        }
        queue.submit_later_unobserved(
            &self.work(queue, &launch),
            self.outputs(&launch),
            self.postpone(launch),
        );
        Ok(())
    }

    /// Does [`Self::launch`] after the events in `after`, and returns an event.
    pub fn launch_after(
        mut self,
        queue: &Arc<Queue>,
        range: &Range,
        after: After,
    ) -> Result<Arc<Event>> {
        let mut launch = Launch::of(range);
        let (has_work, is_accepted) = (self.prepare(queue, &mut launch)?, queue.accepts(after)?);
        if !has_work {
            return Ok(queue.submit_nothing(after));
        }
        let work = self.work(queue, &launch);
        if queue.context().checks.is_some() {
            let checked = CheckedLaunch::new(self, launch);
            return match is_accepted {
                true => queue.submit_now(work, after, |waits| checked.run(queue, waits)),
                false => Ok(queue.submit_later(work, after, move |q, waits| checked.run(q, waits))),
            };
        }
        if is_accepted {
            self.refresh()?;
            return queue
                .submit_now(work, after, |waits| self.enqueue_with_event(queue, waits, &launch));
        }
        Ok(queue.submit_later(work, after, self.postpone(launch)))
    }

    #[cold]
    fn launch_checked(self, queue: &Arc<Queue>, launch: Launch) -> Result<()> {
        let mut outputs = self.outputs(&launch);
        outputs.extend(queue.context().checks.iter().map(|checks| checks.unreported.clone()));
        let (work, checked) = (self.work(queue, &launch), CheckedLaunch::new(self, launch));
        if queue.accepts(&[])? {
            return queue.submit_now(work, &[], |waits| checked.run(queue, waits)).map(drop);
        }
        queue
            .submit_later_unobserved(&work, outputs, move |queue, waits| checked.run(queue, waits));
        Ok(())
    }
}
