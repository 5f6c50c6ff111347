//! Natives of `CLMapping`, `CLPinnedMemory` and `NativeMemory`: native memory behind a `ByteBuffer`.

use std::sync::Arc;

use anyhow::{Result, bail};
use clu_core::memory::{Access, Buffer, Mapping, PinnedMemory};
use clu_core::queue::Queue;
use clu_jni_macros::native;
use jni::JNIEnv;
use jni::objects::JObject;

use crate::bridge::ToObject;
use crate::bridge::handle::Entry;

#[native("CLMapping")]
fn open(buffer: Arc<Buffer>, offset: usize, size: usize, access: Access) -> Result<Arc<Mapping>> {
    Mapping::open(&buffer, offset, size, access).map(Arc::new)
}

#[native("CLMapping")]
fn unmap(mapping: Arc<Mapping>) -> Result<()> {
    mapping.close()
}

#[native("CLMapping")]
fn first_byte(mapping: Arc<Mapping>) -> Result<u64> {
    Ok(mapping.start().expose_provenance() as u64)
}

#[native("CLPinnedMemory")]
fn allocate(queue: Arc<Queue>, size: usize) -> Result<Arc<PinnedMemory>> {
    PinnedMemory::zeroed(&queue, size).map(Arc::new)
}

#[native("CLPinnedMemory")]
fn discard(memory: Arc<PinnedMemory>) -> Result<()> {
    memory.close();
    Ok(())
}

/// A direct `ByteBuffer`, by its first byte and its size.
struct View(*mut u8, usize);

impl ToObject for View {
    fn class() -> String {
        "java/nio/ByteBuffer".into()
    }

    fn to_object<'j>(self, env: &mut JNIEnv<'j>) -> Result<JObject<'j>> {
        // SAFETY: Java passes the size that it asked for, and releases the memory's id only once
        // the buffer is unreachable.
        Ok(unsafe { env.new_direct_byte_buffer(self.0, self.1) }?.into())
    }
}

#[native("internal.NativeMemory")]
fn view(memory: Entry, size: usize) -> Result<View> {
    match memory {
        Entry::Mapping(mapping) => Ok(View(mapping.start(), size)),
        Entry::PinnedMemory(pinned) => Ok(View(pinned.start(), size)),
        _ => bail!("only a mapping or pinned memory has a view"),
    }
}
