//! What is given to a driver's compiler, and what comes back from it, as plain text and bytes.
//!
//! CLU resolves `#include`s itself, because drivers can't read a jar and disagree about folders. A
//! [`Source`] is one decoded file. [`expand`] joins sources and their headers into a [`Unit`], one
//! text with `#line` marks, which is all that the driver sees and so also all that a cached binary
//! depends on. [`diagnostic`] then turns the compiler's log back into the user's files and lines.
//! [`structs`] finds the members that the compiler can be asked about, and [`kernels`] the source
//! to ask in. Nothing here calls OpenCL.

pub(crate) mod diagnostic;
mod directive;
mod expand;
mod folders;
pub(crate) mod kernels;
mod options;
mod search;
pub(crate) mod spirv;
pub(crate) mod structs;
pub(crate) mod tokens;
mod words;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

pub(crate) use self::expand::expand;
pub(crate) use self::folders::DriverFolders;
pub(crate) use self::options::Options;
use crate::error::Fault;
use crate::{fail, files};

/// The most bytes in a source file, and in a program once its headers are in it.
pub const MAX_SIZE: usize = 32 << 20;

/// Where a source is, which is where its `#include`s are looked for first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Nowhere: it was given as text.
    Text,
    /// A file, by its canonical path.
    File(PathBuf),
    /// Something that only the caller can read, such as an entry of a jar.
    Resource {
        /// Tells the caller which of its collections of resources is meant.
        root: usize,
        /// The path in that collection, with `/` between names and none in front.
        path: String,
    },
}

/// Reads the resources that sources include.
pub trait Resources {
    /// The bytes at `path` under `root`, if there are any.
    fn read(&mut self, root: usize, path: &str) -> Result<Option<Vec<u8>>>;
}

/// For programs that are made of files and text alone.
pub struct NoResources;

impl Resources for NoResources {
    fn read(&mut self, _root: usize, _path: &str) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

/// Decoded source text with `\n` line endings.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    origin: Origin,
    text: Arc<str>,
}

impl Source {
    /// Takes text in any of the encodings that editors save.
    pub fn new(name: &str, origin: Origin, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_SIZE {
            fail!(
                Argument,
                "{name} is larger than the {} MiB that a source may be",
                MAX_SIZE >> 20
            );
        }
        let text = files::decode(bytes);
        if text.contains('\0') {
            fail!(
                Argument,
                "{name} holds NUL characters, so it is a binary or UTF-16 with no byte-order mark; save it as UTF-8"
            );
        }
        Ok(Self {
            name: name.to_owned(),
            origin,
            text: text.replace("\r\n", "\n").replace('\r', "\n").into(),
        })
    }

    /// Reads the file at `path`.
    pub fn file(path: &Path) -> Result<Self> {
        let bytes = File::open(path).and_then(|file| files::read_limited(&file, MAX_SIZE));
        let bytes = bytes
            .map_err(|error| Fault::Argument(format!("can't read {}: {error}", path.display())))?;
        Self::new(
            &path.to_string_lossy(),
            Origin::File(path.canonicalize().unwrap_or_else(|_| path.to_owned())),
            &bytes,
        )
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the folder that it is in, if it is a file.
    fn folder(&self) -> Option<PathBuf> {
        matches!(self.origin, Origin::File(_)).then(|| Path::new(&self.name).with_file_name(""))
    }
}

/// A program as one text for the driver, with its headers in it and `#line` marks between them.
#[derive(Debug)]
pub(crate) struct Unit {
    pub(crate) text: String,
    /// False if a header is named by a macro that only the driver can evaluate.
    pub(crate) is_complete: bool,
    /// Where the driver is to look for such headers.
    pub(crate) folders: Arc<DriverFolders>,
    /// Each file's text, by the name in the `#line` marks.
    files: HashMap<Arc<str>, Arc<str>>,
    marks: Vec<Mark>,
}

/// Says that line `position` of a unit's text is line `line` of `file`.
#[derive(Debug)]
struct Mark {
    position: usize,
    file: Arc<str>,
    line: usize,
}

impl Unit {
    /// The file and line that line `number` of the text came from, for compilers that ignore `#line`.
    pub(crate) fn origin(&self, number: usize) -> Option<(&str, usize)> {
        let mark = &self.marks
            [self.marks.partition_point(|mark| mark.position <= number).checked_sub(1)?];
        Some((&mark.file, mark.line + number - mark.position))
    }

    /// Line `number`, from 1, of the file that a compiler calls `file`.
    pub(crate) fn line(&self, file: &str, number: usize) -> Option<&str> {
        self.files.get(file)?.lines().nth(number.checked_sub(1)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> Result<String> {
        Source::new("a.cl", Origin::Text, bytes).map(|source| source.text().to_owned())
    }

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let utf16: Vec<_> = "\u{feff}// ö\r\nx".encode_utf16().collect();
        let little: Vec<_> = utf16.iter().flat_map(|unit| unit.to_le_bytes()).collect();
        let big: Vec<_> = utf16.iter().flat_map(|unit| unit.to_be_bytes()).collect();
        for bytes in
            ["// ö\nx".as_bytes(), "\u{feff}// ö\r\nx".as_bytes(), b"// \xf6\rx", &little, &big]
        {
            assert_eq!(decoded(bytes).unwrap(), "// ö\nx");
        }
    }

    #[test]
    fn binary_data_is_refused() {
        assert!(decoded(b"k\0e\0").unwrap_err().to_string().contains("save it as UTF-8"));
    }
}
