//! Host memory that only Java code can copy, such as records, or a segment whose arena may close.

use anyhow::Result;
use clu_core::fail;
use clu_core::memory::{Direction, HostMemory};
use jni::JNIEnv;
use jni::objects::JObject;

use super::FromJava;
use super::objects::{FRAME_SIZE, callback};

callback!(
    EXCHANGE = "internal/HostCopier",
    "exchange",
    "(ZJLjava/nio/ByteBuffer;)Ljava/lang/String;"
);

/// The most that Java is given at a time. Closing an arena waits for the copy that is under way.
const PART_SIZE: usize = 16 << 20;

/// A `HostCopier`, which is lent each piece of a transfer as a `ByteBuffer`.
pub struct JavaCopier<'a> {
    pub env: &'a JNIEnv<'a>,
    pub copier: &'a JObject<'a>,
    pub size: usize,
}

impl HostMemory for JavaCopier<'_> {
    fn size(&self) -> usize {
        self.size
    }

    fn uses_copy_threads(&self) -> bool {
        false
    }

    fn fixed(&mut self) -> Option<&mut [u8]> {
        None
    }

    fn exchange(&mut self, direction: Direction, at: usize, piece: &mut [u8]) -> Result<()> {
        // SAFETY: the references that the clone makes end with their frame.
        let mut env = unsafe { self.env.unsafe_clone() };
        for (at, part) in (at..).step_by(PART_SIZE).zip(piece.chunks_mut(PART_SIZE)) {
            let failure = env.with_local_frame(FRAME_SIZE, |env| {
                // SAFETY: a copier doesn't keep the buffer.
                let bytes = unsafe { env.new_direct_byte_buffer(part.as_mut_ptr(), part.len()) }?;
                let is_read = direction == Direction::ToHost;
                let arguments = [is_read.into(), (at as i64).into(), (&bytes).into()];
                let failure = EXCHANGE.call(env, self.copier, &arguments)?.l()?;
                <Option<String>>::from_java(env, failure)
            })?;
            if let Some(message) = failure {
                fail!(State, "{message}");
            }
        }
        Ok(())
    }
}
