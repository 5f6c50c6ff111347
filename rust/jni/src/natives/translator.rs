//! The native of `stream.Translator`, which hands a request to `clu-lambda`.

use anyhow::{Context as _, Result};
use clu_jni_macros::{from_java, native, to_java};
use clu_lambda::{Entry, Environment, Input, Lambda, Place, Refusal, Request, Shape, StaticField};
use jni::JNIEnv;
use jni::objects::{JObject, JThrowable};

use crate::bridge::objects::{Callback, FRAME_SIZE, callback, java_enum, opaque};
use crate::bridge::{FromJava, FromObject, ToObject};

callback!(CLASS_FILE = "stream/Translator", "classFile", "(Ljava/lang/String;)[B");
callback!(
    STATIC_FIELD = "stream/Translator",
    "staticField",
    "(Ljava/lang/String;Ljava/lang/String;)Ldev/clu/stream/Request$Static;"
);

opaque! {
    /// What finds the classes and reads the static fields.
    Translator = "Ldev/clu/stream/Translator;"
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Value,
    Array,
    List,
    Lambda,
    Foreign,
}

java_enum!(Kind = "stream/Shape$Kind" { Value, Array, List, Lambda, Foreign });

#[from_java("stream.Request$Argument")]
struct JavaArgument {
    kind: Kind,
    description: String,
    advice: String,
    lambda: Option<JavaLambda>,
    captures: Vec<JavaArgument>,
}

#[from_java("stream.Request$Lambda")]
struct JavaLambda {
    interface_name: String,
    interface_method: String,
    reference_kind: i32,
    class_name: String,
    method: String,
    descriptor: String,
}

#[from_java("stream.Request$Entry")]
struct JavaEntry {
    name: String,
    argument: usize,
    method: String,
    descriptor: String,
    inputs: Vec<JavaInput>,
}

#[from_java("stream.Request$Input")]
struct JavaInput {
    descriptor: Option<String>,
    entry: i32,
}

#[from_java("stream.Request$Static")]
struct JavaStatic {
    bits: i64,
    argument: Option<JavaArgument>,
    problem: Option<String>,
    advice: String,
}

#[to_java("stream.Translation")]
struct JavaTranslation {
    source: String,
    results: Vec<JavaType>,
    origins: Vec<String>,
    types: Vec<JavaType>,
    faults: Vec<JavaFault>,
    places: Vec<JavaPlace>,
    has_loops: bool,
    writes_lists: bool,
    private_bytes: i32,
}

#[to_java("stream.Translation$Type")]
struct JavaType {
    descriptor: String,
    name: String,
    size: i32,
}

#[to_java("stream.Translation$Fault")]
struct JavaFault {
    class_name: String,
    message: String,
}

#[to_java("stream.Translation$Place")]
struct JavaPlace {
    class_name: String,
    method: String,
    file: String,
    line: i32,
    text: String,
}

#[to_java("stream.CLLambdaException")]
struct LambdaException {
    message: String,
}

impl JavaArgument {
    fn into_shape(self) -> Shape {
        let Self { kind, description, advice, lambda, captures } = self;
        match (kind, lambda) {
            (Kind::Value, _) => Shape::Value(description),
            (Kind::Array, _) => Shape::Array(description),
            (Kind::List, _) => Shape::List(description),
            (Kind::Lambda, Some(it)) => Shape::Lambda(
                Box::new(Lambda {
                    interface: it.interface_name,
                    interface_method: it.interface_method,
                    reference_kind: it.reference_kind as u8,
                    class: it.class_name,
                    method: it.method,
                    descriptor: it.descriptor,
                }),
                captures.into_iter().map(Self::into_shape).collect(),
            ),
            _ => Shape::Foreign { description, advice },
        }
    }
}

impl From<JavaEntry> for Entry {
    fn from(JavaEntry { name, argument, method, descriptor, inputs }: JavaEntry) -> Self {
        let input = |JavaInput { descriptor, entry }| {
            descriptor.map_or(Input::ResultOf(entry as usize), Input::Value)
        };
        Self { name, argument, method, descriptor, inputs: inputs.into_iter().map(input).collect() }
    }
}

impl From<clu_lambda::Translation> for JavaTranslation {
    fn from(it: clu_lambda::Translation) -> Self {
        let ty = |clu_lambda::ValueType { descriptor, name, size }| JavaType {
            descriptor,
            name,
            size: size as i32,
        };
        let origin = |place: Option<Place>| place.map(|it| it.to_string()).unwrap_or_default();
        let (results, origins) =
            it.entries.into_iter().map(|entry| (ty(entry.value), origin(entry.place))).unzip();
        let fault = |it: clu_lambda::Fault| JavaFault { class_name: it.class, message: it.message };
        let place = |it: Place| JavaPlace {
            text: it.to_string(),
            class_name: it.class,
            method: it.method,
            file: it.file.unwrap_or_default(),
            line: it.line.map_or(-1, i32::from),
        };
        Self {
            source: it.source,
            results,
            origins,
            types: it.types.into_iter().map(ty).collect(),
            faults: it.faults.into_iter().map(fault).collect(),
            places: it.places.into_iter().map(place).collect(),
            has_loops: it.has_loops,
            writes_lists: it.writes_lists,
            private_bytes: it.private_bytes as i32,
        }
    }
}

struct JavaEnvironment<'a, 'j> {
    env: &'a mut JNIEnv<'j>,
    translator: Translator<'j>,
}

impl JavaEnvironment<'_, '_> {
    /// If Java throws, its exception stays pending, and the refusal only ends the translation.
    fn ask<T: FromObject>(&mut self, method: &Callback, texts: &[&str]) -> clu_lambda::Result<T> {
        let answer = self.env.with_local_frame(FRAME_SIZE, |env| {
            let texts = texts.iter().map(|text| env.new_string(text).map(JObject::from));
            let texts = texts.collect::<Result<Vec<_>, _>>()?;
            let arguments: Vec<_> = texts.iter().map(Into::into).collect();
            let answer = method.call(env, &self.translator.0, &arguments)?.l()?;
            T::from_java(env, answer)
        });
        answer.map_err(|error| Refusal::new(error.to_string(), "this is a bug in CLU"))
    }
}

impl Environment for JavaEnvironment<'_, '_> {
    fn class_file(&mut self, class: &str) -> clu_lambda::Result<Option<Vec<u8>>> {
        self.ask(&CLASS_FILE, &[class])
    }

    fn static_field(&mut self, class: &str, name: &str) -> clu_lambda::Result<StaticField> {
        match self.ask(&STATIC_FIELD, &[class, name])? {
            JavaStatic { problem: Some(problem), advice, .. } => Err(Refusal::new(problem, advice)),
            JavaStatic { argument: Some(it), .. } => Ok(StaticField::Argument(it.into_shape())),
            JavaStatic { bits, .. } => Ok(StaticField::Constant(bits)),
        }
    }
}

#[native("stream.Translator")]
fn translate<'j>(
    env: &mut JNIEnv<'j>,
    translator: Translator<'j>,
    arguments: Vec<JavaArgument>,
    entries: Vec<JavaEntry>,
    types: Vec<String>,
    has_doubles: bool,
    hides_constants: bool,
    hides_absolutes: bool,
) -> Result<JavaTranslation> {
    let request = Request {
        arguments: arguments.into_iter().map(JavaArgument::into_shape).collect(),
        entries: entries.into_iter().map(Entry::from).collect(),
        types,
        has_doubles,
        hides_constants,
        hides_absolutes,
    };
    let result = clu_lambda::translate(&request, &mut JavaEnvironment { env, translator });
    if let Err(refusal) = &result
        && !env.exception_check()?
    {
        let exception = LambdaException { message: refusal.to_string() }.to_object(env)?;
        env.throw(JThrowable::from(exception))?;
    }
    result.map(Into::into).context("the lambda was refused")
}
