//! The one place where errors and panics become Java exceptions.
//!
//! `jni-toolbox` doesn't catch panics, and aborts on an `Err` while an exception is pending. So it
//! never sees a `Result`: `#[native]` runs each function inside [`guard`].

use anyhow::{Error, Result};
use clu_core::error::{Fault, catching};
use clu_jni_macros::to_java;
use jni::JNIEnv;
use jni::objects::{JObject, JThrowable};

use super::convert::ToObject;

/// `CLException.NO_CODE`: the failure has no OpenCL status.
const NO_CODE: i32 = i32::MIN;

/// Runs `body`. If it fails, an exception is pending and the result is a zero or null that Java never sees.
#[inline]
pub fn guard<'j, T: Default>(
    env: &mut JNIEnv<'j>,
    body: impl FnOnce(&mut JNIEnv<'j>) -> Result<T>,
) -> T {
    match catching(|| body(env)) {
        Ok(value) => value,
        Err(error) => {
            throw(env, &error);
            T::default()
        }
    }
}

#[cold]
fn throw(env: &mut JNIEnv, error: &Error) {
    // An exception from a call back into Java is the real cause, and is left to propagate. If making
    // the exception fails, the reason for that is pending instead.
    if !env.exception_check().unwrap_or(true) {
        let _ = catching(|| throw_new(env, error));
    }
}

#[to_java("CLException")]
struct Exception {
    message: String,
    code: i32,
}

#[to_java("CLUnavailableException")]
struct UnavailableException {
    message: String,
    code: i32,
}

#[to_java("CLProfileException")]
struct ProfileException {
    message: String,
    code: i32,
}

#[to_java("CLBuildException")]
struct BuildException {
    message: String,
    code: i32,
    log: String,
}

fn throw_new(env: &mut JNIEnv, error: &Error) -> Result<()> {
    let (message, code) = (format!("{error:#}"), Fault::code_of(error).unwrap_or(NO_CODE));
    let exception = match error.downcast_ref() {
        Some(Fault::Argument(_)) => standard(env, "IllegalArgumentException", message),
        Some(Fault::State(_)) => standard(env, "IllegalStateException", message),
        Some(Fault::Bounds(_)) => standard(env, "IndexOutOfBoundsException", message),
        Some(Fault::Unsupported(_)) => standard(env, "UnsupportedOperationException", message),
        Some(Fault::Unavailable { .. }) => UnavailableException { message, code }.to_object(env),
        Some(Fault::Profile { .. }) => ProfileException { message, code }.to_object(env),
        Some(Fault::Build { logs, .. }) => {
            let sections: Vec<_> =
                logs.iter().map(|(device, log)| format!("{device}:\n{log}")).collect();
            BuildException { message, code, log: sections.join("\n\n") }.to_object(env)
        }
        Some(Fault::Driver { .. } | Fault::Mistake(_)) | None => {
            Exception { message, code }.to_object(env)
        }
    };
    Ok(env.throw(JThrowable::from(exception?))?)
}

/// Makes one of the exceptions in `java.lang`.
fn standard<'j>(env: &mut JNIEnv<'j>, name: &str, message: String) -> Result<JObject<'j>> {
    let message = message.to_object(env)?;
    Ok(env.new_object(
        format!("java/lang/{name}"),
        "(Ljava/lang/String;)V",
        &[(&message).into()],
    )?)
}

#[cfg(test)]
mod tests {
    use super::catching;

    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        let index = 3;
        let formatted = catching::<()>(|| panic!("index {index} is odd")).unwrap_err();
        assert_eq!(
            formatted.to_string(),
            "CLU has a bug, and this call didn't complete: index 3 is odd"
        );
        assert!(catching::<()>(|| panic!("plain")).unwrap_err().to_string().ends_with(": plain"));
    }
}
