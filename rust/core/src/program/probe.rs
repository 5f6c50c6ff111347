//! Asks the compiler what a typedef stands for and how large a struct is.
//!
//! Drivers report only the name. So the source is compiled again with more kernels, whose
//! parameters are pointers to arrays, each with an answer as its length. The driver prints the
//! lengths in the parameters' type names, and nothing has to run. One compile answers for all of a
//! program's kernels.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::loaded::Code;
use super::signature::{LANES, Parameter, SCALARS, Signature, Space, Type};
use super::target::Target;
use crate::driver::Kernel;
use crate::source::{DriverFolders, Unit};
use crate::sync::{Mutex, Rank};

const KERNEL: &str = "clu_type_probe";
/// Two pointers each, in the 256 bytes of arguments that even the embedded profile allows.
const QUESTIONS_PER_KERNEL: usize = 16;

/// A type's name, and whether it is passed by value.
type Question = (String, bool);
type Answers = HashMap<Question, Type>;

/// Asks about the types of one program, each only once.
pub(super) struct Prober {
    target: Target,
    text: String,
    answers: Mutex<Answers>,
    /// The target's options may name links that last only as long as this.
    _folders: Arc<DriverFolders>,
}

impl Prober {
    pub(super) fn new(target: &Target, unit: &Unit) -> Self {
        let options = target.options.split(' ').filter(|word| !word.starts_with("-Werror"));
        let options = options.collect::<Vec<_>>().join(" ");
        Self {
            target: Target { options, ..target.only(&target.devices[0]) },
            text: unit.text.clone(),
            answers: Mutex::new(Rank::TypeAnswers, HashMap::new()),
            _folders: unit.folders.clone(),
        }
    }

    /// Fills in what only the compiler knows. If it can't be asked, those types stay unknown. When
    /// it has to be asked, it is also asked about the signatures that `all` gives.
    pub(super) fn resolve(
        &self,
        signatures: &mut [Signature],
        all: impl FnOnce() -> Result<Vec<Signature>>,
    ) {
        let mut answers = self.answers.lock();
        let mut open = open_questions(signatures, &answers);
        if !open.is_empty() {
            open.extend(open_questions(&all().unwrap_or_default(), &answers));
            let open = Vec::from_iter(open);
            answers.extend(open.iter().cloned().zip(self.ask_all(&open)));
        }
        let parameters = signatures.iter_mut().flat_map(|signature| &mut signature.parameters);
        for parameter in parameters.filter(|parameter| parameter.needs_probe()) {
            parameter.resolved = answers[&question(parameter)].clone();
        }
    }

    /// Returns an answer to each question.
    fn ask_all(&self, questions: &[Question]) -> Vec<Type> {
        self.ask(questions).unwrap_or_else(|error| {
            // Only a compiler that knows an `int` is worth asking again.
            if questions.len() > 1 && self.ask(&[("int".to_owned(), true)]).is_err() {
                log::warn!("typedefs and structs won't be checked as arguments: {error:#}");
                return vec![Type::Unknown; questions.len()];
            }
            self.ask_in_halves(questions, &error)
        })
    }

    /// Narrows a failure down to the types that cause it, such as a struct with no name.
    fn ask_in_halves(&self, questions: &[Question], error: &anyhow::Error) -> Vec<Type> {
        if let [(name, _)] = questions {
            log::warn!("arguments of the type {name} won't be checked: {error:#}");
            return vec![Type::Unknown];
        }
        let ask = |half| self.ask(half).unwrap_or_else(|error| self.ask_in_halves(half, &error));
        questions.chunks(questions.len().div_ceil(2)).flat_map(ask).collect()
    }

    fn ask(&self, questions: &[Question]) -> Result<Vec<Type>> {
        log::debug!("asking the compiler about {} types", questions.len());
        // The user has seen the warnings already. A pragma, unlike `-w`, can't outlast this build.
        let text = format!(
            "#pragma clang diagnostic ignored \"-Weverything\"\n{}{}",
            self.text,
            source(questions)
        );
        let (program, _) = self.target.build("a question about types", Code::Text(&text, None))?;
        let mut answers = Vec::new();
        for (number, questions) in questions.chunks(QUESTIONS_PER_KERNEL).enumerate() {
            let kernel = Kernel::create(&program, &format!("{KERNEL}{number}"))?;
            // SAFETY: parameters are described only where the devices have OpenCL 1.2.
            let probe =
                unsafe { Signature::query(&kernel, KERNEL, self.target.describes_parameters()) }?;
            for (index, question) in questions.iter().enumerate() {
                let known = answer(&probe, index, question);
                answers.push(known.context("the driver doesn't tell the lengths of arrays")?);
            }
        }
        Ok(answers)
    }
}

fn question(parameter: &Parameter) -> Question {
    (parameter.type_name.trim_end_matches('*').to_owned(), parameter.space == Space::Private)
}

fn open_questions(signatures: &[Signature], answers: &Answers) -> BTreeSet<Question> {
    let parameters = signatures.iter().flat_map(|signature| &signature.parameters);
    let questions = parameters.filter(|parameter| parameter.needs_probe()).map(question);
    questions.filter(|question| !answers.contains_key(question)).collect()
}

/// The types that a name is compared with, numbered from 2; 1 means none of them.
fn candidates() -> impl Iterator<Item = String> {
    let vectors = |(scalar, _): (&'static str, usize)| {
        LANES.map(|lanes| if lanes == 1 { scalar.to_owned() } else { format!("{scalar}{lanes}") })
    };
    SCALARS.into_iter().flat_map(vectors).chain(["sampler_t".to_owned()])
}

/// The text to append to the program's source.
fn source(questions: &[Question]) -> String {
    let mut text = String::from("\n");
    for extension in ["cl_khr_fp16", "cl_khr_fp64"] {
        let _ = writeln!(
            text,
            "#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif"
        );
    }
    // The user's macros are still in force, and `#define double float` is a common one. Names with
    // two underscores in front are the driver's, which may need its own macros for them.
    let names = questions.iter().map(|(name, _)| name.clone()).chain(candidates());
    let names = names.collect::<Vec<_>>().join(" ") + " void sizeof";
    let words: BTreeSet<_> = names.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for word in words {
        if word.starts_with(|c: char| !c.is_numeric()) && !word.starts_with("__") {
            let _ = writeln!(text, "#undef {word}");
        }
    }
    let kernels = questions.chunks(QUESTIONS_PER_KERNEL).enumerate();
    text.extend(kernels.map(|(number, questions)| kernel_source(number, questions)));
    text
}

/// The kernel whose parameters answer `questions`.
fn kernel_source(number: usize, questions: &[Question]) -> String {
    let mut text = format!("__kernel void {KERNEL}{number}(\n");
    for (index, (name, by_value)) in questions.iter().enumerate() {
        let _ = writeln!(
            text,
            "{} __global char (*clu_type{index})[1",
            if index == 0 { "" } else { "," }
        );
        for (number, candidate) in (1..).zip(candidates()) {
            let condition = match candidate.as_str() {
                "half" => "1",
                half if half.starts_with("half") => "defined(cl_khr_fp16)",
                double if double.starts_with("double") => "defined(cl_khr_fp64)",
                _ => "1",
            };
            let _ = writeln!(
                text,
                "#if {condition}\n+ {number} * __builtin_types_compatible_p({name}, {candidate})\n#endif"
            );
        }
        // What a pointer points to may be incomplete, and have no size.
        let sized = if *by_value { name } else { "char" };
        let _ = writeln!(text, "], __global char (*clu_size{index})[sizeof({sized})]");
    }
    text + ") {}\n"
}

/// The answer to the `index`th question, from the probe kernel's signature.
fn answer(probe: &Signature, index: usize, (_, by_value): &Question) -> Option<Type> {
    let length = |at: usize| {
        let name = &probe.parameters.get(at)?.type_name;
        name.split_once('[')?.1.split_once(']')?.0.trim().parse::<usize>().ok()
    };
    match length(2 * index)?.checked_sub(2) {
        Some(candidate) => Type::named(&candidates().nth(candidate)?),
        None if *by_value => Some(Type::Struct { size: length(2 * index + 1)? }),
        None => Some(Type::Unknown),
    }
}
