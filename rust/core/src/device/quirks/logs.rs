//! What particular compilers write in their logs.

use std::sync::LazyLock;

use regex_lite::Regex;

/// The names that NVIDIA's compiler and Oclgrind give to the whole text of a program.
pub(super) const WHOLE_TEXT_NAMES: &[&str] = &["<kernel>", "input.cl"];

/// NVIDIA's compiler says the first of these of every kernel. The rest is the progress that Intel's
/// CPU runtime reports of every build.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        "is a kernel, so overriding noinline attribute",
        "^(Compilation|Linking|Device build) (started|done)$",
        "^(Options used by backend compiler:|remark: <unknown>:)",
        r#"^Kernel ["<].*[">] was (not|successfully) vectorized"#,
        r"^Done\.$",
    ];
    Regex::new(&patterns.join("|")).expect("the pattern is valid")
});

/// Returns whether a line of a log says nothing about the user's code.
pub(super) fn is_noise(line: &str) -> bool {
    NOISE.is_match(line)
}

#[cfg(test)]
mod tests {
    use crate::device::quirks::Quirks;
    use crate::source::{NoResources, Options, Origin, Source, diagnostic, expand};

    fn normalised(platform: &str, log: &str) -> String {
        let source = Source::new("my.cl", Origin::Text, b"oops").unwrap();
        let unit = expand(&[source], &Options::default(), &mut NoResources).unwrap();
        diagnostic::normalise(log, Some(&unit), Quirks::detect(platform, false).log_dialect())
    }

    #[test]
    fn oclgrinds_positions_become_the_users() {
        assert_eq!(normalised("Oclgrind", "input.cl:2:1: error: no"), "my.cl:1:1: error: no");
    }

    #[test]
    fn reports_of_progress_are_dropped() {
        let log = "Compilation started\nodd\nKernel \"k\" was not vectorized\nDone.";
        assert_eq!(normalised("Intel(R) OpenCL", log), "odd");
    }
}
