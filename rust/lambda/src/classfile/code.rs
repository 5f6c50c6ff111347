//! A method's instructions, with the lines and the variables' names that its compiler kept.

use std::collections::{BTreeMap, HashMap};

use noak::reader::Method;
use noak::reader::attributes::{self, LocalVariableTable};

use super::{Instruction, Parsed, decode, pool};
use crate::limits;
use crate::refusal::{Refusal, Result, refuse};

/// The most bytes of code that the class file format allows a method.
const MAX_CODE_BYTES: usize = 65_535;

pub struct Code {
    pub instructions: Vec<Instruction>,
    /// How many slots its local variables take.
    pub slots: usize,
    /// The first instruction inside a `try`, if there is one.
    pub first_in_try: Option<usize>,
    /// The line that starts at each of some instructions.
    lines: BTreeMap<usize, u16>,
    /// The name of each variable, by its slot and the instruction where its scope starts.
    names: HashMap<(usize, usize), String>,
}

impl Code {
    pub(super) fn read<'a>(parsed: &Parsed<'a>, method: &Method<'a>) -> Result<Option<Self>> {
        let pool = parsed.class.pool();
        let Some(code) = method.attributes().find_attribute::<attributes::Code>(pool)? else {
            return Ok(None);
        };
        let slots = usize::from(code.max_locals());
        if slots > limits::SLOTS {
            let limit = limits::SLOTS;
            refuse!("a method's variables take more than {limit} slots", "split the method");
        }
        let (mut offsets, mut instructions) = (Vec::new(), Vec::new());
        for next in code.raw_instructions() {
            let (offset, raw) = next?;
            let offset = offset.as_u32() as usize;
            if offset >= MAX_CODE_BYTES {
                return Err(Refusal::damaged("a method is longer than Java allows"));
            }
            offsets.push(offset);
            instructions.push(decode::instruction(parsed, offset, raw)?);
        }
        for target in instructions.iter_mut().flat_map(Instruction::targets_mut) {
            *target = offsets.binary_search(target).map_err(|_| decode::stray_jump())?;
        }
        let index_of = |offset: u32| offsets.partition_point(|&start| start < offset as usize);

        let mut lines = BTreeMap::new();
        for attribute in pool::attributes_named(pool, code.attributes(), "LineNumberTable")? {
            // `noak` takes four bytes for an entry's offset, which has two, so this reads the table.
            let (entries, _) = attribute.content().get(2..).unwrap_or_default().as_chunks();
            for &[a, b, c, d] in entries {
                let [offset, line] = [[a, b], [c, d]].map(u16::from_be_bytes);
                lines.insert(index_of(offset.into()), line);
            }
        }
        let mut names = HashMap::new();
        if let Some(table) = code.attributes().find_attribute::<LocalVariableTable>(pool)? {
            for local in table.locals().into_iter().take(instructions.len() + slots) {
                let local = local?;
                let start = index_of(local.range().start.as_u32());
                names.insert((local.index().into(), start), pool::name_at(pool, local.name())?);
            }
        }
        let first_in_try = code.exception_handlers().map(|it| index_of(it.start().as_u32())).min();
        Ok(Some(Self { instructions, slots, first_in_try, lines, names }))
    }

    pub fn line_of(&self, index: usize) -> Option<u16> {
        self.lines.range(..=index).next_back().map(|(_, &line)| line)
    }

    /// Returns the name of the variable in `slot` whose scope starts at instruction `start`.
    pub fn variable_name(&self, slot: usize, start: usize) -> Option<&str> {
        self.names.get(&(slot, start)).map(String::as_str)
    }
}
