//! Natives of `Handle`.

use anyhow::Result;
use clu_core::fail;
use clu_jni_macros::native;

use crate::bridge::handle::{self, Entry};

#[native("internal.Handle")]
fn release(id: i64) -> Result<()> {
    drop(handle::remove(id));
    Ok(())
}

/// Returns the driver's own handle of an object, for other bindings.
#[native("internal.Handle")]
fn driver_address(object: Entry) -> Result<u64> {
    let address = match object {
        Entry::Device(device) => device.address(),
        Entry::OpenContext(open) => open.context.address(),
        Entry::Queue(queue) => queue.expose(),
        Entry::Program(program) => program.executable()?.address(),
        Entry::ObjectCode(code) => code.address(),
        Entry::Kernel(kernel) => kernel.expose(),
        Entry::Buffer(buffer) => buffer.address(),
        Entry::Image(image) => image.address(),
        Entry::Sampler(sampler) => sampler.address(),
        Entry::Event(event) => event.address()?,
        Entry::UserEvent(user) => user.event().address()?,
        Entry::Mapping(_) | Entry::PinnedMemory(_) => fail!(State, "host memory has no handle"),
        Entry::SharedArena(_) => fail!(State, "the driver knows nothing of arenas"),
        Entry::Recording(_) | Entry::Section(_) | Entry::Timer(_) => {
            fail!(State, "the driver knows nothing of traces")
        }
    };
    Ok(address as u64)
}
