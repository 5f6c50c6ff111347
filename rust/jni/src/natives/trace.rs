//! Natives of `CLTrace`, `CLSection` and `FlightRecording`.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use clu_core::sync::{Mutex, Rank};
use clu_core::trace::{self, Kind, Section, Span};
use clu_core::{context, exit};
use clu_jni_macros::{native, to_java};
use clu_trace::{Figures, Mailbox, Recording};
use jni::JNIEnv;

use crate::bridge::ToObject;
use crate::bridge::handle::OpenContext;
use crate::bridge::objects::{FRAME_SIZE, callback, opaque};
use crate::bridge::spans::SpanBatch;

/// How many spans of a file Java is given at a time.
const BATCH_SIZE: usize = 4096;

/// Flight Recorder's subscription. It has no handle, which would keep the cleaner's thread alive.
static MAILBOX: Mutex<Option<Arc<Mailbox>>> = Mutex::new(Rank::Leaf, None);

callback!(FOR_EACH = "SpanBatch", "forEach", "(Ljava/util/function/Consumer;)V");

opaque! {
    /// What takes each `CLSpan`.
    SpanConsumer = "Ljava/util/function/Consumer;"
}

#[to_java("CLTrace$Row")]
struct JavaRow {
    kind: Kind,
    name: String,
    section: String,
    count: u64,
    nanos: u64,
    longest_nanos: u64,
    bytes: u64,
}

#[to_java("TraceFigures")]
struct JavaFigures {
    rows: Vec<JavaRow>,
    wall_nanos: u64,
    accounted_nanos: u64,
    busy_nanos: u64,
    overlap_nanos: u64,
    peak_memory: u64,
    advice: Vec<String>,
}

impl From<Figures> for JavaFigures {
    fn from(figures: Figures) -> Self {
        let rows = figures.rows.into_iter().map(|row| JavaRow {
            kind: row.kind,
            name: row.name.into(),
            section: row.section.into(),
            count: row.count,
            nanos: row.nanos,
            longest_nanos: row.longest,
            bytes: row.bytes,
        });
        Self {
            rows: rows.collect(),
            wall_nanos: figures.wall,
            accounted_nanos: figures.accounted,
            busy_nanos: figures.busy,
            overlap_nanos: figures.overlap,
            peak_memory: figures.peak_memory,
            advice: figures.advice,
        }
    }
}

#[native("CLTrace")]
fn begin(context: Arc<OpenContext>, file: Option<String>) -> Result<Arc<Recording>> {
    Recording::begin(&context.context, file.as_deref().map(Path::new)).map(Arc::new)
}

#[native("CLTrace")]
fn figures_so_far(trace: Arc<Recording>) -> Result<JavaFigures> {
    Ok(trace.figures().into())
}

#[native("CLTrace")]
fn end(trace: Arc<Recording>) -> Result<JavaFigures> {
    Ok(trace.end().into())
}

#[native("CLTrace")]
fn check_file(trace: Arc<Recording>) -> Result<()> {
    trace.check_file()
}

/// `each` may be null.
#[native("CLTrace")]
fn read_file<'j>(
    env: &mut JNIEnv<'j>,
    file: String,
    each: SpanConsumer<'j>,
) -> Result<JavaFigures> {
    let mut deliver = |spans: &mut Vec<Span>| {
        env.with_local_frame(FRAME_SIZE, |env| {
            let batch = SpanBatch::of(&std::mem::take(spans)).to_object(env)?;
            FOR_EACH.call(env, &batch, &[(&each.0).into()]).map(drop)
        })
    };
    let mut spans = Vec::new();
    let figures = clu_trace::read(Path::new(&file), &mut |span| {
        spans.extend((!each.0.is_null()).then_some(span));
        if spans.len() == BATCH_SIZE { deliver(&mut spans) } else { Ok(()) }
    })?;
    if !spans.is_empty() {
        deliver(&mut spans)?;
    }
    Ok(figures.into())
}

#[native("CLSection")]
fn is_traced(context: Arc<OpenContext>) -> Result<bool> {
    Ok(context.context.tracer().is_on())
}

#[native("CLSection")]
fn enter(context: Arc<OpenContext>, name: String) -> Result<Arc<Section>> {
    Ok(Arc::new(context.context.tracer().section(&name)))
}

/// Returns the present time on the spans' clock.
#[native("FlightRecording")]
fn trace_clock() -> Result<u64> {
    Ok(trace::now())
}

#[native("FlightRecording")]
fn subscribe() -> Result<()> {
    let mailbox = Arc::new(Mailbox::open());
    let _earlier = MAILBOX.lock().replace(mailbox);
    Ok(())
}

#[native("FlightRecording")]
fn unsubscribe() -> Result<()> {
    let _last = MAILBOX.lock().take();
    Ok(())
}

/// Has the queues start or stop timing their commands. One that is busy for longer stays as it is.
#[native("FlightRecording")]
fn switch_queues(patience_millis: u64) -> Result<()> {
    let (start, patience) = (Instant::now(), Duration::from_millis(patience_millis));
    context::follow_tracing(&|| start.elapsed() > patience || exit::is_overdue());
    Ok(())
}

#[to_java("FlightRecording$Mail")]
struct Mail {
    spans: SpanBatch,
    dropped: u64,
}

#[native("FlightRecording")]
fn take_mail() -> Result<Mail> {
    let mailbox = MAILBOX.lock().clone();
    let (spans, dropped) = mailbox.map(|mailbox| mailbox.take()).unwrap_or_default();
    Ok(Mail { spans: SpanBatch::of(&spans), dropped })
}
