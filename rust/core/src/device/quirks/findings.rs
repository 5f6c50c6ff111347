//! Reads Oclgrind's log of one launch.
//!
//! Each finding is a heading, and then indented lines. Of those, only the work-items and the places
//! in the source are kept. The others show the compiler's instructions, and a source line that is
//! wrong wherever `#line` is in force.

use std::sync::LazyLock;

use regex_lite::Regex;

/// The most findings that one launch reports.
const MAX_FINDINGS: usize = 5;

static PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^At line (\d+) \(column \d+\) of (.*):$"));
static ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)entity: +Global(\([\d,]+\))"));
/// Addresses are the simulator's own, and mean nothing to the user.
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r" (?:at|to) (\w+) memory address 0x\w+"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

#[derive(Default)]
struct Finding {
    heading: String,
    /// Each place as `file:line`, with the work-item that was there if the log names one.
    places: Vec<(String, Option<String>)>,
    /// The work-item whose place comes next.
    item: Option<String>,
}

impl Finding {
    /// Every work-item that makes a mistake gets a finding, but one of them says it all.
    fn repeats(&self, other: &Self) -> bool {
        let places = |finding: &Self| Vec::from_iter(finding.places.iter().map(|it| it.0.clone()));
        self.heading == other.heading && places(self) == places(other)
    }
}

/// The distinct findings among the lines that have been read.
#[derive(Default)]
pub(super) struct Findings {
    complete: Vec<Finding>,
    current: Option<Finding>,
}

impl Findings {
    pub(super) fn read(&mut self, line: &str) {
        if self.complete.len() == MAX_FINDINGS || line.trim().is_empty() {
            return;
        }
        if !line.starts_with('\t') {
            self.complete_current();
            let heading = ADDRESS.replace(line.trim(), " in $1 memory").into_owned();
            self.current = Some(Finding { heading, ..Finding::default() });
        } else if let Some(finding) = &mut self.current {
            if let Some(place) = PLACE.captures(line.trim()) {
                finding.places.push((format!("{}:{}", &place[2], &place[1]), finding.item.take()));
            } else if let Some(item) = ITEM.captures(line) {
                finding.item = Some(item[1].replace(',', ", "));
            }
        }
    }

    /// Returns a message for each finding, with a line for each of its places.
    pub(super) fn into_messages(mut self) -> Vec<String> {
        self.complete_current();
        let message = |Finding { heading, places, .. }| {
            let lines = places.into_iter().map(|(place, item)| match item {
                Some(item) => format!("\n  at {place}, in work-item {item}"),
                None => format!("\n  at {place}"),
            });
            heading + &lines.collect::<String>()
        };
        self.complete.into_iter().take(MAX_FINDINGS).map(message).collect()
    }

    fn complete_current(&mut self) {
        let current = self.current.take();
        let is_new = |new: &Finding| !self.complete.iter().any(|known| known.repeats(new));
        self.complete.extend(current.filter(is_new));
    }
}
