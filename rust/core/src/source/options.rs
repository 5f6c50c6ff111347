//! Build options, split into the part that CLU acts on and the part that the driver does.

use std::path::PathBuf;

use anyhow::Result;

use super::words::{Word, Words};
use crate::fail;

/// The options of one build.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Options {
    /// The `-I` folders, in order. Some drivers can't take a folder with a space in it.
    pub(crate) folders: Vec<PathBuf>,
    /// The names and values of the `-D` macros that have spaces or quotes. Drivers mangle those, or
    /// crash on them, so they go into the program's text.
    pub(crate) macros: Vec<(String, String)>,
    /// All the other options.
    pub(crate) rest: String,
}

impl Options {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        if text.contains('\0') {
            fail!(Argument, "the build options hold a NUL character");
        }
        let (mut words, mut options, mut rest) = (Words::new(text), Self::default(), Vec::new());
        while let Some(word) = words.read()? {
            let Some(flag @ ("-I" | "-D" | "-U")) = word.text.get(..2) else {
                rest.push(word.written.to_owned());
                continue;
            };
            let value = match &word.text[2..] {
                "" => words.read()?,
                joined => {
                    let written = word.written.strip_prefix(flag).unwrap_or(word.written);
                    Some(Word { written, text: joined.to_owned() })
                }
            };
            // Some drivers read past the end of the options when the last one lacks its value.
            let Some(value) = value.filter(|value| flag == "-I" || !value.text.is_empty()) else {
                fail!(Argument, "the build option {flag} needs a value after it")
            };
            match flag {
                "-I" => options.folders.push(value.text.into()),
                "-D" => rest.extend(options.define(&value)),
                _ => rest.push(options.undefine(&value)?),
            }
        }
        Ok(Self { rest: rest.join(" "), ..options })
    }

    /// Takes the value of a `-D`, and returns the option for the driver if it is to get one.
    fn define(&mut self, definition: &Word) -> Option<String> {
        let (name, value) = definition.text.split_once('=').unwrap_or((&definition.text, "1"));
        self.macros.retain(|(earlier, _)| earlier != name);
        if !is_plain(&definition.text) {
            self.macros.push((name.to_owned(), value.to_owned()));
            return None;
        }
        // Some drivers read NAME="word" as a string, and programs written for them rely on that.
        let is_quoted_word = definition.written == format!("{name}=\"{value}\"");
        Some(format!("-D{}", if is_quoted_word { definition.written } else { &definition.text }))
    }

    /// Takes the value of a `-U`, and returns the option for the driver.
    fn undefine(&mut self, name: &Word) -> Result<String> {
        if !is_plain(&name.text) {
            fail!(Argument, "the build option -U needs a macro's name, but got {}", name.written);
        }
        self.macros.retain(|(earlier, _)| *earlier != name.text);
        Ok(format!("-U{}", name.text))
    }

    /// Returns the `#define` lines that stand for [`Self::macros`].
    pub(super) fn definitions(&self) -> String {
        // The blank line ends a value whose last character is a backslash.
        let line = |(name, value): &(String, String)| {
            format!("#define {name} {value}").replace(['\n', '\r'], " ") + "\n\n"
        };
        self.macros.iter().map(line).collect()
    }
}

/// Returns whether every driver reads `text` as one word, and as it stands.
pub(super) fn is_plain(text: &str) -> bool {
    !text.contains(|c: char| c.is_whitespace() || ['"', '\'', '\\'].contains(&c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn include_folders_are_taken_out() {
        let options =
            Options::parse(r#" -I a  -D N=1 -I"b c" -I "C:\d e\" -w -I o'brien -I 'f g'"#).unwrap();
        assert_eq!(options.folders, ["a", "b c", r"C:\d e\", "o'brien", "f g"].map(PathBuf::from));
        assert_eq!(options.rest, "-DN=1 -w");
    }

    #[test]
    fn the_value_of_an_option_is_no_option_itself() {
        let options = Options::parse(r#"-I -I -DS=\"hi\""#).unwrap();
        assert_eq!(options.folders, [PathBuf::from("-I")]);
        assert_eq!(options.definitions(), "#define S \"hi\"\n\n");
    }

    #[test]
    fn a_macro_with_spaces_or_quotes_becomes_a_definition() {
        for (text, definition) in [
            (r#"-D 'S="hi there"'"#, r#"S "hi there""#),
            (r#"-DS='"hi there"'"#, r#"S "hi there""#),
            (r#""-DS=\"hi there\"""#, r#"S "hi there""#),
            (r#"-DS=\"hi\""#, r#"S "hi""#),
            (r#"-D'S="it'"'"'s\n"'"#, r#"S "it's\n""#),
            (r#"-DT="unsigned int""#, "T unsigned int"),
            ("-D 'F(x)=x +\n1'", "F(x) x + 1"),
            ("-DC=' '", "C ' '"),
            (r#"-DC='"'"#, r#"C '"'"#),
            (r"-DC='\''", r"C '\''"),
        ] {
            let options = Options::parse(text).unwrap();
            assert_eq!(options.definitions(), format!("#define {definition}\n\n"), "{text}");
            assert_eq!(options.rest, "");
        }
    }

    #[test]
    fn a_later_option_for_the_same_macro_wins() {
        let options = Options::parse("-D'A=1 + 1' -D'B=2 + 2' -D 'A=3' -U B").unwrap();
        assert_eq!((options.definitions().as_str(), options.rest.as_str()), ("", "-DA=3 -UB"));
    }

    #[test]
    fn an_option_without_its_value_or_its_closing_quote_is_refused() {
        for (text, message) in [
            ("-w -D", "the build option -D needs a value after it"),
            ("-I \"a b -w", "the build options have an unclosed \" in: \"a b -w"),
            ("-w -D 'S=1", "the build options have an unclosed ' in: 'S=1"),
        ] {
            assert_eq!(Options::parse(text).unwrap_err().to_string(), message);
        }
    }
}
