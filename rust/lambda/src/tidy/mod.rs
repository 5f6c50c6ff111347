//! Turns a function's basic blocks into the statements that a person would have written.
//!
//! Drivers would compile the blocks as they are, but `explain()` shows this code to users, and only
//! whole expressions tell where a `double` can be a `float`. The passes run in this order:
//!
//! - `fold` puts each temporary's value where it is used, and makes `?:` of an `if` that only
//!   chooses a value. It runs on the blocks, and again once they are nested.
//! - `simplify` undoes the roundabout ways in which bytecode compares numbers.
//! - `conditions` joins branches with `&&` and `||`.
//! - `nest` finds the loops, `if`s and `switch`es. What fits none of them stays a `goto`.
//! - `narrow` computes with floats where doubles would give the same result.
//! - `hide` runs only for a driver whose compiler simplifies wrongly.

mod conditions;
mod fold;
mod hide;
mod narrow;
mod nest;
mod simplify;

use crate::ir::{Block, Expression, Function, Statement};
use fold::Folder;
pub use hide::{hide_absolutes, hide_constants};

/// How deep an expression may be before it is left in a variable. It bounds the recursion of every
/// pass, and of the driver's parser.
const MAX_EXPRESSION_DEPTH: usize = 24;

/// Returns the body of `function`, which may call any of the `earlier` functions.
pub fn tidy(mut blocks: Vec<Block>, function: &Function, earlier: &[Function]) -> Vec<Statement> {
    let all = blocks.iter().flat_map(|block| &block.statements);
    let mut folder = Folder::new(function, earlier, all);
    for block in blocks.iter_mut().rev() {
        folder.drop_unused(&mut block.statements);
    }
    for block in &mut blocks {
        folder.fold(&mut block.statements);
    }
    conditions::join(&mut blocks);
    let mut body = nest::nest(blocks);
    folder.fold(&mut body);
    narrow::narrow(&mut body);
    body
}

/// Applies `change` to every part of every expression in `body`.
fn rewrite_all(body: &mut [Statement], mut change: fn(&mut Expression)) {
    for statement in body {
        statement.bodies.iter_mut().for_each(|inner| rewrite_all(inner, change));
        statement.operands.iter_mut().for_each(|operand| operand.rewrite(&mut change));
    }
}
