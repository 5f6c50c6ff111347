//! Sub-devices: shares of a device's compute units, which are devices in their own right.
//!
//! Like any device, one lasts as long as the process. Asking for the same partition again gives the
//! same sub-devices, so their number stays bounded.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::Device;
use super::quirks::Overrides;
use crate::driver::cl::*;
use crate::fail;
use crate::sync::{Mutex, Rank};

/// The sub-devices that have been made, by their parent's address and their compute units.
type Partitions = BTreeMap<(usize, Vec<u32>), Vec<Arc<Device>>>;

static PARTITIONS: Mutex<Partitions> = Mutex::new(Rank::Leaf, BTreeMap::new());

impl Device {
    /// Returns sub-devices that have these numbers of its compute units. They share its memory.
    pub fn partition(&self, units: &[u32]) -> Result<Vec<Arc<Self>>> {
        let key = (self.address(), units.to_vec());
        if let Some(known) = PARTITIONS.lock().get(&key) {
            return Ok(known.clone());
        }
        let properties = self.partition_properties(units)?;
        // SAFETY: the version has been checked, and the list has its terminators.
        let ids = unsafe { self.id.partition(&properties) }
            .with_context(|| format!("can't divide {self} into {units:?} compute units"))?;
        let describe = |(number, id)| {
            let part = Self::describe(&self.platform, self.index, id, &Overrides::default());
            let name = format!("{}, part {number} of {}", self.name, units.len());
            Arc::new(Self { name, quirks: self.quirks, budget: self.budget.clone(), ..part })
        };
        let parts = (1..).zip(ids).map(describe).collect();
        Ok(PARTITIONS.lock().entry(key).or_insert(parts).clone())
    }

    fn partition_properties(&self, units: &[u32]) -> Result<Vec<isize>> {
        self.require_version(120, "a sub-device")?;
        let ways = self.info(CL_DEVICE_PARTITION_PROPERTIES).map(|ways| ways.sizes());
        if !ways.unwrap_or_default().contains(&(CL_DEVICE_PARTITION_BY_COUNTS as u64)) {
            fail!(Unsupported, "{} can't be divided into sub-devices", self.name);
        }
        let all = self.number(CL_DEVICE_MAX_COMPUTE_UNITS);
        let most = self.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
        let wanted: u64 = units.iter().copied().map(u64::from).sum();
        if units.contains(&0) || wanted > all || !(1..=most).contains(&(units.len() as u64)) {
            fail!(
                Argument,
                "{} has {all} compute units for 1 to {most} sub-devices, each of which needs one; \
                 it can't give {units:?}",
                self.name
            );
        }
        let counts = units.iter().map(|count| *count as isize);
        let end = [CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0];
        Ok([CL_DEVICE_PARTITION_BY_COUNTS].into_iter().chain(counts).chain(end).collect())
    }
}
