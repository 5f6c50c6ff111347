//! The events of Chrome's trace format, as far as CLU uses them. docs/tracing.md describes a file.

use clu_core::trace::{Kind, Text};
use serde::{Deserialize, Serialize};

/// The version of CLU's use of the format. Users keep traces, so every one must stay readable.
pub(crate) const VERSION: u32 = 1;

/// The process that stands for the host. Each device has one of its own.
pub(crate) const HOST: u64 = 1;

/// The category of each kind of span, in the order of the kinds.
pub(crate) const CATEGORIES: [(Kind, &str); 10] = [
    (Kind::Kernel, "kernel"),
    (Kind::Transfer, "transfer"),
    (Kind::Build, "build"),
    (Kind::CacheHit, "cache-hit"),
    (Kind::Allocation, "allocation"),
    (Kind::Call, "call"),
    (Kind::Wait, "wait"),
    (Kind::Setup, "setup"),
    (Kind::Section, "section"),
    (Kind::Memory, "memory"),
];

/// The names of the metadata that a file has.
pub(crate) const PROCESS_NAME: &str = "process_name";
pub(crate) const THREAD_NAME: &str = "thread_name";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Phase {
    #[serde(rename = "M")]
    Metadata,
    #[serde(rename = "X")]
    Complete,
    #[serde(rename = "C")]
    Counter,
    #[serde(rename = "s")]
    ArrowStart,
    #[serde(rename = "f")]
    ArrowEnd,
    /// CLU's only instant is the end of a trace.
    #[serde(rename = "i")]
    Instant,
    #[default]
    #[serde(other)]
    Unknown,
}

/// One element of the file's array. Times are in microseconds.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Event {
    pub(crate) ph: Phase,
    /// A span's kind.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) cat: Text,
    pub(crate) name: Text,
    pub(crate) pid: u64,
    pub(crate) tid: u64,
    pub(crate) ts: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) dur: Option<f64>,
    /// What the two ends of an arrow share.
    #[serde(skip_serializing_if = "is_default", skip_deserializing)]
    pub(crate) id: u64,
    /// `e` at an arrow's end, which then points at the span around it.
    #[serde(skip_serializing_if = "is_default", skip_deserializing)]
    pub(crate) bp: &'static str,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) args: Arguments,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Arguments {
    /// The name that metadata gives to a process or a thread.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<Text>,
    /// [`VERSION`], in the host's metadata.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) clu_trace: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bytes: Option<u64>,
    /// A kernel's detail.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) range: Text,
    /// Any other span's.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) detail: Text,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) section: Text,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) untimed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) shared: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn micros(nanos: u64) -> f64 {
    nanos as f64 / 1000.0
}

/// A negative time becomes 0.
pub(crate) fn nanos(micros: f64) -> u64 {
    ((micros * 1000.0).round() as u64).min(i64::MAX as u64 / 2)
}
