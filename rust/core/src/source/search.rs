//! Finds the header that an `#include` names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use super::directive::{Directive, HeaderName, include_guard, lines};
use super::{Origin, Resources, Source};

/// Where installed header libraries are. They are tried only for names with a folder, such as
/// `Random123/philox.h`, so that the host's C library never stands in for the driver's own headers.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

/// A source, with what is worked out once however often it is included.
pub(super) struct File {
    pub(super) source: Source,
    /// What the compiler's messages call it.
    pub(super) name: Arc<str>,
    /// That name as a string literal of C.
    pub(super) literal: String,
    /// A number that all names of one origin share, since paths are slow to compare.
    pub(super) identity: usize,
    pub(super) guard: Option<String>,
    pub(super) has_pragma_once: bool,
    /// A number of its own.
    number: usize,
}

pub(super) struct Search<'a> {
    folders: &'a [PathBuf],
    resources: &'a mut dyn Resources,
    /// Each place is read once, so one build sees one version of a header.
    seen: HashMap<Origin, Option<Rc<File>>>,
    /// What each file's `#include`s have found, by the file's number.
    found: Vec<HashMap<HeaderName, Option<Rc<File>>>>,
    identities: HashMap<Origin, usize>,
}

impl<'a> Search<'a> {
    pub(super) fn new(folders: &'a [PathBuf], resources: &'a mut dyn Resources) -> Self {
        let (seen, found, identities) = Default::default();
        Self { folders, resources, seen, found, identities }
    }

    /// Makes `source` a file that can include others.
    pub(super) fn add(&mut self, source: Source) -> Rc<File> {
        let (number, name) = (self.found.len(), printable(&source.name));
        self.found.push(HashMap::new());
        Rc::new(File {
            literal: format!("\"{}\"", name.replace('\\', "\\\\")),
            name: name.into(),
            identity: *self.identities.entry(source.origin.clone()).or_insert(number),
            guard: include_guard(&source.text),
            has_pragma_once: source.origin != Origin::Text
                && source.text.contains("once")
                && lines(&source.text).any(|line| line.directive == Directive::PragmaOnce),
            number,
            source,
        })
    }

    /// Returns the file that `includer` means by `header`, if there is one.
    pub(super) fn find(
        &mut self,
        includer: &File,
        header: &HeaderName,
    ) -> Result<Option<Rc<File>>> {
        if let Some(known) = self.found[includer.number].get(header) {
            return Ok(known.clone());
        }
        let file = self.first(&self.places(&includer.source, header))?;
        self.found[includer.number].insert(header.clone(), file.clone());
        Ok(file)
    }

    /// The places to try for `header` in `includer`, in order. `<name>` looks beside the includer last.
    pub(super) fn places(&self, includer: &Source, header: &HeaderName) -> Vec<Origin> {
        let name = &header.name.replace('\\', "/");
        let beside = match &includer.origin {
            Origin::Text | Origin::File(_) => {
                Vec::from_iter(includer.folder().map(|folder| Origin::File(folder.join(name))))
            }
            Origin::Resource { root, path } => {
                let paths = [sibling(path, name), sibling("", name)].into_iter().flatten();
                paths.map(|path| Origin::Resource { root: *root, path }).collect()
            }
        };
        let given = self.folders.iter().map(|folder| Origin::File(folder.join(name))).collect();
        let mut places = if header.quoted { [beside, given] } else { [given, beside] }.concat();
        places.push(Origin::File(name.into()));
        if cfg!(unix) && name.contains('/') && !name.starts_with('.') {
            places.extend(SYSTEM_FOLDERS.map(|folder| Origin::File(Path::new(folder).join(name))));
        }
        places.dedup();
        places
    }

    /// The header at the first of `places` that has one.
    fn first(&mut self, places: &[Origin]) -> Result<Option<Rc<File>>> {
        for place in places {
            if !self.seen.contains_key(place) {
                let found = self.read(place)?.map(|source| self.add(source));
                self.seen.insert(place.clone(), found);
            }
            if let Some(file) = &self.seen[place] {
                return Ok(Some(file.clone()));
            }
        }
        Ok(None)
    }

    fn read(&mut self, place: &Origin) -> Result<Option<Source>> {
        match place {
            Origin::File(path) if path.is_file() => Source::file(path).map(Some),
            Origin::Resource { root, path } => self
                .resources
                .read(*root, path)?
                .map(|bytes| Source::new(path, place.clone(), &bytes))
                .transpose(),
            _ => Ok(None),
        }
    }
}

/// `text` without the characters that would end a string literal.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c == '"' || c.is_control(), "'")
}

/// The resource `name` relative to the resource `path`; None if that leaves the root.
fn sibling(path: &str, name: &str) -> Option<String> {
    let mut parts: Vec<_> = if name.starts_with('/') { vec![] } else { path.split('/').collect() };
    parts.pop();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::sibling;

    #[test]
    fn resource_paths_resolve_like_file_paths() {
        assert_eq!(sibling("a/b/k.cl", "../c/./h.h").as_deref(), Some("a/c/h.h"));
        assert_eq!(sibling("a/k.cl", "/h.h").as_deref(), Some("h.h"));
        assert_eq!(sibling("k.cl", "../h.h"), None);
    }
}
