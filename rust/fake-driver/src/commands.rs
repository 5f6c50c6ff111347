//! The functions that make objects and do work. Arguments that they ignore at the end of a C call
//! aren't declared.

use std::ffi::{CStr, c_char};
use std::time::Duration;
use std::{mem, slice, thread};

use opencl_sys::{CL_INVALID_VALUE, CL_SUCCESS};

use crate::objects::{COMPLETED_EVENT, Destructor, Handle, new};
use crate::status;

type Unused = usize;

fn created(function: &str, error: Option<&mut i32>, object: Handle) -> Option<Handle> {
    let code = status(function);
    if let Some(error) = error {
        *error = code;
    }
    (code == 0).then_some(object)
}

/// Returns the status of an enqueue call, and on success gives the caller the event it asked for.
fn enqueued(function: &str, event: Option<&mut Handle>) -> i32 {
    let code = status(function);
    if let (CL_SUCCESS, Some(event)) = (code, event) {
        *event = *COMPLETED_EVENT;
    }
    code
}

pub extern "C" fn create_context(
    _: Unused,
    _: u32,
    device: &Handle,
    _: Unused,
    _: Unused,
    error: Option<&mut i32>,
) -> Option<Handle> {
    created("clCreateContext", error, new(&device.name, Vec::new()))
}

pub extern "C" fn create_queue(
    context: Handle,
    _: Handle,
    _: u64,
    error: Option<&mut i32>,
) -> Option<Handle> {
    created("clCreateCommandQueue", error, context)
}

pub extern "C" fn create_buffer(
    context: Handle,
    _: u64,
    size: usize,
    _: Unused,
    error: Option<&mut i32>,
) -> Option<Handle> {
    created("clCreateBuffer", error, new(&context.name, vec![0xEE; size]))
}

pub extern "C" fn create_program(
    context: Handle,
    _: u32,
    text: &*const u8,
    length: &usize,
    error: Option<&mut i32>,
) -> Option<Handle> {
    // SAFETY: CLU passes one string, with its length.
    created(
        "clCreateProgramWithSource",
        error,
        new(&context.name, unsafe { slice::from_raw_parts(*text, *length) }.to_vec()),
    )
}

pub extern "C" fn build_program(program: Handle, _: u32, _: Unused, options: *const c_char) -> i32 {
    // SAFETY: CLU passes a C string.
    let options = unsafe { CStr::from_ptr(options) }.to_string_lossy();
    match program.name.as_str() {
        _ if options.contains("-cl-kernel-arg-info") => -43,
        "nocompile" => -11,
        _ => status("clBuildProgram"),
    }
}

pub extern "C" fn create_kernel(
    program: Handle,
    _: Unused,
    error: Option<&mut i32>,
) -> Option<Handle> {
    created("clCreateKernel", error, program)
}

pub extern "C" fn release() -> i32 {
    status("clRelease")
}

/// Calls the buffer's destructor callbacks, newest first. The driver has no `clRetainMemObject`, so
/// the first release is the last.
pub extern "C" fn release_buffer(buffer: Handle) -> i32 {
    let code = release();
    if code == CL_SUCCESS {
        let destructors = mem::take(&mut *buffer.destructors());
        destructors.into_iter().rev().for_each(|(destructor, data)| destructor(buffer, data));
    }
    code
}

pub extern "C" fn set_destructor(
    buffer: Handle,
    destructor: Option<Destructor>,
    data: usize,
) -> i32 {
    let Some(destructor) = destructor else { return CL_INVALID_VALUE };
    let code = status("clSetMemObjectDestructorCallback");
    if code == CL_SUCCESS {
        buffer.destructors().push((destructor, data));
    }
    code
}

pub extern "C" fn retain_event() -> i32 {
    status("clRetainEvent")
}

pub extern "C" fn set_argument() -> i32 {
    status("clSetKernelArg")
}

pub extern "C" fn flush() -> i32 {
    status("clFlush")
}

pub extern "C" fn finish() -> i32 {
    status("clFinish")
}

pub extern "C" fn read(
    _: Handle,
    buffer: Handle,
    _: u32,
    offset: usize,
    size: usize,
    to: *mut u8,
    _: u32,
    _: Unused,
    event: Option<&mut Handle>,
) -> i32 {
    // SAFETY: the caller has room for `size` bytes.
    unsafe { slice::from_raw_parts_mut(to, size) }
        .copy_from_slice(&buffer.data()[offset..][..size]);
    enqueued("clEnqueueReadBuffer", event)
}

pub extern "C" fn write(
    _: Handle,
    buffer: Handle,
    _: u32,
    offset: usize,
    size: usize,
    from: *const u8,
    _: u32,
    _: Unused,
    event: Option<&mut Handle>,
) -> i32 {
    // SAFETY: the caller passes `size` bytes.
    buffer.data()[offset..][..size].copy_from_slice(unsafe { slice::from_raw_parts(from, size) });
    enqueued("clEnqueueWriteBuffer", event)
}

pub extern "C" fn copy(
    _: Handle,
    source: Handle,
    target: Handle,
    from: usize,
    to: usize,
    size: usize,
    _: u32,
    _: Unused,
    event: Option<&mut Handle>,
) -> i32 {
    // The two buffers may be one, whose data can't be locked twice.
    let bytes = source.data()[from..][..size].to_vec();
    target.data()[to..][..size].copy_from_slice(&bytes);
    enqueued("clEnqueueCopyBuffer", event)
}

pub extern "C" fn marker(_: Handle, event: Option<&mut Handle>) -> i32 {
    if event.is_none() { CL_INVALID_VALUE } else { enqueued("clEnqueueMarker", event) }
}

/// Always fails, which leaves CLU to move large arrays without staging memory.
pub extern "C" fn map(
    _: Handle,
    _: Handle,
    _: u32,
    _: u64,
    _: usize,
    _: usize,
    _: u32,
    _: Unused,
    _: Unused,
    error: &mut i32,
) -> usize {
    *error = -12;
    0
}

pub extern "C" fn wait() -> i32 {
    status("clWaitForEvents")
}

pub extern "C" fn launch(
    queue: Handle,
    _: Handle,
    _: u32,
    _: Unused,
    _: Unused,
    _: Unused,
    _: u32,
    _: Unused,
    event: Option<&mut Handle>,
) -> i32 {
    if let Some(event) = event {
        *event = queue;
    }
    match queue.name.as_str() {
        // SAFETY: ending the process is the point.
        "crash" => unsafe { libc::raise(libc::SIGSEGV) },
        "hang" => loop {
            thread::sleep(Duration::MAX);
        },
        _ => status("clEnqueueNDRangeKernel"),
    }
}
