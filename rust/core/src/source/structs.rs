//! Finds the names of structs' members in a program's text.
//!
//! A compiler can be asked where a member lies, but not what members there are. What is found here
//! is therefore only a list of questions: one that is missed goes unchecked, and one that is wrong
//! fails to compile. No offset, size or type comes from this file.

use std::collections::{HashMap, HashSet, VecDeque};

use super::tokens::{self, Token};

/// How far anonymous members and chains of typedefs are followed.
const MAX_NESTING: usize = 8;
/// Once a struct has this many members, those of the structs that are defined in it are left out.
const MAX_EXPANDED: usize = 256;

/// A struct or a union, under one of its names.
#[derive(Debug, PartialEq)]
pub(crate) struct Definition {
    /// A typedef's name, or a keyword and a tag.
    pub(crate) name: String,
    pub(crate) region: usize,
    pub(crate) members: Vec<MemberName>,
}

/// A member that is neither a bit-field nor declared by a macro.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MemberName {
    /// As `offsetof` takes it: `parts[0].x` for a member of a struct that is defined in place.
    pub(crate) name: String,
    pub(crate) region: usize,
    /// How many pairs of square brackets follow the name.
    pub(crate) dimensions: usize,
}

/// A typedef, or a statement that defines a struct.
#[derive(Default)]
struct Declaration {
    has_body: bool,
    members: Vec<MemberName>,
    /// The names that may be types which it is made of.
    uses: Vec<String>,
}

/// A program's declarations, and for each name those that give it, with the name's region.
#[derive(Default)]
pub(crate) struct Structs {
    declarations: Vec<Declaration>,
    by_name: HashMap<String, Vec<(usize, usize)>>,
    /// The macros that the program defines, one of which may hide a member's name further down.
    pub(crate) macros: HashSet<String>,
}

impl Structs {
    /// Lists the structs that the types called `roots` may be or contain, the nearest first. One
    /// that would take the list past `max_members` is left out.
    pub(crate) fn definitions<'a>(
        &'a self,
        roots: impl Iterator<Item = &'a str>,
        max_members: usize,
    ) -> Vec<Definition> {
        let mut wanted: VecDeque<_> = roots.collect();
        let (mut seen_names, mut seen, mut found) = (HashSet::new(), HashSet::new(), Vec::new());
        let mut room = max_members;
        while let Some(name) = wanted.pop_front() {
            let known = self.by_name.get(name).filter(|_| seen_names.insert(name));
            for &(number, region) in known.into_iter().flatten().filter(|it| seen.insert(it.0)) {
                let Declaration { members, uses, .. } = &self.declarations[number];
                wanted.extend(uses.iter().map(String::as_str));
                if (1..=room).contains(&members.len()) {
                    room -= members.len();
                    found.push(Definition {
                        name: name.to_owned(),
                        region,
                        members: members.clone(),
                    });
                }
            }
        }
        found
    }

    /// Returns whether `name` seems to stand for `void`, or for a struct that is never defined.
    pub(crate) fn is_incomplete<'a>(&'a self, mut name: &'a str) -> bool {
        for _ in 0..MAX_NESTING {
            let Some(known) = self.by_name.get(name) else {
                return name == "void" || name.starts_with("struct ") || name.starts_with("union ");
            };
            match &self.declarations[known[0].0] {
                Declaration { has_body: false, uses, .. } if !uses.is_empty() => {
                    name = &uses[uses.len() - 1]
                }
                _ => break,
            }
        }
        false
    }

    pub(crate) fn of(text: &str) -> Self {
        let (mut index, mut statement, mut depth) = (Self::default(), Vec::<Token>::new(), 0);
        let macros = tokens::read(text, |token| {
            let is_in_typedef = statement.first().is_some_and(|first| first.text == "typedef");
            let is_start = token.text == "typedef" || (is_keyword(&token) && !is_in_typedef);
            if depth == 0 && is_start {
                statement.clear();
            } else if statement.is_empty() {
                return;
            }
            depth += token.nesting();
            // A function's body is no struct's, though the function may return one.
            if depth < 0 || (depth == 1 && token.text == "{" && head(&statement).is_none()) {
                (statement, depth) = (Vec::new(), 0);
            } else if depth == 0 && token.text == ";" {
                index.add(&std::mem::take(&mut statement));
            } else {
                statement.push(token);
            }
        });
        Self { macros, ..index }
    }

    fn add(&mut self, statement: &[Token]) {
        let (mut declaration, mut names) = (Declaration::default(), Vec::new());
        let declarators = match split_body(statement) {
            Some((before, body, after)) => {
                if let Some([keyword, .., tag]) = head(before) {
                    names.push((format!("{} {}", keyword.text, tag.text), tag.region));
                }
                declaration.has_body = true;
                declaration.read_members(body, "", 0);
                after
            }
            None => statement,
        };
        if statement[0].text == "typedef" {
            for (before, name) in split_at(declarators, ",").filter_map(declarator) {
                declaration.note_uses(before);
                let is_pointer = before.iter().any(|token| token.text == "*");
                if !is_pointer && name.dimensions == 0 {
                    names.push((name.name, name.region));
                }
            }
        }
        for (name, region) in names {
            self.by_name.entry(name).or_default().push((self.declarations.len(), region));
        }
        self.declarations.push(declaration);
    }
}

impl Declaration {
    fn read_members(&mut self, body: &[Token], prefix: &str, nesting: usize) {
        for member in split_at(body, ";") {
            let (inner, declarators) = match split_body(member) {
                Some(([_keyword], inner, [])) if nesting < MAX_NESTING => {
                    self.read_members(inner, prefix, nesting + 1);
                    continue;
                }
                Some((_, inner, after)) => (inner, after),
                // A word on its own is a macro.
                None if member.len() < 2 => continue,
                None => (&[][..], member),
            };
            for (before, found) in split_at(declarators, ",").filter_map(declarator) {
                self.note_uses(before);
                let name = format!("{prefix}{}", found.name);
                let inner_prefix = format!("{name}{}.", "[0]".repeat(found.dimensions));
                self.members.push(MemberName { name, ..found });
                let is_pointer = before.iter().any(|token| token.text == "*");
                if !is_pointer && nesting < MAX_NESTING && self.members.len() < MAX_EXPANDED {
                    self.read_members(inner, &inner_prefix, nesting + 1);
                }
            }
        }
    }

    fn note_uses(&mut self, tokens: &[Token]) {
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.is_name()) {
            self.uses.push(match tokens[..at].last().filter(|before| is_keyword(before)) {
                Some(keyword) => format!("{} {}", keyword.text, token.text),
                None => token.text.clone(),
            });
        }
    }
}

fn is_keyword(token: &Token) -> bool {
    token.text == "struct" || token.text == "union"
}

/// Returns the keyword and the tag, if `tokens` are what comes before a struct's opening brace.
fn head(tokens: &[Token]) -> Option<&[Token]> {
    let head = &tokens[tokens.iter().position(is_keyword)?..];
    head.iter().all(Token::is_name).then_some(head)
}

/// Returns what lies before, between and after the outermost braces.
fn split_body(tokens: &[Token]) -> Option<(&[Token], &[Token], &[Token])> {
    let open = tokens.iter().position(|token| token.text == "{")?;
    let close = open + tokens[open..].iter().rposition(|token| token.text == "}")?;
    Some((&tokens[..open], &tokens[open + 1..close], &tokens[close + 1..]))
}

/// Splits `tokens` at each `separator` that is outside all brackets.
fn split_at<'a>(tokens: &'a [Token], separator: &'a str) -> impl Iterator<Item = &'a [Token]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += token.nesting();
        depth == 0 && token.text == separator
    })
}

/// Reads `float x[2]` or the `y` after its comma, and returns what is before the name too.
fn declarator(tokens: &[Token]) -> Option<(&[Token], MemberName)> {
    let mut parts = split_at(tokens, "]");
    let mut front = parts.next()?.split(|token| token.text == "[");
    let (name, before) = front.next()?.split_last()?;
    let is_plain = name.is_name() && !name.is_macro && before.iter().all(|token| token.text != ":");
    let (region, dimensions) = (name.region, parts.count());
    is_plain.then(|| (before, MemberName { name: name.text.clone(), region, dimensions }))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lists what is found for `root`, as `name: member member[]`, with `@` before a region.
    fn found(text: &str, root: &str) -> Vec<String> {
        let member = |member: &MemberName| {
            let region = if member.region == 0 { "".into() } else { format!("@{}", member.region) };
            format!(" {}{}{region}", member.name, "[]".repeat(member.dimensions))
        };
        let line = |it: &Definition| {
            format!("{}:{}", it.name, it.members.iter().map(member).collect::<String>())
        };
        Structs::of(text).definitions([root].into_iter(), 100).iter().map(line).collect()
    }

    #[test]
    fn members_are_found_in_the_usual_spellings() {
        let text = "
            #define PACKED __attribute__((packed))
            #define ALIGN(n) __attribute__((aligned(n)))
            struct Other { int unused; };
            struct V { float x, y[2][N + 1]; /* int gone; */ };
            struct V make(struct V* from) { char c = '}'; return *from; }
            typedef struct V Vec, *Pointer;
            typedef struct PACKED Tag {
                Vec at ALIGN(16);
                union { int id; uint bits; };
                struct { int deep; } inner[2];
                global int* next;
                FIELDS;
                FIELD(float, mass);
                uint flag : 1;
            } __attribute__((aligned(8))) Body;";
        assert_eq!(
            found(text, "Body"),
            ["Body: at id bits inner[] inner[0].deep next", "struct V: x y[][]"]
        );
        assert!(found(text, "struct Tag")[0].starts_with("struct Tag: at id"));
        assert_eq!(found(text, "Pointer"), [""; 0]);
    }

    #[test]
    fn a_member_knows_the_condition_that_it_is_under() {
        let text = "typedef struct {\nint a;\n#if X\nint b;\n#else\nint c;\n#endif\nint d; } P;";
        assert_eq!(found(text, "P"), ["P: a b@1 c@2 d@3"]);
    }

    #[test]
    fn a_type_with_no_body_is_incomplete() {
        let structs = Structs::of(
            "typedef void Any; typedef struct Hidden Handle; typedef Handle Alias;
             typedef struct Late Known; struct Late { int a; }; typedef float real;",
        );
        let names = ["Any", "Alias", "struct Hidden", "Known", "real", "MadeByAMacro"];
        let expected = [true, true, true, false, false, false];
        assert_eq!(names.map(|name| structs.is_incomplete(name)), expected);
    }

    #[test]
    fn a_struct_that_would_pass_the_limit_is_left_out() {
        let members: String = (0..101).map(|number| format!("int m{number};")).collect();
        assert_eq!(found(&format!("struct S {{ {members} }};"), "struct S"), [""; 0]);
    }
}
