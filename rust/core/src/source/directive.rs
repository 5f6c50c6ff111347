//! Splits source text into lines as the preprocessor sees them, and recognises its directives.

/// The directives that decide what an `#include` means. Conditions are never evaluated.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Directive {
    Include {
        name: String,
        quoted: bool,
    },
    /// `#include MACRO`.
    ComputedInclude,
    /// Any `#if`; with the macro's name if the condition is only that it isn't defined.
    If {
        undefined: Option<String>,
    },
    /// `#else` or `#elif`.
    Else,
    Endif,
    Define(String),
    Undef(String),
    PragmaOnce,
    /// Any other directive, or code.
    Other,
    /// Only space and comments.
    Blank,
}

/// A line, together with those joined to it by a backslash or a comment.
#[derive(Debug)]
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    /// The number, from 1, of the first physical line.
    pub(super) number: usize,
    pub(super) directive: Directive,
}

pub(super) fn lines(mut text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut number, mut code) = (Vec::new(), 1, Vec::new());
    while !text.is_empty() {
        let (line, rest) = text.split_at(scan(text.as_bytes(), &mut code));
        lines.push(Line {
            text: line,
            number,
            directive: classify(String::from_utf8_lossy(&code).trim()),
        });
        number += line.matches('\n').count();
        text = rest;
    }
    lines
}

/// The macro of an `#ifndef`, `#define`, `#endif` that encloses the whole file.
pub(super) fn include_guard<'a>(lines: &'a [Line]) -> Option<&'a str> {
    let mut directives = lines
        .iter()
        .map(|line| &line.directive)
        .filter(|directive| **directive != Directive::Blank);
    let (Directive::If { undefined: Some(tested) }, Directive::Define(defined)) =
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
        "include" => {
            let between = |open, close| {
                rest.strip_prefix(open)?.split_once(close).map(|(name, _)| name.to_owned())
            };
            match (between('"', '"'), between('<', '>')) {
                (Some(name), _) => Directive::Include { name, quoted: true },
                (_, Some(name)) => Directive::Include { name, quoted: false },
                _ => Directive::ComputedInclude,
            }
        }
        "ifndef" => Directive::If { undefined: Some(name()) },
        "if" => Directive::If { undefined: not_defined(rest) },
        "ifdef" => Directive::If { undefined: None },
        "else" | "elif" | "elifdef" | "elifndef" => Directive::Else,
        "endif" => Directive::Endif,
        "define" => Directive::Define(name()),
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
            Directive::Include { name, .. } => Some((line.number, name)),
            _ => None,
        };
        lines(text).into_iter().filter_map(name).collect()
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
        let guard = |text| include_guard(&lines(text)).map(str::to_owned);
        assert_eq!(
            guard("// c\n#if !defined(A)\n#define A\n#if 1\n#else\n#endif\n#endif\n\n"),
            Some("A".into())
        );
        assert_eq!(guard("#ifndef A\n#define A\n#endif\nint x;"), None);
        assert_eq!(guard("#ifndef A\n#define A\n#else\n#endif"), None);
        assert_eq!(guard("#ifndef A\n#define B\n#endif"), None);
    }
}
