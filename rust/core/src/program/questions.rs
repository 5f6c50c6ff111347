//! Writes questions about types as OpenCL C, and reads the compiler's answers.
//!
//! Every question is a constant expression, and so every answer is a number. A type's *kind* is its
//! place, from 1, among the built-in types and then the structs that are asked about; 0 is none.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::{Context as _, Result};

use super::types::{LANES, Layout, Member, SCALARS, Type};
use crate::source::structs::{Definition, Structs};
use crate::source::tokens::{mark_regions, region_macro};

/// The most members that are asked about in one program.
const MAX_MEMBERS: usize = 512;
/// The most members in one layout, where each nested struct's are repeated.
const MAX_LISTED: usize = 1024;

/// A parameter's type, or the type that it points to.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Question {
    pub(super) name: String,
    pub(super) is_by_value: bool,
}

/// How much is asked. Each step down compiles for more programs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Members,
    /// A member's name may have been misread.
    Sizes,
    /// What a pointer points to may be incomplete, and have no size.
    Kinds,
}

/// What a type's name stands for, with the layout if that is a struct.
pub(super) type Answer = (Type, Option<Layout>);

/// Some questions about one program.
pub(super) struct Questionnaire<'a> {
    text: &'a str,
    questions: &'a [Question],
    detail: Detail,
    structs: Structs,
    definitions: Vec<Definition>,
}

/// What the compiler said of one [`Definition`]: its size, and each member's offset, size and kind.
type Measured<'a> = (usize, &'a [[usize; 3]]);

impl<'a> Questionnaire<'a> {
    pub(super) fn new(text: &'a str, questions: &'a [Question], detail: Detail) -> Self {
        let names = questions.iter().map(|question| question.name.as_str());
        let structs = Structs::of(text);
        let definitions = match detail {
            Detail::Members => structs.definitions(names, MAX_MEMBERS),
            Detail::Sizes | Detail::Kinds => Vec::new(),
        };
        Self { text, questions, detail, structs, definitions }
    }

    /// Returns the program, followed by what the [expressions](Self::expressions) need.
    pub(super) fn preamble(&self) -> String {
        let members = self.definitions.iter().flat_map(|definition| &definition.members);
        let regions =
            members.map(|it| it.region).chain(self.definitions.iter().map(|it| it.region));
        let mut text = mark_regions(self.text, &regions.collect()) + "\n";
        for extension in ["cl_khr_fp16", "cl_khr_fp64"] {
            let _ = writeln!(
                text,
                "#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif"
            );
        }
        // The user's macros are still in force, and `#define double float` is a common one. Names with
        // two underscores in front are the driver's, which may need its own macros for them.
        let names = self.questions.iter().map(|question| question.name.clone()).chain(built_ins());
        let names = names.collect::<Vec<_>>().join(" ") + " void sizeof";
        let words: BTreeSet<_> = names.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for word in words {
            if word.starts_with(|c: char| !c.is_numeric()) && !word.starts_with("__") {
                let _ = writeln!(text, "#undef {word}");
            }
        }
        let members = self.definitions.iter().flat_map(|definition| &definition.members);
        for word in members.flat_map(|member| member.name.split(['.', '['])) {
            if self.structs.macros.contains(word) {
                let _ = writeln!(text, "#undef {word}");
            }
        }
        text + &self.kind_macro()
    }

    fn kind_macro(&self) -> String {
        let built_ins = built_ins().map(|name| match name.as_str() {
            half if half.starts_with("half") && half != "half" => {
                (name, "defined(cl_khr_fp16)".into())
            }
            double if double.starts_with("double") => (name, "defined(cl_khr_fp64)".into()),
            _ => (name, "1".to_owned()),
        });
        let structs = self.definitions.iter().map(|it| (it.name.clone(), is_kept(it.region)));
        let (mut text, mut choice) = (String::new(), String::new());
        for (kind, (name, condition)) in (1..).zip(built_ins.chain(structs)) {
            let test = format!("#define CLU_IS_{kind}(CLU_TYPE)");
            let _ = writeln!(
                text,
                "#if {condition}\n{test} __builtin_types_compatible_p(CLU_TYPE, {name})\n#else\n{test} 0\n#endif"
            );
            let _ = write!(choice, "CLU_IS_{kind}(CLU_TYPE) ? {kind} : ");
        }
        text + &format!("#define CLU_KIND(CLU_TYPE) ({choice}0)\n")
    }

    /// Lists the expressions whose values [`Self::answers`] takes. Each is some whole lines.
    pub(super) fn expressions(&self) -> Vec<String> {
        let mut all = Vec::new();
        for Question { name, is_by_value } in self.questions {
            // The classes of structs and of unions are 12 and 13.
            let size = match self.detail {
                _ if *is_by_value => format!("sizeof({name})"),
                Detail::Kinds => "0".to_owned(),
                _ if self.structs.is_incomplete(name) => "0".to_owned(),
                _ => format!(
                    "(__builtin_classify_type(*(__typeof__({name})*)0) / 2 == 6) * sizeof({name})"
                ),
            };
            all.extend([format!("CLU_KIND({name})"), size]);
        }
        let only_if =
            |condition: &str, value| format!("#if {condition}\n{value}\n#else\n0\n#endif");
        for Definition { name, region, members } in &self.definitions {
            all.push(only_if(&is_kept(*region), format!("sizeof({name})")));
            for member in members {
                let condition = format!("{} && {}", is_kept(*region), is_kept(member.region));
                let whole = format!("(({name}*)0)->{}", member.name);
                let values = [
                    format!("__builtin_offsetof({name}, {})", member.name),
                    format!("sizeof({whole})"),
                    format!("CLU_KIND(__typeof__({whole}{}))", "[0]".repeat(member.dimensions)),
                ];
                all.extend(values.map(|value| only_if(&condition, value)));
            }
        }
        all
    }

    /// Returns an answer to each question, from the value of each expression.
    pub(super) fn answers(&self, values: &[usize]) -> Result<Vec<Answer>> {
        let (own, mut rest) = values.split_at(2 * self.questions.len());
        let mut measured = Vec::new();
        for definition in &self.definitions {
            let (size, members) = rest.split_first().context("an answer is missing")?;
            let (members, others) = members.split_at(3 * definition.members.len());
            measured.push((*size, members.as_chunks().0));
            rest = others;
        }
        let answer = |(question, &[kind, size]): (&Question, &[usize; 2])| {
            if let Some(built_in) = built_in(kind) {
                return (built_in, None);
            }
            let mut layout = Layout { size, members: Vec::new() };
            self.list_members(kind, ("", 0), &measured, &mut layout.members);
            let resolved = if question.is_by_value { Type::Struct { size } } else { Type::Unknown };
            (resolved, (size > 0).then_some(layout))
        };
        Ok(self.questions.iter().zip(own.as_chunks().0).map(answer).collect())
    }

    /// Adds the members of a struct of `kind` that lies at this path and offset.
    fn list_members(
        &self,
        kind: usize,
        (prefix, start): (&str, usize),
        measured: &[Measured],
        list: &mut Vec<Member>,
    ) {
        let index_of = |kind: usize| kind.checked_sub(1 + built_ins().count());
        let Some(index) = index_of(kind) else { return };
        for (member, &[offset, size, kind]) in
            self.definitions[index].members.iter().zip(measured[index].1)
        {
            // A member that the preprocessor has left out has no size.
            if size > 0 && list.len() < MAX_LISTED {
                let nested = index_of(kind).map(|index| Type::Struct { size: measured[index].0 });
                let element = nested.or_else(|| built_in(kind)).unwrap_or(Type::Unknown);
                let (path, offset) =
                    (prefix.to_owned() + &member.name.replace("[0]", ""), start + offset);
                list.push(Member { path: path.clone(), offset, size, element });
                self.list_members(kind, (&(path + "."), offset), measured, list);
            }
        }
    }
}

fn is_kept(region: usize) -> String {
    format!("defined({})", region_macro(region))
}

fn built_ins() -> impl Iterator<Item = String> {
    let vectors = |(scalar, _): (&'static str, usize)| {
        LANES.map(|lanes| if lanes == 1 { scalar.to_owned() } else { format!("{scalar}{lanes}") })
    };
    SCALARS.into_iter().flat_map(vectors).chain(["sampler_t".to_owned()])
}

fn built_in(kind: usize) -> Option<Type> {
    Type::named(&built_ins().nth(kind.checked_sub(1)?)?)
}
