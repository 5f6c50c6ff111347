//! Ownership of the driver's objects, and direct calls into it.

use std::ffi::c_void;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use opencl3::{command_queue, context::context, event, kernel, memory, program};

use crate::error::Called;
use crate::status;

/// The loader's functions, if there is a loader.
#[inline]
pub(crate) fn api() -> Option<&'static cl3::OpenCl> {
    static API: LazyLock<Option<&'static cl3::OpenCl>> =
        LazyLock::new(|| cl3::load_library().as_deref().ok());
    *API
}

/// Calls an OpenCL function that returns a status, as `Result<(), i32>`. `opencl3`'s wrappers of
/// the enqueue functions always make an event, which is a large part of a small launch's cost.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        match $crate::driver::api().and_then(|api| api.$function($($argument),*)) {
            Some(opencl3::error_codes::CL_SUCCESS) => Ok(()),
            Some(code) => Err(code),
            None => Err(opencl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE),
        }
    };
}
pub(crate) use call;

/// Calls an OpenCL function that returns a pointer and takes a place for its status last.
macro_rules! create {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut code = opencl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE;
        let created = $crate::driver::api().and_then(|api| api.$function($($argument,)* &raw mut code));
        let created = created.filter(|_| code == opencl3::error_codes::CL_SUCCESS).ok_or(code);
        $crate::error::Called::called(created, stringify!($function))
    }};
}
pub(crate) use create;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Context,
    Queue,
    Program,
    Kernel,
    Buffer,
    Image,
    Sampler,
    Event,
}

/// In the order of [`Kind`].
const KIND_NAMES: [&str; 8] =
    ["context", "queue", "program", "kernel", "buffer", "image", "sampler", "event"];

static LIVE: [AtomicU64; KIND_NAMES.len()] = [const { AtomicU64::new(0) }; KIND_NAMES.len()];

/// How many references to driver objects of each kind are held now.
pub fn live_objects() -> impl Iterator<Item = (&'static str, u64)> {
    KIND_NAMES.into_iter().zip(LIVE.iter().map(|count| count.load(Relaxed)))
}

/// One reference to a driver object. Unlike `opencl3`'s types, it doesn't panic if the release fails.
#[derive(Debug)]
pub(crate) struct Owned {
    raw: *mut c_void,
    kind: Kind,
    is_counted: bool,
}

// SAFETY: OpenCL objects may be used from any thread. The exception, a kernel's arguments, is
// behind a lock in `Kernel`.
unsafe impl Send for Owned {}
// SAFETY: as for `Send`.
unsafe impl Sync for Owned {}

impl Owned {
    /// # Safety
    /// `raw` is a live object of this kind, and the caller hands over one reference to it.
    pub(crate) unsafe fn new(kind: Kind, raw: *mut c_void) -> Self {
        LIVE[kind as usize].fetch_add(1, Relaxed);
        Self { raw, kind, is_counted: true }
    }

    /// Leaves it out of [`live_objects`], as something that CLU keeps for itself and not for a caller.
    pub(crate) fn uncounted(mut self) -> Self {
        self.uncount();
        self
    }

    fn uncount(&mut self) {
        if std::mem::take(&mut self.is_counted) {
            LIVE[self.kind as usize].fetch_sub(1, Relaxed);
        }
    }

    /// Waits for an event.
    pub(crate) fn wait(&self) -> anyhow::Result<()> {
        event::wait_for_events(&[self.raw]).called("clWaitForEvents")
    }

    #[inline]
    pub(crate) fn raw(&self) -> *mut c_void {
        self.raw
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: this gives back the one reference that `new` took over.
        let released = unsafe {
            match self.kind {
                Kind::Context => context::release_context(self.raw),
                Kind::Queue => command_queue::release_command_queue(self.raw),
                Kind::Program => program::release_program(self.raw),
                Kind::Kernel => kernel::release_kernel(self.raw),
                Kind::Buffer | Kind::Image => memory::release_mem_object(self.raw),
                Kind::Sampler => cl3::sampler::release_sampler(self.raw),
                Kind::Event => event::release_event(self.raw),
            }
        };
        self.uncount();
        if let Err(code) = released {
            log::warn!(
                "releasing a {} failed with {}",
                KIND_NAMES[self.kind as usize],
                status::describe(code)
            );
        }
    }
}
