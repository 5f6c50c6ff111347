//! The rules of the `nvidia` personality.
//!
//! NVIDIA's driver corrupts its own memory when one of these is broken, and crashes some time later
//! or not at all. Here the process aborts at once, with a message:
//!
//! 1. A sub-buffer overlaps no other that was ever made of the same parent.
//! 2. A sub-buffer is created only while the context has no unfinished command, and no thread is
//!    inside one of its `clEnqueue*` calls.
//! 3. A sub-buffer is released only while no command on its parent's memory is unfinished.

use std::ops::Range;
use std::thread;
use std::time::Duration;

use opencl_sys::cl_context;

use super::buffers::AllocationId;
use super::{PERSONALITY, Personality, abort, pending};

/// How long creating a sub-buffer takes, so that a thread that isn't kept out is likely to run into it.
const CREATION_TIME: Duration = Duration::from_micros(20);

fn rules_apply() -> bool {
    *PERSONALITY == Personality::Nvidia
}

/// Checks rule 1 for a sub-buffer of the bytes `new`.
pub fn check_disjoint(earlier: &[Range<usize>], new: &Range<usize>) {
    if rules_apply()
        && let Some(old) = earlier.iter().find(|old| old.start < new.end && new.start < old.end)
    {
        abort(&format!(
            "a sub-buffer of bytes {new:?} overlaps an earlier one of bytes {old:?}, which corrupts NVIDIA's driver"
        ));
    }
}

/// Checks rule 2 for a sub-buffer that is being created in `context`.
pub fn check_idle(context: cl_context) {
    let check = || {
        if let Some(command) = pending::find(|command| command.context == context.addr()) {
            abort(&format!(
                "a sub-buffer was created while {command}, which corrupts NVIDIA's driver"
            ));
        }
    };
    if rules_apply() {
        check();
        thread::sleep(CREATION_TIME);
        check();
    }
}

/// Checks rule 3 for a sub-buffer of `allocation` that is being released.
pub fn check_unused(allocation: AllocationId) {
    if rules_apply()
        && let Some(command) = pending::find(|command| command.allocations.contains(&allocation))
    {
        abort(&format!(
            "a sub-buffer was released while {command} on its parent, which corrupts NVIDIA's driver"
        ));
    }
}
