//! Declares the Java enums, callbacks and opaque objects that the native side uses, and does the
//! work behind `#[to_java]` and `#[from_java]`.

use anyhow::{Context as _, Result};
use heck::ToShoutySnakeCase;
use jni::JNIEnv;
use jni::objects::{JObject, JValue, JValueOwned};

use super::convert::{FromJava, Raw, descriptor_of};

/// Room for the local references that converting one object makes.
pub const FRAME_SIZE: i32 = 32;

pub fn construct<'j>(
    env: &mut JNIEnv<'j>,
    class: &str,
    parameters: &[(&str, String)],
    values: &[JValueOwned],
) -> Result<JObject<'j>> {
    let types: String = parameters.iter().map(|(_, descriptor)| descriptor.as_str()).collect();
    let values: Vec<_> = values.iter().map(JValueOwned::borrow).collect();
    Ok(env.new_object(class, format!("({types})V"), &values)?)
}

pub fn field<'j, T: FromJava<'j>>(env: &mut JNIEnv<'j>, object: &JObject, name: &str) -> Result<T> {
    let value = env.get_field(object, name, T::descriptor())?;
    T::from_java(env, Raw::of(value)?)
}

/// A Rust enum that has a twin in Java; see [`java_enum`].
pub trait JavaEnum: Copy + PartialEq + 'static {
    const CLASS: &str;
    /// The variants with their names in Rust, in the order of Java's constants.
    const VARIANTS: &[(Self, &str)];

    fn from_ordinal(ordinal: i32) -> Result<Self> {
        let variant = Self::VARIANTS.get(ordinal as usize).map(|(variant, _)| *variant);
        variant.with_context(|| format!("{} has no constant {ordinal}", Self::CLASS))
    }

    fn constant_names() -> Vec<String> {
        Self::VARIANTS.iter().map(|(_, name)| name.to_shouty_snake_case()).collect()
    }

    fn to_constant<'j>(self, env: &mut JNIEnv<'j>) -> Result<JObject<'j>> {
        let name = Self::VARIANTS.iter().find(|(variant, _)| *variant == self);
        let name = name.context("a variant has no constant")?.1.to_shouty_snake_case();
        Ok(env.get_static_field(Self::CLASS, name, descriptor_of(Self::CLASS))?.l()?)
    }
}

/// Pairs a Rust enum with a Java enum, whose constants are its variants in capitals.
macro_rules! java_enum {
    ($rust:ident = $class:literal { $($variant:ident),+ $(,)? }) => {
        const _: () = {
            use jni::{JNIEnv, objects::JObject};
            use $crate::bridge::{FromObject, ToObject, manifest, objects::JavaEnum};

            impl JavaEnum for $rust {
                const CLASS: &str = concat!("dev/clu/", $class);
                const VARIANTS: &[(Self, &str)] = &[$((Self::$variant, stringify!($variant))),+];
            }

            impl FromObject for $rust {
                fn class() -> String {
                    Self::CLASS.into()
                }

                fn from_object(env: &mut JNIEnv, object: &JObject) -> anyhow::Result<Self> {
                    Self::from_ordinal(env.call_method(object, "ordinal", "()I", &[])?.i()?)
                }
            }

            impl ToObject for $rust {
                fn class() -> String {
                    Self::CLASS.into()
                }

                fn to_object<'j>(self, env: &mut JNIEnv<'j>) -> anyhow::Result<JObject<'j>> {
                    // This doesn't compile if a variant is left out.
                    let ($(Self::$variant)|+) = self;
                    self.to_constant(env)
                }
            }

            inventory::submit!(manifest::Line(|| {
                manifest::enumeration(<$rust>::CLASS, &<$rust>::constant_names())
            }));
        };
    };
}

/// A Java method that the native side calls; see [`callback`].
pub struct Callback {
    pub class: &'static str,
    pub name: &'static str,
    pub descriptor: &'static str,
}

impl Callback {
    pub fn call<'j>(
        &self,
        env: &mut JNIEnv<'j>,
        receiver: &JObject,
        arguments: &[JValue],
    ) -> Result<JValueOwned<'j>> {
        Ok(env.call_method(receiver, self.name, self.descriptor, arguments)?)
    }

    pub fn call_static(&self, env: &mut JNIEnv, arguments: &[JValue]) -> Result<()> {
        Ok(env.call_static_method(self.class, self.name, self.descriptor, arguments).map(drop)?)
    }
}

/// Declares a constant [`Callback`] from its class, its name and its descriptor.
macro_rules! callback {
    ($constant:ident = $class:literal, $name:literal, $descriptor:literal) => {
        const $constant: $crate::bridge::objects::Callback = $crate::bridge::objects::Callback {
            class: concat!("dev/clu/", $class),
            name: $name,
            descriptor: $descriptor,
        };
        inventory::submit!($crate::bridge::manifest::Line(|| {
            $crate::bridge::manifest::method($constant.class, $constant.name, $constant.descriptor)
        }));
    };
}

/// Declares a wrapper for a reference of the given descriptor that crosses unconverted, and may be null.
macro_rules! opaque {
    ($(#[$doc:meta])* $name:ident = $descriptor:literal) => {
        $(#[$doc])*
        pub struct $name<'j>(pub jni::objects::JObject<'j>);

        impl<'j> $crate::bridge::FromJava<'j> for $name<'j> {
            type Raw = jni::objects::JObject<'j>;

            fn descriptor() -> String {
                $descriptor.into()
            }

            #[inline]
            fn from_java(_: &mut jni::JNIEnv<'j>, raw: Self::Raw) -> anyhow::Result<Self> {
                Ok(Self(raw))
            }
        }
    };
}

pub(crate) use {callback, java_enum, opaque};
