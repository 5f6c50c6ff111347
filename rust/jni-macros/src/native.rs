//! Expands `#[native]`.

use heck::ToLowerCamelCase;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Error, FnArg, GenericArgument, ItemFn, PathArguments, Result, ReturnType, Type};

use crate::binary_name;

pub fn export(class: &str, function: &ItemFn) -> Result<TokenStream> {
    let mut parameters: Vec<_> = function.sig.inputs.iter().filter_map(name_and_type).collect();
    let env = parameters.first().is_some_and(|(name, _)| name == "env").then(|| quote!(env,));
    parameters.drain(..usize::from(env.is_some()));
    let (names, types): (Vec<_>, Vec<_>) = parameters.into_iter().unzip();
    let arguments: Vec<_> = names.iter().map(|name| format_ident!("{name}")).collect();
    let java_names = names.iter().map(|name| name.to_lower_camel_case());
    let raw_types = types.iter().map(|each| raw_type(each, false));

    let result = result_type(function)?;
    let raw_result = raw_type(result, true);
    let returns = (!raw_result.is_empty()).then(|| quote!(-> #raw_result));

    let rust_name = &function.sig.ident;
    let java_name = rust_name.to_string().to_lower_camel_case();
    let (export, class) = (format_ident!("{java_name}"), binary_name(class));
    let (package, simple_name) = class.rsplit_once('/').unwrap_or_default();
    let package = package.replace('/', ".");
    Ok(quote! {
        #[inline]
        #function

        const _: () = {
            use crate::bridge::{FromJava, ToJava, guard, manifest};

            #[allow(non_snake_case)]
            #[jni_toolbox::jni(package = #package, class = #simple_name)]
            fn #export<'local>(env: &mut jni::JNIEnv<'local>, #(#arguments: #raw_types),*) #returns {
                guard(env, |env| {
                    #(let #arguments = FromJava::from_java(env, #arguments)?;)*
                    let result = self::#rust_name(#env #(#arguments),*)?;
                    ToJava::to_java(result, env)
                })
            }

            #[allow(clippy::extra_unused_lifetimes)]
            fn describe<'j>() -> String {
                let parameters = [#((#java_names, <#types as FromJava>::descriptor())),*];
                manifest::native(#class, #java_name, &parameters, &<#result as ToJava>::descriptor())
            }
            inventory::submit!(manifest::Line(describe));
        };
    })
}

fn name_and_type(parameter: &FnArg) -> Option<(String, &Type)> {
    let FnArg::Typed(typed) = parameter else { return None };
    Some((typed.pat.to_token_stream().to_string(), &typed.ty))
}

/// Returns the `T` of a function that returns `Result<T>`.
fn result_type(function: &ItemFn) -> Result<&Type> {
    if let ReturnType::Type(_, returned) = &function.sig.output
        && let Type::Path(path) = &**returned
        && let Some(last) = path.path.segments.last().filter(|last| last.ident == "Result")
        && let PathArguments::AngleBracketed(generics) = &last.arguments
        && let Some(GenericArgument::Type(inner)) = generics.args.first()
    {
        return Ok(inner);
    }
    Err(Error::new_spanned(&function.sig, "a native method must return Result<T>"))
}

/// Returns the type in which a value crosses JNI. `jni-toolbox` goes by how a type is spelt, so this
/// must too; if it disagrees with the conversion's own `Raw`, the expansion doesn't compile.
fn raw_type(rust_type: &Type, is_result: bool) -> TokenStream {
    let name = match rust_type {
        Type::Tuple(tuple) if tuple.elems.is_empty() => return quote!(),
        Type::Path(path) => path.path.segments.last().map(|last| last.ident.to_string()),
        _ => None,
    };
    match name.as_deref() {
        Some("bool") => quote!(bool),
        Some("i32" | "u32") => quote!(i32),
        Some("i64" | "u64" | "usize") => quote!(i64),
        // A new object is returned as its id, and passed back inside a `Handle`.
        Some("Arc") if is_result => quote!(i64),
        _ => quote!(jni::objects::JObject<'local>),
    }
}
