//! Natives of `CLEvent` and `CLUserEvent`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::queue::{Event, UserEvent};
use clu_jni_macros::{native, to_java};

use crate::bridge::handle::{AnyEvent, OpenContext};

#[to_java("CLEvent$Times")]
struct Times {
    waited_nanos: u64,
    ran_nanos: u64,
}

#[native("CLEvent")]
fn has_ended(event: AnyEvent) -> Result<bool> {
    Ok(event.0.is_done())
}

#[native("CLEvent")]
fn wait_for(event: AnyEvent) -> Result<()> {
    event.0.wait()
}

#[native("CLEvent")]
fn times(event: AnyEvent) -> Result<Times> {
    let times = event.0.times()?;
    Ok(Times {
        waited_nanos: times.waited.as_nanos() as u64,
        ran_nanos: times.ran.as_nanos() as u64,
    })
}

#[to_java("CLEvent$Timestamps")]
struct Timestamps {
    queued: u64,
    submitted: u64,
    started: u64,
    ended: u64,
}

#[native("CLEvent")]
fn timestamps(event: AnyEvent) -> Result<Timestamps> {
    let [queued, submitted, started, ended] = event.0.timestamps()?;
    Ok(Timestamps { queued, submitted, started, ended })
}

#[native("CLEvent")]
fn command_and_state(event: AnyEvent) -> Result<String> {
    Ok(event.0.to_string())
}

/// Returns a second id, which doesn't keep a user event from being forgotten.
#[native("CLEvent")]
fn share(event: AnyEvent) -> Result<Arc<Event>> {
    Ok(event.0)
}

#[native("CLUserEvent")]
fn create(context: Arc<OpenContext>, origin: String) -> Result<Arc<UserEvent>> {
    Ok(Arc::new(UserEvent::new(&context.context, origin)))
}

#[native("CLUserEvent")]
fn decide(event: Arc<UserEvent>, failure: Option<String>) -> Result<bool> {
    Ok(failure.map_or_else(|| event.complete(), |reason| event.fail(&reason)))
}
