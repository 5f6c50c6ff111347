//! Recognises compiled code that ends before its own headers say that it should.
//!
//! A file of any other format, or with damage of another kind, counts as whole.

/// Returns whether `bytes` are the start of an ELF file, but not all of it.
pub(super) fn is_cut_elf(bytes: &[u8]) -> bool {
    const MAGIC_64_BIT_LITTLE_ENDIAN: &[u8] = b"\x7fELF\x02\x01";
    // The table of sections comes last. These are the header's fields for its place and its size.
    let end = || {
        let (start, each, count) =
            (number(bytes, 40, 8)?, number(bytes, 58, 2)?, number(bytes, 60, 2)?);
        Some(start.saturating_add(each * count))
    };
    agrees(bytes, MAGIC_64_BIT_LITTLE_ENDIAN) && end().is_none_or(|end| end > bytes.len() as u64)
}

/// Returns whether `bytes` are the start of a module in LLVM's bitcode, but not all of it.
pub(super) fn is_cut_bitcode(bytes: &[u8]) -> bool {
    const MAGIC: &[u8] = b"BC\xc0\xde";
    const ENTER_BLOCK: u64 = 1;
    const MODULE_BLOCK: u64 = 8;
    if !agrees(bytes, MAGIC) {
        return false;
    }
    // Each outermost block opens with two 32-bit words: its tag and kind, and its length in words.
    let (mut at, mut has_module) = (MAGIC.len() as u64, false);
    while let Some(head) = number(bytes, at, 4).filter(|head| head & 0b11 == ENTER_BLOCK) {
        let Some(words) = number(bytes, at + 4, 4) else { return true };
        has_module |= (head >> 2) & 0xff == MODULE_BLOCK;
        at += 8 + 4 * words;
    }
    at > bytes.len() as u64 || !has_module
}

/// Returns whether `bytes` match `magic` for as far as both go.
fn agrees(bytes: &[u8], magic: &[u8]) -> bool {
    bytes.starts_with(magic) || magic.starts_with(bytes)
}

/// Reads a little-endian number of `size` bytes.
fn number(bytes: &[u8], at: u64, size: usize) -> Option<u64> {
    let field = bytes.get(usize::try_from(at).ok()?..)?.get(..size)?;
    Some(field.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_of_an_elf_file_is_recognised() {
        let mut file = [0; 200];
        file[..6].copy_from_slice(b"\x7fELF\x02\x01");
        (file[40], file[58], file[60]) = (72, 64, 2);
        assert!(!is_cut_elf(&file) && !is_cut_elf(b"another format"));
        assert!((0..file.len()).all(|length| is_cut_elf(&file[..length])));
    }

    #[test]
    fn every_cut_of_a_module_is_recognised() {
        let words: [u32; 8] = [0xdec0_4342, 0x1435, 1, 0, 0x0c21, 2, 0, 0];
        let file: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        assert!(!is_cut_bitcode(&file) && !is_cut_bitcode(b"another format"));
        assert!((0..file.len()).all(|length| is_cut_bitcode(&file[..length])));
    }
}
