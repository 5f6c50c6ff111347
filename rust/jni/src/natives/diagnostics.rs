//! Natives of `CLDiagnostics`.

use anyhow::Result;
use clu_core::status;
use clu_jni_macros::native;

#[native("CLDiagnostics")]
fn name(code: i32) -> Result<String> {
    Ok(status::name(code).into())
}

#[native("CLDiagnostics")]
fn explanation(code: i32) -> Result<String> {
    Ok(status::explanation(code).into())
}
