//! Finds the header that an `#include` names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Origin, Resources, Source};

/// Where installed header libraries are. They are tried only for names with a folder, such as
/// `Random123/philox.h`, so that the host's C library never stands in for the driver's own headers.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

pub(super) struct Search<'a> {
    folders: &'a [PathBuf],
    resources: &'a mut dyn Resources,
    /// Each place is read once, so one build sees one version of a header.
    seen: HashMap<Origin, Option<Source>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(folders: &'a [PathBuf], resources: &'a mut dyn Resources) -> Self {
        Self { folders, resources, seen: HashMap::new() }
    }

    /// The places to try for `name` in `includer`, in order. `<name>` looks beside the includer last.
    pub(super) fn places(&self, includer: &Source, name: &str, quoted: bool) -> Vec<Origin> {
        let name = &name.replace('\\', "/");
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
        let mut places = if quoted { [beside, given] } else { [given, beside] }.concat();
        places.push(Origin::File(name.into()));
        if cfg!(unix) && name.contains('/') && !name.starts_with('.') {
            places.extend(SYSTEM_FOLDERS.map(|folder| Origin::File(Path::new(folder).join(name))));
        }
        places.dedup();
        places
    }

    /// The header at the first of `places` that has one.
    pub(super) fn first(&mut self, places: &[Origin]) -> Result<Option<Source>> {
        for place in places {
            if !self.seen.contains_key(place) {
                let found = self.read(place)?;
                self.seen.insert(place.clone(), found);
            }
            if let Some(source) = &self.seen[place] {
                return Ok(Some(source.clone()));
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
