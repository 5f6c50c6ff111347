//! Build options, split into the part that CLU acts on and the part that the driver does.

use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use crate::fail;

/// A word in which quoted stretches may hold spaces. Backslashes are literal, as in Windows paths.
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:"[^"]*"|\S)+"#).expect("the pattern is valid"));

/// The options of one build.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Options {
    /// The `-I` folders, in order.
    pub(crate) folders: Vec<PathBuf>,
    /// All but the `-I` options. Some drivers can't take a folder with a space in it.
    pub(crate) rest: String,
}

impl Options {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        if text.contains('\0') {
            fail!(Argument, "the build options hold a NUL character");
        }
        let mut words = WORD.find_iter(text).map(|word| word.as_str());
        let (mut folders, mut rest) = (Vec::new(), Vec::new());
        while let Some(word) = words.next() {
            // Some drivers read past the end of the options when the last one lacks its value.
            let mut value = || -> Result<&str> {
                match words.next() {
                    Some(value) => Ok(value),
                    None => fail!(Argument, "the build option {word} needs a value after it"),
                }
            };
            match word {
                "-I" => folders.push(value()?),
                "-D" => rest.push(format!("-D{}", value()?)),
                _ if word.starts_with("-I") => folders.push(&word[2..]),
                _ => rest.push(word.to_owned()),
            }
        }
        Ok(Self {
            folders: folders.iter().map(|folder| folder.replace('"', "").into()).collect(),
            rest: rest.join(" "),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn include_folders_are_taken_out() {
        let options = Options::parse(r#" -I a  -D N=1 -I"b c" -I "C:\d e" -w"#).unwrap();
        assert_eq!(
            options,
            Options {
                folders: vec!["a".into(), "b c".into(), r"C:\d e".into()],
                rest: "-DN=1 -w".into()
            }
        );
    }

    #[test]
    fn an_option_without_its_value_is_refused() {
        assert_eq!(
            Options::parse("-w -D").unwrap_err().to_string(),
            "the build option -D needs a value after it"
        );
    }
}
