//! Statements, and the basic blocks that hold them until they are nested.

use super::{Expression, VariableId};

#[derive(Clone, Debug)]
pub struct Statement {
    pub action: Action,
    /// What it evaluates, once, before it does anything else.
    pub operands: Vec<Expression>,
    /// The statements nested in it.
    pub bodies: Vec<Vec<Statement>>,
    /// Its line in Java, if that is known.
    pub line: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Assign(VariableId),
    /// Makes a call for its effects.
    Evaluate,
    /// Sets a field of the record that a constructor is making.
    SetField(VariableId, usize),
    /// Its operands are an array or a list, an index that has been checked, and a value.
    SetElement,
    /// Points the variable at storage that holds the first operand. The other operands are arrays
    /// that are still in use, and may point to what this statement gave in an earlier round.
    Allocate(VariableId),
    /// If the first operand holds, notes a fault in the job and returns. Two more operands may give
    /// an index and a length.
    Check {
        fault: usize,
        place: usize,
    },
    /// Returns if the last call noted a fault, after giving it a place unless this is 0.
    Propagate {
        place: usize,
    },
    Return,
    /// Runs the first body if the operand holds, and otherwise the second.
    If,
    /// Runs its body until something leaves it.
    Loop,
    /// Has a body for each list of keys, where `None` is the default. A body runs on into the next.
    Switch(Vec<Vec<Option<i32>>>),
    Break,
    Continue,
    Goto(BlockId),
    Label(BlockId),
}

impl Statement {
    pub fn new(action: Action, operands: impl Into<Vec<Expression>>) -> Self {
        Self { action, operands: operands.into(), bodies: Vec::new(), line: None }
    }

    pub fn with_bodies(self, bodies: impl Into<Vec<Vec<Self>>>) -> Self {
        Self { bodies: bodies.into(), ..self }
    }

    /// Returns the variable that it gives a value, or a part of one.
    pub fn target(&self) -> Option<VariableId> {
        match self.action {
            Action::Assign(id) | Action::Allocate(id) | Action::SetField(id, _) => Some(id),
            _ => None,
        }
    }

    /// Calls `visit` with itself, and then with each statement inside it.
    pub fn visit(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.bodies.iter().flatten().for_each(|inner| inner.visit(visit));
    }

    /// Calls `visit` with each variable that its operands read.
    pub fn visit_reads(&self, visit: &mut impl FnMut(VariableId)) {
        for operand in &self.operands {
            operand.visit(&mut |part| part.as_variable().into_iter().for_each(&mut *visit));
        }
    }
}

/// A block's index in its function. Blocks are in the order of the bytecode.
pub type BlockId = usize;

/// Statements that run one after another, and the jump that follows them.
#[derive(Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub exit: Exit,
}

/// Where a block leads. For `Branch` and `Switch`, the block's last statement is an
/// [`Action::Evaluate`] of the value that decides, so passes treat it as any other operand.
#[derive(Clone, Debug, Default)]
pub enum Exit {
    /// The last statement leaves the function.
    #[default]
    End,
    Jump(BlockId),
    Branch {
        taken: BlockId,
        otherwise: BlockId,
    },
    Switch {
        cases: Vec<(i32, BlockId)>,
        default: BlockId,
    },
}

impl Exit {
    pub fn targets(&self) -> Vec<BlockId> {
        let mut copy = self.clone();
        copy.targets_mut().into_iter().map(|target| *target).collect()
    }

    pub fn targets_mut(&mut self) -> Vec<&mut BlockId> {
        match self {
            Self::End => Vec::new(),
            Self::Jump(target) => vec![target],
            Self::Branch { taken, otherwise } => vec![taken, otherwise],
            Self::Switch { cases, default } => {
                cases.iter_mut().map(|(_, target)| target).chain([default]).collect()
            }
        }
    }

    /// Returns whether the block's last statement holds the value that decides.
    pub fn is_conditional(&self) -> bool {
        matches!(self, Self::Branch { .. } | Self::Switch { .. })
    }
}
