//! Holds the core to its structure, by reading its source.

#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// One source file, without its tests.
struct File {
    /// Its path under `src`, with forward slashes.
    path: String,
    text: String,
}

impl File {
    /// Returns the top-level module that it belongs to.
    fn module(&self) -> &str {
        self.path.split(['/', '.']).next().unwrap()
    }

    fn code(&self) -> String {
        let lines = self.text.lines().filter(|line| !line.trim_start().starts_with("//"));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Returns the first name of each path that starts with `root::`, also inside braces.
    fn imports(&self, root: &str) -> Vec<String> {
        let path =
            Regex::new(&format!(r"\b{root}::(\w+|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})")).unwrap();
        let (inner_group, first_name) =
            (Regex::new(r"::\{[^{}]*\}").unwrap(), Regex::new(r"(?:^|[{,])\s*(\w+)").unwrap());
        let code = self.code();
        let groups = path
            .captures_iter(&code)
            .map(|found| inner_group.replace_all(&found[1], "").into_owned());
        let names = |group: String| {
            first_name.captures_iter(&group).map(|name| name[1].to_owned()).collect::<Vec<_>>()
        };
        groups.flat_map(names).collect()
    }
}

fn files_under(crate_name: &str) -> Vec<File> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(crate_name).join("src");
    let (mut to_visit, mut files): (Vec<PathBuf>, _) = (vec![root.clone()], Vec::new());
    while let Some(path) = to_visit.pop() {
        if path.is_dir() {
            to_visit.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if !path.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap().replace('\r', "");
            let text = text.split("\nmod tests {").next().unwrap().to_owned();
            let path = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
            files.push(File { path, text });
        }
    }
    assert!(files.len() > 10);
    files
}

/// Returns the files of the core and of the bridge in which `pattern` occurs, each with the match.
fn occurrences(
    pattern: &str,
    text_of: fn(&File) -> String,
    is_allowed: fn(&str) -> bool,
) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let (allowed, others): (Vec<_>, Vec<_>) = (files_under("core").into_iter())
        .chain(files_under("jni"))
        .filter_map(|file| {
            Some(format!("{}: {}", file.path, pattern.find(&text_of(&file))?.as_str()))
        })
        .partition(|found| is_allowed(found));
    assert!(!allowed.is_empty(), "{pattern} no longer finds even the allowed places");
    others
}

/// Reads each module's layer from the comments in `lib.rs`.
fn layers(files: &[File]) -> BTreeMap<String, u32> {
    let lib = &files.iter().find(|file| file.path == "lib.rs").unwrap().text;
    let (mut layers, mut layer) = (BTreeMap::new(), 0);
    for found in Regex::new(r"// Layer (\d+)|mod (\w+);").unwrap().captures_iter(lib) {
        match found.get(1) {
            Some(number) => layer = number.as_str().parse().unwrap(),
            None => drop(layers.insert(found[2].to_owned(), layer)),
        }
    }
    layers
}

#[test]
fn a_module_imports_only_from_lower_layers() {
    let files = files_under("core");
    let layers = layers(&files);
    let mut edges = 0;
    for file in files.iter().filter(|file| file.path != "lib.rs") {
        for name in file.imports("crate") {
            // The error macro is exported at the root. Layer 0's utilities may use each other.
            let imported = if name == "fail" { "error" } else { &name };
            let (own, other) = (layers[file.module()], layers[imported]);
            let is_allowed = other < own || other == 0 || imported == file.module();
            assert!(is_allowed, "{} (layer {own}) imports {imported} (layer {other})", file.path);
            edges += 1;
        }
    }
    assert!(edges > 100);
}

#[test]
fn the_files_of_a_folder_import_each_other_without_a_cycle() {
    let mut imports = BTreeMap::new();
    for file in files_under("core") {
        if let Some((folder, _)) = file.path.rsplit_once('/') {
            let siblings =
                file.imports("super").into_iter().map(|name| format!("{folder}/{name}.rs"));
            imports.insert(file.path.clone(), siblings.collect::<Vec<_>>());
        }
    }
    // Take away the files that import none of the rest, for as long as there are any.
    while let Some(free) = imports.iter().find_map(|(path, imported)| {
        imported.iter().all(|each| !imports.contains_key(each)).then(|| path.clone())
    }) {
        imports.remove(&free);
    }
    assert_eq!(imports.keys().collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn only_the_driver_layer_calls_opencl() {
    let pattern = r"\b(cl3|opencl3|opencl_sys)\b|\bcl[A-Z]\w+\(";
    assert_eq!(occurrences(pattern, File::code, |found| found.starts_with("driver/")), [""; 0]);
}

#[test]
fn commands_reach_the_driver_in_one_place() {
    let is_allowed =
        |found: &str| found.starts_with("driver/") || found.starts_with("context/driver_queue");
    assert_eq!(
        occurrences(r"driver::Queue\b|driver::\{[^}]*\bQueue\b", File::code, is_allowed),
        [""; 0]
    );
}

#[test]
fn only_the_quirks_name_a_vendor() {
    let pattern = r"(?i)nvidia|cuda|pocl|portable computing|\bintel\b|\bamd\b|\bmesa\b|rusticl|oclgrind|\bapple\b";
    let whole_text = |file: &File| file.text.clone();
    assert_eq!(
        occurrences(pattern, whole_text, |found| found.starts_with("device/quirks/")),
        [""; 0]
    );
}

#[test]
fn every_lock_has_a_rank() {
    let pattern = r"parking_lot|std::sync::(\{[^}]*)?\b(Mutex|RwLock|Condvar)\b";
    assert_eq!(occurrences(pattern, File::code, |found| found.starts_with("sync.rs")), [""; 0]);
}

#[test]
fn each_folder_opens_with_an_overview() {
    for file in files_under("core").iter().filter(|file| file.path.ends_with("mod.rs")) {
        let overview = file.text.lines().take_while(|line| line.starts_with("//!")).count();
        assert!(overview >= 5, "{} has {overview} lines of overview", file.path);
    }
}
