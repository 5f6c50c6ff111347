//! Each thread's track, and the sections that it is inside.

use std::cell::{LazyCell, RefCell};
use std::sync::{Arc, OnceLock, Weak};
use std::thread;

use super::span::{Text, Track};

static NAMER: OnceLock<fn() -> Option<String>> = OnceLock::new();

thread_local! {
    static TRACK: LazyCell<Arc<Track>> = LazyCell::new(|| Track::new(name(), ""));
    /// The names of the sections that were opened here, innermost last. They are held weakly, so a
    /// section may be closed in any order and on any thread.
    static SECTIONS: RefCell<Vec<Weak<Text>>> = const { RefCell::new(Vec::new()) };
}

/// Has `namer` asked for the name of each thread that Rust didn't start.
pub fn name_threads_with(namer: fn() -> Option<String>) {
    NAMER.get_or_init(|| namer);
}

fn name() -> String {
    let own = thread::current().name().map(str::to_owned);
    NAMER
        .get()
        .and_then(|namer| namer())
        .or(own)
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "unnamed".into())
}

pub(super) fn track() -> Arc<Track> {
    TRACK.with(|track| Arc::clone(track))
}

/// Puts this thread inside a section for as long as `name` lives.
pub(super) fn enter(name: &Arc<Text>) {
    SECTIONS.with_borrow_mut(|open| {
        open.retain(|name| name.strong_count() > 0);
        open.push(Arc::downgrade(name));
    });
}

/// Returns the name of this thread's innermost section.
pub(super) fn section() -> Text {
    let name = SECTIONS.with_borrow(|open| open.iter().rev().find_map(Weak::upgrade));
    name.as_deref().cloned().unwrap_or_default()
}
