//! Counts the memory in use on a device, over all of its contexts.
//!
//! A CPU driver never refuses an allocation; the system kills the process when the pages are
//! touched. So the total is kept here, and each allocation holds a [`Claim`] on its share. Memory
//! that its owner has closed still counts while queued work uses it, and an allocation waits for
//! such memory rather than be refused or let it pile up.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};

use crate::driver::cl::{CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE};
use crate::fail;
use crate::sync::{Condvar, Mutex, Rank};
use crate::trace::{Tracer, Track};

/// Closed memory that waits for queued work may take one part in this many of the device.
const CLOSING_SHARE: u64 = 4;

/// One device's memory.
pub(crate) struct Budget {
    device_name: String,
    track: Arc<Track>,
    total: u64,
    largest_allocation: u64,
    usage: Mutex<Usage>,
    released: Condvar,
}

#[derive(Default)]
struct Usage {
    /// The bytes of all claims.
    held: u64,
    /// The part of `held` that will be released as soon as the device's queued work ends.
    closing: u64,
}

impl Budget {
    /// Messages call the device `device_name`, and traces `label`.
    pub(super) fn new(device_name: &str, label: &str, total: u64, largest_allocation: u64) -> Self {
        Self {
            device_name: device_name.to_owned(),
            track: Track::new("memory", label),
            total,
            largest_allocation: largest_allocation.min(isize::MAX as u64),
            usage: Mutex::new(Rank::Leaf, Usage::default()),
            released: Condvar::default(),
        }
    }

    /// Claims `size` bytes for `allocate`, and adds the numbers to a failure of either.
    pub(crate) fn with_claim<T>(
        self: &Arc<Self>,
        size: u64,
        tracer: &Tracer,
        allocate: impl FnOnce(Claim) -> Result<T>,
    ) -> Result<T> {
        self.claim(size, tracer).and_then(allocate).with_context(|| {
            let (name, held, total) = (&self.device_name, self.usage.lock().held, self.total);
            format!(
                "can't allocate {size} bytes on {name}, where buffers hold {held} of {total} bytes"
            )
        })
    }

    /// Returns whether `size` more bytes would put more in use than closed memory may take.
    pub(crate) fn is_tight(&self, size: u64) -> bool {
        self.usage.lock().held.saturating_add(size) > self.total / CLOSING_SHARE
    }

    /// Tells `tracer` how much is in use.
    pub(crate) fn report_to(&self, tracer: &Tracer) {
        let held = self.usage.lock().held;
        tracer.note_memory(&self.track, held);
    }

    fn claim(self: &Arc<Self>, size: u64, tracer: &Tracer) -> Result<Claim> {
        let limit = self.largest_allocation;
        if size > limit {
            fail!(Driver(CL_INVALID_BUFFER_SIZE), "the largest buffer it allows is {limit} bytes");
        }
        let fits = |held: u64| held.checked_add(size).is_some_and(|sum| sum <= self.total);
        let mut usage = self.usage.lock();
        self.released.wait_until(&mut usage, Duration::MAX, |usage| {
            let is_hopeless = !fits(usage.held - usage.closing);
            is_hopeless || (fits(usage.held) && usage.closing <= self.total / CLOSING_SHARE)
        });
        if !fits(usage.held) {
            fail!(
                Driver(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                "it is full; close the buffers that are no longer needed"
            );
        }
        usage.held += size;
        let held = usage.held;
        drop(usage);
        tracer.note_memory(&self.track, held);
        Ok(Claim { budget: self.clone(), tracer: tracer.clone(), size, is_closing: false })
    }
}

/// A share of a device's memory, which is given back when this is dropped.
pub(crate) struct Claim {
    budget: Arc<Budget>,
    tracer: Tracer,
    size: u64,
    is_closing: bool,
}

impl Claim {
    /// Promises that the claim will be dropped without any help from the caller, so that other
    /// allocations may wait for it.
    pub(crate) fn closing(mut self) -> Self {
        if !std::mem::replace(&mut self.is_closing, true) {
            self.budget.usage.lock().closing += self.size;
        }
        self
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut usage = self.budget.usage.lock();
        usage.held -= self.size;
        usage.closing -= if self.is_closing { self.size } else { 0 };
        self.budget.released.notify_all();
        let held = usage.held;
        drop(usage);
        self.tracer.note_memory(&self.budget.track, held);
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    fn claim(budget: &Arc<Budget>, size: u64) -> Claim {
        budget.claim(size, &Tracer::of_process()).unwrap()
    }

    /// Returns whether a claim of `size` bytes waits until `closing` is dropped.
    fn waits_for(budget: &Arc<Budget>, size: u64, closing: Claim) -> bool {
        thread::scope(|scope| {
            let claimer = scope.spawn(|| claim(budget, size));
            thread::sleep(Duration::from_millis(100));
            let has_waited = !claimer.is_finished();
            drop(closing);
            has_waited
        })
    }

    #[test]
    fn a_full_device_refuses_at_once_and_names_the_numbers() {
        let budget = Arc::new(Budget::new("card", "0:0 card", 100, 100));
        let (_open, _closing) = (claim(&budget, 60), claim(&budget, 10).closing());
        let error =
            format!("{:#}", budget.with_claim(41, &Tracer::of_process(), |_| Ok(())).unwrap_err());
        assert!(error.contains("41 bytes on card, where buffers hold 70 of 100"), "{error}");
    }

    #[test]
    fn closed_memory_is_waited_for_if_it_is_in_the_way_or_over_its_share() {
        let budget = Arc::new(Budget::new("card", "0:0 card", 100, 100));
        assert!(waits_for(&budget, 90, claim(&budget, 20).closing()));
        assert!(waits_for(&budget, 1, claim(&budget, 26).closing()));
        assert!(!waits_for(&budget, 75, claim(&budget, 25).closing()));
    }
}
