//! OpenCL versions as numbers: 120 stands for 1.2.

/// Reads `OpenCL 1.2 ...` or `OpenCL C 1.2 ...` as 120. Anything malformed is 100, the version
/// that promises least.
pub(crate) fn parse_version(text: &str) -> u32 {
    let parse = || {
        let rest = text.strip_prefix("OpenCL ")?;
        let number = rest.strip_prefix("C ").unwrap_or(rest).split(' ').next()?;
        match number.as_bytes() {
            [major @ b'1'..=b'9', b'.', minor @ b'0'..=b'9'] => {
                Some(u32::from(major - b'0') * 100 + u32::from(minor - b'0') * 10)
            }
            _ => None,
        }
    };
    parse().unwrap_or(100)
}

/// Writes 120 as `1.2`.
pub(super) fn dotted(version: u32) -> String {
    format!("{}.{}", version / 100, version / 10 % 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_become_hundreds() {
        assert_eq!(parse_version("OpenCL 3.0 CUDA"), 300);
        assert_eq!(parse_version("OpenCL C 1.2"), 120);
        assert_eq!(parse_version("OpenCL 1.1 "), 110);
    }

    #[test]
    fn a_malformed_version_is_100() {
        for text in
            ["", "OpenCL", "OpenCL x.y", "OpenCL 3", "3.0", "OpenCL 0.9", "OpenCL 99999999999.0"]
        {
            assert_eq!(parse_version(text), 100, "{text}");
        }
    }
}
