//! What is made of the core's spans: files, figures and advice. It uses only the core's public API.
//!
//! A [`Recording`] subscribes to a context, and feeds a summary and perhaps a file. A file is
//! in Chrome's trace format, and [`read`] gives its spans back, so that a saved trace is summed up
//! by the same code as a live one. A [`Mailbox`] keeps spans for a caller that comes to fetch them.
//!
//! Here a span's times count from the start of its trace. Nothing that records keeps the spans, so
//! the memory that it takes doesn't depend on the length of the run.

mod advice;
mod coverage;
mod format;
mod mailbox;
mod reader;
mod recording;
mod summary;
#[cfg(test)]
mod testing;
mod writer;

pub use self::mailbox::Mailbox;
pub use self::reader::read;
pub use self::recording::{Recording, record_process};
pub use self::summary::{Figures, Row};
