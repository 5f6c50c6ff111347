//! The attributes with which `clu-jni` declares what it shares with Java.
//!
//! Each one writes the conversions for its item, and adds the item to the bridge's manifest, which
//! a test compares with the Java classes. Classes are named relative to `dev.clu`, such as
//! `CLBuffer`, `internal.Handle` or `CLKernel$Limits`. Names in snake case become camel case.

mod class;
mod native;

use proc_macro::TokenStream;
use syn::{ItemFn, ItemStruct, LitStr, parse_macro_input};

/// Exports a function as a static native method of the named class.
///
/// The function returns a `Result`, which runs inside the bridge's guard. Its first parameter may
/// be `env: &mut JNIEnv`, and the lifetime of Java's references must be called `'j`.
#[proc_macro_attribute]
pub fn native(class: TokenStream, function: TokenStream) -> TokenStream {
    let (class, function) =
        (parse_macro_input!(class as LitStr), parse_macro_input!(function as ItemFn));
    native::export(&class.value(), &function)
        .unwrap_or_else(|error| error.to_compile_error())
        .into()
}

/// Lets a struct be returned as an instance of the named class, whose constructor takes its fields.
#[proc_macro_attribute]
pub fn to_java(class: TokenStream, item: TokenStream) -> TokenStream {
    let class = parse_macro_input!(class as LitStr);
    class::constructed(&class.value(), &parse_macro_input!(item as ItemStruct)).into()
}

/// Lets a struct be taken from an instance of the named class, which has fields of the same names.
#[proc_macro_attribute]
pub fn from_java(class: TokenStream, item: TokenStream) -> TokenStream {
    let class = parse_macro_input!(class as LitStr);
    class::read(&class.value(), &parse_macro_input!(item as ItemStruct)).into()
}

/// Returns a class's name as JNI writes it.
fn binary_name(class: &str) -> String {
    format!("dev/clu/{}", class.replace('.', "/"))
}
