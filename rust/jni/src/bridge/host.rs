//! The host's side of a transfer, as Java's `HostSpan` describes it.

use std::ops::Range;
use std::ptr;

use anyhow::{Context, Result, ensure};
use clu_core::memory::{Direction, FixedMemory, HostMemory, Loan};
use jni::objects::{GlobalRef, JByteArray, JObject};
use jni::{JNIEnv, JavaVM};

use super::array::JavaArray;
use super::copier::JavaCopier;
use super::objects::{JavaEnum, java_enum, opaque};

opaque! {
    /// An object of one of the [`Kind`]s.
    HostObject = "Ljava/lang/Object;"
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Array,
    Direct,
    Address,
    Copier,
}

java_enum!(Kind = "internal/HostSpan$Kind" { Array, Direct, Address, Copier });

/// Returns the direction of a transfer that Java calls a read or a write.
pub fn direction(is_read: bool) -> Direction {
    if is_read { Direction::ToHost } else { Direction::ToDevice }
}

/// Some bytes of a Java object, which have been found to be inside it.
pub struct Span<'j> {
    object: JObject<'j>,
    place: Place,
}

enum Place {
    /// These bytes of an array whose elements have this width.
    Array(usize, Range<usize>),
    /// Memory that the object keeps in place.
    Fixed(*mut [u8]),
    /// This many bytes that the object copies.
    Copier(usize),
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for Place {}

impl<'j> Span<'j> {
    /// `kind` is an ordinal, which is quicker to pass than its constant.
    pub fn new(
        env: &JNIEnv,
        HostObject(object): HostObject<'j>,
        kind: i32,
        width: u32,
        range: Range<usize>,
    ) -> Result<Self> {
        ensure!(!object.is_null(), "the host's memory is null");
        let (width, size) = (width as usize, range.len());
        let fixed = |start| Place::Fixed(ptr::slice_from_raw_parts_mut(start, size));
        let (end, place) = match Kind::from_ordinal(kind)? {
            Kind::Array => {
                let length = env.get_array_length(<&JByteArray>::from(&object))? as usize;
                (length * width, Place::Array(width, range.clone()))
            }
            // JNI answers for every kind of direct buffer, and counts the capacity in elements.
            Kind::Direct => (
                env.get_direct_buffer_capacity((&object).into())? * width,
                fixed(env.get_direct_buffer_address((&object).into())?.wrapping_add(range.start)),
            ),
            Kind::Address => (range.end, fixed(ptr::with_exposed_provenance_mut(range.start))),
            Kind::Copier => (range.end, Place::Copier(size)),
        };
        ensure!(range.end <= end, "the range is outside the host's memory");
        Ok(Self { object, place })
    }

    /// Takes the first `size` bytes of an array.
    pub fn of_array(env: &JNIEnv, array: HostObject<'j>, width: u32, size: usize) -> Result<Self> {
        Self::new(env, array, Kind::Array as i32, width, 0..size)
    }

    /// Gives the bytes to a blocking `transfer`.
    pub fn lend<T>(
        self,
        env: &JNIEnv,
        transfer: impl FnOnce(&mut dyn HostMemory) -> Result<T>,
    ) -> Result<T> {
        // SAFETY: the place was found in this object.
        unsafe { self.place.lend(env, &self.object, transfer) }
    }

    /// Keeps the object from the collector, for a transfer that runs later and on any thread.
    pub fn into_loan(self, env: &JNIEnv) -> Result<Loan> {
        let owner = Owner { vm: env.get_java_vm()?, object: env.new_global_ref(&self.object)? };
        let (place, size) = match self.place {
            Place::Fixed(bytes) => {
                // SAFETY: the global reference keeps the object, and with it the bytes.
                return Ok(Loan::Fixed(unsafe { FixedMemory::new(bytes, owner) }));
            }
            Place::Array(width, range) => (Place::Array(width, range.clone()), range.len()),
            Place::Copier(size) => (Place::Copier(size), size),
        };
        Ok(Loan::Movable(
            size,
            // SAFETY: the place was found in this object.
            Box::new(move |transfer| unsafe {
                place.lend(&owner.attach()?, &owner.object, transfer)
            }),
        ))
    }
}

impl Place {
    /// # Safety
    /// [`Span::new`] has found this place in `object`.
    unsafe fn lend<T>(
        self,
        env: &JNIEnv,
        object: &JObject,
        transfer: impl FnOnce(&mut dyn HostMemory) -> Result<T>,
    ) -> Result<T> {
        // SAFETY: the caller's promise, and the reference keeps the object alive.
        unsafe {
            match self {
                Self::Array(width, range) => {
                    transfer(&mut JavaArray::new(env, object, width, range))
                }
                Self::Fixed(bytes) => transfer(&mut &mut *bytes),
                Self::Copier(size) => transfer(&mut JavaCopier { env, copier: object, size }),
            }
        }
    }
}

/// A global reference that is used and dropped on the core's threads.
struct Owner {
    vm: JavaVM,
    object: GlobalRef,
}

impl Owner {
    /// The thread stays attached until it ends, and as a daemon doesn't keep the JVM from exiting.
    fn attach(&self) -> Result<JNIEnv<'_>> {
        self.vm
            .attach_current_thread_as_daemon()
            .context("can't reach the JVM from a queue's thread")
    }
}

impl Drop for Owner {
    /// Otherwise dropping the reference would attach and detach the thread each time.
    fn drop(&mut self) {
        let _ = self.attach();
    }
}
