//! Reads class files, with `noak`, into the few facts that the translator needs.
//!
//! Opening a class only indexes its members. A method's code is decoded when it is called, so the
//! rest of the class may do anything that Java can.

mod code;
mod decode;
mod descriptor;
mod instruction;
mod pool;

use std::collections::HashMap;

use noak::AccessFlags;
use noak::reader::attributes::annotations::ElementValue;
use noak::reader::attributes::{BootstrapMethod, BootstrapMethods, SourceFile};
use noak::reader::{self, AttributeContent};

pub use code::Code;
pub use descriptor::{Descriptor, Scalar, Signature};
pub use instruction::{Arithmetic, Constant, Dispatch, Instruction, Member, Relation};
use pool::{class_name, name_at};

use crate::limits;
use crate::refusal::{Refusal, Result, refuse};

/// Annotations nest, and `noak` reads them by recursion, so longer ones are skipped.
const MAX_ANNOTATION_BYTES: usize = 1024;

/// A field of a class's instances.
pub struct Field {
    pub name: String,
    pub descriptor: Descriptor,
    /// The descriptor and the value of each annotation that holds one integer.
    pub annotations: Vec<(String, i32)>,
}

/// The parts of a class that borrow its bytes.
struct Parsed<'a> {
    class: reader::Class<'a>,
    /// The methods by their names and descriptors.
    methods: HashMap<(&'a [u8], &'a [u8]), reader::Method<'a>>,
    bootstrap_methods: Vec<BootstrapMethod<'a>>,
}

self_cell::self_cell!(
    struct Contents {
        owner: Vec<u8>,
        #[not_covariant]
        dependent: Parsed,
    }
);

/// One class or interface.
pub struct ClassFile {
    /// The internal name, such as `demo/Main$Point`.
    pub name: String,
    /// The superclass, followed by the interfaces.
    pub supertypes: Vec<String>,
    pub source_file: Option<String>,
    contents: Contents,
}

impl ClassFile {
    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        if bytes.len() > limits::CLASS_BYTES {
            let limit = limits::CLASS_BYTES >> 20;
            refuse!("the class file is larger than {limit} MiB", "move this code to a small class");
        }
        let contents = Contents::try_new(bytes, |bytes| index(bytes))?;
        let (name, supertypes, source_file) =
            contents.with_dependent(|_, Parsed { class, .. }| {
                let pool = class.pool();
                let supertypes = class.super_class().map(Ok).into_iter().chain(class.interfaces());
                let supertypes = supertypes.take(limits::CLASSES).map(|it| class_name(pool, it?));
                let source_file = class.attributes().find_attribute::<SourceFile>(pool)?;
                Ok::<_, Refusal>((
                    class_name(pool, class.this_class())?,
                    supertypes.collect::<Result<_>>()?,
                    source_file.map(|file| name_at(pool, file.source_file())).transpose()?,
                ))
            })?;
        Ok(Self { name, supertypes, source_file, contents })
    }

    pub fn is_record(&self) -> bool {
        self.supertypes.first().is_some_and(|parent| parent == "java/lang/Record")
    }

    /// Returns the fields of its instances, which for a record are its components in their order.
    pub fn fields(&self) -> Result<Vec<Field>> {
        self.contents.with_dependent(|_, Parsed { class, .. }| {
            let mut fields = Vec::new();
            for field in class.fields() {
                let field = field?;
                if !field.access_flags().contains(AccessFlags::STATIC) {
                    fields.push(Field {
                        name: name_at(class.pool(), field.name())?,
                        descriptor: Descriptor::parse(&name_at(class.pool(), field.descriptor())?)?,
                        annotations: annotations(class, &field)?,
                    });
                }
                if fields.len() > usize::from(u8::MAX) {
                    return Err(Refusal::damaged("a record has more components than Java allows"));
                }
            }
            Ok(fields)
        })
    }

    /// Returns the access flags of a method that this class itself declares.
    pub fn method_flags(&self, name: &str, descriptor: &str) -> Option<AccessFlags> {
        self.with_method(name, descriptor, |_, method| method.access_flags())
    }

    /// Decodes a method that this class declares, unless it is abstract or native.
    pub fn code(&self, name: &str, descriptor: &str) -> Result<Option<Code>> {
        self.with_method(name, descriptor, Code::read).unwrap_or(Ok(None))
    }

    fn with_method<T>(
        &self,
        name: &str,
        descriptor: &str,
        action: impl for<'a> FnOnce(&Parsed<'a>, &reader::Method<'a>) -> T,
    ) -> Option<T> {
        let (name, descriptor) = (noak::MString::from(name), noak::MString::from(descriptor));
        self.contents.with_dependent(|_, parsed| {
            let method = parsed.methods.get(&(name.as_bytes(), descriptor.as_bytes()))?.clone();
            Some(action(parsed, &method))
        })
    }
}

fn index(bytes: &[u8]) -> Result<Parsed<'_>> {
    let class = reader::Class::new(bytes)?;
    let pool = class.pool();
    let mut methods = HashMap::new();
    for method in class.methods() {
        let method = method?;
        let name = pool.retrieve(method.name())?.as_bytes();
        let descriptor = pool.retrieve(method.descriptor())?.as_bytes();
        // Code that calls a method with a longer name is refused before it looks here.
        if name.len().max(descriptor.len()) <= limits::NAME_BYTES {
            methods.insert((name, descriptor), method);
        }
    }
    let bootstrap_methods = match class.attributes().find_attribute::<BootstrapMethods>(pool)? {
        Some(table) => table.methods().into_iter().collect::<std::result::Result<_, _>>()?,
        None => Vec::new(),
    };
    Ok(Parsed { class, methods, bootstrap_methods })
}

fn annotations<'a>(
    class: &reader::Class<'a>,
    field: &reader::Field<'a>,
) -> Result<Vec<(String, i32)>> {
    let (pool, mut found) = (class.pool(), Vec::new());
    let Some(AttributeContent::RuntimeVisibleAnnotations(table)) =
        pool::attributes_named(pool, field.attributes(), "RuntimeVisibleAnnotations")?
            .first()
            .filter(|attribute| attribute.content().len() <= MAX_ANNOTATION_BYTES)
            .map(|attribute| attribute.read_content(pool))
            .transpose()?
    else {
        return Ok(found);
    };
    for annotation in table.annotations() {
        let annotation = annotation?;
        if let Some(pair) = annotation.pairs().into_iter().next()
            && let ElementValue::Int(value) = pair?.value()
        {
            found.push((name_at(pool, annotation.type_())?, pool.get(value)?.value));
        }
    }
    Ok(found)
}
