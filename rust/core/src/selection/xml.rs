//! A profile's file, in LibreOffice's format. `<reason>` and `<measured>` are CLU's own, and
//! LibreOffice ignores them. Users keep these files, so every later release must read them.

use std::collections::HashMap;
use std::io;

use anyhow::Result;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{Reader, Writer};

use super::profile::{Entry, FILE_ERROR, PROFILE_FILE_ERROR, Profile, Score};
use crate::error::Fault;
use crate::fail;

/// Returns the text of a profile's file.
pub(crate) fn format(profile: &Profile) -> String {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 1);
    write_profile(&mut writer, profile).expect("writing to memory can't fail");
    String::from_utf8(writer.into_inner()).expect("only UTF-8 was written") + "\n"
}

fn write_profile(writer: &mut Writer<Vec<u8>>, profile: &Profile) -> io::Result<()> {
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("profile").write_inner_content(|writer| {
        write_field(writer, "version", &profile.version)?;
        for entry in &profile.entries {
            writer
                .create_element("device")
                .write_inner_content(|writer| write_entry(writer, entry))?;
        }
        Ok(())
    })?;
    Ok(())
}

/// Writes the children of one `<device>`.
fn write_entry(writer: &mut Writer<Vec<u8>>, entry: &Entry) -> io::Result<()> {
    write_field(writer, "type", if entry.is_native { "native" } else { "opencl" })?;
    if !entry.is_native {
        write_field(writer, "name", &entry.name)?;
        write_field(writer, "driver", &entry.driver)?;
    }
    // To a reader that doesn't know `<measured>`, an unmeasured device must not look fast.
    let score = entry.score.clone().unwrap_or(Score::failed(""));
    let time = if score.time.is_finite() { score.time.to_string() } else { "max".into() };
    write_field(writer, "time", &time)?;
    write_field(writer, "errors", &score.errors.to_string())?;
    if score.reason.contains(|c: char| !c.is_whitespace() && !is_unwritable(c)) {
        write_field(writer, "reason", &score.reason)?;
    }
    if entry.score.is_none() {
        write_field(writer, "measured", "false")?;
    }
    Ok(())
}

/// XML has no way to write most control characters.
fn is_unwritable(c: char) -> bool {
    (c < ' ' && c != '\n' && c != '\t') || c == '\u{FFFE}' || c == '\u{FFFF}'
}

/// Writes an element that holds only text.
fn write_field(writer: &mut Writer<Vec<u8>>, name: &str, text: &str) -> io::Result<()> {
    let text = text.replace(is_unwritable, " ");
    writer.create_element(name).write_text_content(BytesText::new(text.trim()))?;
    Ok(())
}

/// An element's children that hold text, by name.
type Fields = HashMap<String, String>;

pub(crate) fn parse(text: &str, version: &str) -> Result<Profile> {
    let malformed = |message| Fault::Profile {
        code: FILE_ERROR,
        message: format!("it is not well-formed XML: {message}"),
    };
    let (root, fields, devices) = outline(text).map_err(malformed)?;
    if root != "profile" {
        fail!(Profile(PROFILE_FILE_ERROR), "it starts with <{root}>, not <profile>");
    }
    let stored = fields.get("version").map_or("", String::as_str);
    if stored != version.trim() {
        fail!(Profile(PROFILE_FILE_ERROR), "its version is '{stored}', not '{version}'");
    }
    let entry = |(number, fields)| {
        parse_entry(fields).map_err(|message| Fault::Profile {
            code: PROFILE_FILE_ERROR,
            message: format!("device {number} {message}"),
        })
    };
    Ok(Profile {
        version: version.to_owned(),
        entries: (1..).zip(&devices).map(entry).collect::<Result<_, _>>()?,
    })
}

/// The root's name, its fields, and those of each `<device>`. Only XML's own entities are expanded.
fn outline(text: &str) -> Result<(String, Fields, Vec<Fields>), String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut root, mut fields, mut devices) = (None, Fields::new(), Vec::new());
    let (mut open, mut content) = (Vec::<String>::new(), String::new());
    loop {
        match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(tag) => {
                let name = tag.name().0.to_owned();
                if open.is_empty() && root.replace(name.clone()).is_some() {
                    return Err("it has two root elements".into());
                }
                if open.len() == 1 && name == "device" {
                    devices.push(Fields::new());
                }
                open.push(name);
                content.clear();
            }
            Event::Text(text) => content += &text.xml10_content(),
            Event::CData(text) => content += &text.xml10_content(),
            Event::GeneralRef(name) => {
                content += &unescape(&format!("&{};", &*name)).map_err(|error| error.to_string())?
            }
            Event::End(_) => {
                let name = open.pop().unwrap_or_default();
                let parent = match &open[..] {
                    [_] => Some(&mut fields),
                    [_, device] if device == "device" => devices.last_mut(),
                    _ => None,
                };
                if let Some(parent) = parent {
                    parent.insert(name, content.trim().to_owned());
                }
                content.clear();
            }
            Event::Eof => break,
            _ => {}
        }
    }
    match (root, open.pop()) {
        (_, Some(name)) => Err(format!("it ends inside <{name}>")),
        (None, _) => Err("it has no elements".into()),
        (Some(root), None) => Ok((root, fields, devices)),
    }
}

fn parse_entry(fields: &Fields) -> Result<Entry, String> {
    let text = |name: &str| fields.get(name).cloned().unwrap_or_default();
    let is_false = |name| text(name).eq_ignore_ascii_case("false");
    let is_native = match text("type").as_str() {
        "native" => true,
        "opencl" => false,
        other => return Err(format!("has type '{other}', not opencl or native")),
    };
    let time = match text("time").as_str() {
        "max" => f64::INFINITY,
        number => match number.parse::<f64>() {
            Ok(time) if time.is_finite() && time >= 0.0 => time,
            _ => {
                return Err(format!(
                    "has time '{number}', not max or a number from 0 such as 12.5"
                ));
            }
        },
    };
    let score = (!is_false("measured")).then(|| Score {
        time,
        errors: !is_false("errors"),
        reason: text("reason"),
    });
    Ok(Entry { is_native, name: text("name"), driver: text("driver"), score, device: None })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A file as the first release writes it. It must always open.
    const FORMAT_1: &str = include_str!("../../fixtures/profile-1.xml");

    #[test]
    fn format_1_opens_whole() {
        let profile = parse(FORMAT_1, "Fixture 1").unwrap();
        let scores: Vec<_> = profile.entries.iter().map(|entry| entry.score.clone()).collect();
        assert_eq!(
            scores,
            [
                Some(Score::of(41.25)),
                Some(Score::failed("it crashed")),
                None,
                Some(Score::of(9000.0))
            ]
        );
        assert_eq!(profile.entries[0].name, "Fast & <Loose>");
        assert_eq!(format(&profile), FORMAT_1);
    }

    #[test]
    fn deep_nesting_needs_no_stack() {
        let text = format!(
            "<profile><version>v</version>{}{}</profile>",
            "<a>".repeat(100_000),
            "</a>".repeat(100_000)
        );
        assert_eq!(parse(&text, "v").unwrap().entries, []);
    }

    fn text() -> impl Strategy<Value = String> {
        "(\\PC|[<>&\"'\n\t]|]]>|&amp;){0,12}".prop_map(|text| text.trim().to_owned())
    }

    fn entry() -> impl Strategy<Value = Entry> {
        let time = prop_oneof![
            Just(f64::INFINITY),
            Just(0.0),
            prop::num::f64::POSITIVE | prop::num::f64::NORMAL
        ];
        let score = prop::option::of(
            (time, any::<bool>(), text()).prop_map(|(time, errors, reason)| Score {
                time,
                errors,
                reason,
            }),
        );
        (prop::option::of((text(), text())), score).prop_map(|(names, score)| {
            let (is_native, (name, driver)) = (names.is_none(), names.unwrap_or_default());
            Entry { is_native, name, driver, score, device: None }
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_profile_round_trips(version in text(), entries in prop::collection::vec(entry(), 0..6)) {
            let profile = Profile { version, entries };
            prop_assert_eq!(parse(&format(&profile), &profile.version).unwrap(), profile);
        }

        #[test]
        fn a_file_cut_anywhere_is_refused(length in 0..FORMAT_1.len() - 1) {
            prop_assert_eq!(Fault::code_of(&parse(&FORMAT_1[..length], "Fixture 1").unwrap_err()), Some(FILE_ERROR));
        }
    }
}
