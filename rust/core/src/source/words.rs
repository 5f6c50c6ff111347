//! Splits build options into words, and takes their quotes off.
//!
//! OpenCL says nothing of quotes in options, and no two drivers agree on them. The rules here follow
//! a shell's, except where that would spoil a C character constant or a path.

use anyhow::Result;

use crate::fail;

/// One word of the options.
pub(super) struct Word<'a> {
    /// The word as it was written.
    pub(super) written: &'a str,
    /// The word without the quotes that only hold it together.
    pub(super) text: String,
}

/// Reads the words of some options, from left to right.
pub(super) struct Words<'a> {
    rest: &'a str,
    /// The option whose value the next word is, if any.
    open_flag: Option<&'static str>,
}

impl<'a> Words<'a> {
    pub(super) fn new(options: &'a str) -> Self {
        Self { rest: options, open_flag: None }
    }

    /// Returns the next word, if there is one. A quote that is never closed is refused.
    pub(super) fn read(&mut self) -> Result<Option<Word<'a>>> {
        let start = self.rest.trim_start();
        // In a path, a backslash or an apostrophe is an ordinary character.
        let is_path =
            self.open_flag == Some("-I") || start.trim_start_matches('"').starts_with("-I");
        let is_single_quoted = ["'", "-D'", "-I'"].iter().any(|open| start.starts_with(open));
        let (mut rest, mut text, mut is_in_quotes) = (start, String::new(), false);
        while let Some(next) = rest.chars().next().filter(|c| is_in_quotes || !c.is_whitespace()) {
            let (kept, length) = match next {
                '\\' if !is_path && rest.starts_with("\\\"") => ("\"", 2),
                '"' => {
                    is_in_quotes = !is_in_quotes;
                    ("", 1)
                }
                '\'' if !is_in_quotes && (is_single_quoted || !is_path) => {
                    match single_quoted(rest, is_single_quoted) {
                        Some(stretch) => stretch,
                        None => fail!(Argument, "the build options have an unclosed ' in: {start}"),
                    }
                }
                _ => (&rest[..next.len_utf8()], next.len_utf8()),
            };
            text += kept;
            rest = &rest[length..];
        }
        if is_in_quotes {
            fail!(Argument, "the build options have an unclosed \" in: {start}");
        }
        let flag = ["-I", "-D", "-U"].into_iter().find(|flag| *flag == text);
        (self.rest, self.open_flag) = (rest, flag.filter(|_| self.open_flag.is_none()));
        let written = &start[..start.len() - rest.len()];
        Ok((!written.is_empty()).then_some(Word { written, text }))
    }
}

/// Returns what the single-quoted stretch at the start of `text` stands for, and its length. Unless
/// `always_groups`, a character constant keeps its quotes.
fn single_quoted(text: &str, always_groups: bool) -> Option<(&str, usize)> {
    const APOSTROPHE: &str = r"'\''";
    if !always_groups && text.starts_with(APOSTROPHE) {
        return Some((APOSTROPHE, APOSTROPHE.len()));
    }
    let (inside, _) = text[1..].split_once('\'')?;
    let is_phrase = inside.len() > 1 && (inside.starts_with('"') || inside.contains(' '));
    let length = inside.len() + 2;
    Some((if always_groups || is_phrase { inside } else { &text[..length] }, length))
}
