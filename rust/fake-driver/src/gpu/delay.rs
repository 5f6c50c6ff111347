//! Holds non-blocking transfers back, so that they touch the host's memory as late as a GPU might.
//!
//! Each such transfer waits for a user event, its gate. The gate opens when the application waits
//! for the transfer or for anything that may come after it, and otherwise after [`DELAY`]. Correct
//! code therefore runs at nearly full speed, while code that skips a wait sees wrong data.

use std::collections::VecDeque;
use std::sync::Once;
use std::time::{Duration, Instant};
use std::{ptr, thread};

use opencl_sys::*;
use parking_lot::Mutex;

use super::real::{query, real};

/// How long a transfer that nobody waits for is held. It is time enough to refill a staging ring.
const DELAY: Duration = Duration::from_millis(20);
/// How often the timer thread looks for gates that are due.
const TICK: Duration = Duration::from_millis(4);

/// The closed gates, oldest first.
static GATES: Mutex<VecDeque<Gate>> = Mutex::new(VecDeque::new());

/// A user event, which completes when the value is dropped.
struct Gate {
    user_event: cl_event,
    /// The event of the transfer behind the gate. It is only compared.
    transfer: cl_event,
    due: Instant,
}

// SAFETY: OpenCL's events may be used from any thread.
unsafe impl Send for Gate {}

impl Drop for Gate {
    fn drop(&mut self) {
        // SAFETY: the reference to the user event is this value's.
        unsafe {
            real!(clSetUserEventStatus(self.user_event, CL_COMPLETE));
            real!(clReleaseEvent(self.user_event));
        }
    }
}

/// Has `call` enqueue a transfer that waits for `waits` and for a new gate, and store its `event`.
///
/// # Safety
/// `queue` is live.
pub unsafe fn hold(
    queue: cl_command_queue,
    waits: &[cl_event],
    event: &mut cl_event,
    call: impl FnOnce(&[cl_event], &mut cl_event) -> cl_int,
) -> cl_int {
    let mut status = CL_SUCCESS;
    // SAFETY: the caller's promise; a live queue has a live context.
    let user_event = unsafe {
        let context = query!(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT) -> cl_context);
        real!(clCreateUserEvent(context, &mut status))
    };
    if status != CL_SUCCESS {
        return status;
    }
    let mut gate = Gate { user_event, transfer: ptr::null_mut(), due: Instant::now() + DELAY };
    status = call(&[waits, &[user_event]].concat(), event);
    if status == CL_SUCCESS {
        gate.transfer = *event;
        GATES.lock().push_back(gate);
        start_timer();
    }
    status
}

/// Lets every held transfer go.
pub fn open_all() {
    open_oldest(VecDeque::len);
}

/// Lets go what `event` may depend on. For a held transfer, that leaves the later ones held.
pub fn open_for(event: cl_event) {
    open_oldest(|gates| {
        gates.iter().position(|gate| gate.transfer == event).map_or(gates.len(), |index| index + 1)
    });
}

fn open_oldest(how_many: impl FnOnce(&VecDeque<Gate>) -> usize) {
    let mut gates = GATES.lock();
    let count = how_many(&gates);
    let opening: Vec<_> = gates.drain(..count).collect();
    drop(gates);
    drop(opening);
}

fn start_timer() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        thread::spawn(|| {
            loop {
                thread::sleep(TICK);
                let now = Instant::now();
                open_oldest(|gates| gates.iter().take_while(|gate| gate.due <= now).count());
            }
        });
    });
}
