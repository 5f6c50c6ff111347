//! Splits a method into basic blocks, and finds the local variables that each one still needs.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::classfile::{Code, Instruction};
use crate::ir::BlockId;
use crate::refusal::{Refusal, Result};

pub struct Flow {
    /// The first instruction of each block, followed by the number of instructions.
    starts: Vec<usize>,
    /// The slots that may be read before they are written, from each instruction on.
    live: Vec<FixedBitSet>,
}

impl Flow {
    pub fn of(code: &Code) -> Result<Self> {
        let count = code.instructions.len();
        let mut starts = vec![0, count];
        let mut predecessors = vec![Vec::new(); count];
        for (index, instruction) in code.instructions.iter().enumerate() {
            let jumps = instruction.successors(index);
            if let Some(targets) = &jumps {
                starts.extend(targets.iter().chain([&(index + 1)]));
            }
            for next in jumps.unwrap_or_else(|| vec![index + 1]) {
                predecessors.get_mut(next).ok_or_else(runs_off)?.push(index);
            }
        }
        starts.sort_unstable();
        starts.dedup();
        if count == 0 {
            return Err(runs_off());
        }
        Ok(Self { starts, live: liveness(code, &predecessors)? })
    }

    pub fn block_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn instructions_of(&self, block: BlockId) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    /// Returns the block that starts with this instruction.
    pub fn block_at(&self, instruction: usize) -> BlockId {
        self.starts.partition_point(|&start| start < instruction)
    }

    pub fn live_at(&self, instruction: usize) -> impl Iterator<Item = usize> {
        self.live.get(instruction).into_iter().flat_map(FixedBitSet::ones)
    }
}

/// Walks back from each read of a slot to the stores that it may see.
fn liveness(code: &Code, predecessors: &[Vec<usize>]) -> Result<Vec<FixedBitSet>> {
    let mut live = vec![FixedBitSet::with_capacity(code.slots); predecessors.len()];
    for (index, instruction) in code.instructions.iter().enumerate() {
        let (slot, mut waiting) = match *instruction {
            Instruction::Load(slot) | Instruction::Increment(slot, _) => (slot, vec![index]),
            Instruction::Store(slot) => (slot, Vec::new()),
            _ => continue,
        };
        if slot >= code.slots {
            return Err(Refusal::damaged("a variable is outside its method's frame"));
        }
        while let Some(next) = waiting.pop() {
            let stores = matches!(code.instructions[next], Instruction::Store(it) if it == slot);
            if !stores && !live[next].put(slot) {
                waiting.extend(&predecessors[next]);
            }
        }
    }
    Ok(live)
}

fn runs_off() -> Refusal {
    Refusal::damaged("a method has no end")
}
