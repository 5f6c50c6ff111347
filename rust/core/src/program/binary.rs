//! A driver's binary, wrapped so that it is never misread: a cut binary crashes some
//! drivers, and others' binaries keep no signatures.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | `\x89CLUBIN\n` |
//! | 4 | The format version, little-endian |
//! | 4 | The header's length, little-endian |
//! | that many | [`Header`], as JSON |
//! | the rest but 32 | The driver's bytes |
//! | 32 | SHA-256 of all before |
//!
//! Users store these, so every later release must read every earlier version.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::signature::Signature;
use crate::device::Device;
use crate::driver::cl::{
    CL_DEVICE_VERSION, CL_DRIVER_VERSION, CL_INVALID_BINARY, CL_PLATFORM_VERSION,
};
use crate::fail;

const MAGIC: &[u8; 8] = b"\x89CLUBIN\n";
const VERSION: u32 = 1;

/// All that decides whether a driver can take another's binary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Compiler {
    device: String,
    device_version: String,
    driver_version: String,
    platform_version: String,
}

impl Compiler {
    pub(crate) fn of(device: &Device) -> Self {
        Self {
            device: device.name.clone(),
            device_version: device.text(CL_DEVICE_VERSION),
            driver_version: device.text(CL_DRIVER_VERSION),
            platform_version: device.platform.text(CL_PLATFORM_VERSION),
        }
    }

    fn describe(&self) -> String {
        format!("{} with driver {} ({})", self.device, self.driver_version, self.platform_version)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(crate) compiler: Compiler,
    /// The program's name; in the cache, the entry's key.
    pub(crate) name: String,
    pub(crate) options: String,
    pub(crate) log: String,
    pub(crate) kernels: Vec<Signature>,
}

/// The driver's bytes, with what is known about them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Binary {
    /// None for a driver's bare bytes.
    pub(crate) header: Option<Header>,
    pub(crate) code: Vec<u8>,
}

pub(crate) fn wrap(header: &Header, code: &[u8]) -> Result<Vec<u8>> {
    let header = serde_json::to_vec(header)?;
    let mut bytes = [
        MAGIC,
        &VERSION.to_le_bytes()[..],
        &u32::try_from(header.len())?.to_le_bytes(),
        &header,
        code,
    ]
    .concat();
    bytes.extend(Sha256::digest(&bytes));
    Ok(bytes)
}

impl Binary {
    /// Takes a wrapped binary that was made for `compiler`, or anything else as a driver's bare bytes.
    pub(crate) fn read(bytes: &[u8], compiler: &Compiler) -> Result<Self> {
        if !MAGIC.starts_with(bytes) && !looks_wrapped(bytes) {
            return Ok(Self { header: None, code: bytes.to_vec() });
        }
        let intact = bytes
            .split_last_chunk::<32>()
            .filter(|(body, sum)| Sha256::digest(body)[..] == sum[..]);
        let Some((version, rest)) = intact.and_then(|(body, _)| number(body.get(MAGIC.len()..)?))
        else {
            fail!(
                Driver(CL_INVALID_BINARY),
                "the binary ({} bytes) is cut short or altered; build the program from source again",
                bytes.len()
            );
        };
        if version != VERSION {
            fail!(
                Driver(CL_INVALID_BINARY),
                "the binary has format {version}, and this CLU reads up to {VERSION}; use a later CLU"
            );
        }
        let parts = number(rest).and_then(|(length, rest)| rest.split_at_checked(length as usize));
        let Some((header, code)) = parts.and_then(|(header, code)| {
            Some((serde_json::from_slice::<Header>(header).ok()?, code))
        }) else {
            fail!(
                Driver(CL_INVALID_BINARY),
                "the binary's header is malformed; build the program from source again"
            );
        };
        if header.compiler != *compiler {
            let (made_for, present) = (header.compiler.describe(), compiler.describe());
            fail!(
                Driver(CL_INVALID_BINARY),
                "the binary is for {made_for}, but this is {present}; build the program from source again"
            );
        }
        Ok(Self { header: Some(header), code: code.to_vec() })
    }
}

/// A damaged byte in the magic must not make the rest pass for a driver's own.
fn looks_wrapped(bytes: &[u8]) -> bool {
    bytes.iter().zip(MAGIC).filter(|(byte, expected)| byte == expected).count() >= MAGIC.len() - 1
}

fn number(bytes: &[u8]) -> Option<(u32, &[u8])> {
    bytes.split_first_chunk().map(|(number, rest)| (u32::from_le_bytes(*number), rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::{Space, Type};

    /// A header as the first release writes it. It must always open.
    const FORMAT_1: &str = include_str!("../../fixtures/binary-header-1.json");

    fn header() -> Header {
        serde_json::from_str(FORMAT_1).unwrap()
    }

    fn sealed(version: u32, header: &str) -> Vec<u8> {
        let mut bytes = [
            b"\x89CLUBIN\n",
            &version.to_le_bytes()[..],
            &(header.len() as u32).to_le_bytes(),
            header.as_bytes(),
            b"code",
        ]
        .concat();
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    #[test]
    fn format_1_opens_whole() {
        let binary = Binary::read(&sealed(1, FORMAT_1), &header().compiler).unwrap();
        let stored = binary.header.unwrap();
        assert_eq!(binary.code, b"code");
        assert_eq!(
            serde_json::to_value(&stored).unwrap(),
            serde_json::from_str::<serde_json::Value>(FORMAT_1).unwrap()
        );
        let parameter = &stored.kernels[0].parameters[1];
        assert_eq!(
            (parameter.space, &parameter.resolved),
            (Space::Private, &Type::Struct { size: 32 })
        );
    }

    #[test]
    fn every_cut_and_every_altered_byte_is_refused() {
        let (header, bytes) = (header(), wrap(&header(), b"code").unwrap());
        assert_eq!(Binary::read(&bytes, &header.compiler).unwrap().header.as_ref(), Some(&header));
        for at in 0..bytes.len() {
            let mut altered = bytes.clone();
            altered[at] ^= 4;
            assert!(Binary::read(&altered, &header.compiler).is_err(), "altered at {at}");
            assert!(Binary::read(&bytes[..at], &header.compiler).is_err(), "cut at {at}");
        }
    }

    #[test]
    fn another_driver_version_or_a_later_format_is_named() {
        let newer = Compiler { driver_version: "9.9".into(), ..header().compiler };
        let error = Binary::read(&sealed(1, FORMAT_1), &newer).unwrap_err().to_string();
        assert!(error.contains("driver 1.0") && error.contains("driver 9.9"), "{error}");
        assert!(
            Binary::read(&sealed(2, "?"), &newer).unwrap_err().to_string().contains("format 2")
        );
    }
}
