//! A context on the preferred device, for the tests of the layers that need a real driver.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crate::context::Context;
use crate::device::Device;
use crate::kernel::{Argument, Kernel, LockedKernel, Range};
use crate::memory::{Access, Buffer, Contents, Direction};
use crate::program::{Cache, Program};
use crate::queue::{After, Event, Properties, Queue, UserEvent};
use crate::source::{NoResources, Origin, Source};

/// `append` adds a digit to a number, so that a result shows the order of the launches.
const SOURCE: &str = "
    kernel void append(global uint* x, uint digit) { *x = *x * 10 + digit; }
    kernel void spin(global uint* x, uint rounds) {
        uint v = 1;
        while (rounds--) v = v * v + 1;
        x[0] = v ? 1 : 2;
    }";

pub(crate) struct Fixture {
    pub(crate) context: Arc<Context>,
    pub(crate) queue: Arc<Queue>,
    pub(crate) append: Arc<Kernel>,
    spin: Arc<Kernel>,
}

impl Fixture {
    pub(crate) fn new() -> Self {
        Self::with_quirks("")
    }

    pub(crate) fn with_quirks(quirks: &str) -> Self {
        let device = Device::for_test(quirks);
        let context = Context::open(&device).unwrap();
        let queue = Queue::create(&context, &device, Properties::default()).unwrap();
        let source = Source::new("test.cl", Origin::Text, SOURCE.as_bytes()).unwrap();
        let program = Program::from_sources(&context, vec![source]).unwrap();
        let built = program.build("", &[], &mut NoResources, &Cache::off()).unwrap();
        let [append, spin] = ["append", "spin"].map(|name| Kernel::create(&built, name).unwrap());
        Self { context, queue, append, spin }
    }

    pub(crate) fn other_queue(&self) -> Arc<Queue> {
        Queue::create(&self.context, self.queue.device(), Properties::default()).unwrap()
    }

    pub(crate) fn user_event(&self) -> UserEvent {
        UserEvent::new(&self.context, "a test".into())
    }

    pub(crate) fn zeros(&self, size: u64) -> Arc<Buffer> {
        Buffer::create(&self.queue, Access::ReadWrite, Contents::Zeros(size)).unwrap()
    }

    /// Launches `append` with no event.
    pub(crate) fn append(&self, queue: &Arc<Queue>, x: &Arc<Buffer>, digit: u32) {
        with_arguments(&self.append, x, digit).launch(queue, &Range::linear(1)).unwrap();
    }

    pub(crate) fn append_after(
        &self,
        queue: &Arc<Queue>,
        x: &Arc<Buffer>,
        digit: u32,
        after: After,
    ) -> Arc<Event> {
        with_arguments(&self.append, x, digit)
            .launch_after(queue, &Range::linear(1), after)
            .unwrap()
    }

    /// Launches a kernel that takes a good part of a second, and then sets `x` to 1.
    pub(crate) fn spin(&self, queue: &Arc<Queue>, x: &Arc<Buffer>) -> Arc<Event> {
        let kernel = with_arguments(&self.spin, x, 400_000_000);
        kernel.launch_after(queue, &Range::linear(1), &[]).unwrap()
    }
}

fn with_arguments<'a>(kernel: &'a Arc<Kernel>, x: &Arc<Buffer>, number: u32) -> LockedKernel<'a> {
    let mut locked = kernel.lock();
    let number = number.to_ne_bytes();
    let arguments = [Argument::Buffer(x), Argument::Value(&number)];
    // SAFETY: both kernels take a global pointer and a `uint`.
    unsafe { locked.set(0, &arguments) }.unwrap();
    locked
}

/// Reads the first `uint` of a buffer.
pub(crate) fn first(buffer: &Buffer) -> anyhow::Result<u32> {
    let mut bytes = [0; 4];
    buffer.transfer(Direction::ToHost, 0, &mut &mut bytes[..])?;
    Ok(u32::from_ne_bytes(bytes))
}

/// Returns whether `condition` comes to hold within ten seconds.
pub(crate) fn soon(condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() && start.elapsed() < Duration::from_secs(10) {
        thread::sleep(Duration::from_millis(1));
    }
    condition()
}
