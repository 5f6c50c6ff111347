//! What must hold of each parser for any bytes. The property tests here and the targets in
//! `rust/fuzz` both feed these.

#![allow(clippy::unwrap_used, reason = "a panic is how they fail")]

use anyhow::Result;
use sha2::{Digest, Sha256};

use crate::device::version::parse_version;
use crate::program::Type;
use crate::program::binary::{self, Binary, Compiler};
use crate::source::diagnostic::{self, LogDialect};
use crate::source::structs::Structs;
use crate::source::{self, Options, Origin, Resources, Source, spirv};
use crate::{files, selection};

/// Headers named `a`, `b` and so on.
struct Headers<'a>(Vec<&'a [u8]>);

impl Resources for Headers<'_> {
    fn read(&mut self, _root: usize, path: &str) -> Result<Option<Vec<u8>>> {
        let index =
            <[u8; 1]>::try_from(path.as_bytes()).ok().and_then(|[name]| name.checked_sub(b'a'));
        Ok(index.and_then(|index| self.0.get(usize::from(index))).map(|bytes| bytes.to_vec()))
    }
}

/// The files, separated by `$`, expand or are refused, and every line can be traced to one of them.
pub fn includes(bytes: &[u8]) {
    // These could name files of the host.
    if ["\"/", "</", "\"\\", "<\\", ".."].iter().any(|start| files::decode(bytes).contains(start)) {
        return;
    }
    let mut headers = Headers(bytes.split(|byte| *byte == b'$').collect());
    let origin = Origin::Resource { root: 0, path: "a".into() };
    let Ok(first) = Source::new("a", origin, headers.0[0]) else { return };
    let Ok(unit) = source::expand(&[first], &Options::default(), &mut headers) else { return };
    assert!(unit.text.len() < source::MAX_SIZE + (1 << 20));
    if let Some((file, line)) = unit.origin(unit.text.lines().count()) {
        assert!(line > 0 && unit.line(file, usize::MAX).is_none());
    }
    // A compiler's log quotes the source, so it can hold anything too.
    let dialect = LogDialect { whole_text_names: &["a"], is_noise: |line| line == "noise" };
    let log = diagnostic::normalise(&files::decode(bytes), Some(&unit), dialect);
    diagnostic::summarise(&log, &unit);
}

/// Any text can be searched for structs, a type's name is unknown or has a sensible size, and build
/// options survive a second reading.
pub fn signature(bytes: &[u8]) {
    let text = files::decode(bytes);
    let found = Structs::of(&text).definitions(["a", "struct a"].into_iter(), 8);
    assert!(found.iter().map(|definition| definition.members.len()).sum::<usize>() <= 8);
    let size = Type::named(&text).and_then(|known| known.size());
    assert!(size.is_none_or(|size| size.is_power_of_two() && size <= 128));
    if let Ok(options) = Options::parse(&text) {
        assert!(!options.rest.contains('\0'));
        // The driver's part has no `-I` option left in it, and reads back as itself.
        let second = Options::parse(&options.rest).unwrap();
        assert_eq!(second, Options { rest: options.rest, ..Options::default() });
    }
}

/// A version is 100 unless the text spells another out.
pub fn version(bytes: &[u8]) {
    let text = files::decode(bytes);
    let version = parse_version(&text);
    assert!(version == 100 || text.contains(&format!(" {}.{}", version / 100, version / 10 % 10)));
}

/// Any header and code under a true checksum are refused, or survive being wrapped again.
pub fn cache_entry(bytes: &[u8]) {
    let fixture: binary::Header =
        serde_json::from_str(include_str!("../fixtures/binary-header-1.json")).unwrap();
    let compiler: &Compiler = &fixture.compiler;
    let _ = spirv::check(bytes);
    if let Ok(bare) = Binary::read(bytes, compiler) {
        assert!(bare.header.is_some() || bare.code == bytes);
    }
    let start = &binary::wrap(&fixture, b"").unwrap()[..12];
    let mut sealed = [start, &(bytes.len() as u32).to_le_bytes(), bytes, b"code"].concat();
    sealed.extend(Sha256::digest(&sealed));
    if let Ok(read) = Binary::read(&sealed, compiler) {
        let header = read.header.as_ref().unwrap();
        assert_eq!(
            Binary::read(&binary::wrap(header, &read.code).unwrap(), compiler).unwrap(),
            read
        );
        for parameter in header.kernels.iter().flat_map(|kernel| &kernel.parameters) {
            let _ = (parameter.resolved.size(), parameter.to_string());
        }
    }
}

/// A profile is refused, or is written in a form that reads back as itself.
pub fn profile(bytes: &[u8]) {
    if let Ok(profile) = selection::xml::parse(&files::decode(bytes), "Fixture 1") {
        let written = selection::xml::format(&profile);
        assert_eq!(
            selection::xml::format(&selection::xml::parse(&written, "Fixture 1").unwrap()),
            written
        );
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    const PROFILE: &str = include_str!("../fixtures/profile-1.xml");

    fn words(words: &'static [&str]) -> impl Strategy<Value = String> {
        prop::collection::vec(select(words), 0..24).prop_map(|words| words.concat())
    }

    /// The text with a few pieces of itself pasted over it.
    fn damaged(text: &'static str) -> impl Strategy<Value = Vec<u8>> {
        prop::collection::vec(any::<(Index, Index, u8)>(), 0..4).prop_map(|edits| {
            let mut bytes = text.as_bytes().to_vec();
            for (to, from, length) in edits {
                let piece =
                    text.bytes().skip(from.index(text.len())).take(usize::from(length % 16));
                let at = to.index(bytes.len());
                bytes.splice(at..=at, piece);
            }
            bytes
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_includes_expand_or_are_refused(text in words(&[
            "#include \"b\"\n", "#include <c>\n", "#ifndef G\n", "#define G\n", "#undef G\n", "#else\n",
            "#endif\n", "#pragma once\n", "$", "/*", "*/", "//", "\\\n", "\"", "é", "\r", "a:1:2: error: x\n",
        ])) {
            includes(text.as_bytes());
        }

        #[test]
        fn any_type_name_is_unknown_or_sensible(text in words(&["unsigned", " ", "int", "float", "3", "16", "u", "*", "-I", "\"", "-D", "'", "\\", "="])) {
            (0..=text.len().min(20)).for_each(|end| signature(&text.as_bytes()[..end]));
        }

        #[test]
        fn any_version_is_spelt_out_or_100(bytes in damaged("OpenCL C 3.0 PoCL 1.25")) {
            version(&bytes);
        }

        #[test]
        fn any_cache_entry_is_refused_or_round_trips(bytes in damaged(include_str!("../fixtures/binary-header-1.json"))) {
            cache_entry(&bytes);
        }

        #[test]
        fn any_profile_is_refused_or_round_trips(bytes in damaged(PROFILE)) {
            profile(&bytes);
        }
    }

    #[test]
    fn control_characters_in_a_profile_round_trip() {
        profile(PROFILE.replace("<name>", "<name>\u{1}").as_bytes());
        profile(PROFILE.replace("it crashed", "\u{1}").as_bytes());
    }

    /// Quadratic work would give a hundred; the margin is for a busy machine.
    #[test]
    fn ten_times_the_input_takes_about_ten_times_the_time() {
        let source =
            |count| format!("{}$int x;\n", "#if A\n#include \"b\"\n#endif\n".repeat(count));
        let (first, end) =
            (PROFILE.find("<device>").unwrap(), PROFILE.rfind("</profile>").unwrap());
        let devices = |count| {
            [&PROFILE[..first], &PROFILE[first..end].repeat(count), &PROFILE[end..]].concat()
        };
        let best = |check: fn(&[u8]), text: String| -> Duration {
            let time = |_| {
                let start = Instant::now();
                check(text.as_bytes());
                start.elapsed()
            };
            (0..5).map(time).min().unwrap()
        };
        for (name, small, large) in [
            ("source", best(includes, source(2000)), best(includes, source(20_000))),
            ("profile", best(profile, devices(100)), best(profile, devices(1000))),
        ] {
            let ratio = large.div_duration_f64(small);
            println!("ten times the {name} took {ratio:.1} times as long");
            assert!(ratio < 40.0);
        }
    }
}
