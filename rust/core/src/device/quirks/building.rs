//! What must be in order on the host before a driver builds a program, or runs its kernels.

use std::sync::Once;

use anyhow::Result;

use super::{Quirk, Quirks, driver_cache, linker};
use crate::driver::cl::{CL_INVALID_BUILD_OPTIONS, CL_OUT_OF_RESOURCES};
use crate::fail;

/// Clang's options whose value is the next word. CLU has joined those of `-D`, `-I` and `-U`.
const OPTIONS_WITH_VALUES: [&str; 5] = ["-include", "-isystem", "-mllvm", "-x", "-Xclang"];
/// Mesa's llvmpipe runs at least this many work-items at once, on one thread's stack.
const LANES: u64 = 4;
/// The part of that stack which is left for the driver's own calls.
const STACK_RESERVE: u64 = 64 << 10;

impl Quirks {
    /// Mends what the driver would crash on during a build with `options`, or else refuses the build.
    pub(crate) fn prepare_build(self, options: &str) -> Result<()> {
        static LINKER: Once = Once::new();
        static CACHE: Once = Once::new();
        if self.has(Quirk::ExternalLinker) {
            LINKER.call_once(linker::make_reachable);
        }
        if self.has(Quirk::FragileCache) {
            CACHE.call_once(driver_cache::remove_cut_files);
            if let Some(problem) = driver_cache::space_problem() {
                fail!(Driver(CL_OUT_OF_RESOURCES), "{problem}");
            }
        }
        if self.has(Quirk::StrayOptionWords)
            && let Some(word) = stray_word(options)
        {
            fail!(
                Driver(CL_INVALID_BUILD_OPTIONS),
                "'{word}' is not a build option; put quotes round a value that has spaces"
            );
        }
        Ok(())
    }

    /// Returns a cause outside the program for a failed build, if there is one.
    pub(crate) fn build_hindrance(self) -> Option<String> {
        self.has(Quirk::FragileCache).then(driver_cache::write_problem)?
    }

    /// Returns the most bytes of private memory that a work-item can have without a crash, where
    /// that is known and the driver doesn't enforce it.
    pub(crate) fn max_private_memory(self) -> Option<u64> {
        let stack = self.has(Quirk::PrivateMemoryOnStack).then(default_stack_size)??;
        Some(stack.saturating_sub(STACK_RESERVE) / LANES)
    }
}

/// Returns the first word that is neither an option nor an option's value.
fn stray_word(options: &str) -> Option<&str> {
    let mut words = options.split_whitespace();
    while let Some(word) = words.next() {
        if OPTIONS_WITH_VALUES.contains(&word) {
            words.next();
        } else if !word.starts_with('-') {
            return Some(word);
        }
    }
    None
}

/// Returns the size of a new thread's stack, which follows `ulimit -s`.
#[cfg(unix)]
fn default_stack_size() -> Option<u64> {
    let (mut attributes, mut size) = (std::mem::MaybeUninit::uninit(), 0);
    // SAFETY: the attributes are read and destroyed only once they have been initialised.
    unsafe {
        if libc::pthread_attr_init(attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstacksize(attributes.as_ptr(), &raw mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    (size > 0).then_some(size as u64)
}

#[cfg(not(unix))]
fn default_stack_size() -> Option<u64> {
    None
}
