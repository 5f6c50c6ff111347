//! Owned references to the driver's objects, with a type for each kind of object.

/// Defines a type that owns one reference to a driver object, and gives it back when dropped.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $noun:literal, $release:ident) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub(crate) struct $name(pub(super) *mut std::ffi::c_void);

        // SAFETY: OpenCL objects may be used from any thread. The one exception, setting a kernel's
        // arguments, is an `unsafe fn` whose contract says so.
        unsafe impl Send for $name {}
        // SAFETY: as for `Send`.
        unsafe impl Sync for $name {}

        impl $name {
            /// Returns the pointer, for a call that is made while this reference is held.
            #[inline]
            pub(super) fn raw(&self) -> *mut std::ffi::c_void {
                self.0
            }

            /// Returns the object's address, by which other bindings know it.
            #[inline]
            pub(crate) fn address(&self) -> usize {
                self.0.expose_provenance()
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                if let Err(error) = $crate::driver::call::call!($release(self.0)) {
                    $crate::driver::handle::log_failed_release($noun, &error);
                }
            }
        }
    };
}

pub(super) use handle;

/// A drop has nobody to return an error to, and a panic there could abort the process.
#[cold]
pub(super) fn log_failed_release(noun: &str, error: &anyhow::Error) {
    let status = crate::error::Fault::code_of(error).map(super::status::describe);
    log::warn!("releasing {noun} failed with {}", status.unwrap_or_default());
}
