//! Makes local arrays behave as Java's, although a device has no heap.
//!
//! An array is a pointer to storage in the function that made it. That differs from Java in two
//! ways, and both are settled here:
//!
//! - A `new` in a loop would reuse storage that an earlier round's array still needs. It gets one
//!   more piece of storage for each such array, and picks a free one at run time.
//! - A record, a lambda or a method's result holds a copy, which wouldn't see a later write. Such
//!   writes are refused.

use std::collections::BTreeMap;

use petgraph::unionfind::UnionFind;

use super::builder::Builder;
use crate::ir::{Action, BlockId, Type, VariableId};
use crate::refusal::{Place, Refusal, Result};

/// One thing that is done to a local array.
pub struct Use {
    pub kind: UseKind,
    pub variable: VariableId,
    pub block: BlockId,
    pub place: Option<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UseKind {
    /// It is made by the statement at this index of its block.
    Allocate {
        statement: usize,
    },
    /// It is made while another array that may be the same variable's is in use.
    AllocateAnother,
    Write,
    /// It is copied to or from something that in Java would refer to it.
    Keep,
    Return,
}

impl Builder<'_, '_> {
    pub fn check_aliases(&mut self, webs: &[VariableId]) -> Result<()> {
        if self.array_uses.is_empty() {
            return Ok(());
        }
        let families = self.families(webs);
        self.narrow_rivals(&families);
        let mut uses_by_family: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for it in &self.array_uses {
            uses_by_family.entry(families[it.variable]).or_default().push(it);
        }
        let mut effects = self.effects;
        for (family, uses) in uses_by_family {
            let has = |kind| uses.iter().any(|it| it.kind == kind);
            let is_given = self.parameters.iter().any(|&it| families[it] == family);
            effects.writes_arguments |= is_given && has(UseKind::Write);
            effects.keeps_arguments |= is_given && (has(UseKind::Keep) || has(UseKind::Return));
            effects.returns_shared |= has(UseKind::Return) && (is_given || has(UseKind::Keep));
            if let Some(write) = self.write_after_keep(&uses) {
                let refusal = Refusal::new(
                    "this writes to an array that a record, a lambda or a method's result shares",
                    "write to a clone() of it",
                );
                return Err(refusal.at(write.place.clone()));
            }
        }
        self.effects = effects;
        Ok(())
    }

    /// Labels the variables so that any two that may point to one array have the same label.
    fn families(&self, webs: &[VariableId]) -> Vec<usize> {
        let mut families = UnionFind::new(webs.len());
        for (variable, &web) in webs.iter().enumerate() {
            families.union(variable, web);
        }
        for statement in self.blocks.iter().flat_map(|block| &block.statements) {
            if let Action::Assign(target) = statement.action
                && let Some(source) = statement.operands[0].as_variable()
            {
                families.union(target, source);
            }
        }
        // A caller may pass one array for two parameters.
        for &parameter in &self.parameters {
            let is_alike =
                |&&other: &&usize| self.variables[other].ty == self.variables[parameter].ty;
            families.union(parameter, *self.parameters.iter().find(is_alike).unwrap_or(&parameter));
        }
        families.into_labeling()
    }

    /// Leaves each allocation only those arrays in use that it may have made itself.
    fn narrow_rivals(&mut self, families: &[usize]) {
        let in_loop = self.blocks_in_loops();
        for it in &mut self.array_uses {
            let UseKind::Allocate { statement } = it.kind else { continue };
            let operands = &mut self.blocks[it.block].statements[statement].operands;
            let mut rivals = operands.split_off(1);
            let family = Some(families[it.variable]);
            rivals.retain(|rival| rival.as_variable().map(|it| families[it]) == family);
            if !rivals.is_empty() {
                it.kind = UseKind::AllocateAnother;
            }
            if in_loop[it.block] {
                operands.extend(rivals);
            }
        }
    }

    /// Says for each block whether a backward jump spans it, as one must if it runs twice.
    fn blocks_in_loops(&self) -> Vec<bool> {
        let mut earliest = usize::MAX;
        let backwards = self.blocks.iter().enumerate().rev().map(|(index, block)| {
            earliest = block.exit.targets().into_iter().fold(earliest, usize::min);
            earliest <= index
        });
        let mut in_loop: Vec<_> = backwards.collect();
        in_loop.reverse();
        in_loop
    }

    /// Returns a write that can follow a copy of the same array, among the uses of one family.
    fn write_after_keep<'u>(&self, uses: &[&'u Use]) -> Option<&'u Use> {
        let mut by_block: BTreeMap<_, Vec<_>> = BTreeMap::new();
        uses.iter().for_each(|&it| by_block.entry(it.block).or_default().push(it));
        let mut waiting: Vec<_> = by_block.keys().map(|&block| (block, false)).collect();
        let mut entered_kept = std::collections::HashSet::new();
        while let Some((block, mut is_kept)) = waiting.pop() {
            for &it in by_block.get(&block).into_iter().flatten() {
                match it.kind {
                    UseKind::Write if is_kept => return Some(it),
                    UseKind::Keep => is_kept = true,
                    UseKind::Allocate { .. } => is_kept = false,
                    _ => {}
                }
            }
            if is_kept {
                let next = self.blocks[block].exit.targets().into_iter();
                waiting.extend(next.filter(|&it| entered_kept.insert(it)).map(|it| (it, true)));
            }
        }
        None
    }

    /// Returns the bytes of storage that the function's own arrays take.
    pub fn storage_bytes(&self) -> usize {
        let statements = self.blocks.iter().flat_map(|block| &block.statements);
        let allocations = statements.filter(|it| matches!(it.action, Action::Allocate(_)));
        let size = |ty: Type| self.types().layout(ty).size;
        allocations.map(|it| size(it.operands[0].ty) * it.operands.len()).sum()
    }
}
