//! The list of properties that a context is created with.

use anyhow::Result;

use crate::driver::cl::CL_CONTEXT_PLATFORM;
use crate::fail;

/// Returns the list as the driver wants it: with the platform, and terminated.
pub(super) fn complete(properties: &[i64], platform: isize) -> Result<Vec<isize>> {
    let mut list = vec![CL_CONTEXT_PLATFORM, platform];
    for (index, pair) in properties.chunks(2).enumerate() {
        match *pair {
            [0, ..] if properties[2 * index..].iter().all(|&value| value == 0) => break,
            [0, ..] => fail!(
                Argument,
                "context property {index} has id 0, which ends the list, but more follow it"
            ),
            [id, value] if id as isize == CL_CONTEXT_PLATFORM => {
                // The loader follows this pointer without checking it.
                if value != 0 && value as isize != platform {
                    fail!(
                        Argument,
                        "CL_CONTEXT_PLATFORM is {value:#x}, not the device's platform; leave it out and CLU adds it"
                    );
                }
            }
            [id, value] => list.extend([id as isize, value as isize]),
            _ => fail!(
                Argument,
                "context properties are id and value pairs, but id {:#x} has no value",
                pair[0]
            ),
        }
    }
    list.push(0);
    Ok(list)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLATFORM: i64 = CL_CONTEXT_PLATFORM as i64;

    #[test]
    fn the_platform_and_the_terminator_are_optional() {
        for given in [&[5, 0][..], &[5, 0, 0], &[PLATFORM, 77, 5, 0], &[5, 0, PLATFORM, 77, 0, 0]] {
            assert_eq!(complete(given, 77).unwrap(), [CL_CONTEXT_PLATFORM, 77, 5, 0, 0]);
        }
    }

    #[test]
    fn malformed_lists_are_refused() {
        for given in [&[5][..], &[0, 0, 5, 1], &[PLATFORM, 78]] {
            assert!(complete(given, 77).is_err(), "{given:?}");
        }
    }
}
