//! The handler for SIGSEGV, and the table of fenced memory that it consults.
//!
//! A fault inside a fence is noted, and that part of the fence is opened so that the kernel can run
//! to its end. Any other fault goes to the handler that was there before, which in a JVM takes
//! thousands of them in its normal course. A handler may take no lock, so the table is all atomics.

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};
use std::{mem, ptr};

use libc::*;

use super::{Stray, Term, Touch};

/// The bytes of one fence: what an `int` index reaches in doubles, or a `uint` index in floats.
pub(super) const FENCE: usize = 16 << 30;

/// The memory of this many buffers takes half of the 128 TiB that a process can address.
const BUFFER_SLOTS: usize = 2048;
/// Few kernels have more parameters than this.
const LAUNCH_SLOTS: usize = 256;

/// This many faults open only their own page, so that a nearer access still faults and is noted.
const CAREFUL_FAULTS: usize = 64;
/// What each later write opens. A later read opens the whole fence, which costs no memory.
const STRETCH: usize = 256 << 10;
/// The fences are closed again after this many faults, which bounds what wild writes can allocate.
const FAULTS_PER_CLOSING: usize = 1024;

const TOUCHES: [Touch; 3] = [Touch::Write, Touch::Unknown, Touch::Read];
/// No stray has this offset, since it is the memory's first byte.
const NO_STRAY: isize = 0;

static SLOTS: [Slot; BUFFER_SLOTS + LAUNCH_SLOTS] = [const { Slot::free() }; _];
/// The size of a page, and the action that the handler replaced.
static INSTALLED: OnceLock<(usize, sigaction)> = OnceLock::new();

/// What is known of one fenced memory.
pub(super) struct Slot {
    is_taken: AtomicBool,
    /// The memory's address, or 0 while the handler must pass this slot by.
    start: AtomicUsize,
    size: AtomicUsize,
    faults: AtomicUsize,
    /// For each of [`TOUCHES`], the offset of the nearest such fault.
    nearest: [AtomicIsize; TOUCHES.len()],
}

impl Slot {
    const fn free() -> Self {
        Self {
            is_taken: AtomicBool::new(false),
            start: AtomicUsize::new(0),
            size: AtomicUsize::new(0),
            faults: AtomicUsize::new(0),
            nearest: [const { AtomicIsize::new(NO_STRAY) }; _],
        }
    }

    /// Has the faults around `bytes` caught from now on, unless there is no slot left.
    ///
    /// # Safety
    /// The caller has mapped the pages of `bytes` and a [`FENCE`] on each side of them, and keeps
    /// them until it has called [`Self::release`].
    pub(super) unsafe fn claim(bytes: *mut [u8], term: Term) -> Option<&'static Self> {
        install();
        let (for_buffers, for_launches) = SLOTS.split_at(BUFFER_SLOTS);
        let slots = if term == Term::Buffer { for_buffers } else { for_launches };
        let slot = slots.iter().find(|slot| !slot.is_taken.swap(true, SeqCst))?;
        slot.size.store(bytes.len(), SeqCst);
        slot.start.store(bytes.addr(), SeqCst);
        Some(slot)
    }

    pub(super) fn release(&self) {
        self.take_stray();
        self.start.store(0, SeqCst);
        self.is_taken.store(false, SeqCst);
    }

    /// Returns the nearest fault of the most harmful kind, forgets all, and closes the fences.
    pub(super) fn take_stray(&self) -> Option<Stray> {
        if self.faults.swap(0, SeqCst) == 0 {
            return None;
        }
        self.close_fences();
        let offsets = self.nearest.each_ref().map(|nearest| nearest.swap(NO_STRAY, SeqCst));
        let mut strays = TOUCHES.into_iter().zip(offsets);
        strays
            .find(|(_, offset)| *offset != NO_STRAY)
            .map(|(touch, offset)| Stray { touch, offset })
    }

    fn fences(&self) -> Option<[Range<usize>; 2]> {
        let (start, (page, _)) = (self.start.load(SeqCst), INSTALLED.get()?);
        let (first, end) = (start & !(page - 1), start + self.size.load(SeqCst));
        let end = end.next_multiple_of(*page);
        Some([first.checked_sub(FENCE)?..first, end..end + FENCE])
    }

    /// Mapping a fence anew also frees the pages that were written in it.
    fn close_fences(&self) {
        for fence in self.fences().into_iter().flatten() {
            let flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
            // SAFETY: the fence is this slot's, and holds nothing.
            unsafe { mmap(pointer(fence.start), fence.len(), PROT_NONE, flags, -1, 0) };
        }
    }

    /// Notes a fault in `fence`, and returns whether the instruction can now be tried again.
    fn admit(&self, fence: Range<usize>, address: usize, touch: Touch, page: usize) -> bool {
        let offset = address.wrapping_sub(self.start.load(SeqCst)) as isize;
        let size = self.size.load(SeqCst) as isize;
        let distance = |offset: isize| if offset < 0 { -offset } else { offset - size };
        let _ = self.nearest[touch as usize].fetch_update(SeqCst, SeqCst, |known| {
            (known == NO_STRAY || distance(offset) < distance(known)).then_some(offset)
        });

        let count = self.faults.fetch_add(1, SeqCst) + 1;
        if count.is_multiple_of(FAULTS_PER_CLOSING) {
            self.close_fences();
        }
        let around = |width: usize| {
            let start = address & !(width - 1);
            start.max(fence.start)..(start + width).min(fence.end)
        };
        let (opened, access) = match (touch, count <= CAREFUL_FAULTS) {
            (Touch::Read, true) => (around(page), PROT_READ),
            (Touch::Read, false) => (fence.clone(), PROT_READ),
            (_, true) => (around(page), PROT_READ | PROT_WRITE),
            (_, false) => (around(STRETCH), PROT_READ | PROT_WRITE),
        };
        // SAFETY: the pages are part of this slot's fence.
        unsafe { mprotect(pointer(opened.start), opened.len(), access) == 0 }
    }
}

pub(super) fn page_size() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { sysconf(_SC_PAGESIZE) as usize }
}

fn pointer(address: usize) -> *mut c_void {
    ptr::without_provenance_mut(address)
}

fn install() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: all zeros is a valid action. The handler takes three arguments as its flags say, it
    // is installed only once it can pass a fault on, and the library is never unloaded.
    ONCE.call_once(|| unsafe {
        let mut previous = mem::zeroed();
        sigaction(SIGSEGV, ptr::null(), &mut previous);
        INSTALLED.get_or_init(|| (page_size(), previous));
        let sa_flags = previous.sa_flags & SA_ONSTACK | SA_SIGINFO | SA_RESTART;
        let own = sigaction { sa_sigaction: on_fault as *const () as usize, sa_flags, ..previous };
        sigaction(SIGSEGV, &own, ptr::null_mut());
    });
}

unsafe extern "C" fn on_fault(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let Some((page, previous)) = INSTALLED.get() else { return };
    // SAFETY: the system passes valid arguments, and the earlier handler gets them in the form
    // that its flags declare. The interrupted code must find `errno` as it left it.
    unsafe {
        let (address, errno) = ((*info).si_addr().addr(), *__errno_location());
        let is_admitted = SLOTS.iter().any(|slot| {
            let mut fences = slot.fences().into_iter().flatten();
            let fence = fences.find(|fence| fence.contains(&address));
            fence.is_some_and(|fence| slot.admit(fence, address, touch_of(context), *page))
        });
        *__errno_location() = errno;
        match previous.sa_sigaction {
            _ if is_admitted => {}
            // The instruction faults again, into the action from before.
            SIG_DFL | SIG_IGN => drop(sigaction(signal, previous, ptr::null_mut())),
            handler if previous.sa_flags & SA_SIGINFO == 0 => {
                mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal)
            }
            handler => mem::transmute::<usize, extern "C" fn(c_int, *mut siginfo_t, *mut c_void)>(
                handler,
            )(signal, info, context),
        }
    }
}

/// # Safety
/// `context` is what a signal handler was given.
#[cfg(target_arch = "x86_64")]
unsafe fn touch_of(context: *mut c_void) -> Touch {
    /// The bit of a page fault's error code that says so.
    const IS_WRITE: i64 = 2;
    // SAFETY: the caller's promise.
    let code = unsafe { (*context.cast::<ucontext_t>()).uc_mcontext.gregs[REG_ERR as usize] };
    if code & IS_WRITE == 0 { Touch::Read } else { Touch::Write }
}

#[cfg(not(target_arch = "x86_64"))]
unsafe fn touch_of(_context: *mut c_void) -> Touch {
    Touch::Unknown
}
