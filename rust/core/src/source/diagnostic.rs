//! Turns a compiler's log into a message that starts at the user's mistake.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Unit;

/// How many errors a message shows; later ones tend to follow from the first.
const SHOWN: usize = 3;

/// How one compiler's log differs from the usual.
#[derive(Clone, Copy)]
pub(crate) struct LogDialect {
    /// The file names under which it counts the lines of the whole text, ignoring `#line`.
    pub(crate) whole_text_names: &'static [&'static str],
    /// Tells the lines that say nothing, which are dropped.
    pub(crate) is_noise: fn(&str) -> bool,
}

/// Clang writes `file:3:5: error: text`, and some drivers `error: file:3:5: text`, with
/// ` <Spelling=...>` after the column inside a macro.
static LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(error|warning): )?(.+?):(\d+):(\d+)(?: <Spelling=.*?>)?: (?:(?:fatal )?(error|warning|note): )?(.*)$").expect("the pattern is valid")
});

struct Diagnostic<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    severity: &'a str,
    text: &'a str,
}

impl<'a> Diagnostic<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let parts = LINE.captures(line)?;
        let part = |index| parts.get(index).map(|part| part.as_str());
        Some(Self {
            file: part(2)?,
            line: part(3)?.parse().ok()?,
            column: part(4)?.parse().ok()?,
            severity: part(1).or(part(5))?,
            text: part(6)?,
        })
    }

    fn heading(&self) -> String {
        format!("{}:{}:{}: {}: {}", self.file, self.line, self.column, self.severity, self.text)
    }

    fn with_source(&self, unit: &Unit) -> String {
        let Some(source) = unit.line(self.file, self.line) else { return self.heading() };
        // Columns count bytes. Tabs are kept, so that the caret lines up at any tab width.
        let before = source.char_indices().take_while(|(at, _)| at + 1 < self.column);
        let indent: String = before.map(|(_, c)| if c == '\t' { c } else { ' ' }).collect();
        format!("{}\n{source}\n{indent}^", self.heading())
    }
}

/// Returns the log with every diagnostic in the `file:line:column: severity: text` form that editors
/// follow. Some drivers report a preprocessor's warning twice, so repeated warnings are dropped.
pub(crate) fn normalise(log: &str, unit: Option<&Unit>, dialect: LogDialect) -> String {
    let mut seen = HashSet::new();
    let normal = |line: &str| {
        let Some(mut found) = Diagnostic::parse(line) else {
            return (!(dialect.is_noise)(line)).then(|| line.to_owned());
        };
        if dialect.whole_text_names.contains(&found.file)
            && let Some(origin) = unit.and_then(|unit| unit.origin(found.line))
        {
            (found.file, found.line) = origin;
        }
        (found.severity != "warning" || seen.insert(found.heading())).then(|| found.heading())
    };
    log.lines().filter_map(normal).collect::<Vec<_>>().join("\n")
}

/// Returns the first errors in `log`, each with its source line; None if it has none with a position.
pub(crate) fn summarise(log: &str, unit: &Unit) -> Option<String> {
    let errors: Vec<_> = log
        .lines()
        .filter_map(Diagnostic::parse)
        .filter(|found| found.severity == "error")
        .collect();
    let mut parts: Vec<_> =
        errors.iter().take(SHOWN).map(|error| error.with_source(unit)).collect();
    if errors.len() > SHOWN {
        parts.push(format!("and {} more in the log", errors.len() - SHOWN));
    }
    (!parts.is_empty()).then(|| parts.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: LogDialect = LogDialect { whole_text_names: &[], is_noise: |_| false };

    #[test]
    fn each_drivers_form_becomes_the_editors() {
        for line in [
            r"error: C:\my dir\a.cl:3:5: no 'x'",
            r"C:\my dir\a.cl:3:5: error: no 'x'",
            r"C:\my dir\a.cl:3:5: fatal error: no 'x'",
            r"error: C:\my dir\a.cl:3:5 <Spelling=b.h:1:2>: no 'x'",
        ] {
            assert_eq!(normalise(line, None, PLAIN), r"C:\my dir\a.cl:3:5: error: no 'x'");
        }
    }

    #[test]
    fn other_lines_are_kept() {
        assert_eq!(
            normalise("Device cpu failed at 12:30:05: sorry", None, PLAIN),
            "Device cpu failed at 12:30:05: sorry"
        );
    }
}
