//! The one place where errors and panics become Java exceptions.
//!
//! `jni-toolbox` doesn't catch panics, and aborts on an `Err` while an exception is pending. So no
//! export returns a `Result`: each runs inside [`guard`].

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Error, Result, anyhow};
use clu_core::error::Fault;
use jni::JNIEnv;
use jni::objects::JThrowable;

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

#[inline]
fn catching<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|payload| Err(describe_panic(payload.as_ref())))
}

#[cold]
fn describe_panic(payload: &(dyn Any + Send)) -> Error {
    let message = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or_else(|| payload.downcast_ref::<&str>().copied());
    anyhow!("CLU has a bug, and this call didn't complete: {}", message.unwrap_or("no message"))
}

#[cold]
fn throw(env: &mut JNIEnv, error: &Error) {
    // An exception from a call back into Java is the real cause, and is left to propagate. If making
    // the exception fails, the reason for that is pending instead.
    if !env.exception_check().unwrap_or(true) {
        let _ = catching(|| throw_new(env, error));
    }
}

fn throw_new(env: &mut JNIEnv, error: &Error) -> Result<()> {
    let message = env.new_string(format!("{error:#}"))?;
    let (message, code) = ((&message).into(), Fault::code_of(error).unwrap_or(NO_CODE).into());
    let mut plain = |class| env.new_object(class, "(Ljava/lang/String;)V", &[message]);
    let exception = match error.downcast_ref() {
        Some(Fault::Argument(_)) => plain("java/lang/IllegalArgumentException"),
        Some(Fault::State(_)) => plain("java/lang/IllegalStateException"),
        Some(Fault::Bounds(_)) => plain("java/lang/IndexOutOfBoundsException"),
        Some(Fault::Unsupported(_)) => plain("java/lang/UnsupportedOperationException"),
        Some(Fault::Unavailable { .. }) => env.new_object(
            "dev/clu/CLUnavailableException",
            "(Ljava/lang/String;I)V",
            &[message, code],
        ),
        Some(Fault::Profile { .. }) => {
            env.new_object("dev/clu/CLProfileException", "(Ljava/lang/String;I)V", &[message, code])
        }
        Some(Fault::Build { logs, .. }) => {
            let sections: Vec<_> =
                logs.iter().map(|(device, log)| format!("{device}:\n{log}")).collect();
            let log = env.new_string(sections.join("\n\n"))?;
            env.new_object(
                "dev/clu/CLBuildException",
                "(Ljava/lang/String;ILjava/lang/String;)V",
                &[message, code, (&log).into()],
            )
        }
        Some(Fault::Driver { .. }) | None => {
            env.new_object("dev/clu/CLException", "(Ljava/lang/String;I)V", &[message, code])
        }
    };
    Ok(env.throw(JThrowable::from(exception?))?)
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
