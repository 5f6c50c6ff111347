//! Reads `CLSource` objects, and the resources that they include.

use std::path::Path;

use anyhow::Result;
use clu_core::source::{Origin, Resources, Source};
use jni::JNIEnv;
use jni::objects::{JByteArray, JObject, JObjectArray};

use crate::convert::{elements, string_field};

/// A `CLSource[]`. A resource's root is its source's index.
pub struct Sources<'a, 'j> {
    pub env: &'a mut JNIEnv<'j>,
    pub array: &'a JObjectArray<'j>,
}

impl Sources<'_, '_> {
    pub fn load(&mut self) -> Result<Vec<Source>> {
        elements(self.env, self.array, |env, root, source| {
            let name = string_field(env, source, "name")?;
            let is_resource =
                !env.get_field(source, "resources", "Ldev/clu/Resources;")?.l()?.is_null();
            let origin = if is_resource {
                Origin::Resource { root, path: name.clone() }
            } else {
                Origin::Text
            };
            let content = env.get_field(source, "content", "[B")?.l()?;
            match bytes(env, content)? {
                Some(bytes) => Source::new(&name, origin, &bytes),
                None => Source::file(Path::new(&name)),
            }
        })
    }
}

impl Resources for Sources<'_, '_> {
    fn read(&mut self, root: usize, path: &str) -> Result<Option<Vec<u8>>> {
        self.env.with_local_frame(8, |env| {
            let source = env.get_object_array_element(self.array, root as i32)?;
            let path = env.new_string(path)?;
            let content = env
                .call_method(&source, "readResource", "(Ljava/lang/String;)[B", &[(&path).into()])?
                .l()?;
            bytes(env, content)
        })
    }
}

fn bytes(env: &JNIEnv, array: JObject) -> Result<Option<Vec<u8>>> {
    Ok((!array.is_null()).then(|| env.convert_byte_array(JByteArray::from(array))).transpose()?)
}
