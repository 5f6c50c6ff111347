//! The commands that copy an image's pixels on the device.

use std::sync::Arc;

use anyhow::Result;

use super::buffer::Buffer;
use super::image::Image;
use crate::driver::Region;
use crate::fail;
use crate::queue::{After, Event, Queue};
use crate::trace::Work;

/// Which way a copy between an image and a buffer goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Toward {
    /// From the buffer to the image.
    Image,
    /// From the image to the buffer.
    Buffer,
}

impl Queue {
    /// Queues a copy of the pixels of `region` to `origin` in an image of the same format.
    pub fn copy_image(
        self: &Arc<Self>,
        (source, region): (Arc<Image>, Region),
        (target, origin): (Arc<Image>, [usize; 3]),
        after: After,
    ) -> Result<Arc<Event>> {
        if source.format() != target.format() {
            fail!(Argument, "the images differ in format; convert the pixels with a kernel");
        }
        let size = source.bytes_in(region).and(target.bytes_in(Region { origin, ..region }))?;
        source.allocation.use_on(self, "image").and(target.allocation.use_on(self, "image"))?;
        if size == 0 {
            return self.skip(after);
        }
        let meets = |axis: usize| region.origin[axis].abs_diff(origin[axis]) < region.extent[axis];
        // Two images over one buffer may start at different bytes of it.
        if source.allocation.meets(&target.allocation)
            && (!Arc::ptr_eq(&source, &target) || (0..3).all(meets))
        {
            fail!(Argument, "the two regions may overlap; copy through a second image");
        }
        self.submit(Work::transfer("copy", size), after, move |queue, waits| {
            let (source, target) = ((source.memory()?, region), (target.memory()?, origin));
            // SAFETY: the formats and the regions have been checked.
            queue.enqueue_with_event(waits, |command| unsafe { command.copy_image(source, target) })
        })
    }

    /// Queues a copy between the pixels of `region` and the bytes of `buffer` from `offset` on.
    pub fn copy_pixels(
        self: &Arc<Self>,
        toward: Toward,
        (image, region): (Arc<Image>, Region),
        (buffer, offset): (&Buffer, usize),
        after: After,
    ) -> Result<Arc<Event>> {
        let size = image.bytes_in(region)?;
        let start = buffer.use_on(self, offset, size)?.start;
        image.allocation.use_on(self, "image")?;
        if size == 0 {
            return self.skip(after);
        }
        if image.allocation.meets(&buffer.allocation) {
            fail!(
                Argument,
                "the image lies in the buffer's memory; copy within the buffer instead"
            );
        }
        let allocation = buffer.allocation.clone();
        self.submit(Work::transfer("copy", size), after, move |queue, waits| {
            let (pixels, bytes) = ((image.memory()?, region), (allocation.memory()?, start));
            // SAFETY: the region and the range have been checked, and are in different memory.
            queue.enqueue_with_event(waits, |command| unsafe {
                match toward {
                    Toward::Image => command.copy_buffer_to_image(bytes, pixels),
                    Toward::Buffer => command.copy_image_to_buffer(pixels, bytes),
                }
            })
        })
    }
}
