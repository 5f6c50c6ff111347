//! Translates `Sample::apply` from any bytes, for the tests and for the fuzzer.

use clu_lambda::{Entry, Environment, Input, Lambda, Request, Result, Shape};
use clu_lambda::{StaticField, Translation};

const INVOKE_STATIC: u8 = 6;

struct OneClass<'a>(&'a [u8]);

impl Environment for OneClass<'_> {
    fn class_file(&mut self, class: &str) -> Result<Option<Vec<u8>>> {
        Ok((class == "Sample").then(|| self.0.to_vec()))
    }

    fn static_field(&mut self, _class: &str, _name: &str) -> Result<StaticField> {
        Ok(StaticField::Argument(Shape::Array("I".into())))
    }
}

pub fn translate(class_file: &[u8], has_doubles: bool) -> Result<Translation> {
    let lambda = Lambda {
        interface: "java/util/function/Function".into(),
        interface_method: "apply".into(),
        reference_kind: INVOKE_STATIC,
        class: "Sample".into(),
        method: "apply".into(),
        descriptor: "(I)J".into(),
    };
    let entry = Entry {
        name: "MAP".into(),
        argument: 0,
        method: "apply".into(),
        descriptor: "(Ljava/lang/Object;)Ljava/lang/Object;".into(),
        inputs: vec![Input::Value("Ljava/lang/Integer;".into())],
    };
    let request = Request {
        arguments: vec![Shape::Lambda(Box::new(lambda), Vec::new())],
        entries: vec![entry],
        has_doubles,
        ..Request::default()
    };
    clu_lambda::translate(&request, &mut OneClass(class_file))
}
