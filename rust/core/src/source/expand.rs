//! Puts a program's headers into its text.
//!
//! The driver can't read a jar, and its own cache may not notice an edited header, so it gets one
//! text with nothing left to find. Only the driver knows which conditions hold, so every `#include`
//! is expanded, and one that can't be becomes an `#error`, which counts only where it is reached.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::directive::{Directive, HeaderName, Line, lines};
use super::folders::DriverFolders;
use super::options::Options;
use super::search::{File, Search, printable};
use super::{MAX_SIZE, Mark, Origin, Resources, Source, Unit};
use crate::fail;

/// How deep `#include`s may nest.
const MAX_DEPTH: usize = 100;
/// How often a header without a guard may be open at once; some include themselves on purpose.
const MAX_RECURSION: usize = 4;

pub(crate) fn expand(
    sources: &[Source],
    options: &Options,
    resources: &mut dyn Resources,
) -> Result<Unit> {
    let mut expander = Expander {
        unit: Unit {
            text: String::new(),
            is_complete: true,
            folders: Arc::default(),
            files: HashMap::new(),
            marks: Vec::new(),
        },
        search: Search::new(&options.folders, resources),
        options: &options.rest,
        open: Vec::new(),
        branches: vec![0],
        branch_count: 0,
        included: HashMap::new(),
        guards: HashMap::new(),
        definers: HashMap::new(),
        header_macros: HashMap::new(),
        driver_folders: Vec::new(),
        once: HashMap::new(),
        counted: 0,
    };
    let macros = (!options.macros.is_empty())
        .then(|| Source::new("<options>", Origin::Text, options.definitions().as_bytes()));
    for source in macros.transpose()?.iter().chain(sources) {
        let file = expander.search.add(source.clone());
        expander.file(&file)?;
    }
    if !expander.unit.is_complete {
        let folders = [&expander.driver_folders[..], &options.folders].concat();
        expander.unit.folders = Arc::new(DriverFolders::new(&folders));
    }
    Ok(expander.unit)
}

/// A guarded header is left out where it has certainly been seen: inside the conditional branch
/// that included it before. Without that, headers that include each other grow exponentially.
/// Files are known by their [`File::identity`].
struct Expander<'a> {
    unit: Unit,
    search: Search<'a>,
    options: &'a str,
    /// The files that are being expanded, each inside the last.
    open: Vec<usize>,
    /// The numbers of the conditional branches that are open, rising.
    branches: Vec<usize>,
    branch_count: usize,
    /// The branch in which each guarded header was last included.
    included: HashMap<usize, usize>,
    /// The header that each guard macro protects.
    guards: HashMap<String, usize>,
    /// The file that defines each macro; None if several do.
    definers: HashMap<String, Option<Origin>>,
    /// The header that each macro names; None unless all of its definitions name the same one.
    header_macros: HashMap<String, Option<HeaderName>>,
    /// The folders of the files with an `#include` that is left to the driver.
    driver_folders: Vec<PathBuf>,
    /// A number for each header with `#pragma once`, to name the guard that replaces it.
    once: HashMap<usize, usize>,
    /// The length of the text at the latest mark.
    counted: usize,
}

impl Expander<'_> {
    fn file(&mut self, file: &File) -> Result<()> {
        let (source, identity, once) = (&file.source, file.identity, file.has_pragma_once);
        let guard =
            file.guard.as_ref().filter(|guard| self.is_only_defined_by(guard, &source.origin));
        if let Some(guard) = guard {
            self.guards.insert(guard.clone(), identity);
        }
        if guard.is_some() || once {
            self.included.insert(identity, self.branches[self.branches.len() - 1]);
        }
        if once {
            let count = self.once.len();
            let number = self.once.entry(identity).or_insert(count);
            writeln!(self.unit.text, "#ifndef CLU_ONCE_{number}\n#define CLU_ONCE_{number}")?;
        }
        self.unit.files.insert(file.name.clone(), source.text.clone());
        self.open.push(identity);
        self.body(file, guard.is_some())?;
        self.open.pop();
        // The blank line ends a last line that has a backslash and no newline.
        self.unit.text += if once { "\n\n#endif\n" } else { "\n\n" };
        Ok(())
    }

    fn body(&mut self, file: &File, guarded: bool) -> Result<()> {
        let source = &file.source;
        self.mark(file, 1)?;
        // The guard's own `#ifndef` is no branch: if it is false, its contents came earlier.
        let (mut guard_pending, outer_branches) = (guarded, self.branches.len());
        for line in lines(&source.text) {
            let (mut keep, mut renumber) = (true, false);
            match &line.directive {
                Directive::Include(header) => {
                    keep = !self.include(file, &line, header)?;
                    renumber = true;
                }
                Directive::ComputedInclude(name) => {
                    keep = !self.include_by_macro(file, &line, name)?;
                    renumber = true;
                }
                Directive::If { .. } if guard_pending => guard_pending = false,
                Directive::If { .. } => self.open_branch(),
                // A skipped branch skips the `#line` marks in it too, so the count starts afresh.
                Directive::Else | Directive::Endif => {
                    self.branches.truncate(outer_branches.max(self.branches.len() - 1));
                    if line.directive == Directive::Else {
                        self.open_branch();
                    }
                    renumber = true;
                }
                Directive::Define { name, header } => {
                    let known = self.header_macros.entry(name.clone()).or_insert(header.clone());
                    known.take_if(|known| Some(&*known) != header.as_ref());
                    let sole = self.is_only_defined_by(name, &source.origin);
                    self.definers.insert(name.clone(), sole.then(|| source.origin.clone()));
                }
                Directive::Undef(name) => {
                    if let Some(header) = self.guards.get(name) {
                        self.included.remove(header);
                    }
                }
                Directive::PragmaOnce => (keep, renumber) = (false, true),
                Directive::Other | Directive::Blank => {}
            }
            if keep {
                self.unit.text += line.text;
            }
            if renumber {
                self.mark(file, line.next_number())?;
            }
            if self.unit.text.len() > MAX_SIZE {
                fail!(
                    Argument,
                    "{}:{}: with its headers, the program passes the limit of {} MiB",
                    source.name,
                    line.number,
                    MAX_SIZE >> 20
                );
            }
        }
        self.branches.truncate(outer_branches);
        Ok(())
    }

    /// Writes what stands for `#include name`; false if that is left to the driver, because only
    /// the driver can tell the macro's value.
    fn include_by_macro(&mut self, includer: &File, line: &Line, name: &str) -> Result<bool> {
        // An option, or a header that the driver has found by itself, could define it too.
        let is_certain = self.unit.is_complete && !self.options.contains(name);
        if is_certain && let Some(Some(header)) = self.header_macros.get(name).cloned() {
            // If the definition was in a skipped branch, the compiler reports the line as it stands.
            writeln!(self.unit.text, "#ifdef {name}")?;
            self.open_branch();
            let is_expanded = self.include(includer, line, &header)?;
            self.branches.pop();
            if is_expanded {
                self.unit.text += "#else\n";
            }
            self.mark(includer, line.number)?;
            writeln!(self.unit.text, "#include {name}\n#endif")?;
            return Ok(true);
        }
        self.unit.is_complete = false;
        let folder =
            includer.source.folder().filter(|folder| !self.driver_folders.contains(folder));
        self.driver_folders.extend(folder);
        Ok(false)
    }

    /// Writes what stands for an `#include`; false if that is left to the driver.
    fn include(&mut self, includer: &File, line: &Line, header: &HeaderName) -> Result<bool> {
        let HeaderName { name, quoted } = header;
        let problem = match self.search.find(includer, header)? {
            None if !quoted => return Ok(false),
            None => {
                let places = self.search.places(&includer.source, header);
                let places: Vec<_> = places.iter().map(describe).collect();
                format!("can't find {name}; tried {}", places.join(", "))
            }
            Some(header)
                if self
                    .included
                    .get(&header.identity)
                    .is_some_and(|branch| self.branches.binary_search(branch).is_ok()) =>
            {
                return Ok(true);
            }
            Some(header) if self.times_open(&header) >= MAX_RECURSION => {
                format!("{name} includes itself without end; give it an include guard")
            }
            Some(_) if self.open.len() > MAX_DEPTH => {
                format!("includes are nested more than {MAX_DEPTH} deep")
            }
            Some(header) => return self.file(&header).map(|()| true),
        };
        self.mark(includer, line.number)?;
        writeln!(self.unit.text, "#error \"{}\"", printable(&problem))?;
        Ok(true)
    }

    fn times_open(&self, file: &File) -> usize {
        self.open.iter().filter(|open| **open == file.identity).count()
    }

    fn is_only_defined_by(&self, name: &str, origin: &Origin) -> bool {
        *origin != Origin::Text
            && !self.options.contains(name)
            && self.definers.get(name).is_none_or(|definer| definer.as_ref() == Some(origin))
    }

    fn open_branch(&mut self) {
        self.branch_count += 1;
        self.branches.push(self.branch_count);
    }

    /// Tells the compiler that the next line is line `number` of `file`.
    fn mark(&mut self, file: &File, number: usize) -> std::fmt::Result {
        if !self.unit.text.is_empty() && !self.unit.text.ends_with('\n') {
            self.unit.text.push('\n');
        }
        writeln!(self.unit.text, "#line {number} {}", file.literal)?;
        let position = self.unit.marks.last().map_or(1, |mark| mark.position)
            + self.unit.text[self.counted..].matches('\n').count();
        self.unit.marks.push(Mark { position, file: file.name.clone(), line: number });
        self.counted = self.unit.text.len();
        Ok(())
    }
}

fn describe(place: &Origin) -> String {
    match place {
        Origin::File(path) => path.display().to_string(),
        Origin::Resource { path, .. } => format!("resource {path}"),
        Origin::Text => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Jar(HashMap<String, String>);

    impl Resources for Jar {
        fn read(&mut self, _root: usize, path: &str) -> Result<Option<Vec<u8>>> {
            Ok(self.0.get(path).map(|text| text.clone().into_bytes()))
        }
    }

    fn expanded(main: &str, headers: &[(&str, &str)]) -> Result<String> {
        let source = Source::new(
            "main.cl",
            Origin::Resource { root: 0, path: "main.cl".into() },
            main.as_bytes(),
        )?;
        let mut jar =
            Jar(headers.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect());
        Ok(expand(&[source], &Options::default(), &mut jar)?.text)
    }

    const GUARDED: (&str, &str) = ("g.h", "#ifndef G\n#define G\nBODY\n#endif\n");

    #[test]
    fn a_guarded_header_that_was_certainly_seen_is_left_out() {
        let text =
            expanded("#include \"g.h\"\n#if X\n#include \"g.h\"\n#endif\n", &[GUARDED]).unwrap();
        assert_eq!(text.matches("BODY").count(), 1);
    }

    #[test]
    fn a_guarded_header_that_may_not_have_been_seen_is_repeated() {
        for main in [
            "#if X\n#include \"g.h\"\n#endif\n#include \"g.h\"\n",
            "#if X\n#include \"g.h\"\n#else\n#include \"g.h\"\n#endif\n",
            "#include \"g.h\"\n#undef G\n#include \"g.h\"\n",
            "#define OUTER\n#include \"outer.h\"\n#include \"g.h\"\n",
        ] {
            let text = expanded(
                main,
                &[GUARDED, ("outer.h", "#ifndef OUTER\n#define OUTER\n#include \"g.h\"\n#endif")],
            )
            .unwrap();
            assert_eq!(text.matches("BODY").count(), 2, "{main}");
        }
    }

    #[test]
    fn a_macro_is_followed_only_if_it_can_name_just_one_header() {
        let count = |main| expanded(main, &[GUARDED]).unwrap().matches("BODY").count();
        assert_eq!(count("#define H \"g.h\"\n#include H\n"), 1);
        assert_eq!(count("#define H \"g.h\"\n#undef H\n#define H OTHER\n#include H\n"), 0);
        assert_eq!(count("#if X\n#define H <h.h>\n#else\n#define H <g.h>\n#endif\n#include H"), 0);
    }

    #[test]
    fn headers_that_all_include_each_other_stay_small() {
        let all: String = (0..60).map(|i| format!("#include \"{i}.h\"\n")).collect();
        let owned: Vec<_> = (0..60)
            .map(|i| (format!("{i}.h"), format!("#ifndef H{i}\n#define H{i}\n{all}BODY\n#endif")))
            .collect();
        let headers: Vec<_> =
            owned.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        assert_eq!(expanded(&all, &headers).unwrap().matches("BODY").count(), 60);
    }

    #[test]
    fn each_line_of_the_text_knows_where_it_came_from() {
        let main = Source::new(
            "main.cl",
            Origin::Resource { root: 0, path: "main.cl".into() },
            b"A\n#include \"g.h\"\n\nZ",
        )
        .unwrap();
        let unit = expand(
            &[main],
            &Options::default(),
            &mut Jar([(GUARDED.0.into(), GUARDED.1.into())].into()),
        )
        .unwrap();
        let origin =
            |wanted| unit.origin(1 + unit.text.lines().position(|line| line == wanted).unwrap());
        assert_eq!(
            ["A", "BODY", "Z"].map(origin),
            [("main.cl", 1), ("g.h", 3), ("main.cl", 4)].map(Some)
        );
    }

    #[test]
    fn runaway_expansion_is_refused() {
        let error = expanded(
            "#include \"a.h\"",
            &[("a.h", &format!("{}\n{}", "x".repeat(99_000), "#include \"a.h\"\n".repeat(50)))],
        )
        .unwrap_err();
        assert!(error.to_string().contains("passes the limit of 32 MiB"), "{error}");
    }
}
