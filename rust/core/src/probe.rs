//! Asks the compiler what a typedef stands for and how large a struct is.
//!
//! Drivers report only the name. So the source is compiled again with one more kernel, whose
//! parameters are pointers to arrays, each with an answer as its length. The driver prints the
//! lengths in the parameters' type names, and nothing has to run.

use std::fmt::Write;

use crate::signature::{LANES, Parameter, SCALARS, Signature, Space, Type};

pub(crate) const KERNEL: &str = "clu_type_probe";

/// The types that a name is compared with, numbered from 2; 1 means none of them.
fn candidates() -> impl Iterator<Item = String> {
    let vectors = |(scalar, _): (&'static str, usize)| {
        LANES.map(|lanes| if lanes == 1 { scalar.to_owned() } else { format!("{scalar}{lanes}") })
    };
    SCALARS.into_iter().flat_map(vectors).chain(["sampler_t".to_owned()])
}

/// The text to append to the program's source to ask about `parameters`.
pub(crate) fn source(parameters: &[&Parameter]) -> String {
    let mut text = String::from("\n");
    for extension in ["cl_khr_fp16", "cl_khr_fp64"] {
        let _ = writeln!(
            text,
            "#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif"
        );
    }
    let _ = writeln!(text, "__kernel void {KERNEL}(");
    for (index, parameter) in parameters.iter().enumerate() {
        let name = parameter.type_name.trim_end_matches('*');
        let _ = writeln!(
            text,
            "{} __global char (*clu_type{index})[1",
            if index == 0 { "" } else { "," }
        );
        for (number, candidate) in (1..).zip(candidates()) {
            let condition = match candidate.as_str() {
                "half" => "1",
                half if half.starts_with("half") => "defined(cl_khr_fp16)",
                double if double.starts_with("double") => "defined(cl_khr_fp64)",
                _ => "1",
            };
            let _ = writeln!(
                text,
                "#if {condition}\n+ {number} * __builtin_types_compatible_p({name}, {candidate})\n#endif"
            );
        }
        // What a pointer points to may be incomplete, and have no size.
        let sized = if parameter.space == Space::Private { name } else { "char" };
        let _ = writeln!(text, "], __global char (*clu_size{index})[sizeof({sized})]");
    }
    text + ") {}\n"
}

/// The type of the `index`th parameter asked about, from the probe kernel's signature.
pub(crate) fn answer(probe: &Signature, index: usize, asked: &Parameter) -> Option<Type> {
    let length = |at: usize| {
        let name = &probe.parameters.get(at)?.type_name;
        name.split_once('[')?.1.split_once(']')?.0.trim().parse::<usize>().ok()
    };
    match length(2 * index)?.checked_sub(2) {
        Some(candidate) => Type::named(&candidates().nth(candidate)?),
        None if asked.space == Space::Private => {
            Some(Type::Struct { size: length(2 * index + 1)? })
        }
        None => Some(Type::Unknown),
    }
}
