//! A line of text for each thing that this library assumes about Java's classes.
//!
//! JNI binds by name alone, so a parameter that is missing or out of place on one side would
//! corrupt a call in silence. `BridgeTest` writes the same lines from the classes by reflection,
//! with the names of parameters and the order of enums' constants, and fails on any difference.

/// One entry of the manifest, which is registered where the assumption is made.
pub struct Line(pub fn() -> String);

inventory::collect!(Line);

/// Parameters by their names and descriptors.
type Parameters<'a> = &'a [(&'a str, String)];

pub fn lines() -> Vec<String> {
    inventory::iter::<Line>().map(|line| line.0()).collect()
}

pub fn native(class: &str, name: &str, parameters: Parameters, result: &str) -> String {
    format!("native {class}.{name}({}) {result}", list(parameters))
}

pub fn constructor(class: &str, parameters: Parameters) -> String {
    format!("constructor {class}({})", list(parameters))
}

pub fn method(class: &str, name: &str, descriptor: &str) -> String {
    format!("method {class}.{name}{descriptor}")
}

pub fn field(class: &str, name: &str, descriptor: &str) -> String {
    format!("field {class}.{name} {descriptor}")
}

pub fn enumeration(class: &str, constants: &[String]) -> String {
    format!("enum {class} {}", constants.join(", "))
}

fn list(parameters: Parameters) -> String {
    let each = parameters.iter().map(|(name, descriptor)| format!("{descriptor} {name}"));
    each.collect::<Vec<_>>().join(", ")
}
