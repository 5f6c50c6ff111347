//! Kernels: their arguments, and their launches.
//!
//! A driver's kernel is mutable, since its arguments are part of it. So a [`Kernel`] has a lock,
//! which a thread holds from setting the arguments until the driver has the launch, and nothing
//! waits for the device under it. The kernel remembers each argument, which serves three ends: an
//! unchanged one isn't sent again, a closed one is noticed, and a launch that has to be held can
//! take a copy of them all.
//!
//! Whether a value suits its parameter's type is the caller's to check, against the
//! [signature](Kernel::signature), because only the caller knows what the value was meant to be.

mod argument;
mod checked;
mod launch;
mod limits;
mod mistake;
mod range;
mod submit;
mod unpadded;

use std::cell::Cell;
use std::sync::Arc;

use anyhow::{Context as _, Result};

pub use self::argument::Argument;
use self::argument::Remembered;
pub use self::limits::Limits;
pub use self::range::Range;
use crate::census::{Counted, Kind};
use crate::device::{Device, Feature};
use crate::driver::cl::CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE;
use crate::program::{Executable, Signature};
use crate::sync::{Mutex, MutexGuard, Rank};
use crate::{driver, fail};

/// One instance of a kernel function, with arguments of its own.
pub struct Kernel {
    handle: driver::Kernel,
    signature: Signature,
    /// In the order of the executable's devices.
    limits: Vec<Limits>,
    state: Mutex<State>,
    executable: Arc<Executable>,
    _counted: Counted,
}

struct State {
    arguments: Vec<Remembered>,
    /// Whether the driver has other arguments than these, because a held launch has run since.
    is_stale: bool,
    /// Whether another binding has the handle, and may set arguments behind CLU's back.
    is_exposed: bool,
    /// Whether the driver has a list of shared virtual memory from an earlier launch.
    has_reachable: Cell<bool>,
}

impl Kernel {
    /// Creates a new instance of the kernel called `name`.
    pub fn create(executable: &Arc<Executable>, name: &str) -> Result<Arc<Self>> {
        let mut setup = executable.context().tracer().setup("create a kernel");
        setup.amend(|work| work.detail = name.into());
        let (handle, signature) = executable.instantiate(name)?;
        let limits = executable.devices().iter().map(|device| {
            limits::check_quirks(&signature, device)?;
            Limits::query(&handle, device)
        });
        let arguments = vec![Remembered::Unset; signature.parameters.len()];
        let state = State {
            arguments,
            is_stale: false,
            is_exposed: false,
            has_reachable: Cell::new(false),
        };
        Ok(Arc::new(Self {
            limits: limits.collect::<Result<_>>()?,
            handle,
            signature,
            state: Mutex::new(Rank::KernelArguments, state),
            executable: executable.clone(),
            _counted: Counted::new(Kind::Kernel),
        }))
    }

    /// Returns its `cl_kernel`. From now on, every argument that is set reaches the driver.
    pub fn expose(&self) -> usize {
        self.state.lock().is_exposed = true;
        self.handle.address()
    }

    /// Returns its name and parameters.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// Returns the build that it comes from.
    pub fn executable(&self) -> &Arc<Executable> {
        &self.executable
    }

    /// Returns its needs and limits on `device`.
    #[inline]
    pub fn limits(&self, device: &Device) -> Result<&Limits> {
        Ok(&self.limits[self.executable.position(device)?])
    }

    /// Returns the work-items in the largest sub-group of a work-group of these sizes.
    pub fn sub_group_size(&self, device: &Device, local: &[usize]) -> Result<usize> {
        self.executable.position(device)?;
        if !device.supports(Feature::SubGroups) {
            fail!(Unsupported, "{} has no sub-groups", device.name);
        }
        let items = local.iter().fold(1u64, |items, size| items.saturating_mul(*size as u64));
        let most = device.max_group_size;
        if !(1..=3).contains(&local.len()) || !(1..=most).contains(&items) {
            fail!(
                Argument,
                "a work-group has 1 to 3 sizes and 1 to {most} work-items, not {local:?}"
            );
        }
        let property = CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE;
        // SAFETY: the device has been found to have sub-groups.
        unsafe { self.handle.sub_group_info(device.id, property, local) }
    }

    /// Takes the kernel for one thread, to set its arguments and launch it.
    #[inline]
    pub fn lock(self: &Arc<Self>) -> LockedKernel<'_> {
        LockedKernel { kernel: self, state: self.state.lock() }
    }
}

/// A kernel whose arguments no other thread can change.
pub struct LockedKernel<'a> {
    kernel: &'a Arc<Kernel>,
    state: MutexGuard<'a, State>,
}

impl LockedKernel<'_> {
    /// Sets the parameters from `first` on. If any argument is of another context, none is set.
    ///
    /// # Safety
    /// Each argument is of the kind and size that its parameter takes.
    #[inline]
    pub unsafe fn set(&mut self, first: usize, arguments: &[Argument]) -> Result<()> {
        let (signature, context) = (&self.kernel.signature, self.kernel.executable.context());
        if first + arguments.len() > signature.parameters.len() {
            fail!(Argument, "{signature} has no argument {}", first + arguments.len() - 1);
        }
        let is_foreign =
            |argument: &Argument| argument.context().is_some_and(|own| !Arc::ptr_eq(own, context));
        if let Some(offset) = arguments.iter().position(is_foreign) {
            fail!(
                Argument,
                "{} belongs to another context; create it with the kernel's CLU",
                signature.argument(first + offset)
            );
        }
        for (index, &argument) in (first..).zip(arguments) {
            if self.state.is_exposed || !self.state.arguments[index].is(argument) {
                let sent = self.send(index, argument);
                self.state.arguments[index] =
                    if sent.is_ok() { Remembered::of(argument) } else { Remembered::Unset };
                sent?;
            }
        }
        Ok(())
    }

    /// Gives the driver an argument that has come through [`Self::set`].
    #[inline]
    fn send(&self, index: usize, argument: Argument) -> Result<()> {
        // SAFETY: the lock is held, and the caller of `set` vouched for the argument.
        unsafe { argument.send(&self.kernel.handle, index) }
            .or_else(|error| self.send_unpadded(index, &argument, error))
            .with_context(|| self.kernel.signature.argument(index))
    }
}
