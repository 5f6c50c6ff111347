//! OpenCL status codes in words.

use cl3::error_codes::error_text;

use super::cl::*;

/// Returns the constant's name, such as `CL_INVALID_VALUE`.
pub fn name(code: i32) -> &'static str {
    error_text(code)
}

/// Returns the name, the number and the explanation in one line.
pub fn describe(code: i32) -> String {
    format!("{} ({code}): {}", name(code), explanation(code))
}

/// Returns what the status usually means, in plain words.
pub fn explanation(code: i32) -> &'static str {
    match code {
        CL_SUCCESS => "the call succeeded",
        CL_DEVICE_NOT_FOUND => "no device of the requested type exists",
        CL_DEVICE_NOT_AVAILABLE => "the device is switched off, or reserved by another process",
        CL_COMPILER_NOT_AVAILABLE => "the driver has no compiler, so it takes only binaries",
        CL_MEM_OBJECT_ALLOCATION_FAILURE => "the device has no room for the buffer or image",
        CL_OUT_OF_RESOURCES => {
            "the device ran out of registers or memory, or an earlier kernel touched invalid memory"
        }
        CL_OUT_OF_HOST_MEMORY => "the driver could not allocate memory on the host",
        CL_PROFILING_INFO_NOT_AVAILABLE => {
            "the queue doesn't profile, or the command hasn't finished"
        }
        CL_MEM_COPY_OVERLAP => "the source and the destination of a copy overlap",
        CL_IMAGE_FORMAT_MISMATCH => "the two images have different formats",
        CL_IMAGE_FORMAT_NOT_SUPPORTED => "the device doesn't support this image format",
        CL_BUILD_PROGRAM_FAILURE => "the program didn't compile; the build log says why",
        CL_MAP_FAILURE => "the memory could not be mapped into the host's address space",
        CL_MISALIGNED_SUB_BUFFER_OFFSET => {
            "a sub-buffer starts at an offset that the device can't align"
        }
        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST => "a command that this one waited for failed",
        CL_COMPILE_PROGRAM_FAILURE => "the source didn't compile; the build log says why",
        CL_LINKER_NOT_AVAILABLE => "the driver has no linker",
        CL_LINK_PROGRAM_FAILURE => "the compiled parts didn't link",
        CL_DEVICE_PARTITION_FAILED => "the device could not be split into sub-devices",
        CL_KERNEL_ARG_INFO_NOT_AVAILABLE => {
            "the program keeps no description of its kernels' parameters"
        }
        CL_INVALID_VALUE => {
            "a size, offset, flag or property name is not one that the call accepts"
        }
        CL_INVALID_DEVICE_TYPE => "the device type is not a known one",
        CL_INVALID_PLATFORM => "the handle is not a platform",
        CL_INVALID_DEVICE => "the device is unknown, or doesn't belong to the context or program",
        CL_INVALID_CONTEXT => {
            "the context is released, or the objects belong to different contexts"
        }
        CL_INVALID_QUEUE_PROPERTIES => "the device doesn't support the queue's properties",
        CL_INVALID_COMMAND_QUEUE => {
            "the queue is released, or an earlier kernel crashed and took it down"
        }
        CL_INVALID_HOST_PTR => "the host pointer and the memory flags contradict each other",
        CL_INVALID_MEM_OBJECT => "the handle is not a live buffer or image of the right kind",
        CL_INVALID_IMAGE_FORMAT_DESCRIPTOR => {
            "the channel order and the channel type don't go together"
        }
        CL_INVALID_IMAGE_SIZE => "the image is larger than the device allows",
        CL_INVALID_SAMPLER => "the handle is not a live sampler",
        CL_INVALID_BINARY => "the binary is damaged, or was made for another device or driver",
        CL_INVALID_BUILD_OPTIONS => "the compiler doesn't know one of the build options",
        CL_INVALID_PROGRAM => "the handle is not a live program",
        CL_INVALID_PROGRAM_EXECUTABLE => "the program hasn't been built for this device",
        CL_INVALID_KERNEL_NAME => "the program has no kernel of that name",
        CL_INVALID_KERNEL_DEFINITION => {
            "the kernel's parameters differ between the program's devices"
        }
        CL_INVALID_KERNEL => "the handle is not a live kernel",
        CL_INVALID_ARG_INDEX => "the kernel has no parameter at that index",
        CL_INVALID_ARG_VALUE => "the argument is not of the kind that the parameter takes",
        CL_INVALID_ARG_SIZE => "the argument's size in bytes differs from the parameter's",
        CL_INVALID_KERNEL_ARGS => "some of the kernel's arguments haven't been set",
        CL_INVALID_WORK_DIMENSION => {
            "the range has more dimensions than the device allows, or none"
        }
        CL_INVALID_WORK_GROUP_SIZE => {
            "the local size is too large, or doesn't divide the global size"
        }
        CL_INVALID_WORK_ITEM_SIZE => "the local size is too large in one dimension",
        CL_INVALID_GLOBAL_OFFSET => {
            "the offset plus the global size is more than the device can count"
        }
        CL_INVALID_EVENT_WAIT_LIST => {
            "the list of events to wait for holds one that is not a live event"
        }
        CL_INVALID_EVENT => "the handle is not a live event",
        CL_INVALID_OPERATION => "the device doesn't support this, or the object's state forbids it",
        CL_INVALID_GL_OBJECT => "the OpenGL object doesn't exist or has no storage",
        CL_INVALID_BUFFER_SIZE => {
            "the buffer is empty, or larger than the device's largest allocation"
        }
        CL_INVALID_MIP_LEVEL => "the texture has no such mipmap level",
        CL_INVALID_GLOBAL_WORK_SIZE => "the global size is zero, or more than the device can count",
        CL_INVALID_PROPERTY => {
            "a property is unknown, repeated, or has a value that the driver refuses"
        }
        CL_INVALID_IMAGE_DESCRIPTOR => "the image's type, sizes and pitches don't go together",
        CL_INVALID_COMPILER_OPTIONS => "the compiler doesn't know one of the options",
        CL_INVALID_LINKER_OPTIONS => "the linker doesn't know one of the options",
        CL_INVALID_DEVICE_PARTITION_COUNT => "the device can't be split into that many parts",
        CL_INVALID_PIPE_SIZE => "the pipe's packet size or count is zero or too large",
        CL_INVALID_DEVICE_QUEUE => "the argument is not a queue that lives on the device",
        CL_INVALID_SPEC_ID => "the SPIR-V module has no specialisation constant with that id",
        CL_MAX_SIZE_RESTRICTION_EXCEEDED => {
            "an argument is larger than the limit that the kernel declares for it"
        }
        CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR => {
            "the context properties don't name a usable OpenGL context"
        }
        CL_PLATFORM_NOT_FOUND_KHR => "the OpenCL loader found no driver",
        DLOPEN_RUNTIME_LOAD_FAILED => "no OpenCL loader is installed",
        DLOPEN_FUNCTION_NOT_AVAILABLE => "the OpenCL loader is too old to have this function",
        ILLEGAL_ACCESS => "a kernel touched invalid memory (a vendor's own code)",
        _ => "this status belongs to an extension or a vendor; see the driver's documentation",
    }
}

/// This status is not in the specification, but a common GPU driver returns it.
const ILLEGAL_ACCESS: i32 = -9999;
