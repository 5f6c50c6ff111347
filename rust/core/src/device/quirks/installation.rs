//! What to tell the user of a system that has no device.

use super::driver_cache;

/// Returns why the platform called `name` has no device, if that can be found out.
pub(crate) fn hindrance(name: &str) -> Option<String> {
    (name == "Portable Computing Language").then(driver_cache::write_problem)?
}

/// Returns a sentence that tells the user which driver to install on this system, and how.
pub(crate) fn advice() -> String {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    advice_for(std::env::consts::OS, &release.to_lowercase())
}

fn advice_for(os: &str, release: &str) -> String {
    const COMMANDS: [(&str, &str); 5] = [
        ("debian", "apt install pocl-opencl-icd"),
        ("fedora", "dnf install pocl ocl-icd"),
        ("suse", "zypper install pocl"),
        ("arch", "pacman -S pocl ocl-icd"),
        ("alpine", "apk add pocl opencl-icd-loader"),
    ];
    let is_like =
        |family| release.lines().any(|line| line.starts_with("id") && line.contains(family));
    let cpu = match (os, COMMANDS.iter().find(|(family, _)| is_like(*family))) {
        ("macos", _) => {
            return "OpenCL is part of macOS, but virtual machines may offer no device.".into();
        }
        ("windows", _) => "Intel's CPU Runtime for OpenCL".into(),
        (_, Some((_, command))) => format!("PoCL: {command}"),
        (_, None) => "PoCL and the ocl-icd loader".into(),
    };
    format!("Install your graphics card's driver with its OpenCL part or, to run on the CPU, {cpu}")
}

#[cfg(test)]
mod tests {
    use super::advice_for;

    #[test]
    fn advice_fits_the_system() {
        assert!(
            advice_for("linux", "id=ubuntu\nid_like=debian")
                .ends_with("apt install pocl-opencl-icd")
        );
        assert!(advice_for("linux", "id=rocky\nid_like=\"rhel fedora\"").contains("dnf"));
        assert!(advice_for("linux", "").contains("ocl-icd"));
        assert!(advice_for("windows", "").contains("Intel"));
    }
}
