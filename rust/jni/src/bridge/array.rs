//! Copies between a Java array and native memory.
//!
//! The fast way is a *critical section*, in which JNI lends the array's own memory and any number
//! of threads can copy. But a JVM may lend a copy instead, as HotSpot does under `-Xcheck:jni`.
//! Writing that copy back would undo what other threads did to other parts of the array meanwhile,
//! so on such a JVM the array's regions are copied by JNI itself.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{ptr, slice};

use anyhow::{Context, Result, bail, ensure};
use clu_core::memory::{Direction, HostMemory};
use jni::JNIEnv;
use jni::objects::JObject;
use jni::sys::{self, JNI_ABORT};

static LENDS_IN_PLACE: AtomicBool = AtomicBool::new(false);

/// Finds out whether this JVM lends arrays in place: then two loans of one array are one address.
pub fn probe(env: &JNIEnv) -> Result<()> {
    let array = JObject::from(env.new_byte_array(1)?);
    // SAFETY: it is a primitive array, and nothing but another critical section comes between.
    let sections = unsafe {
        [Critical::enter(env, &array, JNI_ABORT)?, Critical::enter(env, &array, JNI_ABORT)?]
    };
    LENDS_IN_PLACE.store(sections[0].elements == sections[1].elements, Relaxed);
    Ok(())
}

/// Some bytes of a primitive array.
pub struct JavaArray<'a> {
    env: &'a JNIEnv<'a>,
    array: &'a JObject<'a>,
    width: usize,
    range: Range<usize>,
}

impl<'a> JavaArray<'a> {
    /// # Safety
    /// `array` is an array of numbers of `width` bytes, and `range` is a run of whole ones in it.
    pub unsafe fn new(
        env: &'a JNIEnv<'a>,
        array: &'a JObject<'a>,
        width: usize,
        range: Range<usize>,
    ) -> Self {
        Self { env, array, width, range }
    }

    /// JNI has a pair of functions for each type of element, and checks that the right one is used.
    fn copy_region(&self, direction: Direction, start: usize, piece: &mut [u8]) -> Result<()> {
        // SAFETY: the clone makes no reference that outlives this call.
        let (mut env, array) = (unsafe { self.env.unsafe_clone() }, self.array.as_raw());
        let (first, count) = ((start / self.width) as i32, (piece.len() / self.width) as i32);
        macro_rules! copy_if {
            ($($class:literal => $get:ident, $set:ident;)+) => {$(
                let class = env.find_class($class)?;
                if env.is_instance_of(self.array, env.auto_local(class))? {
                    let (raw, piece) = (env.get_raw(), piece.as_mut_ptr().cast());
                    // SAFETY: the function is for the array's type, and both hold `count` elements.
                    unsafe {
                        match direction {
                            Direction::ToHost => (**raw).$set.context($class)?(raw, array, first, count, piece),
                            Direction::ToDevice => (**raw).$get.context($class)?(raw, array, first, count, piece),
                        }
                    }
                    ensure!(!env.exception_check()?, "the range is outside the array");
                    return Ok(());
                }
            )+};
        }
        copy_if! {
            "[F" => GetFloatArrayRegion, SetFloatArrayRegion;
            "[I" => GetIntArrayRegion, SetIntArrayRegion;
            "[B" => GetByteArrayRegion, SetByteArrayRegion;
            "[D" => GetDoubleArrayRegion, SetDoubleArrayRegion;
            "[J" => GetLongArrayRegion, SetLongArrayRegion;
            "[S" => GetShortArrayRegion, SetShortArrayRegion;
            "[C" => GetCharArrayRegion, SetCharArrayRegion;
        }
        bail!("the host's memory is not an array of numbers")
    }
}

impl HostMemory for JavaArray<'_> {
    fn size(&self) -> usize {
        self.range.len()
    }

    fn uses_copy_threads(&self) -> bool {
        LENDS_IN_PLACE.load(Relaxed)
    }

    fn fixed(&mut self) -> Option<&mut [u8]> {
        None
    }

    fn exchange(&mut self, direction: Direction, at: usize, piece: &mut [u8]) -> Result<()> {
        if !LENDS_IN_PLACE.load(Relaxed) {
            return self.copy_region(direction, self.range.start + at, piece);
        }
        let mode = if direction == Direction::ToHost { 0 } else { JNI_ABORT };
        // SAFETY: the array holds the range, and the copy makes no JNI call and doesn't wait for
        // the device.
        unsafe {
            let section = Critical::enter(self.env, self.array, mode)?;
            let start = section.elements.cast::<u8>().add(self.range.start);
            slice::from_raw_parts_mut(start, self.range.len()).exchange(direction, at, piece)
        }
    }
}

/// A critical section, which ends when this is dropped. The `jni` crate's own is typed by element,
/// where this one serves all arrays.
struct Critical {
    env: *mut sys::JNIEnv,
    array: sys::jarray,
    elements: *mut c_void,
    mode: i32,
}

impl Critical {
    /// # Safety
    /// `array` is a primitive array, and this thread makes no other JNI call until the drop.
    unsafe fn enter(env: &JNIEnv, array: &JObject, mode: i32) -> Result<Self> {
        let (env, array) = (env.get_raw(), array.as_raw());
        // SAFETY: the caller's promise.
        let elements = unsafe {
            (**env).GetPrimitiveArrayCritical.map(|get| get(env, array, ptr::null_mut()))
        };
        let elements =
            elements.filter(|start| !start.is_null()).context("the JVM can't pin the array")?;
        Ok(Self { env, array, elements, mode })
    }
}

impl Drop for Critical {
    fn drop(&mut self) {
        // SAFETY: this ends the section that `enter` began, on the same thread.
        unsafe {
            if let Some(release) = (**self.env).ReleasePrimitiveArrayCritical {
                release(self.env, self.array, self.elements, self.mode);
            }
        }
    }
}
