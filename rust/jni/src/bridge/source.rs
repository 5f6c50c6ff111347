//! Reads `CLSource` objects, and the resources that they include.

use std::path::Path;

use anyhow::Result;
use clu_core::source::{Origin, Resources, Source};
use clu_jni_macros::from_java;
use jni::JNIEnv;
use jni::objects::JObjectArray;

use super::objects::{FRAME_SIZE, callback, opaque};
use super::{FromJava, FromObject};

callback!(READ_RESOURCE = "CLSource", "readResource", "(Ljava/lang/String;)[B");

opaque! {
    /// A program's sources. A resource's root is its source's index here.
    Sources = "[Ldev/clu/CLSource;"
}

#[from_java("CLSource")]
struct JavaSource {
    name: String,
    /// None for a file, which is read here.
    content: Option<Vec<u8>>,
    is_resource: bool,
}

impl<'j> Sources<'j> {
    pub fn load(&self, env: &mut JNIEnv) -> Result<Vec<Source>> {
        let load = |(root, JavaSource { name, content, is_resource })| match content {
            None => Source::file(Path::new(&name)),
            Some(bytes) if is_resource => {
                Source::new(&name, Origin::Resource { root, path: name.clone() }, &bytes)
            }
            Some(bytes) => Source::new(&name, Origin::Text, &bytes),
        };
        <Vec<JavaSource>>::from_object(env, &self.0)?.into_iter().enumerate().map(load).collect()
    }

    /// Returns the reader of the headers that the sources' resources include.
    pub fn resources<'a>(&'a self, env: &'a mut JNIEnv<'j>) -> impl Resources + use<'a, 'j> {
        JavaResources { env, sources: (&self.0).into() }
    }
}

struct JavaResources<'a, 'j> {
    env: &'a mut JNIEnv<'j>,
    sources: &'a JObjectArray<'j>,
}

impl Resources for JavaResources<'_, '_> {
    fn read(&mut self, root: usize, path: &str) -> Result<Option<Vec<u8>>> {
        self.env.with_local_frame(FRAME_SIZE, |env| {
            let source = env.get_object_array_element(self.sources, root as i32)?;
            let path = env.new_string(path)?;
            let content = READ_RESOURCE.call(env, &source, &[(&path).into()])?.l()?;
            FromJava::from_java(env, content)
        })
    }
}
