//! Reads the untyped bytes that `clGet*Info` calls return.

use anyhow::Result;
use bytemuck::pod_read_unaligned;

use crate::fail;

/// The driver's answer to one query.
pub struct Info(pub(super) Vec<u8>);

impl Info {
    /// Returns the answer as text, without the terminator and the padding that some drivers add.
    pub fn text(&self) -> String {
        let text = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(text).trim().to_owned()
    }

    /// Returns the answer as text, or fails if it is a number or an array instead.
    pub fn checked_text(&self) -> Result<String> {
        // Text ends with a terminator and has no control characters. A number that is small for
        // its type has several zeros at its end.
        let text = self.0.strip_suffix(&[0]).unwrap_or(&self.0);
        let is_terminated = text.len() < self.0.len() || text.is_empty();
        let is_printable = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
        let length = text.iter().position(|&byte| byte == 0).unwrap_or(text.len());
        let is_padded_text = length >= size_of::<u64>() && text[length..].iter().all(|&b| b == 0);
        if !is_terminated
            || !text[..length].iter().all(is_printable)
            || (length < text.len() && !is_padded_text)
        {
            fail!(Argument, "the property's {} bytes are not text", self.0.len());
        }
        Ok(self.text())
    }

    /// Returns the answer as one integer, bit field or boolean.
    pub fn number(&self) -> Result<u64> {
        Ok(match self.0.len() {
            4 => pod_read_unaligned::<u32>(&self.0).into(),
            8 => pod_read_unaligned(&self.0),
            size => fail!(Argument, "the property is {size} bytes long, so it is not one number"),
        })
    }

    /// Returns the answer as the driver gave it.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    /// Returns the answer as an array of `size_t`.
    pub fn sizes(&self) -> Vec<u64> {
        self.0
            .chunks_exact(size_of::<usize>())
            .map(|size| pod_read_unaligned::<usize>(size) as u64)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_ends_at_the_terminator() {
        assert_eq!(Info(b"  Xeon \0junk".to_vec()).text(), "Xeon");
    }

    #[test]
    fn numbers_and_arrays_do_not_pass_for_text() {
        let sizes = [4096u64; 3].map(u64::to_ne_bytes).concat();
        for bytes in [&sizes[..], &65u32.to_ne_bytes(), &0u64.to_ne_bytes(), &[0x41; 8]] {
            assert!(Info(bytes.to_vec()).checked_text().is_err(), "{bytes:?}");
        }
        for text in ["", "\0", "AMD\0", "a padded name\0\0\0"] {
            let read = Info(text.into()).checked_text().unwrap();
            assert_eq!(read, text.trim_end_matches('\0'));
        }
    }
}
