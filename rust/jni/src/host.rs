//! Java arrays and direct buffers as the host's side of a transfer.

use std::ops::Range;
use std::{ptr, slice};

use anyhow::{Context, Result, ensure};
use clu_core::transfer::Host;
use jni::JNIEnv;
use jni::objects::JObject;
use jni::sys::{JNI_ABORT, jarray};

use crate::convert::unsigned;

/// Gives `transfer` bytes `from..from + size` of `object`: a primitive array whose elements are
/// `width` bytes each, or a direct NIO buffer of such elements.
pub fn with_host<T>(
    env: &JNIEnv,
    object: &JObject,
    kind: Kind,
    from: i64,
    size: i64,
    transfer: impl FnOnce(&mut dyn Host) -> Result<T>,
) -> Result<T> {
    let range = unsigned(from)?..unsigned(from)? + unsigned(size)?;
    ensure!(!object.is_null(), "the host's memory is null");
    if kind.is_direct {
        // JNI answers these for every kind of direct buffer, and counts the capacity in elements.
        let (address, length) = (
            env.get_direct_buffer_address(object.into())?,
            env.get_direct_buffer_capacity(object.into())?,
        );
        ensure!(range.end <= length * kind.width, "the range is outside the NIO buffer");
        // SAFETY: the range is inside the buffer, which the local reference keeps alive.
        transfer(&mut unsafe { slice::from_raw_parts_mut(address.add(range.start), range.len()) })
    } else {
        let length = env.get_array_length(<&jni::objects::JByteArray>::from(object))?;
        ensure!(range.end <= unsigned(length)? * kind.width, "the range is outside the array");
        transfer(&mut Array { env, array: object.as_raw(), range, is_written: kind.is_written })
    }
}

#[derive(Clone, Copy)]
pub struct Kind {
    pub is_direct: bool,
    pub is_written: bool,
    pub width: usize,
}

struct Array<'a, 'j> {
    env: &'a JNIEnv<'j>,
    array: jarray,
    range: Range<usize>,
    is_written: bool,
}

impl Host for Array<'_, '_> {
    fn size(&self) -> usize {
        self.range.len()
    }

    fn fixed(&mut self) -> Option<&mut [u8]> {
        None
    }

    /// The `jni` crate's own critical section is typed by element; this one serves all arrays.
    fn pin(&mut self, copy: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        struct Pinned<F: FnMut()>(F);
        impl<F: FnMut()> Drop for Pinned<F> {
            fn drop(&mut self) {
                self.0();
            }
        }
        let env = self.env.get_raw();
        // SAFETY: `env` is this thread's and `array` is a primitive array that holds the range. No JNI
        // call comes before the release, which happens even if `copy` panics.
        unsafe {
            let functions =
                (**env).GetPrimitiveArrayCritical.zip((**env).ReleasePrimitiveArrayCritical);
            let (get, release) = functions.context("the JVM has no critical sections")?;
            let elements = get(env, self.array, ptr::null_mut());
            ensure!(!elements.is_null(), "the JVM can't pin the array");
            let _pinned = Pinned(|| {
                release(env, self.array, elements, if self.is_written { 0 } else { JNI_ABORT })
            });
            copy(slice::from_raw_parts_mut(
                elements.cast::<u8>().add(self.range.start),
                self.range.len(),
            ));
        }
        Ok(())
    }
}
