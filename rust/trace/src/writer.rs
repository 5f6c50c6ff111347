//! Writes spans to a file as they come.
//!
//! Each batch ends with the array's closing bracket, and the next is written over that. So the file
//! is whole JSON between any two batches, and nothing has to be done when the process ends.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Weak};

use clu_core::trace::{Kind, Span, Text, Timing, Track};

use crate::format::{
    Arguments, CATEGORIES, Event, HOST, PROCESS_NAME, Phase, THREAD_NAME, VERSION, micros,
};

const ENDING: &[u8] = b"\n]\n";
/// The most rows that one queue is shown in.
const MAX_LANES: usize = 64;

pub(crate) struct Writer {
    file: File,
    /// Where [`ENDING`] is in the file.
    length: u64,
    unwritten: Vec<u8>,
    /// The devices so far, whose processes follow the host's in this order.
    devices: Vec<Text>,
    lanes: HashMap<u64, (Weak<Track>, Vec<Lane>)>,
    last_tid: u64,
}

/// What the format calls a thread. Its spans may nest but not overlap, so a queue whose commands
/// run side by side takes several.
struct Lane {
    tid: u64,
    free_from: u64,
}

impl Writer {
    /// Begins a trace in place of the file's contents. It fails with `WouldBlock`, and changes
    /// nothing, if another trace is being written there.
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        // A pipe would block here, and can't be written over.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::new(
                ErrorKind::WouldBlock,
                "another trace is being written there",
            ));
        }
        file.set_len(0)?;
        let mut unwritten = b"[\n".to_vec();
        let mut host = naming(PROCESS_NAME, HOST, 0, "Host".into());
        host.args.clu_trace = VERSION;
        serde_json::to_writer(&mut unwritten, &host)?;
        let (devices, lanes) = Default::default();
        let mut writer = Self { file, length: 0, unwritten, devices, lanes, last_tid: 100 };
        writer.flush().map(|()| writer)
    }

    /// Adds a span to the batch.
    pub(crate) fn add(&mut self, span: &Span) -> io::Result<()> {
        let Span { work, link, .. } = span;
        let (pid, ts, name) =
            (self.process_of(&span.track)?, micros(span.start), work.name.clone());
        let cat = Text::new_static(CATEGORIES[work.kind as usize].1);
        if work.kind == Kind::Memory {
            let args = Arguments { bytes: Some(work.bytes), ..Arguments::default() };
            return self.put(&Event {
                ph: Phase::Counter,
                cat,
                name,
                pid,
                ts,
                args,
                ..Event::default()
            });
        }
        let mut args = Arguments {
            bytes: (work.bytes > 0).then_some(work.bytes),
            section: span.section.clone(),
            untimed: span.timing == Timing::Missing,
            shared: span.timing == Timing::Shared,
            ..Arguments::default()
        };
        *if work.kind == Kind::Kernel { &mut args.range } else { &mut args.detail } =
            work.detail.clone();
        let (tid, dur) = (self.lane_of(span, pid)?, Some(micros(span.nanos())));
        let place = || Event { pid, tid, ts, ..Event::default() };
        self.put(&Event { ph: Phase::Complete, cat, name, dur, args, ..place() })?;
        if *link != 0 {
            let (ph, bp) = if work.kind.is_command() {
                (Phase::ArrowEnd, "e")
            } else {
                (Phase::ArrowStart, "")
            };
            self.put(&Event {
                ph,
                bp,
                cat: "link".into(),
                name: "queued".into(),
                id: *link,
                ..place()
            })?;
        }
        Ok(())
    }

    /// Writes down when the trace ended, which may be well after its last span.
    pub(crate) fn end(&mut self, moment: u64) -> io::Result<()> {
        let name = "end of the trace".into();
        self.put(&Event {
            ph: Phase::Instant,
            name,
            pid: HOST,
            tid: HOST,
            ts: micros(moment),
            ..Event::default()
        })?;
        self.flush()
    }

    /// Writes the batch. If that fails, the file is put back to what it was, so it still opens.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        let added = self.unwritten.len() as u64;
        self.unwritten.extend(ENDING);
        let written = write_at(&self.file, self.length, &self.unwritten);
        self.unwritten.clear();
        match written {
            Ok(()) => self.length += added,
            Err(_) => drop(
                self.file
                    .set_len(self.length)
                    .and_then(|()| write_at(&self.file, self.length, ENDING)),
            ),
        }
        written
    }

    fn put(&mut self, event: &Event) -> io::Result<()> {
        self.unwritten.extend(b",\n");
        Ok(serde_json::to_writer(&mut self.unwritten, event)?)
    }

    fn process_of(&mut self, track: &Track) -> io::Result<u64> {
        if track.device.is_empty() {
            return Ok(HOST);
        }
        let known = self.devices.iter().position(|device| *device == track.device);
        let pid = HOST + 1 + known.unwrap_or(self.devices.len()) as u64;
        if known.is_none() {
            self.devices.push(track.device.clone());
            self.put(&naming(PROCESS_NAME, pid, 0, track.device.clone()))?;
        }
        Ok(pid)
    }

    fn lane_of(&mut self, span: &Span, pid: u64) -> io::Result<u64> {
        // Threads and queues that are gone are swept out only when the table would have to grow.
        if self.lanes.len() == self.lanes.capacity() {
            self.lanes.retain(|_, (track, _)| track.strong_count() > 0);
            self.lanes.reserve(self.lanes.len());
        }
        let track = &span.track;
        let (_, lanes) =
            self.lanes.entry(track.id).or_insert_with(|| (Arc::downgrade(track), Vec::new()));
        let (is_full, may_nest) = (lanes.len() == MAX_LANES, !span.work.kind.is_command());
        let free = lanes.iter().position(|lane| {
            may_nest || span.timing == Timing::Missing || lane.free_from <= span.start
        });
        if let Some(index) = free.or(is_full.then_some(MAX_LANES - 1)) {
            lanes[index].free_from = lanes[index].free_from.max(span.end);
            return Ok(lanes[index].tid);
        }
        self.last_tid += 1;
        lanes.push(Lane { tid: self.last_tid, free_from: span.end });
        let name = match lanes.len() {
            1 => track.name.clone(),
            lane => format!("{}, lane {lane}", track.name).into(),
        };
        self.put(&naming(THREAD_NAME, pid, self.last_tid, name)).map(|()| self.last_tid)
    }
}

fn naming(what: &str, pid: u64, tid: u64, name: Text) -> Event {
    let args = Arguments { name: Some(name), ..Arguments::default() };
    Event { ph: Phase::Metadata, name: what.into(), pid, tid, args, ..Event::default() }
}

fn write_at(mut file: &File, position: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(position))?;
    file.write_all(bytes)
}
