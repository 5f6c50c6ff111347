//! Conversions that run inside the guard, where a failure can still become an exception.

use anyhow::Result;
use clu_core::fail;
use jni::JNIEnv;
use jni::objects::{JObject, JObjectArray};
use jni_toolbox::IntoJavaObject;

/// Makes the Java form of a string or a primitive array.
pub fn java<'j>(env: &mut JNIEnv<'j>, value: impl IntoJavaObject<'j>) -> Result<JObject<'j>> {
    Ok(value.into_java_object(env)?)
}

/// Makes an array of `class`. Each element gets a frame of its own, so local references don't pile up.
pub fn array<'j, T>(
    env: &mut JNIEnv<'j>,
    class: &str,
    items: &[T],
    make: impl for<'f> Fn(&mut JNIEnv<'f>, &T) -> Result<JObject<'f>>,
) -> Result<JObject<'j>> {
    let array = env.new_object_array(items.len().try_into()?, class, JObject::null())?;
    for (index, item) in (0..).zip(items) {
        env.with_local_frame(16, |env| -> Result<()> {
            let element = make(env, item)?;
            Ok(env.set_object_array_element(&array, index, element)?)
        })?;
    }
    Ok(array.into())
}

pub fn strings<'j>(env: &mut JNIEnv<'j>, items: &[impl AsRef<str>]) -> Result<JObject<'j>> {
    array(env, "java/lang/String", items, |env, item| java(env, item.as_ref()))
}

/// Reads each element of `array`, with its index, in a frame of its own.
pub fn elements<T>(
    env: &mut JNIEnv,
    array: &JObjectArray,
    read: impl Fn(&mut JNIEnv, usize, &JObject) -> Result<T>,
) -> Result<Vec<T>> {
    let count = env.get_array_length(array)?;
    let element = |index| {
        env.with_local_frame(32, |env| {
            let element = env.get_object_array_element(array, index)?;
            read(env, index as usize, &element)
        })
    };
    (0..count).map(element).collect()
}

pub fn read_strings(env: &mut JNIEnv, array: &JObjectArray) -> Result<Vec<String>> {
    elements(env, array, |env, _, string| Ok(env.get_string(string.into())?.into()))
}

pub fn string_field(env: &mut JNIEnv, object: &JObject, name: &str) -> Result<String> {
    let string = env.get_field(object, name, "Ljava/lang/String;")?.l()?;
    Ok(env.get_string((&string).into())?.into())
}

/// A size, an offset or an index.
#[inline]
pub fn unsigned(value: impl Into<i64>) -> Result<usize> {
    let value = value.into();
    match usize::try_from(value) {
        Ok(value) => Ok(value),
        Err(_) => fail!(Argument, "{value} is not a size or an offset that this system can use"),
    }
}

#[inline]
pub fn sizes([x, y, z]: [i64; 3]) -> Result<[usize; 3]> {
    Ok([unsigned(x)?, unsigned(y)?, unsigned(z)?])
}
