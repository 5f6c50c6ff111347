//! The sub-buffers of one allocation, on NVIDIA's driver.
//!
//! That driver hangs a new sub-buffer on earlier ones that it overlaps, and crashes if one of those
//! is freed first, even by the end of its own work. So there they all last as long as the
//! allocation, each serving again for the same range, and go newest first once the work has ended.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use crate::device::Device;
use crate::driver::Owned;

#[derive(Default)]
pub(crate) struct SubBuffers {
    /// Places in `handles`.
    by_range: HashMap<Range<usize>, usize>,
    handles: Vec<Arc<Owned>>,
}

impl SubBuffers {
    /// The sub-buffer for `range`, from `create` unless one has been kept.
    pub(crate) fn get(
        &mut self,
        device: &Device,
        range: Range<usize>,
        create: impl FnOnce() -> Result<Owned>,
    ) -> Result<Arc<Owned>> {
        if !device.platform().name.contains("NVIDIA") {
            return create().map(Arc::new);
        }
        if let Some(&place) = self.by_range.get(&range) {
            return Ok(self.handles[place].clone());
        }
        let handle = Arc::new(create()?.uncounted());
        self.by_range.insert(range, self.handles.len());
        self.handles.push(handle.clone());
        Ok(handle)
    }

    /// Frees those that were kept, after `wait` has seen their work end.
    pub(crate) fn release(&mut self, wait: impl FnOnce()) {
        if !self.handles.is_empty() {
            wait();
            self.handles.drain(..).rev().for_each(drop);
        }
    }
}
