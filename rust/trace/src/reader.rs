//! Reads a saved trace, one event at a time.

use std::collections::HashMap;
use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result};
use clu_core::error::Fault;
use clu_core::fail;
use clu_core::trace::{Kind, Span, Text, Timing, Track, Work};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::format::{CATEGORIES, Event, HOST, PROCESS_NAME, Phase, THREAD_NAME, VERSION, nanos};
use crate::summary::{Figures, Summary};

/// Gives `each` the spans of the file in their order there, and returns its figures. A file that
/// was cut short is read as far as it goes.
pub fn read(path: &Path, each: &mut dyn FnMut(Span) -> Result<()>) -> Result<Figures> {
    let name = path.display();
    let file =
        File::open(path).map_err(|error| Fault::Argument(format!("can't read {name}: {error}")))?;
    read_from(&name.to_string(), file, each)
}

fn read_from(
    name: &str,
    bytes: impl Read,
    each: &mut dyn FnMut(Span) -> Result<()>,
) -> Result<Figures> {
    let text = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes));
    let mut json = serde_json::Deserializer::from_reader(text);
    let (devices, tracks, summary) = Default::default();
    let mut reader = Reader { each, failure: None, version: 0, devices, tracks, summary };
    let parsed = reader.deserialize(&mut json).and_then(|()| json.end());
    if let Some(failure) = reader.failure {
        return Err(failure);
    }
    let mut figures = reader.summary.figures();
    match (reader.version, parsed) {
        (version, _) if version > VERSION => fail!(
            Argument,
            "{name} is a trace of version {version}, but this CLU reads up to {VERSION}; use a later CLU"
        ),
        (_, Err(error)) if error.is_io() => fail!(Argument, "can't read {name}: {error}"),
        (0, Err(error)) => fail!(Argument, "{name} is not a trace in JSON: {error}"),
        (0, Ok(())) => {
            fail!(Argument, "{name} is not a trace that CLU wrote; make one with -Dclu.trace=FILE")
        }
        (_, Err(error)) if error.is_eof() => {
            figures
                .advice
                .push("The file is cut short, so the figures leave out what came after.".into());
        }
        (_, Err(error)) => fail!(Argument, "{name} is damaged: {error}"),
        (_, Ok(())) => {}
    }
    Ok(figures)
}

struct Reader<'a> {
    each: &'a mut dyn FnMut(Span) -> Result<()>,
    /// What `each` failed with.
    failure: Option<Error>,
    /// 0 until the file has said.
    version: u32,
    devices: HashMap<u64, Text>,
    /// By process and thread.
    tracks: HashMap<(u64, u64), Arc<Track>>,
    summary: Summary,
}

impl Reader<'_> {
    /// Whatever is not CLU's is passed over, since a viewer that saves a trace may add to it.
    fn take(&mut self, event: Event) -> Result<()> {
        let Event { ph, cat, name, pid, tid, ts, dur, args, .. } = event;
        let kind = CATEGORIES.iter().find(|(_, known)| *known == cat).map(|(kind, _)| *kind);
        match (ph, kind, args.name) {
            (Phase::Metadata, _, Some(given)) if name == PROCESS_NAME => {
                self.version = self.version.max(args.clu_trace);
                self.devices.extend((pid != HOST).then_some((pid, given)));
            }
            (Phase::Metadata, _, Some(given)) if name == THREAD_NAME => {
                self.track(pid, tid, || given);
            }
            (Phase::Instant, ..) => self.summary.extend_to(nanos(ts)),
            (Phase::Complete | Phase::Counter, Some(kind), _) if self.version <= VERSION => {
                let detail = if kind == Kind::Kernel { args.range } else { args.detail };
                let work = Work { kind, name, bytes: args.bytes.unwrap_or(0), detail };
                let unnamed = || {
                    if kind == Kind::Memory {
                        "memory".into()
                    } else {
                        format!("track {tid}").into()
                    }
                };
                let mut span = Span::at(nanos(ts), work, self.track(pid, tid, unnamed));
                span.end += nanos(dur.unwrap_or(0.0));
                span.section = args.section;
                span.timing = match (args.untimed, args.shared) {
                    (true, _) => Timing::Missing,
                    (_, true) => Timing::Shared,
                    _ => Timing::Exact,
                };
                self.summary.add(&span);
                (self.each)(span)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Tracks are numbered as they appear, so each reading of a file gives the same ids.
    fn track(&mut self, pid: u64, tid: u64, name: impl FnOnce() -> Text) -> Arc<Track> {
        let id = self.tracks.len() as u64;
        let device = || self.devices.get(&pid).cloned().unwrap_or_default();
        let new = || Arc::new(Track { id, name: name(), device: device() });
        self.tracks.entry((pid, tid)).or_insert_with(new).clone()
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

/// The format has two forms: an array of events, and an object with that array in it.
impl<'de> Visitor<'de> for &mut Reader<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array of events")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut events: A) -> Result<(), A::Error> {
        while let Some(event) = events.next_element()? {
            self.failure = self.take(event).err();
            if self.failure.is_some() {
                return Err(de::Error::custom("the reading was stopped"));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(key) = members.next_key::<Text>()? {
            match key.as_str() {
                "traceEvents" => members.next_value_seed(&mut *self)?,
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing::{Tracks, summed};
    use crate::writer::Writer;

    const VERSION_1: &str = include_str!("../fixtures/trace-1.json");

    fn figures_of(bytes: &[u8]) -> Result<Figures> {
        read_from("t.json", bytes, &mut |_| Ok(()))
    }

    fn sample() -> Vec<Span> {
        let tracks = Tracks::new();
        let odd = "\"a\\b\"\n},{\u{0} é 😀";
        let mut spans: Vec<_> = (0..)
            .zip(CATEGORIES)
            .map(|(i, (kind, _))| {
                let length = if kind == Kind::Memory { 0 } else { 2501 };
                tracks.span(kind, odd, 1001 * i..1001 * i + length, i)
            })
            .collect();
        (spans[0].work.detail, spans[0].section, spans[0].link) = ("8x8".into(), odd.into(), 7);
        (spans[0].timing, spans[1].timing) = (Timing::Missing, Timing::Shared);
        (spans[2].work.detail, spans[5].link) = ("digest".into(), 7);
        spans
    }

    #[test]
    fn what_is_written_is_read_back_and_is_whole_json_after_each_batch() {
        let (folder, spans) = (tempfile::tempdir().unwrap(), sample());
        let path = folder.path().join("t.json");
        let mut writer = Writer::create(&path).unwrap();
        for span in &spans {
            serde_json::from_slice::<serde_json::Value>(&fs::read(&path).unwrap()).unwrap();
            writer.add(span).and_then(|()| writer.flush()).unwrap();
        }
        drop(writer);
        let mut back = Vec::new();
        let figures = read(&path, &mut |span| {
            back.push(span);
            Ok(())
        });
        assert_eq!(figures.unwrap(), summed(&spans));
        let facts = |it: &Span| {
            (it.work.clone(), it.section.clone(), it.start, it.end, it.track.device.clone())
        };
        assert_eq!(Vec::from_iter(back.iter().map(facts)), Vec::from_iter(spans.iter().map(facts)));
        assert_eq!([&back[0].track.name, &back[1].track.name], ["queue 1", "queue 1, lane 2"]);
    }

    #[test]
    fn a_trace_of_version_1_opens() {
        let figures = figures_of(VERSION_1.as_bytes()).unwrap();
        let kinds: Vec<_> = figures.rows.iter().map(|row| row.kind).collect();
        assert!(CATEGORIES[..9].iter().all(|(kind, _)| kinds.contains(kind)), "{kinds:?}");
        let kernel = &figures.rows[0];
        assert_eq!(
            (kernel.name.as_str(), kernel.section.as_str(), kernel.count),
            ("twice", "step", 2)
        );
        assert_eq!(figures.peak_memory, 4096);
    }

    #[test]
    fn it_reads_the_same_however_it_was_saved_again() {
        let value: serde_json::Value = serde_json::from_str(VERSION_1).unwrap();
        let utf16 =
            format!("\u{feff}{VERSION_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let forms: [Vec<u8>; 4] = [
            format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")).into(),
            format!("{value:#}").into(),
            format!(r#"{{"metadata": {{"a": [1]}}, "traceEvents": {value}}}"#).into(),
            utf16,
        ];
        for bytes in forms {
            assert_eq!(figures_of(&bytes).unwrap(), figures_of(VERSION_1.as_bytes()).unwrap());
        }
    }

    #[test]
    fn a_file_that_is_cut_anywhere_after_its_first_event_is_read_as_far_as_it_goes() {
        let (first, last) = (VERSION_1.find("}}").unwrap() + 2, VERSION_1.rfind(']').unwrap());
        let mut accounted = 0;
        for length in (first..=last).step_by(7) {
            let figures = figures_of(&VERSION_1.as_bytes()[..length]).unwrap();
            assert!(
                figures.advice.concat().contains("cut short") && figures.accounted >= accounted
            );
            accounted = figures.accounted;
        }
        assert!(accounted > 0);
    }

    #[test]
    fn each_refusal_names_its_cause() {
        for (text, cause) in [
            (String::new(), "t.json is not a trace in JSON: EOF"),
            ("kernel void k() {}".into(), "not a trace in JSON: expected value at line 1"),
            (r#"[{"ph": "X", "name": "other", "ts": 1}]"#.into(), "not a trace that CLU wrote"),
            (VERSION_1.replace(r#"_trace":1"#, r#"_trace":2"#), "of version 2"),
            (
                VERSION_1.replacen(r#""dur":"#, r#""dur":x"#, 1),
                "t.json is damaged: expected value at line",
            ),
            (VERSION_1.repeat(2), "damaged: trailing characters"),
        ] {
            let error = figures_of(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
