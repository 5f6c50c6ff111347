//! Loads classes, searches their supertypes, and gives records and descriptors their types.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use noak::AccessFlags;

use super::{Translator, display_name, require_shallow};
use crate::classfile::{self, ClassFile, Descriptor, Member, Scalar};
use crate::ir::{Array, Element, Field, Struct, StructId, Type, simple_name};
use crate::limits;
use crate::refusal::{Refusal, Result, refuse};

impl Translator<'_> {
    pub(super) fn class(&mut self, name: &str) -> Result<Rc<ClassFile>> {
        if let Some(class) = self.classes.get(name) {
            return Ok(class.clone());
        }
        let dotted = name.replace('/', ".");
        if self.classes.len() == limits::CLASSES {
            let limit = limits::CLASSES;
            refuse!("the code uses more than {limit} classes", "split the stream with toList()");
        }
        let Some(bytes) = self.environment.class_file(name)? else {
            refuse!(
                "the class file of {dotted} can't be found",
                "its class loader must offer it as the resource {name}.class",
            );
        };
        let class = ClassFile::parse(bytes)
            .and_then(|class| match class.name == name {
                true => Ok(Rc::new(class)),
                false => Err(Refusal::damaged("it holds another class")),
            })
            .map_err(|it| Refusal { problem: format!("for {dotted}, {}", it.problem), ..it })?;
        self.classes.insert(name.into(), class.clone());
        Ok(class)
    }

    /// Returns a class and all its supertypes, the nearest first.
    fn ancestry(&mut self, class: &str) -> Result<Vec<Rc<ClassFile>>> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut waiting = VecDeque::from([class.to_owned()]);
        while let Some(name) = waiting.pop_front() {
            if seen.insert(name.clone()) {
                let class = self.class(&name)?;
                waiting.extend(class.supertypes.iter().cloned());
                found.push(class);
            }
        }
        Ok(found)
    }

    pub(super) fn is_subtype(&mut self, class: &str, of: &str) -> Result<bool> {
        Ok(class == of || self.ancestry(class)?.iter().any(|ancestor| ancestor.name == of))
    }

    /// Returns the method that a call of `method` runs, when the search starts at `class`.
    pub(super) fn resolve(&mut self, class: &str, method: &Member) -> Result<Member> {
        let is_declared = |class: &ClassFile| {
            let flags = class.method_flags(&method.name, &method.descriptor);
            flags.is_some_and(|flags| !flags.contains(AccessFlags::ABSTRACT))
        };
        let mut chosen = Some(self.class(class)?).filter(|class| is_declared(class));
        if chosen.is_none() {
            // A default method loses to one in an interface that extends its own.
            for other in self.ancestry(class)?.into_iter().filter(|class| is_declared(class)) {
                if chosen.as_ref().map_or(Ok(true), |it| self.is_subtype(&other.name, &it.name))? {
                    chosen = Some(other);
                }
            }
        }
        let Some(chosen) = chosen else {
            let name = display_name(method);
            refuse!(
                "{name} is not in its class file, which differs from the class that is running",
                "compile the program again, and restart it",
            );
        };
        Ok(Member { class: chosen.name.clone(), ..method.clone() })
    }

    /// Returns the class of a box, a record or a list, or the interface of a lambda.
    pub(super) fn class_of(&self, ty: Type) -> Option<String> {
        match ty {
            Type::Boxed(scalar) => Some(scalar.box_class().into()),
            Type::Struct(id) => Some(self.module.types[id].class.clone()),
            Type::List(_) => Some("dev/clu/stream/CLList".into()),
            _ => None,
        }
    }

    /// Returns the element type that a primitive, its box or a record is.
    pub(super) fn element(&mut self, descriptor: &Descriptor) -> Result<Element> {
        self.nested_element(descriptor, 0)
    }

    pub(super) fn record(&mut self, class: &str) -> Result<StructId> {
        self.nested_record(class, 0)
    }

    fn nested_element(&mut self, descriptor: &Descriptor, depth: usize) -> Result<Element> {
        Ok(match descriptor {
            Descriptor::Scalar(scalar) => Element::Scalar(*scalar),
            Descriptor::Object(class) => match Scalar::boxed_by(class) {
                Some(scalar) => Element::Scalar(scalar),
                None => Element::Record(self.nested_record(class, depth)?),
            },
            Descriptor::Array(_) => refuse!(
                "an array of arrays has no form on a device",
                "use one array, and compute the index",
            ),
        })
    }

    /// Returns the element type of an array, which holds primitives or records.
    pub(super) fn array_element(&mut self, element: &Descriptor, depth: usize) -> Result<Element> {
        match (element, self.nested_element(element, depth)?) {
            (Descriptor::Object(_), Element::Scalar(scalar)) => {
                let keyword = scalar.keyword();
                refuse!("an array of boxes has no form on a device", "use an array of {keyword}")
            }
            (_, element) => Ok(element),
        }
    }

    fn nested_record(&mut self, name: &str, depth: usize) -> Result<StructId> {
        if let Some(&id) = self.records.get(name) {
            return Ok(id);
        }
        let (class, simple) = (self.class(name)?, simple_name(name));
        if !class.is_record() {
            refuse!(
                "{simple} is not a record, so it has no form on a device",
                "use numbers, and records of numbers",
            );
        }
        require_shallow(depth + 1)?;
        let fields = class.fields()?.into_iter().map(|field| {
            self.component(&field, depth + 1).map_err(|mut refusal| {
                if depth == 0 {
                    refusal.problem = format!("in {simple}.{}, {}", field.name, refusal.problem);
                }
                refusal
            })
        });
        let fields = fields.collect::<Result<_>>()?;
        let id = self.module.types.add_struct(Struct { class: name.into(), lambda: None, fields });
        self.require_small(Type::Struct(id))?;
        self.records.insert(name.into(), id);
        Ok(id)
    }

    fn component(&mut self, field: &classfile::Field, depth: usize) -> Result<Field> {
        let annotation = |name: &str| {
            let descriptor = format!("Ldev/clu/{name};");
            let found = field.annotations.iter().find(|(kind, _)| *kind == descriptor);
            found.map(|(_, value)| usize::try_from(*value).unwrap_or(0))
        };
        let (lanes, count) = (annotation("CLVector"), annotation("CLArray"));
        let ty = match &field.descriptor {
            Descriptor::Scalar(scalar) => Type::Scalar(*scalar),
            Descriptor::Object(_) => self.nested_element(&field.descriptor, depth)?.boxed(),
            Descriptor::Array(element) if lanes.or(count).is_none() => {
                Type::View(self.array_element(element, depth)?)
            }
            Descriptor::Array(element) => {
                let element = self.array_element(element, depth)?;
                let is_vector = matches!(element, Element::Scalar(_))
                    && matches!(lanes, Some(2 | 3 | 4 | 8 | 16));
                if count == Some(0) || (lanes.is_some() && !is_vector) {
                    refuse!(
                        "the length is not valid",
                        "@CLVector takes 2, 3, 4, 8 or 16 numbers, and @CLArray at least one",
                    );
                }
                let length = lanes.unwrap_or(1).saturating_mul(count.unwrap_or(1));
                self.require_small(Type::Storage(Array { element, length }))?
            }
        };
        let lanes = lanes.filter(|_| matches!(ty, Type::Storage(_))).unwrap_or(1);
        Ok(Field { name: field.name.clone(), ty, lanes })
    }

    pub(super) fn require_small(&self, ty: Type) -> Result<Type> {
        if self.module.types.layout(ty).size > limits::VALUE_BYTES {
            let (name, limit) = (self.module.types.describe(ty), limits::VALUE_BYTES);
            refuse!(
                "{name} is larger than {limit} bytes",
                "keep large data in a captured array or a CLList",
            );
        }
        Ok(ty)
    }
}
