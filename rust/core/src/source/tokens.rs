//! Splits a program into words and punctuation, as far as that can be done without preprocessing.
//!
//! Conditions are never evaluated. Instead each token knows its *region*, the stretch between two
//! conditional directives, and [`mark_regions`] lets the compiler tell which regions it has kept.

use std::collections::{BTreeSet, HashSet};

use super::directive::{self, Directive};

/// A word, a number or one other character.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Token {
    pub(super) text: String,
    /// How many conditional directives come before it.
    pub(super) region: usize,
    /// Whether the program has defined a macro of this name by then.
    pub(super) is_macro: bool,
}

impl Token {
    pub(super) fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| is_in_word(first) && !first.is_numeric())
    }

    /// Returns 1 for an opening bracket of any kind, -1 for a closing one, and otherwise 0.
    pub(super) fn nesting(&self) -> isize {
        match self.text.as_str() {
            "{" | "[" | "(" => 1,
            "}" | "]" | ")" => -1,
            _ => 0,
        }
    }
}

/// Gives `take` each token outside directives, comments, literals and attributes. Returns the names
/// of the macros that the program defines.
pub(super) fn read(text: &str, mut take: impl FnMut(Token)) -> HashSet<String> {
    let mut macros = HashSet::new();
    let mut attributes = HashSet::from(["__attribute__".to_owned()]);
    // After an attribute's name, how many of its parentheses are open.
    let (mut region, mut in_attribute) = (0, None);
    for line in directive::lines(text) {
        let code = line.code();
        if let Directive::Define { name, .. } = &line.directive {
            let is_empty = split(&code).count() == ["#", "define", "NAME"].len();
            if is_empty || (code.contains("__attribute__") && !code.contains(['{', ';'])) {
                attributes.insert(name.clone());
            }
            macros.insert(name.clone());
        }
        region += usize::from(starts_region(&line.directive));
        for text in split(&code).filter(|_| !code.trim_start().starts_with('#')) {
            in_attribute = match (in_attribute, text) {
                (Some(open), "(") => Some(open + 1),
                (Some(1), ")") => None,
                (Some(open @ 1..), _) => Some(open - usize::from(text == ")")),
                _ if attributes.contains(text) => Some(0),
                _ => {
                    take(Token { text: text.to_owned(), region, is_macro: macros.contains(text) });
                    None
                }
            };
        }
    }
    macros
}

/// Returns the name of the macro that shows whether the compiler has kept `region`.
pub(crate) fn region_macro(region: usize) -> String {
    format!("CLU_REGION_{region}")
}

/// Returns `text` with a [`region_macro`] defined at the start of each of `regions`.
pub(crate) fn mark_regions(text: &str, regions: &BTreeSet<usize>) -> String {
    let definition = |region| format!("\n#define {}\n", region_macro(region));
    let (mut marked, mut region) = (definition(0), 0);
    for line in directive::lines(text) {
        marked += line.text;
        if starts_region(&line.directive) {
            region += 1;
            marked.extend(regions.contains(&region).then(|| definition(region)));
        }
    }
    marked
}

fn starts_region(directive: &Directive) -> bool {
    matches!(directive, Directive::If { .. } | Directive::Else | Directive::Endif)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// Lists the tokens of a line that has no comments. Literals are left out.
fn split(mut code: &str) -> impl Iterator<Item = &str> {
    let tokens = std::iter::from_fn(move || {
        code = code.trim_start();
        let length = match code.chars().next()? {
            quote @ ('"' | '\'') => {
                let mut is_escaped = true;
                let is_end = |letter| {
                    let is_end = letter == quote && !is_escaped;
                    is_escaped = letter == '\\' && !is_escaped;
                    is_end
                };
                code.find(is_end).map_or(code.len(), |end| end + 1)
            }
            first if is_in_word(first) => code.find(|c| !is_in_word(c)).unwrap_or(code.len()),
            other => other.len_utf8(),
        };
        let token;
        (token, code) = code.split_at(length);
        Some(token)
    });
    tokens.filter(|token| !token.starts_with(['"', '\'']))
}
