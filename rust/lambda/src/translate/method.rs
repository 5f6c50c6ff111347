//! Runs a method's bytecode once, on expressions in place of values, to build its function.
//!
//! Each store makes a new variable, because Java reuses a slot for variables of different types.
//! Where paths join, the variables that they bring for one slot become one "web". Values that they
//! leave on the stack, such as the two sides of a `?:`, are assigned to one temporary.

use std::collections::BTreeSet;

use petgraph::unionfind::UnionFind;

use super::builder::Builder;
use super::flow::Flow;
use super::{Translator, display_name, library, unusual};
use crate::classfile::{Code, Descriptor, Instruction, Member, Signature};
use crate::ir::simple_name;
use crate::ir::{Action, BlockId, Exit, Expression, Function, Statement, Type, VariableId};
use crate::refusal::{Place, Refusal, Result, refuse};

/// The JVM's frame at one instruction. The stack holds only constants and variables.
#[derive(Clone, Default)]
pub struct Frame {
    pub locals: Vec<Option<VariableId>>,
    pub stack: Vec<Expression>,
}

/// How far the translation of a block has come.
enum Progress {
    /// It is not translated yet. These blocks lead to it, with these frames.
    Waiting(Vec<(BlockId, Frame)>),
    /// It was translated from this frame.
    Done(Frame),
}

pub struct Interpreter<'c, 't, 'a> {
    pub builder: Builder<'t, 'a>,
    pub method: &'c Member,
    pub code: &'c Code,
    pub flow: Flow,
    pub frame: Frame,
    /// The record that a constructor is making.
    pub own: Option<VariableId>,
    progress: Vec<Progress>,
    ready: BTreeSet<BlockId>,
    /// The pairs of variables that belong to one web.
    joined: Vec<(VariableId, VariableId)>,
}

pub fn translate(translator: &mut Translator, method: &Member, given: &[Type]) -> Result<Function> {
    let class = translator.class(&method.class)?;
    let name = display_name(method);
    let Some(code) = class.code(&method.name, &method.descriptor)? else {
        refuse!("{name} has no bytecode", "call a method that is written in Java");
    };
    let place = |index| {
        Some(Place {
            class: method.class.replace('/', "."),
            method: method.name.clone(),
            file: class.source_file.clone(),
            line: code.line_of(index),
        })
        .filter(|_| !library::is_jdk(&method.class))
    };
    let at = |refusal: Refusal, index| refusal.at(place(index));
    if let Some(index) = code.first_in_try {
        let problem = "'try', 'synchronized' and record patterns can't run on a device";
        return Err(at(Refusal::new(problem, "test for the case with 'if'"), index));
    }
    let size = code.instructions.iter().enumerate();
    let size = size.map(|(index, it)| it.successors(index).map_or(1, |all| all.len().max(1))).sum();
    let flow = translator.count_instructions(size).and_then(|()| Flow::of(&code));
    let flow = flow.map_err(|refusal| at(refusal, 0))?;

    let mut interpreter = Interpreter {
        builder: Builder::new(translator, flow.block_count() + 1),
        method,
        code: &code,
        frame: Frame { locals: vec![None; code.slots], stack: Vec::new() },
        own: None,
        progress: (0..=flow.block_count()).map(|_| Progress::Waiting(Vec::new())).collect(),
        ready: BTreeSet::new(),
        joined: Vec::new(),
        flow,
    };
    interpreter.builder.place = place(0);
    let run = interpreter.enter(given).and_then(|()| interpreter.run());
    run.map_err(|refusal| refusal.at(interpreter.builder.place.clone()))?;

    let mut webs = UnionFind::new(interpreter.builder.variables.len());
    for (a, b) in interpreter.joined {
        webs.union(a, b);
    }
    interpreter.builder.place = place(0);
    interpreter.builder.finish(function_name(method), &webs.into_labeling())
}

/// Returns a name such as `Point_length`, `Point_new` or `Main_lambda`.
fn function_name(method: &Member) -> String {
    let name = match method.name.as_str() {
        "<init>" => "new",
        name if name.contains("lambda$") => "lambda",
        name => name,
    };
    format!("{}_{name}", simple_name(&method.class))
}

impl Interpreter<'_, '_, '_> {
    /// Returns the block that starts with this instruction. Block 0 comes before all the code, so
    /// that a loop may start at the first instruction.
    pub fn block_at(&self, instruction: usize) -> BlockId {
        self.flow.block_at(instruction) + 1
    }

    /// Puts the arguments into the frame.
    fn enter(&mut self, given: &[Type]) -> Result<()> {
        let mut slot = 0;
        if self.method.name == "<init>" {
            let ty = Type::Struct(self.builder.translator.record(&self.method.class)?);
            let own = self.builder.declare(ty, None, Some("this"));
            self.builder.assign(own, Expression::zero(ty));
            self.own = Some(own);
            *self.local(0)? = Some(own);
            slot = 1;
        }
        for &ty in given {
            let parameter = self.builder.declare(ty, Some(slot), self.code.variable_name(slot, 0));
            self.builder.parameters.push(parameter);
            *self.local(slot)? = Some(parameter);
            slot += ty.words();
        }
        if let Some(Descriptor::Scalar(scalar)) = Signature::parse(&self.method.descriptor)?.result
        {
            self.builder.result = Some(Type::Scalar(scalar.widened()));
        }
        self.leave(Exit::Jump(1), None)
    }

    pub fn local(&mut self, slot: usize) -> Result<&mut Option<VariableId>> {
        let outside = || Refusal::damaged("a variable is outside its method's frame");
        self.frame.locals.get_mut(slot).ok_or_else(outside)
    }

    /// Translates the blocks that can be reached, always the earliest first. In code from a Java
    /// compiler, only a loop's jumps then arrive at a block that is done.
    fn run(&mut self) -> Result<()> {
        while let Some(block) = self.ready.pop_first() {
            let instructions = self.flow.instructions_of(block - 1);
            self.move_to(instructions.start);
            self.begin(block)?;
            let mut exit = None;
            for index in instructions {
                self.move_to(index);
                exit = self.step(index)?;
                if exit.is_some() {
                    break;
                }
            }
            let (exit, decider) = exit.unwrap_or((Exit::Jump(block + 1), None));
            self.leave(exit, decider)?;
        }
        if self.builder.result.is_none() {
            refuse!("the method never returns", "give its loop an end");
        }
        Ok(())
    }

    fn move_to(&mut self, index: usize) {
        if let Some(place) = &mut self.builder.place {
            place.line = self.code.line_of(index);
        }
    }

    /// Starts a block, with one frame made of all that arrive at it.
    fn begin(&mut self, block: BlockId) -> Result<()> {
        let progress = std::mem::replace(&mut self.progress[block], Progress::Waiting(Vec::new()));
        let Progress::Waiting(arrivals) = progress else { unreachable!("a block starts once") };
        let mut frame = arrivals[0].1.clone();
        for (_, other) in &arrivals[1..] {
            self.join_locals(block, &frame, other)?;
        }
        for (depth, value) in frame.stack.iter_mut().enumerate() {
            if arrivals.iter().all(|(_, other)| other.stack[depth] == *value) {
                continue;
            }
            let temporary = self.builder.declare(value.ty, None, None);
            for (from, other) in &arrivals {
                self.builder.require_alike(value.ty, other.stack[depth].ty)?;
                let assignment = Statement {
                    line: self.builder.place.as_ref().and_then(|place| place.line),
                    ..Statement::new(Action::Assign(temporary), [other.stack[depth].clone()])
                };
                let from = &mut self.builder.blocks[*from];
                let end = from.statements.len() - usize::from(from.exit.is_conditional());
                from.statements.insert(end, assignment);
            }
            *value = self.builder.read(temporary);
        }
        self.progress[block] = Progress::Done(frame.clone());
        self.builder.current = block;
        self.frame = frame;
        Ok(())
    }

    fn join_locals(&mut self, block: BlockId, a: &Frame, b: &Frame) -> Result<()> {
        if a.stack.len() != b.stack.len() {
            return Err(Refusal::damaged("paths join with different stacks"));
        }
        for slot in self.flow.live_at(self.flow.instructions_of(block - 1).start) {
            let (Some(a), Some(b)) = (a.locals[slot], b.locals[slot]) else {
                return Err(Refusal::damaged("a variable is read before it has a value"));
            };
            if a != b {
                let variables = &self.builder.variables;
                self.builder.require_alike(variables[a].ty, variables[b].ty)?;
                self.joined.push((a, b));
            }
        }
        Ok(())
    }

    /// Ends the current block, and passes its frame to those that follow it.
    fn leave(&mut self, exit: Exit, decider: Option<Expression>) -> Result<()> {
        let from = self.builder.current;
        let targets = BTreeSet::from_iter(exit.targets());
        self.spill(|_| !targets.is_empty());
        if let Some(decider) = decider {
            self.builder.add(Action::Evaluate, [decider]);
        }
        self.builder.blocks[from].exit = exit;
        for target in targets {
            // A deep stack is copied at every jump, which counts as work.
            self.builder.translator.count_instructions(self.frame.stack.len() / 8)?;
            match &mut self.progress[target] {
                Progress::Waiting(arrivals) => {
                    arrivals.push((from, self.frame.clone()));
                    self.ready.insert(target);
                }
                Progress::Done(earlier) => {
                    let (earlier, own) = (earlier.clone(), self.frame.clone());
                    if earlier.stack != own.stack {
                        return Err(unusual("a loop keeps a value on the stack"));
                    }
                    self.join_locals(target, &earlier, &own)?;
                    self.builder.effects.has_loops = true;
                }
            }
        }
        Ok(())
    }

    /// Copies to temporaries the values on the stack that name a local in one of the chosen slots,
    /// so that a store to it won't change them.
    pub fn spill(&mut self, is_chosen: impl Fn(usize) -> bool) {
        for value in &mut self.frame.stack {
            let slot = value.as_variable().and_then(|it| self.builder.variables[it].slot);
            if slot.is_some_and(&is_chosen) {
                *value = self.builder.evaluate(value.clone());
            }
        }
    }

    /// Returns the instructions that follow the one at `index`.
    pub fn after(&self, index: usize) -> &[Instruction] {
        &self.code.instructions[index + 1..]
    }
}
