//! Gives Java the spans of traces, and traces the names of Java's threads.

use std::sync::OnceLock;

use anyhow::Result;
use clu_core::trace::{self, Kind, Span};
use clu_jni_macros::to_java;
use indexmap::IndexSet;
use jni::{JNIEnv, JavaVM};

use super::FromObject;
use super::objects::java_enum;

java_enum!(Kind = "CLSpan$Kind" {
    Kernel, Transfer, Build, CacheHit, Allocation, Call, Wait, Setup, Section, Memory,
});

/// Many spans in two arrays, since making an object through JNI costs more than a small launch.
#[to_java("SpanBatch")]
pub struct SpanBatch {
    /// Ten for each span, in the order of `CLSpan`'s components. A text is its index in `texts`.
    numbers: Vec<i64>,
    texts: Vec<String>,
}

impl SpanBatch {
    pub fn of(spans: &[Span]) -> Self {
        let (mut numbers, mut texts) = (Vec::new(), IndexSet::new());
        for span @ Span { work, track, section, start, .. } in spans {
            numbers.push(work.kind as i64);
            let own = [&work.name, &work.detail, section, &track.device, &track.name];
            numbers.extend(own.map(|text| texts.insert_full(text).0 as i64));
            numbers
                .extend([track.id, *start, span.nanos(), work.bytes].map(|number| number as i64));
        }
        Self { numbers, texts: texts.into_iter().map(ToString::to_string).collect() }
    }
}

/// Has traces call Java's threads by their own names.
pub fn name_threads(env: &JNIEnv) -> Result<()> {
    static VM: OnceLock<JavaVM> = OnceLock::new();
    let vm = env.get_java_vm()?;
    VM.get_or_init(|| vm);
    trace::name_threads_with(|| {
        let mut env = VM.get()?.get_env().ok()?;
        if env.exception_check().unwrap_or(true) {
            return None;
        }
        env.with_local_frame(4, current_name).inspect_err(|_| drop(env.exception_clear())).ok()
    });
    Ok(())
}

fn current_name(env: &mut JNIEnv) -> Result<String> {
    let thread =
        env.call_static_method("java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", &[])?;
    let name = env.call_method(thread.l()?, "getName", "()Ljava/lang/String;", &[])?.l()?;
    String::from_object(env, &name)
}
