//! Expands `#[to_java]` and `#[from_java]`.

use heck::ToLowerCamelCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Ident, ItemStruct, Type};

use crate::binary_name;

/// Returns the fields' names in Rust, their names in Java, and their types.
fn fields(item: &ItemStruct) -> (Vec<&Ident>, Vec<String>, Vec<&Type>) {
    let idents: Vec<_> = item.fields.iter().flat_map(|field| &field.ident).collect();
    let names = idents.iter().map(|ident| ident.to_string().to_lower_camel_case()).collect();
    (idents, names, item.fields.iter().map(|field| &field.ty).collect())
}

pub fn constructed(class: &str, item: &ItemStruct) -> TokenStream {
    let (name, class, (idents, names, types)) = (&item.ident, binary_name(class), fields(item));
    quote! {
        #item

        const _: () = {
            use crate::bridge::{ToJava, ToObject, manifest, objects};
            use jni::objects::JObject;

            fn parameters() -> Vec<(&'static str, String)> {
                vec![#((#names, <#types as ToJava>::descriptor())),*]
            }

            impl ToObject for #name {
                fn class() -> String {
                    #class.into()
                }

                fn to_object<'j>(self, env: &mut jni::JNIEnv<'j>) -> anyhow::Result<JObject<'j>> {
                    env.with_local_frame_returning_local(objects::FRAME_SIZE, |env| {
                        let values = [#(self.#idents.to_java(env)?.into()),*];
                        objects::construct(env, #class, &parameters(), &values)
                    })
                }
            }

            inventory::submit!(manifest::Line(|| manifest::constructor(#class, &parameters())));
        };
    }
}

pub fn read(class: &str, item: &ItemStruct) -> TokenStream {
    let (name, class, (idents, names, types)) = (&item.ident, binary_name(class), fields(item));
    quote! {
        #item

        const _: () = {
            use crate::bridge::{FromJava, FromObject, manifest, objects};
            use jni::objects::JObject;

            impl FromObject for #name {
                fn class() -> String {
                    #class.into()
                }

                fn from_object(env: &mut jni::JNIEnv, object: &JObject) -> anyhow::Result<Self> {
                    env.with_local_frame(objects::FRAME_SIZE, |env| {
                        Ok(Self { #(#idents: objects::field(env, object, #names)?),* })
                    })
                }
            }

            #(inventory::submit!(manifest::Line(|| {
                manifest::field(#class, #names, &<#types as FromJava>::descriptor())
            }));)*
        };
    }
}
