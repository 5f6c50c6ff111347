//! The types and the helper functions that the code needs, each defined when it is first used.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::names::Names;
use crate::classfile::Scalar;
use crate::ir::{Builtin, Element, StructId, Type, Types, simple_name};

pub struct Declarations<'m> {
    pub types: &'m Types,
    /// The names of the types and the functions.
    pub names: Names,
    /// The definitions of the types, each after those that it needs.
    pub definitions: Vec<String>,
    /// The definitions of the helper functions, by their names.
    pub helpers: IndexMap<String, String>,
    pub uses_doubles: bool,
    type_names: HashMap<Type, String>,
    field_names: HashMap<StructId, Vec<String>>,
}

impl<'m> Declarations<'m> {
    pub fn new(types: &'m Types) -> Self {
        Self {
            types,
            names: Names::default(),
            definitions: Vec::new(),
            helpers: IndexMap::new(),
            uses_doubles: false,
            type_names: HashMap::new(),
            field_names: HashMap::new(),
        }
    }

    pub fn scalar_name(&mut self, scalar: Scalar) -> &'static str {
        self.uses_doubles |= scalar == Scalar::Double;
        match scalar {
            Scalar::Boolean => "uchar",
            Scalar::Byte => "char",
            Scalar::Char => "ushort",
            other => other.keyword(),
        }
    }

    pub fn type_name(&mut self, ty: Type) -> String {
        if let Some(name) = self.type_names.get(&ty) {
            return name.clone();
        }
        let (name, members) = match ty {
            Type::Scalar(scalar) => return self.scalar_name(scalar).into(),
            Type::Boxed(scalar) => return self.scalar_name(scalar.widened()).into(),
            Type::Array(array) => return self.type_name(Type::Storage(array)) + "*",
            Type::Void | Type::Unbuilt(_) | Type::Foreign(_) => return "void".into(),
            Type::Struct(id) => self.struct_members(id),
            Type::Storage(array) => {
                let (element, stem) = self.element_names(array.element);
                let members = vec![format!("{element} at[{}]", array.length.max(1))];
                (format!("{stem}_array{}", array.length), members)
            }
            Type::View(element) | Type::List(element) => {
                let kind = if ty == Type::View(element) { "view" } else { "list" };
                let members = vec![self.pointer_type(ty) + " at", "long length".into()];
                (format!("{}_{kind}", self.element_names(element).1), members)
            }
        };
        self.definitions.push(typedef(&name, &members));
        self.type_names.insert(ty, name.clone());
        name
    }

    /// Returns an element's type, and the stem of the name of a type that holds such elements.
    fn element_names(&mut self, element: Element) -> (String, String) {
        let name = self.type_name(element.stored());
        let stem = if name.ends_with('_') { format!("{name}record") } else { name.clone() };
        (name, stem)
    }

    /// Returns the type of the pointer in a captured array or a list.
    fn pointer_type(&mut self, ty: Type) -> String {
        match ty {
            Type::View(element) => format!("global const {}*", self.type_name(element.stored())),
            Type::List(element) => format!("global {}*", self.type_name(element.stored())),
            _ => self.type_name(ty),
        }
    }

    fn struct_members(&mut self, id: StructId) -> (String, Vec<String>) {
        let (definition, mut names) = (&self.types[id], Names::default());
        let names: Vec<_> = definition.fields.iter().map(|it| names.local(&it.name)).collect();
        let mut members = Vec::new();
        for (field, name) in definition.fields.iter().zip(&names) {
            if !field.ty.is_erased() {
                let member = format!("{} {name}", self.type_name(field.padded()));
                let alignment = self.types.field_layout(field).alignment;
                members.push(match field.lanes {
                    1 => member,
                    _ => format!("{member} __attribute__((aligned({alignment})))"),
                });
            }
        }
        if members.is_empty() {
            members.push("char unused".into());
        }
        self.field_names.insert(id, names);
        let name = if definition.lambda.is_some() { "Closure" } else { &definition.class };
        (self.names.global(simple_name(name)), members)
    }

    pub fn field_name(&mut self, id: StructId, index: usize) -> &str {
        self.type_name(Type::Struct(id));
        &self.field_names[&id][index]
    }

    /// Returns the function that computes `builtin` for operands of these types.
    pub fn builtin(&mut self, builtin: &Builtin, operands: &[Type], result: Type) -> String {
        let result = self.type_name(result);
        let Some(value) = builtin.helper else { return builtin.name.into() };
        let types: Vec<_> = operands.iter().map(|&ty| self.type_name(ty)).collect();
        let parameters = types.iter().zip('a'..).map(|(ty, name)| format!("{ty} {name}"));
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        let (bits, whole) =
            if types[0] == "float" { ("as_int", "0x1p23f") } else { ("as_long", "0x1p52") };
        let value = value.replace("$U", "u$T").replace("$T", &types[0]);
        let value = value.replace("$BITS", bits).replace("$WHOLE", whole);
        let name = format!("java_{}_{}", builtin.name, types[0]);
        self.helper(&result, name, &parameters, &format!("  return {value};\n"))
    }

    /// Returns the function that adds or drops the padding after each vector of three.
    pub fn repacker(&mut self, from: Type, to: Type) -> String {
        let length = |ty| if let Type::Storage(array) = ty { array.length } else { 0 };
        let count = length(from).min(length(to));
        let (read, written) =
            if length(from) == count { ("i", "i + i / 3") } else { ("i + i / 3", "i") };
        let (from, to) = (self.type_name(from), self.type_name(to));
        let body = format!(
            "  {to} b = {{0}};\n  \
             for (int i = 0; i < {count}; i++) b.at[{written}] = a.at[{read}];\n  \
             return b;\n"
        );
        self.helper(&to, format!("{from}_to_{to}"), &format!("{from} a"), &body)
    }

    /// Returns the function that gives back its argument.
    pub fn copier(&mut self, ty: Type) -> String {
        let name = self.type_name(ty);
        self.helper(&name, format!("{name}_copy"), &format!("{name} a"), "  return a;\n")
    }

    /// Returns the function that notes an exception in the job.
    pub fn thrower(&mut self) -> String {
        let members = ["fault", "place", "index", "length"];
        let body = members.map(|member| format!("  job->{member} = {member};\n")).concat();
        let parameters = "Job* job, int fault, int place, long index, long length";
        self.helper("void", "java_throw".into(), parameters, &body)
    }

    fn helper(&mut self, result: &str, name: String, parameters: &str, body: &str) -> String {
        let definition = || format!("static inline {result} {name}({parameters}) {{\n{body}}}\n");
        self.helpers.entry(name.clone()).or_insert_with(definition);
        name
    }
}

pub fn typedef(name: &str, members: &[String]) -> String {
    let members: String = members.iter().map(|member| format!("  {member};\n")).collect();
    format!("typedef struct {{\n{members}}} {name};\n")
}
