//! Makes Java's names safe in C.
//!
//! Every name from Java starts with a letter and ends with an underscore. None of OpenCL's
//! keywords, functions and macros does, nor any name in the kernel's own code. Functions and types
//! start with a capital and variables don't, so a variable hides neither.

use std::collections::{HashMap, HashSet};

const MAX_LENGTH: usize = 60;

/// The names in one scope of C.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last number that was tried after each stem.
    numbers: HashMap<String, usize>,
}

impl Names {
    /// Returns a new name for a function or a type.
    pub fn global(&mut self, java: &str) -> String {
        let mut stem = stem(java);
        stem[..1].make_ascii_uppercase();
        self.unique(stem)
    }

    /// Returns a new name for a variable or a field.
    pub fn local(&mut self, java: &str) -> String {
        let mut stem = stem(java);
        stem[..1].make_ascii_lowercase();
        self.unique(stem)
    }

    fn unique(&mut self, stem: String) -> String {
        let mut name = format!("{stem}_");
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}{number}_");
        }
        name
    }
}

fn stem(java: &str) -> String {
    let words = java.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("_");
    if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.insert(0, 'x');
    }
    stem.truncate(MAX_LENGTH);
    stem
}

/// Returns text that can stand in a `//` comment: it can't end the line, or join the next to it.
pub fn comment(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " .,:-_$".contains(c);
    text.chars().map(|c| if is_plain(c) { c } else { '_' }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_avoid_opencl_and_each_other() {
        let mut names = Names::default();
        let java = ["global", "__FILE_", "größe", "größe", "gr_e2", "面積", "9"];
        let expected = ["global_", "fILE_", "gr_e_", "gr_e2_", "gr_e22_", "x_", "x9_"];
        assert_eq!(java.map(|name| names.local(name)), expected);
    }

    #[test]
    fn a_comment_stays_on_its_line() {
        assert_eq!(comment("A\n#x??/\\"), "A__x____");
    }
}
