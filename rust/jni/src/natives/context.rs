//! Natives of `CLContext`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::context::Context;
use clu_core::device::Device;
use clu_core::exit;
use clu_core::program::SharedBuilds;
use clu_jni_macros::native;

use crate::bridge::handle::OpenContext;

#[native("CLContext")]
fn open(devices: Vec<Arc<Device>>, properties: Vec<i64>) -> Result<Arc<OpenContext>> {
    // SAFETY: the Java caller vouches for the handles among the properties, as `CLU` says.
    let context = unsafe { Context::open_with(devices, &properties) }?;
    Ok(Arc::new(OpenContext { builds: SharedBuilds::new(&context), context }))
}

#[native("CLContext")]
fn settle(context: Arc<OpenContext>) -> Result<()> {
    context.context.settle(&exit::is_overdue)
}
