//! Passes a struct to a driver with [`Quirk::UnpaddedStructs`].

use anyhow::Result;

use super::{Argument, LockedKernel};
use crate::device::quirks::Quirk;
use crate::driver::cl::CL_INVALID_ARG_SIZE;
use crate::error::Fault;
use crate::program::Type;

/// No type is aligned to more bytes than `long16`, so a struct's padding is shorter than this.
const MAX_ALIGNMENT: usize = 128;

impl LockedKernel<'_> {
    /// Answers the driver's `refusal` of an argument by sending it with ever less padding. Only zeros
    /// are left off, because such a driver also takes too little of a struct that nests a padded one.
    #[cold]
    pub(super) fn send_unpadded(
        &self,
        index: usize,
        argument: &Argument,
        refusal: anyhow::Error,
    ) -> Result<()> {
        let (kernel, quirks) = (self.kernel, self.kernel.executable.devices()[0].quirks);
        let (Argument::Value(bytes), Type::Struct { .. }) =
            (argument, &kernel.signature.parameters[index].resolved)
        else {
            return Err(refusal);
        };
        if !quirks.has(Quirk::UnpaddedStructs)
            || Fault::code_of(&refusal) != Some(CL_INVALID_ARG_SIZE)
        {
            return Err(refusal);
        }
        let lengths = (1..bytes.len()).rev().take(MAX_ALIGNMENT);
        for length in lengths.take_while(|length| bytes[*length] == 0) {
            // SAFETY: the lock is held, and the driver has just shown that it checks the size.
            if unsafe { kernel.handle.set_value(index, &bytes[..length]) }.is_ok() {
                return Ok(());
            }
        }
        let driver = quirks.driver_name;
        Err(refusal.context(format!("{driver} misjudges this struct's size; pass it in a buffer")))
    }
}
