//! Feeds the parser that `CLU_FUZZ` names to its check in `clu_core::invariants`, or a class file to
//! the translator of lambdas.

#![no_main]

use std::env;
use std::sync::LazyLock;

use clu_core::invariants;

#[path = "../lambda/tests/sample/mod.rs"]
mod sample;

static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| match env::var("CLU_FUZZ").as_deref() {
    Ok("includes") => invariants::includes,
    Ok("signature") => invariants::signature,
    Ok("version") => invariants::version,
    Ok("cache_entry") => invariants::cache_entry,
    Ok("profile") => invariants::profile,
    Ok("class_file") => |bytes| drop(sample::translate(bytes, true)),
    other => panic!("CLU_FUZZ names no parser: {other:?}"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(bytes));
