//! Descriptions for people, and one in JSON for programs.

use std::sync::Arc;

use anyhow::Result;
use heck::ToLowerCamelCase;
use serde_json::{Map, Value, json};

use crate::context::Context;
use crate::device::properties::{self, Format, Property};
use crate::device::{Device, Platform, discovery};
use crate::kernel::Kernel;
use crate::program::{BuildStatus, Program};

/// The column at which values start, before indentation.
const LABEL_WIDTH: usize = 32;
/// Lists are wrapped to this many characters.
const VALUE_WIDTH: usize = 64;

/// Describes every platform and device, or says what to install.
pub fn everything() -> String {
    let advice = discovery::require_devices().err().map(|error| format!("{error}\n"));
    discovery::platforms()
        .iter()
        .map(|each| platform(each))
        .chain(advice)
        .collect::<Vec<_>>()
        .join("\n")
}

/// Describes a platform and its devices.
pub fn platform(platform: &Platform) -> String {
    let devices = discovery::devices_of(platform).map(|each| format!("\n{}", device(each)));
    section(
        &format!("Platform {}", platform.name),
        rows(properties::of_platform(platform)).chain(devices),
    )
}

/// Describes a device's identity, limits, features and quirks.
pub fn device(device: &Device) -> String {
    let quirks = device.quirks.iter().map(|quirk| {
        row(quirk.name(), &wrap(quirk.reason().split_whitespace().map(str::to_owned)))
    });
    let quirks: Vec<_> = quirks.collect();
    let quirks =
        if quirks.is_empty() { row("Quirks", "(none)") } else { section("Quirks", quirks) };
    section(&format!("Device {device}"), rows(properties::of_device(device)).chain([quirks]))
}

/// Describes a context's platform and devices.
pub fn context(context: &Context) -> String {
    let devices = context.devices();
    section(
        &format!("Context on {}", devices[0].platform.name),
        devices.iter().map(|each| device(each)),
    )
}

/// Describes a program's kernels, and how its latest build went.
pub fn program(program: &Program) -> Result<String> {
    let is_built = program
        .devices()
        .iter()
        .any(|device| matches!(program.outcome(device), Ok((BuildStatus::Success, _))));
    let kernels = if is_built { program.executable()?.kernel_names()? } else { Vec::new() };
    let lines = [
        row("Source lines", &program.source().lines().count().to_string()),
        row("Kernels", &wrap(kernels)),
        build_log(program)?,
    ];
    Ok(section(&format!("Program {}", program.name()), lines))
}

/// Returns the status and the compiler's output for each of a program's devices.
pub fn build_log(program: &Program) -> Result<String> {
    let of_device = |device: &Arc<Device>| {
        let (status, log) = program.outcome(device)?;
        let status = match status {
            BuildStatus::None => "not built",
            BuildStatus::Success => "built",
            BuildStatus::Error => "failed",
        };
        Ok(section(&format!("{device}: {status}"), [log]))
    };
    program.devices().iter().map(of_device).collect()
}

/// Describes a kernel's signature, and its needs on each device.
pub fn kernel(kernel: &Kernel) -> Result<String> {
    let on_device = |device: &Arc<Device>| {
        let limits = kernel.limits(device)?;
        let required = limits
            .required_local
            .map(|[x, y, z]| row("Required work-group size", &format!("{x} x {y} x {z}")));
        let rows = [
            row("Max work-group size", &limits.max_group_size.to_string()),
            row("Preferred work-group multiple", &limits.group_size_multiple.to_string()),
            row("Local memory", &bytes(limits.local_memory)),
            row("Private memory", &bytes(limits.private_memory)),
        ];
        Ok(section(&format!("On {device}"), required.into_iter().chain(rows)))
    };
    let devices: Result<Vec<_>> = kernel.executable().devices().iter().map(on_device).collect();
    Ok(section(&format!("Kernel {}", kernel.signature()), devices?))
}

/// Returns every platform and device as JSON. Keys are the constants' names in camel case.
pub fn json() -> String {
    let object = |index: usize, properties: Vec<Property>| -> Map<_, _> {
        let entries = properties
            .into_iter()
            .map(|property| (property.name.to_lower_camel_case(), property.value));
        [("index".to_owned(), index.into())].into_iter().chain(entries).collect()
    };
    let platforms = discovery::platforms().iter().enumerate().map(|(index, platform)| {
        let devices = discovery::devices_of(platform).map(|device| {
            let mut fields = object(device.index, properties::of_device(device));
            fields
                .insert("quirks".into(), device.quirks.iter().map(|quirk| quirk.name()).collect());
            fields
        });
        let mut platform = object(index, properties::of_platform(platform));
        platform.insert("devices".into(), devices.collect());
        platform
    });
    format!("{:#}\n", json!({ "platforms": platforms.collect::<Value>() }))
}

fn section(title: &str, parts: impl IntoIterator<Item = String>) -> String {
    let body: String = parts.into_iter().collect();
    let indented = body
        .lines()
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") });
    format!("{title}\n{}", indented.collect::<String>())
}

fn row(label: &str, value: &str) -> String {
    format!("{label:LABEL_WIDTH$}{}\n", value.replace('\n', &format!("\n{:LABEL_WIDTH$}", "")))
}

fn rows(properties: Vec<Property>) -> impl Iterator<Item = String> {
    properties.into_iter().map(|Property { name, format, value }| {
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let shown = match &value {
            Value::Null => "(not available)".to_owned(),
            Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
            Value::Array(items) => wrap(items.iter().map(plain)),
            Value::Number(number) if format == Format::Bytes => bytes(number.as_u64().unwrap_or(0)),
            other => plain(other),
        };
        row(&label(name), &shown)
    })
}

fn wrap(words: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < VALUE_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    if lines.is_empty() { "(none)".to_owned() } else { lines.join("\n") }
}

fn bytes(count: u64) -> String {
    match [("GiB", 30), ("MiB", 20), ("KiB", 10)].into_iter().find(|(_, shift)| count >> shift > 0)
    {
        Some((unit, shift)) => {
            format!("{count} bytes ({:.1} {unit})", count as f64 / f64::from(1 << shift))
        }
        None => format!("{count} bytes"),
    }
}

fn label(name: &str) -> String {
    let word = |word: &str| match word {
        "OPENCL" => "OpenCL".to_owned(),
        "C" | "FP" | "ID" | "IL" => word.to_owned(),
        _ => word.to_lowercase(),
    };
    capitalised(&name.split('_').map(word).collect::<Vec<_>>().join(" "))
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
