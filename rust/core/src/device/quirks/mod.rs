//! What is particular to one vendor's driver. No other part of the core names a vendor.
//!
//! A [`Quirk`] is a fault that has been seen in some driver, with CLU's way round it. A device's
//! [`Quirks`] are worked out once, when it is discovered, and the code that works round a fault
//! asks for the quirk alone. [`Overrides`] force quirks on or off, so that tests can take every
//! path on any driver, and users can work round a driver that CLU doesn't know yet.
//!
//! A precaution that costs nothing is taken on every driver instead, and is not listed here.

mod building;
mod cut_files;
mod driver_cache;
pub(crate) mod environment;
mod findings;
pub(crate) mod installation;
mod linker;
mod logs;
mod names;
pub(crate) mod simulator;

use std::env;
use std::str::FromStr;

use crate::fail;
use crate::source::diagnostic::LogDialect;

macro_rules! quirks {
    ($($variant:ident = $name:literal: $reason:literal,)+) => {
        /// A fault of some driver that CLU works round.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Quirk {
            $(#[doc = $reason] $variant,)+
        }

        impl Quirk {
            /// Every quirk.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Returns the name by which reports show it and [`Overrides`] force it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            /// Returns what goes wrong in the driver, and what CLU does about it.
            pub fn reason(self) -> &'static str {
                match self { $(Self::$variant => $reason,)+ }
            }
        }
    };
}

quirks! {
    DisjointSlices = "disjoint-slices":
        "Sub-buffers corrupt the driver's memory if they overlap, are made while commands run, or \
         are freed early. So slices are disjoint, made while the context is idle, and kept.",
    ShortQueues = "short-queues":
        "A queue holds only some hundreds of commands, and a call on a full one blocks every queue \
         of its context. So CLU waits for the device before that.",
    SerialFills = "serial-fills":
        "A fill waits for the kernels of other queues. So CLU clears new memory with copies, and \
         streams clear their scratch with a kernel.",
    AliasedSlices = "aliased-slices":
        "The driver crashes if a sub-buffer is freed during a command on its parent. So a slice \
         is a buffer of its own over the same memory.",
    NoImageTypedefs = "no-image-typedefs":
        "The driver misreads an image or a sampler behind a typedef, so such a kernel is refused.",
    ShortKernelNames = "short-kernel-names":
        "The driver names files after a kernel, and aborts if that name is too long. So a name of \
         over 200 letters is refused.",
    NarrowGroupCount = "narrow-group-count":
        "The driver counts work-groups in 32 bits, so a launch with more is refused.",
    RenamedBuiltIns = "renamed-built-ins":
        "The driver adds a prefix to a kernel or a parameter that is named like a built-in \
         function, so CLU takes it off again.",
    ExternalLinker = "external-linker":
        "The driver fails at a first launch unless ld is on the PATH, so CLU puts it there.",
    FragileCache = "fragile-cache":
        "The driver crashes if its cache has a file that is cut short, or has no room. So such \
         files are removed, and a build on a full disk is refused.",
    StrayOptionWords = "stray-option-words":
        "The compiler can crash on a word that is no option, so such options are refused.",
    PrivateMemoryOnStack = "private-memory-on-stack":
        "Private memory overflows the stack of the driver's threads, so a kernel that needs too \
         much is refused.",
    KernelsOnWaiters = "kernels-on-waiters":
        "The driver runs kernels on a thread that waits for them. So once a kernel has large \
         private arrays, CLU waits on a thread with a deep stack.",
    UnpaddedStructs = "unpadded-structs":
        "The driver may refuse the padding at the end of a struct that is passed by value, so CLU \
         then leaves it off.",
    MixedSpirvVersions = "mixed-spirv-versions":
        "The compiler picks a version of SPIR-V for each source, and the linker refuses a mix. So \
         CLU adds a function to object code that makes it pick the later one.",
    EarlyDestructors = "early-destructors":
        "A released buffer's destructor runs while queued launches still use it, so CLU keeps \
         even a small one until they have ended.",
    EarlyFinish = "early-finish":
        "clFinish and blocking reads don't wait for commands that were already flushed, so CLU \
         waits for a marker or an event.",
    UnsafeFolding = "unsafe-folding":
        "The compiler simplifies arithmetic on constants in ways that change its result, so \
         streams hide their constants from it.",
    PositiveAbs = "positive-abs":
        "The compiler takes the absolute value of NaN or of the least integer to be positive, so \
         streams hide absolute values from it.",
    BoundedLoops = "bounded-loops":
        "The driver ends a work-item's loops after 65,535 rounds in all, with no error. So a \
         stream checks for that, and throws.",
    FaultyBarriers = "faulty-barriers":
        "The compiler can get values wrong that a work-item keeps across a barrier, so streams \
         refuse their kernels for GPUs. POCL_PREGION_VALUE_REMAT=0 cures it.",
    Simulated = "simulated":
        "The device is a slow simulator that calls itself a GPU, so any other is preferred.",
    SingleThreaded = "single-threaded":
        "The driver can crash on any thread but the one that made its context, so CLU makes all \
         calls on one.",
    UndescribedEmptyKernels = "undescribed-empty-kernels":
        "Asked to describe a kernel that has no parameters, the compiler fails. So such a program \
         is built again without descriptions.",
    IgnoredLineMarks = "ignored-line-marks":
        "The compiler ignores #line, so CLU finds each message's file and line itself.",
    NoDriverCache = "no-driver-cache":
        "The driver's own cache is switched off and its binaries cost nothing to get, so CLU's \
         cache is used by default.",
}

/// The quirks of one device.
#[derive(Clone, Copy, Debug)]
pub struct Quirks {
    bits: u32,
    /// What messages call the driver when they blame it.
    pub(crate) driver_name: &'static str,
    /// Whether it is known never to keep a copy of a buffer that lies in the host's memory.
    pub(crate) works_in_place: bool,
    /// Whether `clFinish` is known to report a command that failed, so that no event is needed.
    pub(crate) finish_reports_failures: bool,
}

impl Quirks {
    /// Returns the quirks that a platform of this name is known to have. None is limited to some
    /// versions of its driver, because no version is known to be free of one.
    pub(super) fn detect(platform_name: &str, is_cpu: bool) -> Self {
        use Quirk::*;
        if platform_name.contains("NVIDIA") {
            let is_cache_off = env::var("CUDA_CACHE_DISABLE").is_ok_and(|value| value == "1");
            Self {
                finish_reports_failures: true,
                ..Self::of("NVIDIA's driver", &[DisjointSlices, ShortQueues, SerialFills])
            }
            .set(PositiveAbs, true)
            .set(UndescribedEmptyKernels, true)
            .set(IgnoredLineMarks, true)
            .set(NoDriverCache, is_cache_off)
        } else if platform_name == "Portable Computing Language" {
            let is_cured = env::var("POCL_PREGION_VALUE_REMAT").is_ok_and(|value| value == "0");
            Self {
                works_in_place: is_cpu,
                ..Self::of("PoCL", &[NoImageTypedefs, ShortKernelNames, NarrowGroupCount])
            }
            .set(RenamedBuiltIns, true)
            .set(FragileCache, true)
            .set(ExternalLinker, is_cpu)
            .set(AliasedSlices, is_cpu)
            .set(FaultyBarriers, is_cpu && !is_cured)
        } else if platform_name == "rusticl" {
            Self::of("Mesa", &[StrayOptionWords, UnpaddedStructs, EarlyFinish, UnsafeFolding])
                .set(EarlyDestructors, true)
                .set(MixedSpirvVersions, true)
                .set(BoundedLoops, is_cpu)
                .set(PrivateMemoryOnStack, is_cpu)
                .set(NarrowGroupCount, is_cpu)
        } else if platform_name == "Intel(R) OpenCL" {
            Self::of("Intel's runtime", &[]).set(KernelsOnWaiters, is_cpu)
        } else if platform_name == "Oclgrind" {
            Self::of("Oclgrind", &[IgnoredLineMarks, Simulated, SingleThreaded])
        } else {
            Self::of("this driver", &[])
        }
    }

    fn of(driver_name: &'static str, quirks: &[Quirk]) -> Self {
        let none =
            Self { bits: 0, driver_name, works_in_place: false, finish_reports_failures: false };
        quirks.iter().fold(none, |all, quirk| all.set(*quirk, true))
    }

    fn set(self, quirk: Quirk, is_on: bool) -> Self {
        let bit = 1 << quirk as u32;
        Self { bits: if is_on { self.bits | bit } else { self.bits & !bit }, ..self }
    }

    pub(super) fn with(self, forced: &Overrides) -> Self {
        forced.0.iter().fold(self, |all, &(quirk, is_on)| all.set(quirk, is_on))
    }

    /// Returns whether the device has `quirk`.
    #[inline]
    pub fn has(self, quirk: Quirk) -> bool {
        self.bits >> quirk as u32 & 1 != 0
    }

    /// Lists the quirks that the device has.
    pub fn iter(self) -> impl Iterator<Item = Quirk> {
        Quirk::ALL.iter().copied().filter(move |quirk| self.has(*quirk))
    }

    /// Returns how the compiler's log must be read.
    pub(crate) fn log_dialect(self) -> LogDialect {
        LogDialect {
            whole_text_names: if self.has(Quirk::IgnoredLineMarks) {
                logs::WHOLE_TEXT_NAMES
            } else {
                &[]
            },
            is_noise: logs::is_noise,
        }
    }

    /// Returns whether a failed build's `log` shows [`Quirk::UndescribedEmptyKernels`].
    pub(crate) fn failed_to_describe(self, log: &str) -> bool {
        self.has(Quirk::UndescribedEmptyKernels) && log.contains("Parsing error near '}'")
    }
}

/// Quirks that are forced on or off for every device. As text it is their names, separated by
/// commas, each with a minus in front if it is to be off.
#[derive(Clone, Debug, Default)]
pub struct Overrides(Vec<(Quirk, bool)>);

impl FromStr for Overrides {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let parse = |word: &str| {
            let name = word.strip_prefix(['-', '+']).unwrap_or(word);
            match Quirk::ALL.iter().find(|quirk| quirk.name().eq_ignore_ascii_case(name)) {
                Some(quirk) => Ok((*quirk, !word.starts_with('-'))),
                None => {
                    let names: Vec<_> = Quirk::ALL.iter().map(|quirk| quirk.name()).collect();
                    fail!(Argument, "'{name}' is not one of the quirks: {}", names.join(", "))
                }
            }
        };
        let words = text.split(',').map(str::trim).filter(|word| !word.is_empty());
        words.map(parse).collect::<anyhow::Result<_>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quirks_follow_the_platform_and_the_kind_of_device() {
        assert!(Quirks::detect("NVIDIA CUDA", false).has(Quirk::DisjointSlices));
        assert!(Quirks::detect("Portable Computing Language", true).has(Quirk::AliasedSlices));
        assert!(!Quirks::detect("Portable Computing Language", false).has(Quirk::AliasedSlices));
        assert_eq!(Quirks::detect("Unheard of", true).iter().count(), 0);
    }

    #[test]
    fn overrides_switch_quirks_on_and_off() {
        let forced = " Disjoint-Slices, -aliased-slices,".parse().unwrap();
        let quirks = Quirks::detect("Portable Computing Language", true).with(&forced);
        assert!(quirks.has(Quirk::DisjointSlices) && quirks.has(Quirk::ShortKernelNames));
        assert!(!quirks.has(Quirk::AliasedSlices));
    }

    #[test]
    fn an_unknown_name_is_refused_with_the_known_ones() {
        let error = "-slices".parse::<Overrides>().unwrap_err().to_string();
        assert!(
            error.starts_with("'slices' is not one of the quirks: disjoint-slices,"),
            "{error}"
        );
    }
}
