//! The conversions of parameters and results, and their types as JNI describes them.
//!
//! They run inside the guard, where a failure can still become an exception. A type that is an
//! object in Java implements [`FromObject`] or [`ToObject`], and can then be in an array or null.

use anyhow::{Result, ensure};
use clu_core::fail;
use jni::JNIEnv;
use jni::objects::{JByteArray, JLongArray, JObject, JObjectArray, JValueOwned};

/// What a parameter or a field can be read as.
pub trait FromJava<'j>: Sized {
    /// The type in which it crosses JNI.
    type Raw: Raw<'j>;

    /// Returns its Java type, such as `J` or `Ljava/lang/String;`.
    fn descriptor() -> String;

    fn from_java(env: &mut JNIEnv<'j>, raw: Self::Raw) -> Result<Self>;
}

/// What a result or a constructor's argument can be made from.
pub trait ToJava<'j> {
    /// The type in which it crosses JNI.
    type Raw;

    /// Returns its Java type, such as `J` or `Ljava/lang/String;`.
    fn descriptor() -> String;

    fn to_java(self, env: &mut JNIEnv<'j>) -> Result<Self::Raw>;
}

/// What a Java object can be read as.
pub trait FromObject: Sized {
    /// Whether it has a value for null.
    const IS_NULLABLE: bool = false;

    /// Returns its class as JNI names it, such as `java/lang/String` or `[J`.
    fn class() -> String;

    fn from_object(env: &mut JNIEnv, object: &JObject) -> Result<Self>;
}

/// What a Java object can be made from.
pub trait ToObject {
    /// Returns its class as JNI names it, such as `java/lang/String` or `[J`.
    fn class() -> String;

    fn to_object<'j>(self, env: &mut JNIEnv<'j>) -> Result<JObject<'j>>;
}

/// A type that crosses JNI as it is.
pub trait Raw<'j>: Sized {
    fn of(value: JValueOwned<'j>) -> jni::errors::Result<Self>;
}

macro_rules! raw_types {
    ($($raw:ty: $getter:ident),+) => {
        $(impl<'j> Raw<'j> for $raw {
            fn of(value: JValueOwned<'j>) -> jni::errors::Result<Self> {
                value.$getter()
            }
        })+
    };
}

raw_types!(bool: z, i32: i, i64: j, f64: d, JObject<'j>: l);

/// Unsigned numbers pass by their bits, as OpenCL's constants and addresses do.
macro_rules! primitives {
    ($($rust:ty: $raw:ty = $descriptor:literal),+) => {$(
        impl<'j> FromJava<'j> for $rust {
            type Raw = $raw;

            fn descriptor() -> String {
                $descriptor.into()
            }

            #[inline]
            fn from_java(_: &mut JNIEnv<'j>, raw: $raw) -> Result<Self> {
                Ok(raw as Self)
            }
        }

        impl<'j> ToJava<'j> for $rust {
            type Raw = $raw;

            fn descriptor() -> String {
                $descriptor.into()
            }

            #[inline]
            fn to_java(self, _: &mut JNIEnv<'j>) -> Result<$raw> {
                Ok(self as $raw)
            }
        }
    )+};
}

primitives!(bool: bool = "Z", i32: i32 = "I", u32: i32 = "I", i64: i64 = "J", u64: i64 = "J", f64: f64 = "D");

/// A size, an offset or an index, which must not be negative.
impl<'j> FromJava<'j> for usize {
    type Raw = i64;

    fn descriptor() -> String {
        "J".into()
    }

    #[inline]
    fn from_java(_: &mut JNIEnv<'j>, raw: i64) -> Result<Self> {
        match raw.try_into() {
            Ok(size) => Ok(size),
            Err(_) => fail!(Argument, "{raw} is not a size or an offset that this system can use"),
        }
    }
}

impl<'j> ToJava<'j> for () {
    type Raw = ();

    fn descriptor() -> String {
        "V".into()
    }

    fn to_java(self, _: &mut JNIEnv<'j>) -> Result<()> {
        Ok(())
    }
}

pub(super) fn descriptor_of(class: &str) -> String {
    if class.starts_with('[') { class.into() } else { format!("L{class};") }
}

impl<'j, T: FromObject> FromJava<'j> for T {
    type Raw = JObject<'j>;

    fn descriptor() -> String {
        descriptor_of(&T::class())
    }

    #[inline]
    fn from_java(env: &mut JNIEnv<'j>, raw: JObject<'j>) -> Result<Self> {
        ensure!(
            T::IS_NULLABLE || !raw.is_null(),
            "the native library was given a null {}",
            T::class()
        );
        T::from_object(env, &raw)
    }
}

impl<'j, T: ToObject> ToJava<'j> for T {
    type Raw = JObject<'j>;

    fn descriptor() -> String {
        descriptor_of(&T::class())
    }

    fn to_java(self, env: &mut JNIEnv<'j>) -> Result<JObject<'j>> {
        self.to_object(env)
    }
}

impl<T: FromObject> FromObject for Option<T> {
    const IS_NULLABLE: bool = true;

    fn class() -> String {
        T::class()
    }

    #[inline]
    fn from_object(env: &mut JNIEnv, object: &JObject) -> Result<Self> {
        (!object.is_null()).then(|| T::from_object(env, object)).transpose()
    }
}

impl FromObject for String {
    fn class() -> String {
        "java/lang/String".into()
    }

    fn from_object(env: &mut JNIEnv, object: &JObject) -> Result<Self> {
        // SAFETY: the manifest holds the Java side to passing a string here.
        Ok(unsafe { env.get_string_unchecked(object.into()) }?.into())
    }
}

impl ToObject for String {
    fn class() -> String {
        "java/lang/String".into()
    }

    fn to_object<'j>(self, env: &mut JNIEnv<'j>) -> Result<JObject<'j>> {
        Ok(env.new_string(self)?.into())
    }
}

impl FromObject for Vec<u8> {
    fn class() -> String {
        "[B".into()
    }

    fn from_object(env: &mut JNIEnv, object: &JObject) -> Result<Self> {
        Ok(env.convert_byte_array(<&JByteArray>::from(object))?)
    }
}

impl ToObject for Vec<u8> {
    fn class() -> String {
        "[B".into()
    }

    fn to_object<'j>(self, env: &mut JNIEnv<'j>) -> Result<JObject<'j>> {
        Ok(env.byte_array_from_slice(&self)?.into())
    }
}

impl FromObject for Vec<i64> {
    fn class() -> String {
        "[J".into()
    }

    fn from_object(env: &mut JNIEnv, object: &JObject) -> Result<Self> {
        let array = <&JLongArray>::from(object);
        let mut numbers = vec![0; env.get_array_length(array)?.try_into()?];
        env.get_long_array_region(array, 0, &mut numbers)?;
        Ok(numbers)
    }
}

impl ToObject for Vec<i64> {
    fn class() -> String {
        "[J".into()
    }

    fn to_object<'j>(self, env: &mut JNIEnv<'j>) -> Result<JObject<'j>> {
        let array = env.new_long_array(self.len().try_into()?)?;
        env.set_long_array_region(&array, 0, &self)?;
        Ok(array.into())
    }
}

/// Each element's reference is deleted at once, so that they don't pile up.
impl<T: FromObject> FromObject for Vec<T> {
    fn class() -> String {
        format!("[{}", descriptor_of(&T::class()))
    }

    fn from_object(env: &mut JNIEnv, object: &JObject) -> Result<Self> {
        let array = <&JObjectArray>::from(object);
        let length = env.get_array_length(array)?;
        let element = |index| {
            let element = env.get_object_array_element(array, index)?;
            let element = env.auto_local(element);
            ensure!(T::IS_NULLABLE || !element.is_null(), "an array holds a null {}", T::class());
            T::from_object(env, &element)
        };
        (0..length).map(element).collect()
    }
}

impl<T: ToObject> ToObject for Vec<T> {
    fn class() -> String {
        format!("[{}", descriptor_of(&T::class()))
    }

    fn to_object<'j>(self, env: &mut JNIEnv<'j>) -> Result<JObject<'j>> {
        let array = env.new_object_array(self.len().try_into()?, T::class(), JObject::null())?;
        for (index, item) in (0..).zip(self) {
            let element = item.to_object(env)?;
            env.set_object_array_element(&array, index, env.auto_local(element))?;
        }
        Ok(array.into())
    }
}
