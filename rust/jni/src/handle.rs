//! The table behind the ids that Java holds.
//!
//! An id carries a generation, so a stale one finds nothing however its slot is reused. A call
//! clones the `Arc` that it finds, so a close that races it takes effect when the call ends.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use clu_core::buffer::Buffer;
use clu_core::context::Context;
use clu_core::event::{Event, UserEvent};
use clu_core::fail;
use clu_core::image::{Image, Sampler};
use clu_core::mapping::Mapping;
use clu_core::pinned::Pinned;
use clu_core::program::Program;
use clu_core::queue::Queue;
use jni::JNIEnv;
use jni_toolbox::jni;
use parking_lot::{RwLock, RwLockReadGuard};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::guard::guard;
use crate::kernel::JavaKernel;

static TABLE: LazyLock<RwLock<SlotMap<DefaultKey, Entry>>> = LazyLock::new(RwLock::default);

/// What Java can hold an id of.
pub trait Object: Sized {
    /// What to say when its id is stale.
    const CLOSED: &str;

    fn into_entry(self: Arc<Self>) -> Entry;

    fn of(entry: &Entry) -> Option<&Arc<Self>>;
}

macro_rules! objects {
    ($($name:ident: $closed:literal,)+) => {
        #[derive(Clone)]
        pub enum Entry {
            $($name(Arc<$name>),)+
        }

        $(impl Object for $name {
            const CLOSED: &str = $closed;

            fn into_entry(self: Arc<Self>) -> Entry {
                Entry::$name(self)
            }

            #[inline]
            fn of(entry: &Entry) -> Option<&Arc<Self>> {
                if let Entry::$name(object) = entry { Some(object) } else { None }
            }
        })+
    };
}

objects! {
    Context: "the CLU has been shut down",
    Queue: "the command queue has been closed, or its CLU shut down",
    Program: "the program has been closed",
    JavaKernel: "the kernel has been closed",
    Buffer: "the buffer has been closed",
    Image: "the image has been closed",
    Sampler: "the sampler has been closed",
    Event: "the event has been closed",
    UserEvent: "the event has been closed",
    Mapping: "the mapping has been released",
    Pinned: "the pinned memory has been released",
}

/// The table, held for several lookups. Nothing may wait for the device while it is held.
pub struct Table(RwLockReadGuard<'static, SlotMap<DefaultKey, Entry>>);

impl Table {
    #[inline]
    pub fn read() -> Self {
        Self(TABLE.read())
    }

    #[inline]
    fn entry(&self, id: i64) -> Option<&Entry> {
        self.0.get(key(id))
    }

    #[inline]
    pub fn find<T: Object>(&self, id: i64) -> Option<&Arc<T>> {
        T::of(self.entry(id)?)
    }

    #[inline]
    pub fn get<T: Object>(&self, id: i64) -> Result<&Arc<T>> {
        match self.find(id) {
            Some(object) => Ok(object),
            None => fail!(State, "{}", T::CLOSED),
        }
    }
}

/// Registers `object`, and returns its id, which is never 0.
pub fn insert<T: Object>(object: Arc<T>) -> i64 {
    TABLE.write().insert(object.into_entry()).data().as_ffi() as i64
}

#[inline]
pub fn get<T: Object>(id: i64) -> Result<Arc<T>> {
    Table::read().get(id).cloned()
}

#[inline]
fn key(id: i64) -> DefaultKey {
    KeyData::from_ffi(id as u64).into()
}

#[jni(package = "dev.clu", class = "Handle")]
fn release<'local>(env: &mut JNIEnv<'local>, id: i64) {
    guard(env, |_| {
        // Dropping may wait for the device, so it comes after the lock is gone.
        let entry = TABLE.write().remove(key(id));
        drop(entry);
        Ok(())
    })
}

#[jni(package = "dev.clu", class = "Handle")]
fn raw<'local>(env: &mut JNIEnv<'local>, id: i64) -> i64 {
    guard(env, |_| {
        let entry = Table::read().entry(id).cloned();
        let raw = match entry {
            Some(Entry::Context(context)) => context.raw(),
            Some(Entry::Queue(queue)) => queue.raw(),
            Some(Entry::Program(program)) => program.executable()?.raw(),
            Some(Entry::JavaKernel(kernel)) => kernel.kernel.expose(),
            Some(Entry::Buffer(buffer)) => buffer.raw(),
            Some(Entry::Image(image)) => image.memory().raw(),
            Some(Entry::Sampler(sampler)) => sampler.raw(),
            Some(Entry::Event(event)) => event.raw()?,
            Some(Entry::UserEvent(user)) => user.event().raw()?,
            Some(Entry::Mapping(_) | Entry::Pinned(_)) | None => {
                fail!(State, "the object has been closed")
            }
        };
        Ok(raw.expose_provenance() as i64)
    })
}
