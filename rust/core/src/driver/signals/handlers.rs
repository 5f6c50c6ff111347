//! What drivers get in place of `sigaction` and `signal`, and the one handler that is installed.

use std::ffi::{CStr, c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::{mem, ptr};

use libc::*;

/// The signals that HotSpot handles. Drivers may do as they like with the others.
const GUARDED: [c_int; 12] = [
    SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPIPE, SIGXFSZ, SIGUSR2, SIGHUP, SIGINT, SIGTERM,
    SIGQUIT,
];

const NOTHING_RECORDED: usize = usize::MAX;

/// What the drivers believe is installed for one signal. Atomics, since handlers call `sigaction` too.
struct Record {
    handler: AtomicUsize,
    flags: AtomicI32,
    /// A driver's handler was really installed before CLU came, so the driver must be able to remove it.
    is_lost: AtomicBool,
}

static RECORDS: [Record; GUARDED.len()] = [const {
    Record {
        handler: AtomicUsize::new(NOTHING_RECORDED),
        flags: AtomicI32::new(0),
        is_lost: AtomicBool::new(false),
    }
}; GUARDED.len()];

/// HotSpot's entry point for foreign handlers: it handles a fault in Java code and returns non-zero.
type OfferToJvm = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void, c_int) -> c_int;

/// What SIGFPE is shared with: the JVM if there is one, and the action that the router replaced.
static SHARED_WITH: OnceLock<(Option<OfferToJvm>, sigaction)> = OnceLock::new();

/// With `libjsig` preloaded, the JVM does all of this itself.
pub(super) fn are_chained_by_libjsig() -> bool {
    !global_symbol(c"JVM_begin_signal_setting").is_null()
}

/// Each function to redirect: its name, its address, and its stand-in's.
pub(super) fn replacements() -> [(&'static CStr, usize, usize); 4] {
    let signal_stand_in = recording_signal as *const () as usize;
    [
        (c"sigaction", recording_sigaction as *const () as usize),
        (c"signal", signal_stand_in),
        (c"bsd_signal", signal_stand_in),
        (c"__sysv_signal", signal_stand_in),
    ]
    .map(|(name, stand_in)| (name, global_symbol(name).addr(), stand_in))
}

/// The real actions of the guarded signals at one moment.
pub(super) struct Snapshot([sigaction; GUARDED.len()]);

impl Snapshot {
    pub(super) fn take() -> Self {
        Self(GUARDED.map(installed))
    }

    /// Deals with handlers that drivers installed before they could be redirected: in a static
    /// constructor, or for another binding.
    pub(super) fn reclaim(&self, is_in_driver: impl Fn(usize) -> bool) {
        let mut lost = Vec::new();
        for ((signal, before), record) in GUARDED.into_iter().zip(&self.0).zip(&RECORDS) {
            let now = installed(signal);
            if is_in_driver(before.sa_sigaction) {
                lost.extend((!record.is_lost.swap(true, SeqCst)).then_some(signal));
            } else if is_in_driver(now.sa_sigaction) {
                // SAFETY: both are actions that the kernel reported for this signal.
                unsafe {
                    sigaction(signal, before, ptr::null_mut());
                    recording_sigaction(signal, &now, ptr::null_mut());
                }
            }
        }
        if !lost.is_empty() {
            log::warn!(
                "an OpenCL driver replaced the JVM's handlers for signals {lost:?} before CLU was loaded, so the JVM may crash; \
                 call CLU.isAvailable() before any other OpenCL binding, or preload libjsig"
            );
        }
    }
}

fn record_of(signal: c_int) -> Option<&'static Record> {
    GUARDED
        .iter()
        .position(|guarded| *guarded == signal)
        .map(|index| &RECORDS[index])
        .filter(|record| !record.is_lost.load(SeqCst))
}

unsafe extern "C" fn recording_sigaction(
    signal: c_int,
    new: *const sigaction,
    old: *mut sigaction,
) -> c_int {
    // SAFETY: the caller passes what `sigaction` takes: each pointer is null or valid.
    unsafe {
        let Some(record) = record_of(signal) else { return sigaction(signal, new, old) };
        let new = new.as_ref().copied();
        if let Some(old) = old.as_mut() {
            *old = match record.handler.load(SeqCst) {
                NOTHING_RECORDED => installed(signal),
                handler => action(handler, record.flags.load(SeqCst)),
            };
        }
        if let Some(new) = new {
            record.flags.store(new.sa_flags, SeqCst);
            record.handler.store(new.sa_sigaction, SeqCst);
            if signal == SIGFPE {
                share_sigfpe();
            }
        }
    }
    0
}

unsafe extern "C" fn recording_signal(signal: c_int, handler: sighandler_t) -> sighandler_t {
    let mut old = action(SIG_ERR, 0);
    // SAFETY: both actions are valid.
    unsafe { recording_sigaction(signal, &action(handler, SA_RESTART), &mut old) };
    old.sa_sigaction
}

/// A kernel may divide by zero, which a CPU driver survives by stepping over the instruction.
fn share_sigfpe() {
    // SAFETY: HotSpot exports the symbol with this signature; null becomes None.
    let jvm = unsafe {
        mem::transmute::<*mut c_void, Option<OfferToJvm>>(global_symbol(c"JVM_handle_linux_signal"))
    };
    let previous = installed(SIGFPE);
    // Another runtime's faults couldn't be told from a kernel's, so it keeps the signal.
    if (jvm.is_some() || previous.sa_sigaction == SIG_DFL)
        && SHARED_WITH.set((jvm, previous)).is_ok()
    {
        // SAFETY: the router is a three-argument handler, and the library is never unloaded.
        unsafe {
            sigaction(
                SIGFPE,
                &action(route_sigfpe as *const () as usize, SA_SIGINFO | SA_RESTART),
                ptr::null_mut(),
            )
        };
    }
}

/// The thread can't tell whose fault it is, since some CPU drivers run kernels on the Java
/// thread. The JVM can: it takes the fault only if the instruction is in Java code.
unsafe extern "C" fn route_sigfpe(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let (Some((jvm, previous)), Some(record)) = (SHARED_WITH.get(), record_of(signal)) else {
        return;
    };
    // SAFETY: each handler is called with the kernel's arguments, in the form that its flags declare.
    unsafe {
        if jvm.is_some_and(|offer| offer(signal, info, context, 0) != 0) {
            return;
        }
        match record.handler.load(SeqCst) {
            // Nobody wants it: the instruction faults again, into the action from before.
            SIG_DFL | SIG_IGN => drop(sigaction(signal, previous, ptr::null_mut())),
            handler if record.flags.load(SeqCst) & SA_SIGINFO == 0 => {
                mem::transmute::<usize, extern "C" fn(c_int)>(handler)(signal)
            }
            handler => mem::transmute::<usize, extern "C" fn(c_int, *mut siginfo_t, *mut c_void)>(
                handler,
            )(signal, info, context),
        }
    }
}

fn installed(signal: c_int) -> sigaction {
    let mut current = action(SIG_DFL, 0);
    // SAFETY: this only reads the action, into valid memory.
    unsafe { sigaction(signal, ptr::null(), &mut current) };
    current
}

fn action(handler: sighandler_t, flags: c_int) -> sigaction {
    // SAFETY: all zeros is a valid action, with an empty mask.
    sigaction { sa_sigaction: handler, sa_flags: flags, ..unsafe { mem::zeroed() } }
}

fn global_symbol(name: &CStr) -> *mut c_void {
    // SAFETY: the name is terminated.
    unsafe { dlsym(RTLD_DEFAULT, name.as_ptr()) }
}
