//! The ways in which a command enters a queue. Each is told the command's [`Work`], for its event
//! and for traces.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use smallvec::SmallVec;

use super::device_clock::DeviceClock;
use super::{After, Event, Queue};
use crate::driver::{self, Submission};
use crate::fail;
use crate::scheduler::{Command, Completion, HostWork, Order, Outcome, Times, Unreported};
use crate::trace::{Kind, Work};

/// The driver's events that a command waits for.
pub(crate) type WaitList<'a> = &'a [&'a driver::Event];

impl Queue {
    /// Returns an event that completes after `after`, or after all earlier commands if that is
    /// empty. A barrier also holds back all later commands until then.
    pub fn marker(self: &Arc<Self>, is_barrier: bool, after: After) -> Result<Arc<Event>> {
        let event = self.mark(is_barrier, after)?;
        self.keep_pace().map(|()| event)
    }

    /// Does [`Self::marker`], but never waits for room in the queue.
    pub fn mark(self: &Arc<Self>, is_barrier: bool, after: After) -> Result<Arc<Event>> {
        self.device().require_version(120, "a marker or a barrier")?;
        let order = Order { after_all: after.is_empty(), before_all: is_barrier };
        let work = Work::new(Kind::Call, if is_barrier { "barrier" } else { "marker" });
        self.submit_ordered(work, after, order, move |queue, waits| {
            // SAFETY: the version has been checked.
            let event = queue.enqueue_with_event(waits, |submission| unsafe {
                if is_barrier { submission.barrier() } else { submission.marker() }
            })?;
            if waits.is_empty() && !queue.driver.is_in_order {
                queue.throttle.count_join();
            }
            if is_barrier {
                *queue.barrier.lock() = Some(event.clone());
            }
            Ok(event)
        })
    }

    /// Returns whether the driver can be given a command that waits for `after` now.
    #[inline]
    pub(crate) fn accepts(&self, after: After) -> Result<bool> {
        if after.iter().any(|event| !Arc::ptr_eq(&event.context, &self.context)) {
            fail!(Argument, "an event to wait for belongs to another context");
        }
        let is_sound = |event: &Arc<Event>| {
            matches!(event.completion.outcome(), Some(Outcome::Submitted(_) | Outcome::Done(_)))
        };
        Ok(!self.backlog.is_active() && after.iter().all(is_sound))
    }

    /// Gives the driver a command that has no event. The queue must [accept](Self::accepts) it.
    #[inline]
    pub(crate) fn enqueue(
        &self,
        work: impl FnOnce() -> Work,
        command: impl FnOnce(Submission) -> Result<()>,
    ) -> Result<()> {
        if self.context.tracer().is_on() {
            return self.enqueue_traced(&work(), command);
        }
        if !self.throttle.count(false) {
            return self.driver.submit(command);
        }
        self.throttle.add_checkpoint(Arc::new(self.driver.submit_with_event(&[], command)?));
        Ok(())
    }

    /// A traced command needs an event. It is flushed no more often for that, so it runs as it would have.
    #[cold]
    fn enqueue_traced(
        &self,
        work: &Work,
        command: impl FnOnce(Submission) -> Result<()>,
    ) -> Result<()> {
        let (_call, ticket) = self.driver.call(work);
        if !self.throttle.count(true) {
            return ticket.follow(|| self.driver.submit_unflushed(command).map(Arc::new)).map(drop);
        }
        let event = ticket.follow(|| self.driver.submit_with_event(&[], command).map(Arc::new))?;
        self.throttle.add_checkpoint(event);
        Ok(())
    }

    /// Gives the driver a command, and returns the driver's event.
    pub(crate) fn enqueue_with_event(
        &self,
        waits: WaitList,
        command: impl FnOnce(Submission) -> Result<()>,
    ) -> Result<Arc<driver::Event>> {
        let _unchecked = self.context.hold_off_checks();
        let event = Arc::new(self.driver.submit_with_event(waits, command)?);
        if self.throttle.count(true) {
            self.throttle.add_checkpoint(event.clone());
        }
        Ok(event)
    }

    /// Calls `enqueue` now or in its turn, and then [keeps pace](Self::keep_pace).
    pub(crate) fn submit(
        self: &Arc<Self>,
        work: Work,
        after: After,
        enqueue: impl FnOnce(&Self, WaitList) -> Result<Arc<driver::Event>> + Send + 'static,
    ) -> Result<Arc<Event>> {
        let event = self.submit_ordered(work, after, Order::default(), enqueue)?;
        self.keep_pace().map(|()| event)
    }

    fn submit_ordered(
        self: &Arc<Self>,
        work: Work,
        after: After,
        order: Order,
        enqueue: impl FnOnce(&Self, WaitList) -> Result<Arc<driver::Event>> + Send + 'static,
    ) -> Result<Arc<Event>> {
        if self.accepts(after)? {
            return self.submit_now(work, after, |waits| enqueue(self, waits));
        }
        let held = self.hold(&work, after, order, Vec::new(), enqueue);
        Ok(self.event(work, held))
    }

    /// Calls `enqueue` now. The queue must [accept](Self::accepts) a command after `after`.
    pub(crate) fn submit_now(
        &self,
        work: Work,
        after: After,
        enqueue: impl FnOnce(WaitList) -> Result<Arc<driver::Event>>,
    ) -> Result<Arc<Event>> {
        let (_call, ticket) = self.driver.call(&work);
        let event =
            ticket.follow(|| enqueue(&wait_list(after.iter().map(|event| &event.completion))))?;
        Ok(self.event(work, Completion::decided(Outcome::Submitted(event))))
    }

    /// Calls `enqueue` in its turn, on another thread.
    pub(crate) fn submit_later(
        self: &Arc<Self>,
        work: Work,
        after: After,
        enqueue: impl FnOnce(&Self, WaitList) -> Result<Arc<driver::Event>> + Send + 'static,
    ) -> Arc<Event> {
        let held = self.hold(&work, after, Order::default(), Vec::new(), enqueue);
        self.event(work, held)
    }

    /// Does [`Self::submit_later`] with no event. A failure is filed with the queue, and in
    /// `report_to`.
    pub(crate) fn submit_later_unobserved(
        self: &Arc<Self>,
        work: &Work,
        mut report_to: Vec<Arc<Unreported>>,
        enqueue: impl FnOnce(&Self, WaitList) -> Result<Arc<driver::Event>> + Send + 'static,
    ) {
        report_to.push(self.unreported.clone());
        self.hold(work, &[], Order::default(), report_to, enqueue);
    }

    /// Has another thread run `action` once all that it comes after has ended. Whatever comes after
    /// `action` waits for it to return.
    pub(crate) fn submit_host_work(
        self: &Arc<Self>,
        work: Work,
        after: After,
        action: impl FnOnce(&Self) -> Result<()> + Send + 'static,
    ) -> Result<Arc<Event>> {
        self.accepts(after)?;
        let (call, ticket) = self.driver.call(&work);
        let event =
            self.event(work, self.hold_host_work(after, |queue| ticket.time(|| action(queue))));
        drop(call);
        self.keep_pace().map(|()| event)
    }

    /// Does [`Self::submit_host_work`] without any waiting, and so is fit for a `Drop`.
    pub(crate) fn hold_host_work(
        self: &Arc<Self>,
        after: After,
        action: impl FnOnce(&Self) -> Result<()> + Send + 'static,
    ) -> Arc<Completion> {
        let queued = Instant::now();
        self.schedule(after, Order::default(), Vec::new(), move |queue, waits| {
            queue.wait_for_turn(waits)?;
            // SAFETY: all three are the queue's own.
            let read = |clock: &DeviceClock| unsafe { clock.read(&queue.context, &queue.driver) };
            let device_start = queue.clock.as_ref().and_then(|clock| read(clock).ok());
            let start = Instant::now();
            action(queue)?;
            let times = Times { waited: start - queued, ran: start.elapsed() };
            Ok(Outcome::Done(HostWork { times, device_start }))
        })
    }

    /// Queues a command that does nothing. OpenCL refuses empty commands, but their events must
    /// keep their place in the order.
    pub(crate) fn submit_nothing(self: &Arc<Self>, after: After) -> Arc<Event> {
        self.event(Work::new(Kind::Call, "empty command"), self.hold_host_work(after, |_| Ok(())))
    }

    fn hold(
        self: &Arc<Self>,
        work: &Work,
        after: After,
        order: Order,
        report_to: Vec<Arc<Unreported>>,
        enqueue: impl FnOnce(&Self, WaitList) -> Result<Arc<driver::Event>> + Send + 'static,
    ) -> Arc<Completion> {
        let (_call, ticket) = self.driver.call(work);
        self.schedule(after, order, report_to, |queue, waits| {
            queue.throttle.wait()?;
            ticket.follow(|| enqueue(queue, waits)).map(Outcome::Submitted)
        })
    }

    fn schedule(
        self: &Arc<Self>,
        after: After,
        order: Order,
        report_to: Vec<Arc<Unreported>>,
        action: impl FnOnce(&Self, WaitList) -> Result<Outcome> + Send + 'static,
    ) -> Arc<Completion> {
        let after: Vec<_> = after.iter().map(|event| event.completion.clone()).collect();
        let (queue, awaited) = (self.clone(), after.clone());
        self.context.scheduler.hold(Command {
            backlog: self.backlog.clone(),
            order: Order { after_all: order.after_all || self.driver.is_in_order, ..order },
            after,
            report_to,
            action: Box::new(move || action(&queue, &wait_list(&awaited))),
        })
    }

    /// Waits for what the driver would have a command wait for.
    fn wait_for_turn(&self, waits: WaitList) -> Result<()> {
        waits.iter().try_for_each(|event| event.wait())?;
        if self.driver.is_in_order {
            return self.driver.finish();
        }
        let barrier = self.barrier.lock().clone();
        barrier.map_or(Ok(()), |barrier| barrier.wait())
    }

    fn event(&self, work: Work, completion: Arc<Completion>) -> Arc<Event> {
        Event::new(&self.context, work, completion, self.clock.is_some())
    }
}

/// Work that the host has done needs no waiting for, so it is left out.
fn wait_list<'a>(
    after: impl IntoIterator<Item = &'a Arc<Completion>>,
) -> SmallVec<[&'a driver::Event; 4]> {
    after.into_iter().filter_map(|each| each.driver_event()).map(Arc::as_ref).collect()
}
