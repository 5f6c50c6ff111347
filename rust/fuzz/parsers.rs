//! Feeds the parser that `CLU_FUZZ` names to its check in `clu_core::invariants`.

#![no_main]

use std::env;
use std::sync::LazyLock;

use clu_core::invariants;

static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| match env::var("CLU_FUZZ").as_deref() {
    Ok("includes") => invariants::includes,
    Ok("signature") => invariants::signature,
    Ok("version") => invariants::version,
    Ok("cache_entry") => invariants::cache_entry,
    Ok("profile") => invariants::profile,
    other => panic!("CLU_FUZZ names no parser: {other:?}"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(bytes));
