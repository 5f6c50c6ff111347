//! Keeps things until the device is done with them, so that dropping an object never has to wait.
//!
//! Objects are dropped by Java's one cleaner thread, among others, and a wait there would stop
//! memory from being freed in every context. So a drop hands whatever queued work still needs to
//! its context's reaper. The reaper's thread polls the events that those things wait for, and
//! exists only while there are any.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::driver_queue::DriverQueue;
use crate::driver::Event;
use crate::sync::{Condvar, Mutex, Rank};

/// The shortest pause between two polls.
const PAUSE: Duration = Duration::from_millis(2);
/// A pause is also at least this many times as long as the poll before it.
const PAUSE_PER_POLL: u32 = 20;
/// How long an idle thread stays, so that a stream of transfers doesn't start one for each.
const LINGER: Duration = Duration::from_secs(1);

static IS_STOPPED: AtomicBool = AtomicBool::new(false);

/// One context's things that wait to be dropped.
pub(crate) struct Reaper {
    state: Mutex<State>,
    arrived: Condvar,
}

#[derive(Default)]
struct State {
    incoming: Vec<Kept>,
    has_thread: bool,
}

struct Kept {
    _thing: Box<dyn Send>,
    /// The events that haven't been seen to end.
    events: Vec<Arc<Event>>,
    /// The queues whose earlier commands must end. The thread adds a marker of each to `events`.
    queues: Vec<Arc<DriverQueue>>,
}

impl Reaper {
    pub(super) fn new() -> Arc<Self> {
        let state = Mutex::new(Rank::Leaf, State::default());
        Arc::new(Self { state, arrived: Condvar::default() })
    }

    /// Ends all reaping, because the process is about to destroy the driver.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    pub(crate) fn stop_all() {
        IS_STOPPED.store(true, Relaxed);
    }

    /// Drops `thing` once `event` has ended.
    pub(crate) fn drop_after(self: &Arc<Self>, event: Arc<Event>, thing: impl Send + 'static) {
        self.keep(Kept { _thing: Box::new(thing), events: vec![event], queues: Vec::new() });
    }

    /// Drops `thing` once the commands that `queues` have now have ended, which may be at once.
    pub(crate) fn drop_after_work(
        self: &Arc<Self>,
        mut queues: Vec<Arc<DriverQueue>>,
        thing: impl Send + 'static,
    ) {
        queues.retain(|queue| !queue.is_idle());
        if !queues.is_empty() {
            self.keep(Kept { _thing: Box::new(thing), events: Vec::new(), queues });
        }
    }

    /// Drops `thing` on the reaper's thread, because its drop enqueues a command.
    pub(crate) fn drop_soon(self: &Arc<Self>, thing: impl Send + 'static) {
        self.keep(Kept { _thing: Box::new(thing), events: Vec::new(), queues: Vec::new() });
    }

    fn keep(self: &Arc<Self>, kept: Kept) {
        let mut state = self.state.lock();
        state.incoming.push(kept);
        if state.has_thread {
            self.arrived.notify_one();
        } else {
            // If no thread can be started, the next thing to arrive tries again.
            let reaper = self.clone();
            let builder = thread::Builder::new().name("clu-reaper".into());
            state.has_thread = builder.spawn(move || reaper.reap()).is_ok();
        }
    }

    fn reap(&self) {
        let mut kept = Vec::new();
        while let Some(mut incoming) = self.take_incoming(kept.is_empty()) {
            if IS_STOPPED.load(Relaxed) {
                return mem::forget((kept, incoming));
            }
            let start = Instant::now();
            add_markers(&mut incoming);
            kept.append(&mut incoming);
            for each in &mut kept {
                each.events.retain(|event| !event.has_ended());
            }
            // A drop may have to wait for Java's collector, which is no reason to poll less often.
            let pause = PAUSE.max(start.elapsed() * PAUSE_PER_POLL).min(LINGER);
            kept.retain(|each| !each.events.is_empty());
            thread::sleep(if kept.is_empty() { PAUSE } else { pause });
        }
    }

    /// Returns what has arrived, or None if the thread is to end.
    fn take_incoming(&self, is_idle: bool) -> Option<Vec<Kept>> {
        let mut state = self.state.lock();
        if is_idle {
            state.has_thread =
                self.arrived.wait_until(&mut state, LINGER, |state| !state.incoming.is_empty());
        }
        state.has_thread.then(|| mem::take(&mut state.incoming))
    }
}

/// One marker on each queue serves everything that arrived together. A queue that refuses one is
/// broken, and is not waited for.
fn add_markers(incoming: &mut [Kept]) {
    let mut markers = HashMap::new();
    for Kept { events, queues, .. } in incoming {
        for queue in queues.iter().filter(|queue| !queue.is_idle()) {
            let marker = markers.entry(Arc::as_ptr(queue));
            events.extend(marker.or_insert_with(|| queue.mark_end().ok().map(Arc::new)).clone());
        }
    }
}
