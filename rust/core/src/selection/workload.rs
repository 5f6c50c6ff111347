//! The default workload, on a device and natively: see `kernels/select/workload.cl`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use bytemuck::cast_slice_mut;
use rayon::prelude::*;

use super::profile::Score;
use crate::context::Context;
use crate::device::Device;
use crate::kernel::{Argument, Kernel, Range};
use crate::memory::{Access, Buffer, Contents, Direction};
use crate::program::{Cache, Program};
use crate::queue::{Properties, Queue};
use crate::source::{NoResources, Origin, Source};

/// The version of its profiles. Changing the work changes this, and so the default profile's name.
pub const VERSION: &str = "CLU workload 1";

const SOURCE: &str = include_str!("../../../../kernels/select/workload.cl");
/// Results; the input has a start and an addend for each, so a pass moves 96 MiB, more than caches hold.
const LENGTH: usize = 8 << 20;
const ELEMENTS_PER_WORK_ITEM: usize = 32;
const ROUNDS: i32 = 64;
const WEIGHT: f32 = 0.96875;

const WARM_UPS: usize = 2;
const SAMPLES: usize = 15;
/// A slow device gets fewer samples.
const SAMPLING_TIME: Duration = Duration::from_secs(2);

/// Times one pass on `device`, or on all of the host's cores. A wrong result is a failure.
pub fn run(device: Option<&Arc<Device>>) -> Score {
    // Values from 0 to 1 that differ between neighbours, so a misplaced result is a wrong one.
    let mut input: Vec<f32> = (0..2 * LENGTH as u32)
        .map(|i| (i.wrapping_mul(0x9E37_79B9) >> 8) as f32 / (1 << 24) as f32)
        .collect();
    let mut output = vec![0f32; LENGTH];
    let time = match device {
        Some(device) => on_device(device, &mut input, &mut output),
        None => on_host(&input, &mut output),
    };
    match (time, first_wrong(&input, &output)) {
        (Err(error), _) => Score::failed(format!("it failed: {error:#}")),
        (_, Some((got, expected))) => {
            Score::failed(format!("it computed a wrong result: {got} instead of {expected}"))
        }
        (Ok(time), None) => Score::of(time.as_nanos() as f64 / 1e3),
    }
}

/// Compares with the closed form of the geometric series.
fn first_wrong(input: &[f32], output: &[f32]) -> Option<(f32, f32)> {
    let (starts, addends) = input.split_at(LENGTH);
    let decay = WEIGHT.powi(ROUNDS);
    let expected = starts
        .iter()
        .zip(addends)
        .map(|(start, addend)| start * decay + addend * (1.0 - decay) / (1.0 - WEIGHT));
    output
        .iter()
        .copied()
        .zip(expected)
        .find(|(got, expected)| got.is_nan() || (got - expected).abs() > 1e-3)
}

fn median_time(mut pass: impl FnMut() -> Result<()>) -> Result<Duration> {
    (0..WARM_UPS).try_for_each(|_| pass())?;
    let (begun, mut times) = (Instant::now(), Vec::new());
    while times.is_empty() || (times.len() < SAMPLES && begun.elapsed() < SAMPLING_TIME) {
        let start = Instant::now();
        pass()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2])
}

fn on_device(device: &Arc<Device>, input: &mut [f32], output: &mut [f32]) -> Result<Duration> {
    let context = Context::open(device)?;
    let queue = Queue::create(&context, device, Properties::default())?;
    let program = Program::from_sources(
        &context,
        vec![Source::new("workload.cl", Origin::Text, SOURCE.as_bytes())?],
    )?;
    let options = format!("-DROUNDS={ROUNDS} -DWEIGHT={WEIGHT}f");
    let kernel = Kernel::create(
        &program.build(&options, &[], &mut NoResources, &Cache::off())?,
        "workload",
    )?;
    let create = |contents| Buffer::create(&queue, Access::ReadWrite, contents);
    let mut input = cast_slice_mut::<f32, u8>(input);
    let from = create(Contents::Copy(&mut input))?;
    let to = create(Contents::Zeros(size_of_val(output) as u64))?;
    // SAFETY: the kernel's parameters are two global pointers.
    unsafe { kernel.lock().set(0, &[&from, &to].map(Argument::Buffer)) }?;
    let time = median_time(|| {
        kernel.lock().launch(&queue, &Range::linear(LENGTH / ELEMENTS_PER_WORK_ITEM))?;
        queue.finish()
    })?;
    to.transfer(Direction::ToHost, 0, &mut cast_slice_mut::<f32, u8>(output))?;
    Ok(time)
}

fn on_host(input: &[f32], output: &mut [f32]) -> Result<Duration> {
    const PART: usize = 1 << 15;
    let threads = rayon::ThreadPoolBuilder::new().build()?;
    let (starts, addends) = input.split_at(LENGTH);
    median_time(|| {
        let parts =
            output.par_chunks_mut(PART).zip(starts.par_chunks(PART).zip(addends.par_chunks(PART)));
        threads.install(|| {
            parts.for_each(|(output, (starts, addends))| native_part(starts, addends, output))
        });
        Ok(())
    })
}

/// Uses the vector instructions that a CPU driver would, which a portable build doesn't assume.
fn native_part(starts: &[f32], addends: &[f32], output: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn avx512(starts: &[f32], addends: &[f32], output: &mut [f32]) {
            chains::<128>(starts, addends, output, f32::mul_add);
        }
        #[target_feature(enable = "avx2,fma")]
        fn avx2(starts: &[f32], addends: &[f32], output: &mut [f32]) {
            chains::<64>(starts, addends, output, f32::mul_add);
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has the instructions.
            return unsafe { avx512(starts, addends, output) };
        }
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            // SAFETY: the processor has the instructions.
            return unsafe { avx2(starts, addends, output) };
        }
    }
    chains::<32>(starts, addends, output, |a, b, c| {
        if cfg!(target_arch = "aarch64") { a.mul_add(b, c) } else { a * b + c }
    });
}

/// `N` elements at a time: eight vectors, enough independent chains to keep the multipliers busy.
#[inline(always)]
fn chains<const N: usize>(
    starts: &[f32],
    addends: &[f32],
    output: &mut [f32],
    multiply_add: impl Fn(f32, f32, f32) -> f32,
) {
    for (output, (start, addend)) in output
        .as_chunks_mut::<N>()
        .0
        .iter_mut()
        .zip(starts.as_chunks::<N>().0.iter().zip(addends.as_chunks::<N>().0))
    {
        let mut value = *start;
        for _ in 0..ROUNDS {
            for lane in 0..N {
                value[lane] = multiply_add(value[lane], WEIGHT, addend[lane]);
            }
        }
        *output = value;
    }
}
