//! Records what threads and queues spend their time on, for whoever has subscribed.
//!
//! All that is recorded is a [`Span`]: some [`Work`], on the [`Track`] of a thread or a queue, from
//! one moment of the host's clock to another. A thread's span lasts as long as its [`Timer`]. A
//! call that queues a command also takes a [`Ticket`], which travels with the command and becomes
//! the queue's span once the driver's event has ended, or once the host has done the work itself.
//!
//! Threads only put their spans in the [`collector`]'s inbox. Its thread asks the driver for the
//! times and passes the spans on to each [`Sink`]. What becomes of them is no business of the core.
//! With no subscriber, each place that could record costs two loads.

mod clock;
mod collector;
mod queue_track;
mod span;
mod threads;
mod ticket;
mod timer;
mod tracer;

pub use self::clock::now;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) use self::collector::stop_polling;
pub use self::collector::{Sink, collect};
pub(crate) use self::queue_track::QueueTrack;
pub use self::span::{Kind, Span, Text, Timing, Track, Work};
pub use self::threads::name_threads_with;
pub(crate) use self::ticket::Ticket;
pub use self::timer::{Section, Timer};
pub use self::tracer::{Subscription, Tracer, time_for_all};
