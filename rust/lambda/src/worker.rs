//! Runs a translation on a thread of its own, whose stack has room for the deepest code allowed.
//!
//! The caller's stack may be small, and on a JVM's thread an overflow ends the process. The
//! [`Environment`] is still asked on the caller's thread, which may be initialising the very class
//! that the question is about.

use std::sync::mpsc::{Sender, channel};
use std::{panic, thread};

use crate::refusal::{Refusal, Result};
use crate::request::{Environment, StaticField};

const STACK_BYTES: usize = 16 << 20;

type Question = Box<dyn FnOnce(&mut dyn Environment) + Send>;

/// Passes the worker's questions to the caller's thread.
struct Relay(Sender<Question>);

impl Relay {
    fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut dyn Environment) -> T + Send + 'static,
    ) -> T {
        let (reply, answer) = channel();
        let _ = self.0.send(Box::new(move |environment| drop(reply.send(question(environment)))));
        answer.recv().expect("the environment panicked")
    }
}

impl Environment for Relay {
    fn class_file(&mut self, class: &str) -> Result<Option<Vec<u8>>> {
        let class = class.to_owned();
        self.ask(move |environment| environment.class_file(&class))
    }

    fn static_field(&mut self, class: &str, name: &str) -> Result<StaticField> {
        let (class, name) = (class.to_owned(), name.to_owned());
        self.ask(move |environment| environment.static_field(&class, &name))
    }
}

pub fn run<T: Send>(
    environment: &mut dyn Environment,
    work: impl FnOnce(&mut dyn Environment) -> Result<T> + Send,
) -> Result<T> {
    thread::scope(|scope| {
        let (sender, questions) = channel();
        let worker = thread::Builder::new().name("clu-translator".into()).stack_size(STACK_BYTES);
        let worker = worker.spawn_scoped(scope, || work(&mut Relay(sender))).map_err(|error| {
            Refusal::new(
                format!("the translator's thread can't start ({error})"),
                "end some threads",
            )
        })?;
        questions.into_iter().for_each(|question| question(environment));
        worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
