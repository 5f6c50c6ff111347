//! The shared objects in this process, and the slots through which they call other objects.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{io, slice};

use libc::{Elf64_Phdr, Elf64_Sym, PT_DYNAMIC, PT_GNU_RELRO, PT_LOAD};

const DT_NEEDED: u64 = 1;
const DT_PLTRELSZ: u64 = 2;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_RELA: u64 = 7;
const DT_RELASZ: u64 = 8;
const DT_JMPREL: u64 = 23;
const DT_RELACOUNT: u64 = 0x6fff_fff9;

/// `GLOB_DAT` and `JUMP_SLOT`: the relocations that hold a function's address.
const SLOT_RELOCATIONS: [u32; 2] = if cfg!(target_arch = "x86_64") { [6, 7] } else { [1025, 1026] };

#[repr(C)]
struct Relocation {
    offset: usize,
    kind: u32,
    symbol: u32,
    _addend: i64,
}

/// A loaded shared object, held open so that it can't be unmapped while it is read.
pub(super) struct Object {
    handle: *mut c_void,
    pub(super) path: CString,
    base: usize,
    segments: Vec<Elf64_Phdr>,
}

// SAFETY: the handle is a process-wide token that any thread may use.
unsafe impl Send for Object {}

impl Object {
    /// All loaded shared objects. One that another thread is loading is waited for.
    pub(super) fn all() -> Vec<Self> {
        let mut paths = Vec::new();
        each_object(&mut |path, _, _| paths.push(path.to_owned()));
        // `dlopen` can't be called during the walk, which holds a lock that it takes second.
        let mut objects: Vec<_> =
            paths.into_iter().filter(|path| !path.is_empty()).filter_map(Self::open).collect();
        each_object(&mut |path, base, segments| {
            if let Some(object) = objects.iter_mut().find(|object| *object.path == *path) {
                (object.base, object.segments) = (base, segments.to_vec());
            }
        });
        objects.retain(|object| !object.segments.is_empty());
        objects
    }

    fn open(path: CString) -> Option<Self> {
        // SAFETY: with RTLD_NOLOAD, nothing is loaded and no code runs.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        (!handle.is_null()).then(|| Self { handle, path, base: 0, segments: Vec::new() })
    }

    /// The same for the same object, whatever name it was opened by.
    pub(super) fn id(&self) -> usize {
        self.handle.addr()
    }

    pub(super) fn contains(&self, address: usize) -> bool {
        self.spans(PT_LOAD).any(|span| span.contains(&address))
    }

    /// Whether `symbol` is in this very object, not in one that it depends on.
    pub(super) fn defines(&self, symbol: &CStr) -> bool {
        // SAFETY: the handle is open.
        self.contains(unsafe { libc::dlsym(self.handle, symbol.as_ptr()) }.addr())
    }

    /// The ids of the objects that it is linked against.
    pub(super) fn dependencies(&self) -> Vec<usize> {
        let names = self
            .dynamic()
            .filter(|(tag, _)| *tag == DT_NEEDED)
            .filter_map(|(_, offset)| self.string(offset));
        names.filter_map(|name| Some(Self::open(name.to_owned())?.id())).collect()
    }

    /// Points its calls of `symbol` from `original` to `replacement`. A slot that someone else has
    /// redirected, such as another copy of this library, is left alone.
    ///
    /// # Safety
    /// `replacement` is a function with `symbol`'s signature, and is never unloaded.
    pub(super) unsafe fn redirect(
        &self,
        symbol: &CStr,
        original: usize,
        replacement: usize,
    ) -> io::Result<()> {
        for address in self.slots(symbol) {
            // SAFETY: a relocation's target is an aligned word inside the object.
            let slot = unsafe { AtomicUsize::from_ptr(address as *mut usize) };
            let target = slot.load(SeqCst);
            // A slot that hasn't been used yet points into the object's own linkage table.
            if target == original || self.contains(target) {
                self.while_writable(address, || slot.store(replacement, SeqCst))?;
            }
        }
        Ok(())
    }

    fn slots(&self, symbol: &CStr) -> Vec<usize> {
        let Some(symbols) = self.address(DT_SYMTAB) else { return Vec::new() };
        let table = |start, size| match (self.address(start), self.value(size)) {
            // SAFETY: the dynamic section gives the table's place and size, in mapped memory.
            (Some(start), Some(size)) => unsafe {
                slice::from_raw_parts(start as *const Relocation, size / size_of::<Relocation>())
            },
            _ => &[],
        };
        // The relative relocations come first, name no symbol, and fill megabytes in LLVM.
        let named = table(DT_RELA, DT_RELASZ).iter().skip(self.value(DT_RELACOUNT).unwrap_or(0));
        let is_slot = |relocation: &&Relocation| {
            // SAFETY: a relocation's symbol index is inside the symbol table.
            let entry = unsafe { &*(symbols as *const Elf64_Sym).add(relocation.symbol as usize) };
            SLOT_RELOCATIONS.contains(&relocation.kind)
                && entry.st_shndx == 0
                && self.string(entry.st_name as usize) == Some(symbol)
        };
        named
            .chain(table(DT_JMPREL, DT_PLTRELSZ))
            .filter(is_slot)
            .map(|relocation| self.base + relocation.offset)
            .collect()
    }

    /// The dynamic linker makes the whole pages of the RELRO segment read-only, and so does this again.
    fn while_writable(&self, address: usize, write: impl FnOnce()) -> io::Result<()> {
        // SAFETY: `sysconf` has no preconditions.
        let size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let page = address / size * size;
        let read_only = self
            .spans(PT_GNU_RELRO)
            .any(|span| (span.start / size * size..span.end / size * size).contains(&page));
        // SAFETY: the page is data of this object, and stays readable throughout.
        let protect = |flags| match read_only
            && unsafe { libc::mprotect(page as *mut c_void, size, flags) } != 0
        {
            true => Err(io::Error::last_os_error()),
            false => Ok(()),
        };
        protect(libc::PROT_READ | libc::PROT_WRITE)?;
        write();
        protect(libc::PROT_READ)
    }

    fn spans(&self, kind: u32) -> impl Iterator<Item = Range<usize>> {
        self.segments.iter().filter(move |segment| segment.p_type == kind).map(|segment| {
            let start = self.base.wrapping_add(segment.p_vaddr as usize);
            start..start + segment.p_memsz as usize
        })
    }

    fn dynamic(&self) -> impl Iterator<Item = (u64, usize)> {
        // SAFETY: the dynamic segment is mapped, and is an array of tag and value pairs.
        let entries = self.spans(PT_DYNAMIC).flat_map(|span| unsafe {
            slice::from_raw_parts(span.start as *const [u64; 2], span.len() / 16)
        });
        entries.map(|&[tag, value]| (tag, value as usize)).take_while(|(tag, _)| *tag != 0)
    }

    fn value(&self, tag: u64) -> Option<usize> {
        self.dynamic().find(|entry| entry.0 == tag).map(|entry| entry.1)
    }

    /// glibc relocates the addresses in the dynamic section; musl and the vDSO leave them as offsets.
    fn address(&self, tag: u64) -> Option<usize> {
        self.value(tag)
            .map(|value| if self.contains(value) { value } else { self.base.wrapping_add(value) })
    }

    fn string(&self, offset: usize) -> Option<&CStr> {
        // SAFETY: offsets come from the object's own tables, and its strings are terminated.
        Some(unsafe { CStr::from_ptr((self.address(DT_STRTAB)? + offset) as *const c_char) })
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: this closes the handle that `open` made.
        unsafe { libc::dlclose(self.handle) };
    }
}

type Visitor<'a> = &'a mut dyn FnMut(&CStr, usize, &[Elf64_Phdr]);

fn each_object(mut visit: Visitor) {
    unsafe extern "C" fn callback(
        info: *mut libc::dl_phdr_info,
        _size: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: the linker passes a valid description, and `visit` is the pointer given below.
        unsafe {
            let info = &*info;
            let segments = slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
            (*visit.cast::<Visitor>())(
                CStr::from_ptr(info.dlpi_name),
                info.dlpi_addr as usize,
                segments,
            );
        }
        0
    }
    // SAFETY: `visit` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(callback), (&raw mut visit).cast()) };
}
