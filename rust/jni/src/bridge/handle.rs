//! The table behind the ids that Java holds.
//!
//! An id carries a generation, so a stale one finds nothing however its slot is reused. Java keeps
//! each id in a `Handle`, and releases it when that is closed or collected. Natives are given the
//! `Handle` itself, which JNI keeps alive until the id has been looked up. A lookup clones the `Arc`
//! that it finds, so a close that races a call takes effect when the call ends.

use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use anyhow::{Context as _, Result};
use clu_core::context::Context;
use clu_core::device::Device;
use clu_core::fail;
use clu_core::kernel::Kernel;
use clu_core::memory::{Buffer, Image, Mapping, PinnedMemory, Sampler, SharedArena};
use clu_core::program::{ObjectCode, Program, SharedBuilds};
use clu_core::queue::{Event, Queue, UserEvent};
use clu_core::sync::{Rank, ReadGuard, RwLock};
use clu_core::trace::{Section, Timer};
use clu_trace::Recording;
use jni::JNIEnv;
use jni::objects::JObject;
use jni::sys::_jfieldID;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::{FromObject, ToJava, manifest};

const HANDLE_CLASS: &str = "dev/clu/internal/Handle";

static TABLE: LazyLock<RwLock<SlotMap<DefaultKey, Entry>>> =
    LazyLock::new(|| RwLock::new(Rank::Leaf, SlotMap::new()));

/// The field `Handle.id`.
static ID_FIELD: AtomicPtr<_jfieldID> = AtomicPtr::new(std::ptr::null_mut());
inventory::submit!(manifest::Line(|| manifest::field(HANDLE_CLASS, "id", "J")));

/// A context, with the builds that its kernels share.
pub struct OpenContext {
    pub context: Arc<Context>,
    pub builds: SharedBuilds,
}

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
    Device: "the device has been released",
    OpenContext: "the CLU has been shut down",
    Queue: "the command queue has been closed, or its CLU shut down",
    Program: "the program has been closed",
    ObjectCode: "the object code has been closed",
    Kernel: "the kernel has been closed",
    Buffer: "the buffer has been closed",
    SharedArena: "the arena has been closed",
    Image: "the image has been closed",
    Sampler: "the sampler has been closed",
    Event: "the event has been closed",
    UserEvent: "the event has been closed",
    Mapping: "the mapping has been released",
    PinnedMemory: "the pinned memory has been released",
    Recording: "the trace has been closed",
    Timer: "the timer has been stopped",
    Section: "the section has been closed",
}

/// Finds `Handle`'s field. This must be done before any handle is passed, and again if the library
/// comes to serve another class loader.
pub fn bind(env: &mut JNIEnv) -> Result<()> {
    ID_FIELD.store(env.get_field_id(HANDLE_CLASS, "id", "J")?.into_raw(), Relaxed);
    Ok(())
}

/// Registers `object`, and returns its id, which is never 0.
pub fn insert<T: Object>(object: Arc<T>) -> i64 {
    TABLE.write().insert(object.into_entry()).data().as_ffi() as i64
}

/// The table, locked for a run of lookups.
pub struct Table(ReadGuard<'static, SlotMap<DefaultKey, Entry>>);

impl Table {
    #[inline]
    pub fn read() -> Self {
        Self(TABLE.read())
    }

    #[inline]
    pub fn find(&self, id: i64) -> Option<&Entry> {
        self.0.get(key(id))
    }
}

fn find(id: i64) -> Option<Entry> {
    Table::read().find(id).cloned()
}

#[inline]
fn get<T: Object>(id: i64) -> Result<Arc<T>> {
    match Table::read().find(id).and_then(T::of) {
        Some(object) => Ok(object.clone()),
        None => fail!(State, "{}", T::CLOSED),
    }
}

/// Takes an object out of the table. The caller drops it, with the table unlocked.
pub fn remove(id: i64) -> Option<Entry> {
    TABLE.write().remove(key(id))
}

#[inline]
fn key(id: i64) -> DefaultKey {
    KeyData::from_ffi(id as u64).into()
}

#[inline]
fn id_in(env: &mut JNIEnv, handle: &JObject) -> Result<i64> {
    let raw = env.get_raw();
    // SAFETY: Java calls `bind` before it makes a handle, and `from_object` is never given null.
    // Reading a field can't throw, so this skips the check that the `jni` crate would make.
    unsafe {
        let read = (**raw).GetLongField.context("GetLongField")?;
        Ok(read(raw, handle.as_raw(), ID_FIELD.load(Relaxed)))
    }
}

impl<T: Object> FromObject for Arc<T> {
    fn class() -> String {
        HANDLE_CLASS.into()
    }

    #[inline]
    fn from_object(env: &mut JNIEnv, handle: &JObject) -> Result<Self> {
        get(id_in(env, handle)?)
    }
}

impl<'j, T: Object> ToJava<'j> for Arc<T> {
    type Raw = i64;

    fn descriptor() -> String {
        "J".into()
    }

    fn to_java(self, _: &mut JNIEnv<'j>) -> Result<i64> {
        Ok(insert(self))
    }
}

/// A handle of any kind of object.
impl FromObject for Entry {
    fn class() -> String {
        HANDLE_CLASS.into()
    }

    fn from_object(env: &mut JNIEnv, handle: &JObject) -> Result<Self> {
        match find(id_in(env, handle)?) {
            Some(entry) => Ok(entry),
            None => fail!(State, "the object has been closed"),
        }
    }
}

/// The event behind the handle of a command's event or of a user event.
pub struct AnyEvent(pub Arc<Event>);

impl FromObject for AnyEvent {
    fn class() -> String {
        HANDLE_CLASS.into()
    }

    fn from_object(env: &mut JNIEnv, handle: &JObject) -> Result<Self> {
        match find(id_in(env, handle)?) {
            Some(Entry::Event(event)) => Ok(Self(event)),
            Some(Entry::UserEvent(user)) => Ok(Self(user.event().clone())),
            _ => fail!(State, "{}", Event::CLOSED),
        }
    }
}

/// The events that a command waits for.
pub struct Events(pub Vec<Arc<Event>>);

impl FromObject for Events {
    fn class() -> String {
        <Vec<AnyEvent>>::class()
    }

    fn from_object(env: &mut JNIEnv, array: &JObject) -> Result<Self> {
        Ok(Self(<Vec<AnyEvent>>::from_object(env, array)?.into_iter().map(|each| each.0).collect()))
    }
}
