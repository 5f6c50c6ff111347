//! Java arrays and direct buffers as the host's side of a transfer.

use std::ops::Range;
use std::{ptr, slice};

use anyhow::{Context, Result, ensure};
use clu_core::command::Lender;
use clu_core::transfer::{Direction, Host};
use jni::JNIEnv;
use jni::objects::{JByteArray, JObject};
use jni::sys::{JNI_ABORT, jarray};

use crate::convert::unsigned;

/// Which bytes of a Java object take part, and how.
#[derive(Clone)]
pub struct Span {
    pub direction: Direction,
    is_direct: bool,
    /// The bytes in one of the object's elements.
    width: usize,
    range: Range<usize>,
}

impl Span {
    pub fn new(is_read: bool, is_direct: bool, width: i32, from: i64, size: i64) -> Result<Self> {
        let direction = if is_read { Direction::ToHost } else { Direction::ToDevice };
        Ok(Self {
            direction,
            is_direct,
            width: unsigned(width)?,
            range: unsigned(from)?..unsigned(from)? + unsigned(size)?,
        })
    }

    /// Gives `transfer` these bytes of `object`, which is a primitive array or a direct NIO buffer.
    pub fn lend<T>(
        &self,
        env: &JNIEnv,
        object: &JObject,
        transfer: impl FnOnce(&mut dyn Host) -> Result<T>,
    ) -> Result<T> {
        ensure!(!object.is_null(), "the host's memory is null");
        if self.is_direct {
            // JNI answers these for every kind of direct buffer, and counts the capacity in elements.
            let (address, length) = (
                env.get_direct_buffer_address(object.into())?,
                env.get_direct_buffer_capacity(object.into())?,
            );
            ensure!(self.range.end <= length * self.width, "the range is outside the NIO buffer");
            // SAFETY: the range is inside the buffer, which the reference keeps alive.
            transfer(&mut unsafe {
                slice::from_raw_parts_mut(address.add(self.range.start), self.range.len())
            })
        } else {
            let length = env.get_array_length(<&JByteArray>::from(object))?;
            ensure!(
                self.range.end <= unsigned(length)? * self.width,
                "the range is outside the array"
            );
            transfer(&mut Array { env, array: object.as_raw(), span: self })
        }
    }

    /// Does [`Self::lend`] later, on any thread. Until then `object` is kept from the collector.
    pub fn lend_later(self, env: &JNIEnv, object: &JObject) -> Result<Lender> {
        let (vm, object) = (env.get_java_vm()?, env.new_global_ref(object)?);
        Ok(Box::new(move |transfer| {
            self.lend(&vm.attach_current_thread_as_daemon()?, &object, transfer)
        }))
    }
}

struct Array<'a, 'j> {
    env: &'a JNIEnv<'j>,
    array: jarray,
    span: &'a Span,
}

impl Host for Array<'_, '_> {
    fn size(&self) -> usize {
        self.span.range.len()
    }

    fn fixed(&mut self) -> Option<&mut [u8]> {
        None
    }

    /// The `jni` crate's own critical section is typed by element; this one serves all arrays.
    fn pin(&mut self, copy: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        struct OnDrop<F: FnMut()>(F);
        impl<F: FnMut()> Drop for OnDrop<F> {
            fn drop(&mut self) {
                self.0();
            }
        }
        let (env, range) = (self.env.get_raw(), &self.span.range);
        let mode = if self.span.direction == Direction::ToHost { 0 } else { JNI_ABORT };
        // SAFETY: `env` is this thread's and `array` is a primitive array that holds the range. No JNI
        // call comes before the release, which happens even if `copy` panics.
        unsafe {
            let functions =
                (**env).GetPrimitiveArrayCritical.zip((**env).ReleasePrimitiveArrayCritical);
            let (get, release) = functions.context("the JVM has no critical sections")?;
            let elements = get(env, self.array, ptr::null_mut());
            ensure!(!elements.is_null(), "the JVM can't pin the array");
            let _release = OnDrop(|| release(env, self.array, elements, mode));
            copy(slice::from_raw_parts_mut(elements.cast::<u8>().add(range.start), range.len()));
        }
        Ok(())
    }
}
