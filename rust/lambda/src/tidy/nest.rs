//! Nests basic blocks in loops, `if`s and `switch`es.
//!
//! A compiler lays out each of Java's statements as a run of blocks, so the blocks keep their order
//! and only the runs have to be found. A wrong guess can't change the meaning: every run knows where
//! control goes when it ends, and a jump to anywhere else becomes a `goto`.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use crate::ir::{Action, Block, BlockId, Exit, Expression, Statement};

/// How deep statements may nest before the rest are left flat.
const MAX_DEPTH: usize = 40;

/// Where control can go from a run of blocks without a `goto`.
#[derive(Clone, Copy)]
struct Scope {
    /// The first block that is not in the run.
    end: BlockId,
    /// Where control goes when it leaves the run's last statement.
    follow: BlockId,
    on_break: Option<BlockId>,
    on_continue: Option<BlockId>,
    depth: usize,
}

impl Scope {
    /// Returns where control goes when it runs on towards `block`.
    fn reach(self, block: BlockId) -> BlockId {
        if block < self.end { block } else { self.follow }
    }

    /// Returns the scope of a run that ends at `end`, inside a statement that ends at `outer_end`.
    fn inner(self, end: BlockId, outer_end: BlockId) -> Self {
        Self { end, follow: self.reach(outer_end), depth: self.depth + 1, ..self }
    }
}

struct Nester {
    blocks: Vec<Block>,
    /// The end of the loop that starts at each block, until that loop is made.
    loop_ends: Vec<Option<BlockId>>,
    goto_targets: HashSet<BlockId>,
}

pub fn nest(blocks: Vec<Block>) -> Vec<Statement> {
    let blocks = without_unreachable(blocks);
    let end = blocks.len();
    let mut nester = Nester { loop_ends: loop_ends(&blocks), blocks, goto_targets: HashSet::new() };
    let whole = Scope { end, follow: end, on_break: None, on_continue: None, depth: 0 };
    let mut body = nester.run(0, whole);
    nester.clean(&mut body);
    body
}

/// Leaves out the blocks that were never translated or were joined to another, which are empty.
fn without_unreachable(blocks: Vec<Block>) -> Vec<Block> {
    let (mut kept, mut new_ids) = (Vec::new(), Vec::new());
    for block in blocks {
        new_ids.push(kept.len());
        if !(block.statements.is_empty() && matches!(block.exit, Exit::End)) {
            kept.push(block);
        }
    }
    for target in kept.iter_mut().flat_map(|block| block.exit.targets_mut()) {
        *target = new_ids[*target];
    }
    kept
}

/// A loop ends after the last jump to its start, or with a loop that starts inside it.
fn loop_ends(blocks: &[Block]) -> Vec<Option<BlockId>> {
    let mut ends = vec![None; blocks.len()];
    for (index, block) in blocks.iter().enumerate() {
        for target in block.exit.targets().into_iter().filter(|&target| target <= index) {
            ends[target] = Some(index + 1);
        }
    }
    let mut later: Vec<Range<BlockId>> = Vec::new();
    for (start, end) in ends.iter_mut().enumerate().rev() {
        let Some(end) = end else { continue };
        while let Some(inside) = later.pop_if(|next| next.start < *end) {
            *end = inside.end.max(*end);
        }
        later.push(start..*end);
    }
    ends
}

impl Nester {
    /// Returns the statements of the blocks from `at` to the scope's end.
    fn run(&mut self, mut at: BlockId, scope: Scope) -> Vec<Statement> {
        let mut body = Vec::new();
        while at < scope.end {
            // A loop's label stands before it, so its body doesn't repeat the label.
            if scope.on_continue != Some(at) {
                body.push(Statement::new(Action::Label(at), []));
            }
            at = match self.loop_ends[at].take().filter(|_| scope.depth < MAX_DEPTH) {
                Some(end) => self.add_loop(&mut body, at..end.min(scope.end), scope),
                None => self.add_block(&mut body, at, scope),
            };
        }
        body
    }

    fn add_loop(&mut self, to: &mut Vec<Statement>, run: Range<BlockId>, outer: Scope) -> BlockId {
        let scope = Scope {
            end: run.end,
            follow: run.start,
            on_break: Some(outer.reach(run.end)),
            on_continue: Some(run.start),
            depth: outer.depth + 1,
        };
        to.push(Statement::new(Action::Loop, []).with_bodies([self.run(run.start, scope)]));
        run.end
    }

    /// Adds a block with those that its exit governs, and returns the next one.
    fn add_block(&mut self, to: &mut Vec<Statement>, at: BlockId, scope: Scope) -> BlockId {
        let Block { statements, exit } = std::mem::take(&mut self.blocks[at]);
        to.extend(statements);
        let next = at + 1;
        match (to.pop_if(|_| exit.is_conditional()), exit) {
            (Some(decider), Exit::Branch { taken, otherwise }) => {
                self.add_if(to, decider, [taken, otherwise], next, scope)
            }
            (Some(decider), Exit::Switch { cases, default }) => {
                let mut keys: BTreeMap<_, Vec<_>> = BTreeMap::new();
                for (key, target) in cases {
                    keys.entry(target).or_default().push(Some(key));
                }
                keys.entry(default).or_default().push(None);
                self.add_switch(to, decider, keys, next, scope)
            }
            (_, Exit::Jump(target)) if target != scope.reach(next) => {
                to.push(self.jump(target, scope));
                next
            }
            _ => next,
        }
    }

    fn jump(&mut self, target: BlockId, scope: Scope) -> Statement {
        let action = match Some(target) {
            it if it == scope.on_break => Action::Break,
            it if it == scope.on_continue => Action::Continue,
            _ => {
                self.goto_targets.insert(target);
                Action::Goto(target)
            }
        };
        Statement::new(action, [])
    }

    fn add_if(
        &mut self,
        to: &mut Vec<Statement>,
        mut decider: Statement,
        [taken, otherwise]: [BlockId; 2],
        next: BlockId,
        scope: Scope,
    ) -> BlockId {
        let condition = decider.operands.remove(0);
        let mut add = |condition: Expression, bodies: [Vec<Statement>; 2]| {
            let line = decider.line;
            to.push(Statement {
                line,
                ..Statement::new(Action::If, [condition]).with_bodies(bodies)
            });
        };
        let skips_blocks = (next..scope.end).contains(&taken) || taken == scope.follow;
        if otherwise == next && next < scope.end && skips_blocks && scope.depth < MAX_DEPTH {
            let middle = if taken == scope.follow { scope.end } else { taken };
            let end = match self.exits(next..middle).contains(&middle) {
                true => middle,
                false => self.meeting_point(next..middle, scope),
            };
            let first = self.run(next, scope.inner(middle, end));
            add(condition.negated(), [first, self.run(middle, scope.inner(end, end))]);
            return end;
        }
        if taken == scope.reach(next) {
            add(condition.negated(), [vec![self.jump(otherwise, scope)], Vec::new()]);
        } else {
            add(condition, [vec![self.jump(taken, scope)], Vec::new()]);
            to.extend((otherwise != scope.reach(next)).then(|| self.jump(otherwise, scope)));
        }
        next
    }

    fn add_switch(
        &mut self,
        to: &mut Vec<Statement>,
        decider: Statement,
        mut keys: BTreeMap<BlockId, Vec<Option<i32>>>,
        next: BlockId,
        outer: Scope,
    ) -> BlockId {
        let last = keys.range(next..outer.end).next_back().map(|(&last, _)| last);
        let end = match last.filter(|_| outer.depth < MAX_DEPTH) {
            Some(last) if self.exits(next..last - 1).contains(&last) => last,
            Some(last) => self.meeting_point(next..last, outer),
            None => next,
        };
        let scope = Scope { on_break: Some(outer.reach(end)), ..outer };
        if next < end {
            keys.entry(next).or_default();
        }
        let (inside, outside): (Vec<_>, Vec<_>) =
            keys.into_iter().partition(|(target, _)| (next..end).contains(target));
        let mut cases = Vec::new();
        for (index, (start, keys)) in inside.iter().enumerate() {
            let stop = inside.get(index + 1).map_or(end, |(next, _)| *next);
            cases.push((keys.clone(), self.run(*start, scope.inner(stop, stop))));
        }
        // These come first, so that no other case runs on into them.
        let jumps =
            outside.into_iter().map(|(target, keys)| (keys, vec![self.jump(target, scope)]));
        let is_needed = |(keys, body): &(Vec<Option<i32>>, Vec<Statement>)| {
            !(keys.contains(&None) && body[0].action == Action::Break)
        };
        let (keys, bodies) = jumps.filter(is_needed).chain(cases).unzip();
        to.push(Statement { action: Action::Switch(keys), bodies, ..decider });
        end
    }

    fn exits(&self, run: Range<BlockId>) -> Vec<BlockId> {
        let blocks = self.blocks.get(run).unwrap_or_default();
        blocks.iter().flat_map(|block| block.exit.targets()).collect()
    }

    /// Returns the end of a statement whose earlier arms are `arms`, and whose last arm follows
    /// them. It is where those arms jump to, and if they all return, the last arm stands outside.
    fn meeting_point(&self, arms: Range<BlockId>, scope: Scope) -> BlockId {
        let exits = self.exits(arms.clone());
        let nearest = exits.iter().copied().filter(|&it| arms.end < it && it < scope.end).min();
        nearest.unwrap_or(if exits.contains(&scope.follow) { scope.end } else { arms.end })
    }

    /// Removes the labels that no `goto` names, and puts first the arm of an `if` that has code.
    fn clean(&self, body: &mut Vec<Statement>) {
        body.retain(
            |it| !matches!(it.action, Action::Label(id) if !self.goto_targets.contains(&id)),
        );
        for statement in body {
            statement.bodies.iter_mut().for_each(|inner| self.clean(inner));
            if statement.action == Action::If && statement.bodies[0].is_empty() {
                statement.bodies.reverse();
                let condition = statement.operands.remove(0);
                statement.operands.push(condition.negated());
            }
        }
    }
}
