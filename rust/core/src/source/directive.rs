//! Splits source text into lines as the preprocessor sees them, and recognises its directives.

/// The directives that decide what an `#include` means. Conditions are never evaluated.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Directive {
    Include(HeaderName),
    /// `#include MACRO`, with all that follows the keyword.
    ComputedInclude(String),
    /// Any `#if`; with the macro's name if the condition is only that it isn't defined.
    If {
        undefined: Option<String>,
    },
    /// `#else` or `#elif`.
    Else,
    Endif,
    /// `#define`; with the macro's value if that could name a header.
    Define {
        name: String,
        header: Option<HeaderName>,
    },
    Undef(String),
    PragmaOnce,
    /// Any other directive, or code.
    Other,
    /// Only space and comments.
    Blank,
}

/// `"name"` or `<name>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct HeaderName {
    pub(super) name: String,
    pub(super) quoted: bool,
}

impl HeaderName {
    fn parse(text: &str) -> Option<Self> {
        let between = |open, close| {
            let (name, _) = text.strip_prefix(open)?.split_once(close)?;
            Some(Self { name: name.to_owned(), quoted: open == '"' })
        };
        between('"', '"').or_else(|| between('<', '>'))
    }
}

/// A line, together with those joined to it by a backslash or a comment.
#[derive(Debug)]
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    /// The number, from 1, of the first physical line.
    pub(super) number: usize,
    pub(super) directive: Directive,
}

/// Reads the lines one at a time, since a text may have tens of millions.
pub(super) fn lines(mut text: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut number, mut code) = (1, Vec::new());
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = text.split_at(scan(text.as_bytes(), &mut code));
        let directive = classify(String::from_utf8_lossy(&code).trim());
        let line = Line { text: line, number, directive };
        (text, number) = (rest, line.next_number());
        Some(line)
    })
}

impl Line<'_> {
    /// Returns its text as one line, without comments.
    pub(super) fn code(&self) -> String {
        let mut code = Vec::new();
        scan(self.text.as_bytes(), &mut code);
        String::from_utf8_lossy(&code).into_owned()
    }

    /// Returns the number of the physical line after it.
    pub(super) fn next_number(&self) -> usize {
        self.number + self.text.bytes().filter(|byte| *byte == b'\n').count()
    }
}

/// The macro of an `#ifndef`, `#define`, `#endif` that encloses the whole file.
pub(super) fn include_guard(text: &str) -> Option<String> {
    let mut directives =
        lines(text).map(|line| line.directive).filter(|directive| *directive != Directive::Blank);
    let (Directive::If { undefined: Some(tested) }, Directive::Define { name: defined, .. }) =
        (directives.next()?, directives.next()?)
    else {
        return None;
    };
    let mut depth = 1;
    for directive in directives {
        match directive {
            _ if depth == 0 => return None,
            Directive::If { .. } => depth += 1,
            Directive::Else if depth == 1 => return None,
            Directive::Endif => depth -= 1,
            _ => {}
        }
    }
    (depth == 0 && tested == defined).then_some(tested)
}

/// Puts the first line of `text` in `code`, without its comments, and returns its length in `text`.
fn scan(text: &[u8], code: &mut Vec<u8>) -> usize {
    #[derive(Clone, Copy, PartialEq)]
    enum In {
        Code,
        Literal(u8),
        LineComment,
        BlockComment,
    }
    code.clear();
    let (mut at, mut state) = (0, In::Code);
    while at < text.len() {
        let (length, kept, next) = match (state, &text[at..]) {
            (_, [b'\\', b'\n', ..]) => (2, false, state),
            (In::BlockComment, [b'*', b'/', ..]) => {
                code.push(b' ');
                (2, false, In::Code)
            }
            (In::BlockComment, _) => (1, false, state),
            (_, [b'\n', ..]) => return at + 1,
            (In::LineComment, _) => (1, false, state),
            (In::Literal(_), [b'\\', _, ..]) => (2, true, state),
            (In::Literal(quote), [byte, ..]) if *byte == quote => (1, true, In::Code),
            (In::Code, [b'/', b'/', ..]) => (2, false, In::LineComment),
            (In::Code, [b'/', b'*', ..]) => (2, false, In::BlockComment),
            (In::Code, [quote @ (b'"' | b'\''), ..]) => (1, true, In::Literal(*quote)),
            _ => (1, true, state),
        };
        if kept {
            code.extend(&text[at..at + length]);
        }
        (at, state) = (at + length, next);
    }
    text.len()
}

fn classify(code: &str) -> Directive {
    let Some(rest) = code.strip_prefix('#') else {
        return if code.is_empty() { Directive::Blank } else { Directive::Other };
    };
    let (keyword, rest) = identifier(rest);
    let name = || identifier(rest).0.to_owned();
    match keyword {
        "include" => HeaderName::parse(rest)
            .map_or_else(|| Directive::ComputedInclude(rest.to_owned()), Directive::Include),
        "ifndef" => Directive::If { undefined: Some(name()) },
        "if" => Directive::If { undefined: not_defined(rest) },
        "ifdef" => Directive::If { undefined: None },
        "else" | "elif" | "elifdef" | "elifndef" => Directive::Else,
        "endif" => Directive::Endif,
        "define" => {
            Directive::Define { name: name(), header: HeaderName::parse(identifier(rest).1) }
        }
        "undef" => Directive::Undef(name()),
        "pragma" if rest == "once" => Directive::PragmaOnce,
        _ => Directive::Other,
    }
}

/// The macro in `!defined(NAME)` or `!defined NAME`.
fn not_defined(condition: &str) -> Option<String> {
    let ("defined", rest) = identifier(condition.strip_prefix('!')?) else { return None };
    let (name, rest) = identifier(rest.trim_start_matches('('));
    matches!(rest, "" | ")").then(|| name.to_owned())
}

/// The identifier that `text` starts with, and what follows it, both trimmed.
fn identifier(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (name, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    (name, rest.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn includes(text: &str) -> Vec<(usize, String)> {
        let name = |line: Line| match line.directive {
            Directive::Include(header) => Some((line.number, header.name)),
            _ => None,
        };
        lines(text).filter_map(name).collect()
    }

    #[test]
    fn includes_are_found_in_any_layout() {
        let text = "#include \"a\"\n  #  include<b> // x\n/* y */ #include \\\n \"c d\"\n#include /* z\n */ \"e\"";
        assert_eq!(
            includes(text),
            [(1, "a".into()), (2, "b".into()), (3, "c d".into()), (5, "e".into())]
        );
    }

    #[test]
    fn includes_in_comments_are_not() {
        assert_eq!(includes("/*\n#include \"a\"\n*/\n// \\\n#include \"b\"\n"), []);
    }

    #[test]
    fn a_comment_mark_in_a_literal_opens_no_comment() {
        assert_eq!(includes("f(\"\\\"/*\", '\"');\n#include \"a\"\n"), [(2, "a".into())]);
    }

    #[test]
    fn a_guard_must_enclose_the_whole_file() {
        let guard = include_guard;
        assert_eq!(
            guard("// c\n#if !defined(A)\n#define A\n#if 1\n#else\n#endif\n#endif\n\n"),
            Some("A".into())
        );
        assert_eq!(guard("#ifndef A\n#define A\n#endif\nint x;"), None);
        assert_eq!(guard("#ifndef A\n#define A\n#else\n#endif"), None);
        assert_eq!(guard("#ifndef A\n#define B\n#endif"), None);
    }
}
