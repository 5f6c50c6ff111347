//! Asks the compiler what a typedef stands for and how a struct is laid out.
//!
//! Drivers report only the name. So the source is compiled again with more kernels, whose
//! parameters are pointers to arrays, each with an answer as its length. The driver prints the
//! lengths in the parameters' type names, and nothing has to run. One compile answers for all of a
//! program's kernels.

use std::collections::{BTreeSet, HashMap};
use std::slice;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::loaded::Code;
use super::questions::{Answer, Detail, Question, Questionnaire};
use super::signature::{Parameter, Signature, Space};
use super::target::{Built, Target};
use super::types::Type;
use crate::driver::{self, Kernel};
use crate::guard::Checking;
use crate::source::{DriverFolders, Unit};
use crate::sync::{Mutex, Rank};
use crate::trace::{Kind, Work};

const KERNEL: &str = "clu_type_probe";
/// A pointer each, in the 256 bytes of arguments that even the embedded profile allows.
const EXPRESSIONS_PER_KERNEL: usize = 32;
const NO_ANSWER: Answer = (Type::Unknown, None);

type Answers = HashMap<Question, Answer>;

/// Asks about the types of one program, each only once.
pub(super) struct Prober {
    target: Target,
    text: String,
    /// What the text must be linked with, if it is only a part of its program.
    other_parts: Option<Vec<Arc<driver::Program>>>,
    answers: Mutex<Answers>,
    /// The target's options may name links that last only as long as this.
    _folders: Arc<DriverFolders>,
}

impl Prober {
    /// Any `other_parts` are object code of the target's context, for its first device.
    pub(super) fn new(
        target: &Target,
        unit: &Unit,
        other_parts: Option<Vec<Arc<driver::Program>>>,
    ) -> Self {
        let options = target.options.split(' ').filter(|word| !word.starts_with("-Werror"));
        let options = options.collect::<Vec<_>>().join(" ");
        Self {
            target: Target { options, ..target.only(&target.devices[0]) },
            text: unit.text.clone(),
            other_parts,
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
        let mut open = self.open_questions(signatures, &answers);
        if !open.is_empty() {
            open.extend(self.open_questions(&all().unwrap_or_default(), &answers));
            let open = Vec::from_iter(open);
            answers.extend(open.iter().cloned().zip(self.ask_all(&open)));
        }
        for parameter in signatures.iter_mut().flat_map(|signature| &mut signature.parameters) {
            if let Some(question) = self.question(parameter) {
                (parameter.resolved, parameter.layout) = answers[&question].clone();
            }
        }
    }

    fn question(&self, parameter: &Parameter) -> Option<Question> {
        let Parameter { type_name, space, .. } = parameter;
        let name = type_name.strip_suffix('*').unwrap_or(type_name).trim_end().to_owned();
        let is_checked = self.target.context.checking != Checking::Off;
        let is_by_value = *space == Space::Private;
        parameter.needs_probe(is_checked).then_some(Question { name, is_by_value })
    }

    fn open_questions(&self, signatures: &[Signature], answers: &Answers) -> BTreeSet<Question> {
        let parameters = signatures.iter().flat_map(|signature| &signature.parameters);
        let questions = parameters.filter_map(|parameter| self.question(parameter));
        questions.filter(|question| !answers.contains_key(question)).collect()
    }

    /// Returns an answer to each question.
    fn ask_all(&self, questions: &[Question]) -> Vec<Answer> {
        self.ask(questions, Detail::Members).unwrap_or_else(|error| {
            // Only a compiler that knows an `int` is worth asking again.
            let easiest = Question { name: "int".to_owned(), is_by_value: true };
            if questions.len() > 1 && self.ask(&[easiest], Detail::Kinds).is_err() {
                log::warn!("typedefs and structs won't be checked as arguments: {error:#}");
                return vec![NO_ANSWER; questions.len()];
            }
            self.ask_in_halves(questions)
        })
    }

    /// Narrows a failure down to the types that cause it, such as a struct with no name.
    fn ask_in_halves(&self, questions: &[Question]) -> Vec<Answer> {
        if let [question] = questions {
            return self.ask_for_less(question);
        }
        let ask =
            |half| self.ask(half, Detail::Members).unwrap_or_else(|_| self.ask_in_halves(half));
        questions.chunks(questions.len().div_ceil(2)).flat_map(ask).collect()
    }

    fn ask_for_less(&self, question: &Question) -> Vec<Answer> {
        let ask = |detail| self.ask(slice::from_ref(question), detail);
        let answer = ask(Detail::Sizes)
            .inspect(|_| log::warn!("records for {} will be checked by size alone", question.name))
            .or_else(|error| if question.is_by_value { Err(error) } else { ask(Detail::Kinds) });
        answer.unwrap_or_else(|error| {
            log::warn!("arguments of the type {} won't be checked: {error:#}", question.name);
            vec![NO_ANSWER]
        })
    }

    fn ask(&self, questions: &[Question], detail: Detail) -> Result<Vec<Answer>> {
        log::debug!("asking the compiler about {} types", questions.len());
        let questionnaire = Questionnaire::new(&self.text, questions, detail);
        let values = self.evaluate(&questionnaire.preamble(), &questionnaire.expressions())?;
        questionnaire.answers(&values)
    }

    /// Returns the value of each constant expression at the end of `program`.
    fn evaluate(&self, program: &str, expressions: &[String]) -> Result<Vec<usize>> {
        // The user has seen the warnings already. A pragma, unlike `-w`, can't outlast this build.
        let mut text = format!("#pragma clang diagnostic ignored \"-Weverything\"\n{program}");
        let kernels = || expressions.chunks(EXPRESSIONS_PER_KERNEL).enumerate();
        for (number, expressions) in kernels() {
            // No array may be empty, so each is one longer than its answer.
            let parameter =
                |(index, value)| format!("__global char (*clu_{index})[1 +\n{value}\n]");
            let parameters: Vec<_> = expressions.iter().enumerate().map(parameter).collect();
            text += &format!("__kernel void {KERNEL}{number}({}) {{}}\n", parameters.join(",\n"));
        }
        let name = "a question about types";
        let _timer = self.target.context.tracer().timer(|| Work::new(Kind::Build, name));
        let (program, _) = self.build(name, Code::Text(&text, None))?;
        let mut values = Vec::new();
        for (number, expressions) in kernels() {
            let kernel = Kernel::create(&program, &format!("{KERNEL}{number}"))?;
            // SAFETY: parameters are described only where the devices have OpenCL 1.2.
            let probe =
                unsafe { Signature::query(&kernel, KERNEL, self.target.describes_parameters()) }?;
            for index in 0..expressions.len() {
                let value = probe.parameters.get(index).and_then(value_of);
                values.push(value.context("the driver doesn't tell the lengths of arrays")?);
            }
        }
        Ok(values)
    }

    fn build(&self, name: &str, code: Code) -> Result<Built> {
        let Some(others) = &self.other_parts else { return self.target.build(name, code) };
        let (own, _) = self.target.compile(name, code)?;
        let parts: Vec<_> = others.iter().map(Arc::as_ref).chain([&own]).collect();
        // SAFETY: the promise of `new`, and the last part has just been compiled for this target.
        unsafe { Target { options: String::new(), ..self.target.clone() }.link(name, &parts) }
    }
}

fn value_of(parameter: &Parameter) -> Option<usize> {
    let length = parameter.type_name.split_once('[')?.1.split_once(']')?.0;
    length.trim().parse::<usize>().ok()?.checked_sub(1)
}
