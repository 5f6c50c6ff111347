//! Which devices may be chosen: required features, and allow and deny lists.

use anyhow::Result;
use regex_lite::Regex;

use crate::device::{Device, Feature};
use crate::driver::cl::{CL_DEVICE_VENDOR, CL_DRIVER_VERSION, CL_PLATFORM_VENDOR};
use crate::error::Fault;

/// Patterns for the system, the vendor, the device's name and the driver's version.
pub struct Rule([Option<Regex>; 4]);

impl Rule {
    /// Each is a regular expression for the whole text, in any letter case; an empty one matches all.
    pub fn new(patterns: &[String; 4]) -> Result<Self> {
        let mut compiled = [None, None, None, None];
        for (slot, pattern) in
            compiled.iter_mut().zip(patterns).filter(|(_, pattern)| !pattern.is_empty())
        {
            let regex =
                Regex::new(pattern).and_then(|_| Regex::new(&format!("(?i)^(?:{pattern})$")));
            *slot = Some(regex.map_err(|error| {
                Fault::Argument(format!("'{pattern}' is not a regular expression: {error}"))
            })?);
        }
        Ok(Self(compiled))
    }

    fn matches(&self, device: &Device) -> bool {
        let [system, vendor, name, driver] = self
            .0
            .each_ref()
            .map(|regex| move |text: &str| regex.as_ref().is_none_or(|regex| regex.is_match(text)));
        system(std::env::consts::OS)
            && (vendor(&device.platform.text(CL_PLATFORM_VENDOR))
                || vendor(&device.text(CL_DEVICE_VENDOR)))
            && name(&device.name)
            && driver(&device.text(CL_DRIVER_VERSION))
    }
}

/// The default allows every usable device.
#[derive(Default)]
pub struct Rules {
    /// What a device must have.
    pub required: Vec<Feature>,
    /// If there are any, a device must match one.
    pub allowed: Vec<Rule>,
    /// A device must match none.
    pub denied: Vec<Rule>,
}

impl Rules {
    /// Why `device` may not be chosen, if it may not.
    pub(super) fn exclusion(&self, device: &Device) -> Option<String> {
        let is_in = |rules: &[Rule]| rules.iter().any(|rule| rule.matches(device));
        if is_in(&self.denied) {
            Some("it is on the deny list".into())
        } else if !self.allowed.is_empty() && !is_in(&self.allowed) {
            Some("it is not on the allow list".into())
        } else if !device.is_usable() {
            Some("it is not available, or has no compiler".into())
        } else {
            let missing = self.required.iter().find(|feature| !device.supports(**feature))?;
            Some(format!("it lacks the required feature {}", format!("{missing:?}").to_uppercase()))
        }
    }
}
