//! Translates Java's class files to OpenCL C that means what the Java means.
//!
//! The crate knows nothing of JNI or of drivers. Its caller describes some lambdas in a [`Request`],
//! answers questions about classes as an [`Environment`], and gets a [`Translation`] or a
//! [`Refusal`]. The work goes through four stages, and each depends only on those before it and on
//! `ir`, the typed intermediate representation:
//!
//! 1. `classfile` reads classes, and decodes the methods that are called.
//! 2. `translate` follows the calls, gives every value an exact type, and makes basic blocks in
//!    which each of Java's checks is explicit.
//! 3. `tidy` turns one function's blocks back into expressions, `if`s and loops, and narrows doubles
//!    to floats where that changes no result. `translate` calls it as it finishes each function.
//! 4. `emit` writes the C.
//!
//! [`limits`] bounds the time and the memory that a request can take, whatever its class files hold.

mod classfile;
mod emit;
mod ir;
pub mod limits;
mod refusal;
mod request;
mod tidy;
mod translate;
mod worker;

pub use refusal::{Place, Refusal, Result};
pub use request::{Entry, EntryResult, Environment, Fault, Input, Lambda, Request, Shape};
pub use request::{StaticField, Translation, ValueType};

/// Translates the entries of a request, and all that they call.
pub fn translate(request: &Request, environment: &mut dyn Environment) -> Result<Translation> {
    worker::run(environment, |environment| run_stages(request, environment))
}

fn run_stages(request: &Request, environment: &mut dyn Environment) -> Result<Translation> {
    let mut translator = translate::Translator::new(request, environment);
    let results = translator.translate_entries()?;
    let elements = request.types.iter().map(|descriptor| translator.element_named(descriptor));
    let elements = elements.collect::<Result<Vec<_>>>()?;

    // A problem of the whole request is shown at its first lambda.
    let first_place = results.iter().find_map(|(_, place)| place.clone());
    let at_first = |refusal: Refusal| refusal.at(first_place.clone());
    let module = &translator.module;
    let mut writer = emit::Writer::new(module);
    let entries = results
        .into_iter()
        .map(|(element, place)| EntryResult { value: writer.value_type(element), place })
        .collect();
    let types = elements.into_iter().map(|element| writer.value_type(element)).collect();
    let source = writer.finish(request.has_doubles).map_err(at_first)?;

    let called = || module.functions.iter().filter(|function| function.is_entry);
    Ok(Translation {
        source,
        entries,
        types,
        has_loops: called().any(|function| function.effects.has_loops),
        writes_lists: called().any(|function| function.effects.writes_lists),
        private_bytes: called().map(|function| function.private_bytes).sum(),
        faults: translator.faults.into_iter().collect(),
        places: translator.places.into_iter().collect(),
    })
}
