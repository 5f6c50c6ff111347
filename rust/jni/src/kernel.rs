//! Natives of `CLKernel`.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};

use clu_core::argument::Argument;
use clu_core::fail;
use clu_core::image::Image;
use clu_core::kernel::{Kernel, LockedKernel};
use clu_core::signature::{Parameter, Type};
use jni::JNIEnv;
use jni::objects::JObject;
use jni_toolbox::jni;

use crate::arguments::{self, Block, Changed, Slot};
use crate::convert::{array, java, unsigned};
use crate::device;
use crate::guard::guard;
use crate::handle::{self, Table};

/// A kernel, with the block through which Java passes its arguments.
pub struct JavaKernel {
    pub kernel: Arc<Kernel>,
    offsets: Vec<usize>,
    block: OnceLock<Block>,
}

impl JavaKernel {
    /// Registers `kernel`, and returns its id.
    pub fn register(kernel: Arc<Kernel>) -> i64 {
        handle::insert(Arc::new(Self {
            offsets: arguments::layout(kernel.signature()),
            kernel,
            block: OnceLock::new(),
        }))
    }

    /// Sets the parameters in `indexes` from the block. Among the first 64, only those with a bit in `changed`.
    #[inline]
    pub fn apply(
        &self,
        table: &Table,
        locked: &mut LockedKernel,
        indexes: Range<usize>,
        changed: i64,
    ) -> Result<()> {
        let block = self.block.get().context("the kernel has no argument block")?;
        let indexes = Changed::new(indexes, changed as u64);
        let slot = |index: usize| block.slot(self.offsets[index]..self.offsets[index + 1]);
        // Java has checked all but this: an object may be closed, or of another context.
        for index in indexes.clone() {
            if let Some(id) = slot(index).object() {
                match table.find(id) {
                    Some(buffer) => locked.check(index, Argument::Buffer(buffer))?,
                    None => locked.check(index, self.object(table, index, id)?)?,
                }
            }
        }
        for index in indexes {
            let slot = slot(index);
            // With an arm of their own, the usual kinds are set without any dispatch on the kind.
            if let Some(bytes) = slot.value() {
                locked.set(index, Argument::Value(bytes))?;
            } else if let Some(buffer) = slot.object().and_then(|id| table.find(id)) {
                locked.set(index, Argument::Buffer(buffer))?;
            } else {
                self.set_unusual(table, locked, index, &slot)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn set_unusual(
        &self,
        table: &Table,
        locked: &mut LockedKernel,
        index: usize,
        slot: &Slot,
    ) -> Result<()> {
        let argument =
            slot.object().map_or_else(|| Ok(slot.other()), |id| self.object(table, index, id))?;
        locked.set(index, argument)
    }

    #[inline(never)]
    fn object<'a>(&self, table: &'a Table, index: usize, id: i64) -> Result<Argument<'a>> {
        let image = || table.find::<Image>(id).map(|image| image.memory());
        match table
            .find(id)
            .or_else(image)
            .map(Argument::Buffer)
            .or_else(|| table.find(id).map(Argument::Sampler))
        {
            Some(argument) => Ok(argument),
            None => fail!(State, "{} has been closed", self.kernel.signature().argument(index)),
        }
    }
}

#[jni(package = "dev.clu", class = "CLKernel")]
fn parameters<'local>(env: &mut JNIEnv<'local>, kernel: i64) -> JObject<'local> {
    guard(env, |env| {
        array(
            env,
            "dev/clu/CLParameter",
            &handle::get::<JavaKernel>(kernel)?.kernel.signature().parameters,
            parameter,
        )
    })
}

fn parameter<'j>(env: &mut JNIEnv<'j>, parameter: &Parameter) -> Result<JObject<'j>> {
    let (base, lanes) = match &parameter.resolved {
        Type::Number { scalar, lanes } => (scalar.as_str(), *lanes),
        Type::Struct { .. } => ("struct", 1),
        Type::Image => ("image", 1),
        Type::Sampler => ("sampler", 1),
        Type::Unsupported => ("unsupported", 1),
        Type::Unknown => ("unknown", 1),
    };
    let space = format!("{:?}", parameter.space).to_uppercase();
    let texts = [
        parameter.name.as_str(),
        &parameter.type_name,
        &parameter.to_string(),
        &space,
        &base.to_uppercase(),
    ];
    let texts =
        texts.map(|text| env.new_string(text)).into_iter().collect::<Result<Vec<_>, _>>()?;
    let numbers =
        [lanes, parameter.resolved.size().unwrap_or(0)].map(|number| (number as i32).into());
    let values: Vec<_> = texts.iter().map(Into::into).chain(numbers).collect();
    Ok(env.new_object(
        "dev/clu/CLParameter",
        format!("({}II)V", "Ljava/lang/String;".repeat(texts.len())),
        &values,
    )?)
}

#[jni(package = "dev.clu", class = "CLKernel")]
fn layout<'local>(env: &mut JNIEnv<'local>, kernel: i64) -> JObject<'local> {
    guard(env, |env| {
        let offsets: Result<Vec<i32>, _> = handle::get::<JavaKernel>(kernel)?
            .offsets
            .iter()
            .map(|&offset| offset.try_into())
            .collect();
        java(env, offsets?)
    })
}

#[jni(package = "dev.clu", class = "CLKernel")]
fn attach<'local>(env: &mut JNIEnv<'local>, kernel: i64, block: JObject<'local>) {
    guard(env, |env| {
        let block = Block::new(env, &block.into())?;
        handle::get::<JavaKernel>(kernel)?
            .block
            .set(block)
            .ok()
            .context("the kernel already has an argument block")
    })
}

#[jni(package = "dev.clu", class = "CLKernel")]
fn apply<'local>(env: &mut JNIEnv<'local>, kernel: i64, from: i32, to: i32, changed: i64) {
    guard(env, |_| {
        // The kernel's lock is only ever held briefly, so the table can stay locked meanwhile.
        let table = Table::read();
        let kernel = table.get::<JavaKernel>(kernel)?;
        kernel.apply(&table, &mut kernel.kernel.lock(), unsigned(from)?..unsigned(to)?, changed)
    })
}

/// In the order that `CLKernel` reads them.
#[jni(package = "dev.clu", class = "CLKernel")]
fn limits<'local>(env: &mut JNIEnv<'local>, kernel: i64, device: i32) -> JObject<'local> {
    guard(env, |env| {
        let limits = *handle::get::<JavaKernel>(kernel)?.kernel.limits(device::by_id(device)?)?;
        let sizes = [
            limits.max_group_size,
            limits.group_size_multiple,
            limits.local_memory,
            limits.private_memory,
        ]
        .map(|size| size as i64);
        java(
            env,
            sizes
                .into_iter()
                .chain(limits.required_local.into_iter().flatten().map(|size| size as i64))
                .collect::<Vec<_>>(),
        )
    })
}

#[jni(package = "dev.clu", class = "CLKernel")]
fn devices<'local>(env: &mut JNIEnv<'local>, kernel: i64) -> JObject<'local> {
    guard(env, |env| {
        java(env, device::ids_of(handle::get::<JavaKernel>(kernel)?.kernel.executable().devices()))
    })
}
