//! The record of unfinished commands.
//!
//! A command enters the record when its enqueue call begins. The layer asks PoCL for an event for
//! every command, and drops the entry when it next finds that the event has ended.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use opencl_sys::*;
use parking_lot::Mutex;

use super::buffers::AllocationId;
use super::pages::Pages;
use super::real::{query, real};

/// The commands by their number, which rises with each enqueue call.
static COMMANDS: Mutex<BTreeMap<u64, Command>> = Mutex::new(BTreeMap::new());

pub struct Command {
    function: &'static str,
    /// The address of its context's handle.
    pub context: usize,
    /// The buffers' memory that it reads or writes.
    pub allocations: Vec<AllocationId>,
    /// There is none until the enqueue call has returned.
    event: Option<Event>,
    /// Host memory that must last until the command has ended.
    _kept: Option<Pages>,
}

/// A reference of the layer's own to a command's event.
struct Event(cl_event);

// SAFETY: OpenCL's events may be used from any thread.
unsafe impl Send for Event {}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the reference is this value's.
        unsafe { real!(clReleaseEvent(self.0)) };
    }
}

impl Command {
    /// Describes a call of `function` on `queue`.
    ///
    /// # Safety
    /// `queue` is live.
    pub unsafe fn new(
        function: &'static str,
        queue: cl_command_queue,
        allocations: impl IntoIterator<Item = AllocationId>,
    ) -> Self {
        // SAFETY: the caller's promise, and the property is a context.
        let context =
            unsafe { query!(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT) -> cl_context) }.addr();
        let allocations = allocations.into_iter().collect();
        Self { function, context, allocations, event: None, _kept: None }
    }

    /// Keeps `pages` accessible until the command has ended.
    pub fn keeping(self, pages: Pages) -> Self {
        Self { _kept: Some(pages), ..self }
    }

    /// Records the command, and has `call` give it to PoCL with a place for its event. The
    /// application gets that event too, unless `wanted` is null.
    ///
    /// # Safety
    /// `wanted` is null or writable, and `call` stores a new event when it returns success.
    pub unsafe fn enqueue(
        self,
        wanted: *mut cl_event,
        call: impl FnOnce(&mut cl_event) -> cl_int,
    ) -> cl_int {
        static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);
        drop_oldest_ended();
        let (number, mut event) = (NEXT_NUMBER.fetch_add(1, Relaxed), ptr::null_mut());
        COMMANDS.lock().insert(number, self);
        let status = call(&mut event);
        if status != CL_SUCCESS {
            COMMANDS.lock().remove(&number);
            return status;
        }
        if !wanted.is_null() {
            // SAFETY: the caller's promises.
            unsafe {
                real!(clRetainEvent(event));
                wanted.write(event);
            }
        }
        COMMANDS.lock().entry(number).and_modify(|command| command.event = Some(Event(event)));
        status
    }

    /// Whether it has completed or failed.
    fn has_ended(&self) -> bool {
        self.event.as_ref().is_some_and(|&Event(event)| {
            // SAFETY: the event is live, and the property is a `cl_int`.
            let status = unsafe {
                query!(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS) -> cl_int)
            };
            status <= CL_COMPLETE
        })
    }
}

/// Says in a clause what the oldest unfinished command that `matches` is, if there is one.
pub fn find(matches: impl Fn(&Command) -> bool) -> Option<String> {
    let commands = COMMANDS.lock();
    let command = commands.values().find(|command| matches(command) && !command.has_ended())?;
    Some(match command.event {
        Some(_) => format!("a command of {} was unfinished", command.function),
        None => format!("another thread was inside {}", command.function),
    })
}

/// Drops every command that has ended, and so revokes the mappings whose unmap has completed.
pub fn drop_ended() {
    let mut commands = COMMANDS.lock();
    let numbers: Vec<_> = commands
        .iter()
        .filter_map(|(&number, command)| command.has_ended().then_some(number))
        .collect();
    let ended: Vec<_> = numbers.iter().map(|number| commands.remove(number)).collect();
    drop(commands);
    drop(ended);
}

/// Keeps the record short for an application that never waits, without reading all of it.
fn drop_oldest_ended() {
    let take_oldest = || {
        let mut commands = COMMANDS.lock();
        let oldest = commands.first_entry()?;
        oldest.get().has_ended().then(|| oldest.remove())
    };
    while take_oldest().is_some() {}
}
