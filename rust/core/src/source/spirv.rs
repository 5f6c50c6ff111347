//! Checks the framing of a SPIR-V module, since drivers' translators abort on one that is cut short.

use anyhow::Result;

use crate::fail;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_CAPABILITY: u32 = 17;
const OP_FUNCTION_END: u32 = 56;
const CAPABILITY_KERNEL: u32 = 6;

pub(crate) fn check(module: &[u8]) -> Result<()> {
    let words: Vec<u32> = module.chunks_exact(4).map(bytemuck::pod_read_unaligned).collect();
    if words.first() != Some(&MAGIC) {
        fail!(
            Argument,
            "these {} bytes are not SPIR-V, which starts with the number {MAGIC:#010x}",
            module.len()
        );
    }
    let (mut at, mut last, mut is_kernel) = (HEADER_WORDS, 0, false);
    // Each instruction's first word has its length in the high half and its opcode in the low.
    while let Some(word) = words.get(at).filter(|word| *word >> 16 > 0) {
        last = word & 0xFFFF;
        is_kernel |= last == OP_CAPABILITY && words.get(at + 1) == Some(&CAPABILITY_KERNEL);
        at += (word >> 16) as usize;
    }
    if at * 4 != module.len() || last != OP_FUNCTION_END {
        fail!(Argument, "the SPIR-V module ({} bytes) is cut short or altered", module.len());
    }
    if !is_kernel {
        fail!(
            Argument,
            "the SPIR-V module lacks the Kernel capability, so it is a shader and not for OpenCL"
        );
    }
    Ok(())
}
