//! Words what a kernel did wrong with a buffer, in the terms of the kernel's source.

use crate::guard::{Stray, Touch};
use crate::memory::Misuse;
use crate::program::Signature;

/// Describes the `misuse` of a buffer of `size` bytes that the parameters at `indexes` were given.
pub(super) fn describe(
    signature: &Signature,
    indexes: &[usize],
    size: usize,
    misuse: Misuse,
) -> String {
    let (touch, offset) = match misuse {
        Misuse::Stray(Stray { touch, offset }) => (touch, offset),
        Misuse::WroteReadOnly(offset) => (Touch::Write, offset as isize),
    };
    let could_have =
        |index: &usize| touch != Touch::Write || signature.parameters[*index].is_writable();
    let index = indexes.iter().copied().find(could_have).unwrap_or(indexes[0]);
    let name = |index: usize| match signature.parameters[index].name.as_str() {
        "" => format!("argument {index}"),
        name => name.to_owned(),
    };

    let parameter = &signature.parameters[index];
    let (place, extent) = match parameter.element_size() {
        Some(width) => (
            format!("{}[{}]", name(index), offset.div_euclid(width as isize)),
            format!("length {}", size / width),
        ),
        None => (format!("byte {offset} of {}", name(index)), format!("{size} bytes")),
    };
    let verb = match touch {
        Touch::Write => "wrote",
        Touch::Unknown => "accessed",
        Touch::Read => "read",
    };
    let problem = match misuse {
        Misuse::Stray(_) => format!("out of bounds for {extent}"),
        Misuse::WroteReadOnly(_) => "but that buffer is READ_ONLY".to_owned(),
    };
    let declared = (!parameter.name.is_empty()).then(|| parameter.to_string());
    let others = indexes.iter().filter(|other| **other != index);
    let others = others.map(|other| format!("the same buffer is {}", name(*other)));
    let notes: Vec<_> = declared.into_iter().chain(others).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
    format!("kernel {} {verb} {place}, {problem}{notes}", signature.name)
}
