//! Joins two branches that share a target into one, with `&&` or `||`.

use super::MAX_EXPRESSION_DEPTH;
use crate::ir::{Block, BlockId, Exit, Expression, Operation, Type};

pub fn join(blocks: &mut [Block]) {
    let mut entrances = vec![0; blocks.len()];
    for target in blocks.iter().flat_map(|block| block.exit.targets()) {
        entrances[target] += 1;
    }
    for block in (0..blocks.len()).rev() {
        while let Some(shared) = absorb_next(blocks, block, &entrances) {
            entrances[shared] -= 1;
        }
    }
}

/// Joins a block's branch with the one that it otherwise leads to, if that block does nothing else
/// and has no other entrance. Returns the target that they share.
fn absorb_next(blocks: &mut [Block], first: BlockId, entrances: &[usize]) -> Option<BlockId> {
    let Exit::Branch { taken: shared, otherwise: second } = blocks[first].exit else { return None };
    let Exit::Branch { taken, otherwise } = blocks[second].exit else { return None };
    let is_shallow = |block: BlockId| {
        let decider = blocks[block].statements.last();
        decider.is_some_and(|it| it.operands[0].depth() < MAX_EXPRESSION_DEPTH)
    };
    let is_bare = second > first && entrances[second] == 1 && blocks[second].statements.len() == 1;
    if !(is_bare && [taken, otherwise].contains(&shared) && is_shallow(first) && is_shallow(second))
    {
        return None;
    }
    let b = std::mem::take(&mut blocks[second]).statements.pop()?.operands.pop()?;
    let decider = &mut blocks[first].statements.last_mut()?.operands;
    let a = decider.pop()?;
    decider.push(match shared == taken {
        true => Expression::new(Operation::Or, [a, b], Type::INT),
        false => Expression::new(Operation::And, [a.negated(), b], Type::INT),
    });
    blocks[first].exit = Exit::Branch { taken, otherwise };
    Some(shared)
}
