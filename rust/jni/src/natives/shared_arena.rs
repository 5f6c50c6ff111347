//! Natives of `CLSharedArena`.

use std::sync::Arc;

use anyhow::Result;
use clu_core::memory::{Buffer, Grain, Mapping, SharedArena};
use clu_core::queue::Queue;
use clu_jni_macros::native;

use crate::bridge::objects::java_enum;

java_enum!(Grain = "CLSharedArena$Grain" { Coarse, Fine, FineWithAtomics });

#[native("CLSharedArena")]
fn create_arena(queue: Arc<Queue>, grain: Grain) -> Result<Arc<SharedArena>> {
    SharedArena::open(&queue, grain)
}

/// The queue is taken only so that a CLU that has been shut down is refused.
#[native("CLSharedArena")]
fn create_member(_queue: Arc<Queue>, arena: Arc<SharedArena>, size: u64) -> Result<Arc<Buffer>> {
    arena.allocate(size)
}

#[native("CLSharedArena")]
fn start_of(arena: Arc<SharedArena>, buffer: Arc<Buffer>) -> Result<u64> {
    arena.address_of(&buffer).map(|address| address as u64)
}

#[native("CLSharedArena")]
fn view_of(arena: Arc<SharedArena>, buffer: Arc<Buffer>) -> Result<Arc<Mapping>> {
    arena.address_of(&buffer)?;
    Mapping::standing(&buffer).map(Arc::new)
}
