//! Asks the compiler what a typedef stands for and how large a struct is.
//!
//! Drivers report only the name. So the source is compiled again with one more kernel, whose
//! parameters are pointers to arrays, each with an answer as its length. The driver prints the
//! lengths in the parameters' type names, and nothing has to run.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::Result;

use super::loaded::Code;
use super::signature::{LANES, Parameter, SCALARS, Signature, Space, Type};
use super::target::Target;
use crate::driver::Kernel;
use crate::sync::{Mutex, Rank};

const KERNEL: &str = "clu_type_probe";
/// Two pointers each, in the 1024 bytes of arguments that every device allows.
const QUESTIONS_PER_BUILD: usize = 64;

/// A type's name, and whether it is passed by value.
type Question = (String, bool);

/// Asks about the types of one program, each only once.
pub(super) struct Prober {
    target: Target,
    text: String,
    answers: Mutex<HashMap<Question, Type>>,
}

impl Prober {
    pub(super) fn new(target: &Target, text: &str) -> Self {
        let target = Target {
            options: target.options.replace("-Werror", ""),
            ..target.only(&target.devices[0])
        };
        Self {
            target,
            text: text.to_owned(),
            answers: Mutex::new(Rank::TypeAnswers, HashMap::new()),
        }
    }

    /// Fills in what only the compiler knows. If it can't be asked, those types stay unknown.
    pub(super) fn resolve(&self, signatures: &mut [Signature]) {
        let question = |parameter: &Parameter| {
            (
                parameter.type_name.trim_end_matches('*').to_owned(),
                parameter.space == Space::Private,
            )
        };
        let open: Vec<_> = signatures
            .iter_mut()
            .flat_map(|signature| &mut signature.parameters)
            .filter(|parameter| parameter.needs_probe())
            .collect();
        let mut answers = self.answers.lock();
        let mut new: Vec<_> = open
            .iter()
            .map(|parameter| question(parameter))
            .filter(|question| !answers.contains_key(question))
            .collect();
        new.sort();
        new.dedup();
        for questions in new.chunks(QUESTIONS_PER_BUILD) {
            let probe = self
                .ask(questions)
                .inspect_err(|error| log::warn!("some arguments won't be checked: {error:#}"));
            for (index, question) in questions.iter().enumerate() {
                let known = probe.as_ref().ok().and_then(|probe| answer(probe, index, question));
                answers.insert(question.clone(), known.unwrap_or(Type::Unknown));
            }
        }
        for parameter in open {
            parameter.resolved = answers[&question(parameter)].clone();
        }
    }

    fn ask(&self, questions: &[Question]) -> Result<Signature> {
        // The user has seen the warnings already. A pragma, unlike `-w`, can't outlast this build.
        let text = format!(
            "#pragma clang diagnostic ignored \"-Weverything\"\n{}{}",
            self.text,
            source(questions)
        );
        let (program, _) = self.target.build("a question about types", Code::Text(&text, None))?;
        let kernel = Kernel::create(&program, KERNEL)?;
        // SAFETY: parameters are described only where the devices have OpenCL 1.2.
        unsafe { Signature::query(&kernel, KERNEL, self.target.describes_parameters()) }
    }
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
    let _ = writeln!(text, "__kernel void {KERNEL}(");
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
