//! The way to the real driver: the dispatch table below the layer.

use std::ptr;
use std::sync::OnceLock;

use opencl_sys::cl_icd::cl_icd_dispatch;

use super::{ENTRIES, empty_table};

static TABLE: OnceLock<cl_icd_dispatch> = OnceLock::new();

/// Calls an OpenCL function of the real driver, past the layer's hooks. It needs an `unsafe` block.
macro_rules! real {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::gpu::real::table().$function.expect(stringify!($function))($($argument),*)
    };
}
pub(super) use real;

/// Asks the real driver for a property of `$object` that is a handle or an integer, and gives zero
/// if it won't tell. It needs an `unsafe` block.
macro_rules! query {
    ($function:ident($object:expr, $property:expr) -> $type:ty) => {{
        let mut value = <$type>::default();
        let (room, to) = (size_of::<$type>(), (&raw mut value).cast());
        $crate::gpu::real::real!($function($object, $property, room, to, std::ptr::null_mut()));
        value
    }};
}
pub(super) use query;

/// Keeps a copy of the loader's table, which may be shorter or longer than the one known here.
///
/// # Safety
/// `target` points to a dispatch table of `entries` functions.
pub unsafe fn connect(target: *const cl_icd_dispatch, entries: usize) {
    TABLE.get_or_init(|| {
        let mut table = empty_table();
        let (from, to) = (target.cast::<*const ()>(), (&raw mut table).cast());
        // SAFETY: both tables have that many entries, in the same order.
        unsafe { ptr::copy_nonoverlapping(from, to, entries.min(ENTRIES)) };
        table
    });
}

pub fn table() -> &'static cl_icd_dispatch {
    TABLE.get().expect("the loader calls clInitLayer before any hook")
}
