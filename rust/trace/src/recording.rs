//! A trace that is being taken: of one context for a while, or of the whole process.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use clu_core::context::Context;
use clu_core::error::Fault;
use clu_core::sync::{Mutex, Rank};
use clu_core::trace::{self, Sink, Span, Subscription, Tracer};
use clu_core::{exit, fail};

use crate::summary::{Figures, Summary};
use crate::writer::Writer;

/// Writes the spans of every context to `path` until the process ends, unless that is being done.
///
/// A setting is often shared by several processes, or by several copies of CLU in one. So if
/// another trace is being written there, this one gets a number in its name.
pub fn record_process(path: &Path) -> Result<()> {
    static SUBSCRIPTION: OnceLock<Subscription> = OnceLock::new();
    if SUBSCRIPTION.get().is_some() {
        return Ok(());
    }
    if ["true", "false", "on", "off"].iter().any(|word| path.as_os_str().eq_ignore_ascii_case(word))
    {
        fail!(Argument, "it takes a file's name, such as trace.json, but is '{}'", path.display());
    }
    let (mut chosen, mut number) = (path.to_owned(), 1);
    let output = loop {
        match Output::create(&chosen) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => number += 1,
            created => break created.map_err(|error| unwritable(&chosen, &error))?,
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.extension().into_iter().for_each(|extension| name.extend([".".as_ref(), extension]));
        chosen.set_file_name(name);
    };
    if number > 1 {
        log::warn!(
            "another trace is being written to {}, so this one goes to {}",
            path.display(),
            chosen.display()
        );
    }
    SUBSCRIPTION.get_or_init(|| Tracer::of_process().subscribe(Tap::new(None, Some(output))));
    Ok(())
}

/// The trace of one context. If it is dropped before [`Self::end`], it stops recording, but its file
/// gets no last event, and the queues stay timed until another trace ends.
pub struct Recording {
    context: Arc<Context>,
    tap: Arc<Tap>,
    subscription: Mutex<Option<Subscription>>,
}

impl Recording {
    /// Begins a trace, once the work that was queued before it has ended.
    pub fn begin(context: &Arc<Context>, path: Option<&Path>) -> Result<Self> {
        let create = |path| Output::create(path).map_err(|error| unwritable(path, &error));
        let output = path.map(create).transpose()?;
        context.await_for_trace(&exit::is_overdue);
        let tap = Tap::new(Some(Summary::default()), output);
        let subscription = Mutex::new(Rank::Leaf, Some(context.tracer().subscribe(tap.clone())));
        context.follow_tracing(&exit::is_overdue);
        Ok(Self { context: context.clone(), tap, subscription })
    }

    /// Waits for the queued work, and returns the figures so far.
    pub fn figures(&self) -> Figures {
        self.catch_up();
        self.tap
            .state
            .lock()
            .summary
            .as_ref()
            .map_or_else(|| Summary::default().figures(), Summary::figures)
    }

    /// Waits for the queued work, ends the trace, and returns its figures.
    pub fn end(&self) -> Figures {
        self.catch_up();
        let subscription = self.subscription.lock().take();
        drop(subscription);
        let mut state = self.tap.state.lock();
        let figures = state.summary.take().unwrap_or_default().figures();
        if let Some(output) = &mut state.output {
            output.write(|writer| writer.end(figures.wall));
            output.writer = None;
        }
        drop(state);
        self.context.follow_tracing(&exit::is_overdue);
        figures
    }

    /// Fails if some of the trace could not be written to its file.
    pub fn check_file(&self) -> Result<()> {
        match self.tap.state.lock().output.as_ref().and_then(|output| output.failure.clone()) {
            Some(failure) => fail!(State, "{failure}"),
            None => Ok(()),
        }
    }

    fn catch_up(&self) {
        self.context.await_for_trace(&exit::is_overdue);
        let end = trace::now() - self.tap.since;
        trace::collect();
        self.tap.state.lock().summary.iter_mut().for_each(|summary| summary.extend_to(end));
    }
}

/// Where a trace's spans go.
struct Tap {
    /// When the trace began.
    since: u64,
    state: Mutex<State>,
}

struct State {
    summary: Option<Summary>,
    output: Option<Output>,
}

impl Tap {
    fn new(summary: Option<Summary>, output: Option<Output>) -> Arc<Self> {
        Arc::new(Self {
            since: trace::now(),
            state: Mutex::new(Rank::TraceOutput, State { summary, output }),
        })
    }

    /// Returns the parts of `spans` that came after the trace began, counted from then.
    fn clip<'a>(&self, spans: &'a [&Span]) -> impl Iterator<Item = Span> + use<'a> {
        let since = self.since;
        spans.iter().filter_map(move |&span| {
            let (start, end) = (span.start.saturating_sub(since), span.end.checked_sub(since)?);
            Some(Span { start, end, ..span.clone() })
        })
    }
}

impl Sink for Tap {
    fn accept(&self, spans: &[&Span]) {
        let State { summary, output } = &mut *self.state.lock();
        if let Some(summary) = summary {
            self.clip(spans).for_each(|span| summary.add(&span));
        }
        let Some(output) = output else { return };
        let has_just_failed = output.write(|writer| {
            self.clip(spans).try_for_each(|span| writer.add(&span)).and_then(|()| writer.flush())
        });
        // Nobody ends the process's trace, and the log can't be reached from every thread.
        if let Some(failure) =
            output.failure.as_ref().filter(|_| has_just_failed && summary.is_none())
        {
            eprintln!("CLU: {failure}");
        }
    }
}

/// A trace's file, which is given up at its first failure.
struct Output {
    path: PathBuf,
    writer: Option<Writer>,
    failure: Option<String>,
}

impl Output {
    fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), writer: Some(Writer::create(path)?), failure: None })
    }

    /// Returns whether this was the write that failed.
    fn write(&mut self, action: impl FnOnce(&mut Writer) -> io::Result<()>) -> bool {
        let Some(Err(error)) = self.writer.as_mut().map(action) else { return false };
        self.failure = Some(format!("{}; it holds only the start", unwritable(&self.path, &error)));
        self.writer = None;
        true
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Fault {
    Fault::Argument(format!("can't write the trace to {}: {error}", path.display()))
}
