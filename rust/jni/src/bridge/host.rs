//! Java arrays and direct buffers as the host's side of a transfer.

use std::ops::Range;
use std::ptr;

use anyhow::{Context, Result, ensure};
use clu_core::memory::{Direction, FixedMemory, HostMemory, Loan};
use jni::objects::{GlobalRef, JByteArray, JObject};
use jni::{JNIEnv, JavaVM};

use super::array::JavaArray;
use super::objects::opaque;

opaque! {
    /// An array of numbers, or a direct NIO buffer in the native byte order.
    HostObject = "Ljava/lang/Object;"
}

/// Returns the direction of a transfer that Java calls a read or a write.
pub fn direction(is_read: bool) -> Direction {
    if is_read { Direction::ToHost } else { Direction::ToDevice }
}

/// Some bytes of a Java object, which have been found to be inside it.
pub struct Span<'j> {
    object: JObject<'j>,
    range: Range<usize>,
    /// The bytes in one of the object's elements.
    width: usize,
    /// The first byte, if the object is a direct buffer.
    address: Option<*mut u8>,
}

impl<'j> Span<'j> {
    pub fn new(
        env: &JNIEnv,
        HostObject(object): HostObject<'j>,
        is_direct: bool,
        width: u32,
        range: Range<usize>,
    ) -> Result<Self> {
        ensure!(!object.is_null(), "the host's memory is null");
        // JNI answers for every kind of direct buffer, and counts the capacity in elements.
        let (length, address) = if is_direct {
            let address = env.get_direct_buffer_address((&object).into())?;
            (
                env.get_direct_buffer_capacity((&object).into())?,
                Some(address.wrapping_add(range.start)),
            )
        } else {
            (env.get_array_length(<&JByteArray>::from(&object))? as usize, None)
        };
        let width = width as usize;
        ensure!(range.end <= length * width, "the range is outside the host's memory");
        Ok(Self { object, range, width, address })
    }

    /// Gives the bytes to a blocking `transfer`.
    pub fn lend<T>(
        self,
        env: &JNIEnv,
        transfer: impl FnOnce(&mut dyn HostMemory) -> Result<T>,
    ) -> Result<T> {
        match self.fixed() {
            // SAFETY: the bytes are inside the buffer, which the reference keeps alive.
            Some(bytes) => transfer(&mut unsafe { &mut *bytes }),
            None => {
                // SAFETY: the object is an array of this width that holds the range.
                transfer(&mut unsafe { JavaArray::new(env, &self.object, self.width, self.range) })
            }
        }
    }

    /// Keeps the object from the collector, for a transfer that runs later and on any thread.
    pub fn into_loan(self, env: &JNIEnv) -> Result<Loan> {
        let owner = Owner { vm: env.get_java_vm()?, object: env.new_global_ref(&self.object)? };
        if let Some(bytes) = self.fixed() {
            // SAFETY: the global reference keeps the buffer, and with it the bytes.
            return Ok(Loan::Fixed(unsafe { FixedMemory::new(bytes, owner) }));
        }
        let Self { range, width, .. } = self;
        Ok(Loan::Movable(
            range.len(),
            Box::new(move |transfer| {
                let env = owner.attach()?;
                // SAFETY: the object is an array of this width that holds the range.
                transfer(&mut unsafe { JavaArray::new(&env, &owner.object, width, range) })
            }),
        ))
    }

    fn fixed(&self) -> Option<*mut [u8]> {
        self.address.map(|start| ptr::slice_from_raw_parts_mut(start, self.range.len()))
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
