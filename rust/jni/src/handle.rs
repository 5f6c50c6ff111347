//! The table behind the ids that Java holds.
//!
//! An id carries a generation, so a stale one finds nothing however its slot is reused. A call
//! clones the `Arc` that it finds, so a close that races it takes effect when the call ends.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use clu_core::buffer::Buffer;
use clu_core::context::Context;
use clu_core::fail;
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
}

/// The table, held for several lookups. Nothing may wait for the device while it is held.
pub struct Table(RwLockReadGuard<'static, SlotMap<DefaultKey, Entry>>);

impl Table {
    #[inline]
    pub fn read() -> Self {
        Self(TABLE.read())
    }

    #[inline]
    pub fn find<T: Object>(&self, id: i64) -> Option<&Arc<T>> {
        T::of(self.0.get(key(id))?)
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
