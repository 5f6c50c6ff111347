//! Reads the untyped bytes that `clGet*Info` calls return.

use anyhow::Result;
use bytemuck::pod_read_unaligned;

use crate::fail;

/// The driver's answer to one query.
pub struct Info(pub(crate) Vec<u8>);

impl Info {
    /// The answer as text, without the terminator and the padding that some drivers add.
    pub fn text(&self) -> String {
        let text = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(text).trim().to_owned()
    }

    /// The answer as one integer, bit field or boolean.
    pub fn number(&self) -> Result<u64> {
        Ok(match self.0.len() {
            4 => pod_read_unaligned::<u32>(&self.0).into(),
            8 => pod_read_unaligned(&self.0),
            size => fail!(Argument, "the property is {size} bytes long, so it is not one number"),
        })
    }

    /// The answer as an array of `size_t`.
    pub fn sizes(&self) -> Vec<u64> {
        self.0
            .chunks_exact(size_of::<usize>())
            .map(|size| pod_read_unaligned::<usize>(size) as u64)
            .collect()
    }
}

/// Reads `OpenCL 1.2 ...` or `OpenCL C 1.2 ...` as 120. Anything malformed is 100, the version
/// that promises least.
pub fn parse_version(text: &str) -> u32 {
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

    #[test]
    fn text_ends_at_the_terminator() {
        assert_eq!(Info(b"  Xeon \0junk".to_vec()).text(), "Xeon");
    }
}
