//! The three shapes of an OpenCL call: it returns a status, creates an object, or answers a query.

use std::ffi::c_void;
use std::ptr;
use std::sync::LazyLock;

use anyhow::Result;
use cl3::OpenCl;

use super::cl::{CL_SUCCESS, DLOPEN_FUNCTION_NOT_AVAILABLE, DLOPEN_RUNTIME_LOAD_FAILED};
use super::info::Info;
use super::{one_thread, status};
use crate::error::Fault;

/// Returns the loader's functions, if there is a loader.
#[inline]
pub(super) fn loader() -> Option<&'static OpenCl> {
    static LOADER: LazyLock<Option<&'static OpenCl>> =
        LazyLock::new(|| cl3::load_library().as_deref().ok());
    *LOADER
}

/// Calls the entry point `name` through `call`, which gives None if the loader lacks it.
#[inline(always)]
pub(super) fn invoke(name: &'static str, call: impl FnOnce(&OpenCl) -> Option<i32>) -> Result<()> {
    match loader().map(|loader| one_thread::run(|| call(loader))) {
        Some(Some(CL_SUCCESS)) => Ok(()),
        Some(Some(code)) => Err(failure(name, code)),
        Some(None) => Err(failure(name, DLOPEN_FUNCTION_NOT_AVAILABLE)),
        None => Err(failure(name, DLOPEN_RUNTIME_LOAD_FAILED)),
    }
}

/// Returns the error for an entry point that failed with the status `code`.
#[cold]
pub(crate) fn failure(name: &str, code: i32) -> anyhow::Error {
    Fault::Driver { code, message: format!("{name} failed with {}", status::describe(code)) }.into()
}

/// Calls an entry point that returns a status.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::call::invoke(stringify!($function), |loader| loader.$function($($argument),*))
    };
}

/// Calls an entry point that returns a pointer. Its last argument, for the status, is left out.
macro_rules! create {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let (mut created, mut code) = (std::ptr::null_mut(), 0);
        $crate::driver::call::invoke(stringify!($function), |loader| {
            created = loader.$function($($argument,)* &raw mut code)?;
            Some(code)
        })
        .map(|()| created)
    }};
}

/// Calls a `clGet*Info` entry point. Its last three arguments, for the answer, are left out.
macro_rules! query {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::call::read_answer(|room, answer, size| {
            $crate::driver::call::call!($function($($argument,)* room, answer, size))
        })
    };
}

pub(super) use {call, create, query};

/// Asks for the size of an answer, and then for the answer.
pub(super) fn read_answer(
    ask: impl Fn(usize, *mut c_void, *mut usize) -> Result<()>,
) -> Result<Info> {
    let mut size = 0;
    ask(0, ptr::null_mut(), &raw mut size)?;
    let mut bytes = vec![0u8; size];
    if size > 0 {
        ask(size, bytes.as_mut_ptr().cast(), ptr::null_mut())?;
    }
    Ok(Info(bytes))
}

/// Asks for the length of a list, and then for the list. OpenCL refuses to fill an empty one.
pub(super) fn read_list<T: Clone>(
    blank: T,
    ask: impl Fn(u32, *mut T, *mut u32) -> Result<()>,
) -> Result<Vec<T>> {
    let mut count = 0;
    ask(0, ptr::null_mut(), &raw mut count)?;
    let mut list = vec![blank; count as usize];
    if count > 0 {
        ask(count, list.as_mut_ptr(), ptr::null_mut())?;
    }
    Ok(list)
}
