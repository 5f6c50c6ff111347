//! Finds the installed drivers, once for the life of the process.

use std::env;
use std::ffi::OsString;
use std::sync::{LazyLock, OnceLock};

use anyhow::Result;
use opencl3::device::{CL_DEVICE_TYPE_ALL, get_device_ids};
use opencl3::error_codes::{
    CL_DEVICE_NOT_FOUND, CL_PLATFORM_NOT_FOUND_KHR, DLOPEN_RUNTIME_LOAD_FAILED,
};
use opencl3::platform::Platform as PlatformId;
use opencl3::platform::platform::{CL_PLATFORM_NAME, get_platform_data, get_platform_ids};

use crate::device::Device;
use crate::error::Called;
use crate::info::Info;
use crate::{fail, signals, status};

/// One vendor's driver.
#[derive(Debug)]
pub struct Platform {
    id: PlatformId,
    /// The name that the driver gives itself.
    pub name: String,
    /// Its devices, in the driver's order; none if the driver is broken.
    pub devices: Vec<Device>,
}

/// The platforms, or the status that listing them failed with.
static PLATFORMS: OnceLock<Result<Vec<Platform>, i32>> = OnceLock::new();

/// Names drivers for the loader. Some loaders cut it apart in place, which a child would inherit.
const DRIVER_LIST: &str = "OCL_ICD_FILENAMES";
static ORIGINAL_DRIVER_LIST: LazyLock<Option<OsString>> =
    LazyLock::new(|| env::var_os(DRIVER_LIST));

/// What a child process needs in its environment to find the same drivers.
pub(crate) fn environment() -> Option<(&'static str, &'static OsString)> {
    ORIGINAL_DRIVER_LIST.as_ref().map(|list| (DRIVER_LIST, list))
}

/// Loads the drivers, unless that has been done. With `guard_signals`, they are kept from
/// replacing the process's signal handlers.
pub fn discover(guard_signals: bool) -> &'static [Platform] {
    let load = || {
        LazyLock::force(&ORIGINAL_DRIVER_LIST);
        follow_oclgrind();
        if guard_signals { signals::guarding(list) } else { list() }
    };
    PLATFORMS.get_or_init(load).as_deref().unwrap_or_default()
}

/// Every platform, in the loader's order.
pub fn all() -> &'static [Platform] {
    discover(true)
}

/// Every device of every platform.
pub fn devices() -> impl Iterator<Item = &'static Device> {
    all().iter().flat_map(|platform| &platform.devices)
}

/// Fails, saying what to install, if there is no device at all.
pub fn require_devices() -> Result<()> {
    if devices().next().is_some() {
        return Ok(());
    }
    let (code, problem) = match PLATFORMS.get() {
        Some(Ok(platforms)) if !platforms.is_empty() => {
            let names: Vec<_> = platforms.iter().map(|platform| platform.name.as_str()).collect();
            (
                CL_DEVICE_NOT_FOUND,
                format!("no OpenCL driver has a device (installed: {})", names.join(", ")),
            )
        }
        Some(&Err(code @ (DLOPEN_RUNTIME_LOAD_FAILED | CL_PLATFORM_NOT_FOUND_KHR))) => {
            (code, status::explanation(code).to_owned())
        }
        Some(&Err(code)) => {
            (code, format!("listing the OpenCL drivers failed with {}", status::describe(code)))
        }
        _ => (CL_PLATFORM_NOT_FOUND_KHR, status::explanation(CL_PLATFORM_NOT_FOUND_KHR).to_owned()),
    };
    fail!(Unavailable(code), "{problem}. {}", installation_advice(env::consts::OS, &os_release()))
}

/// The `oclgrind` command preloads its own OpenCL. Opening the usual loader beside it would mix the
/// two, and crash.
fn follow_oclgrind() {
    const LOADER: &str = "OPENCL_DYLIB_PATH";
    let preloaded = env::var("LD_PRELOAD").unwrap_or_default();
    if let Some(library) =
        preloaded.split([':', ' ']).find(|library| library.contains("liboclgrind-rt."))
        && env::var_os(LOADER).is_none()
    {
        // SAFETY: the variable is the only way to tell `cl3`. Setting it could race a native thread
        // that reads the environment; that is risked only under this debugger, in place of a sure crash.
        unsafe { env::set_var(LOADER, library) };
    }
}

fn list() -> Result<Vec<Platform>, i32> {
    let ids = get_platform_ids()?;
    Ok(ids
        .into_iter()
        .enumerate()
        .map(|(index, id)| Platform::describe(index, PlatformId::new(id)))
        .collect())
}

impl Platform {
    fn describe(index: usize, id: PlatformId) -> Self {
        let mut platform = Self { id, name: String::new(), devices: Vec::new() };
        platform.name = platform
            .info(CL_PLATFORM_NAME)
            .map_or_else(|_| "unnamed platform".into(), |name| name.text());
        match get_device_ids(id.id(), CL_DEVICE_TYPE_ALL) {
            Ok(ids) => {
                platform.devices = ids
                    .into_iter()
                    .enumerate()
                    .map(|(i, id)| Device::describe(index, i, id))
                    .collect()
            }
            Err(code) => {
                log::warn!("{} can't list its devices: {}", platform.name, status::describe(code))
            }
        }
        platform
    }

    pub(crate) fn is_nvidia(&self) -> bool {
        self.name.contains("NVIDIA")
    }

    pub(crate) fn is_pocl(&self) -> bool {
        self.name == "Portable Computing Language"
    }

    /// The driver's handle.
    pub fn raw(&self) -> *mut std::ffi::c_void {
        self.id.id()
    }

    /// Any `CL_PLATFORM_*` property.
    pub fn info(&self, property: u32) -> Result<Info> {
        get_platform_data(self.id.id(), property).map(Info).called("clGetPlatformInfo")
    }

    /// A text property, or nothing if the driver won't tell.
    pub(crate) fn text(&self, property: u32) -> String {
        self.info(property).map(|info| info.text()).unwrap_or_default()
    }
}

fn os_release() -> String {
    std::fs::read_to_string("/etc/os-release").unwrap_or_default().to_lowercase()
}

fn installation_advice(os: &str, release: &str) -> String {
    const COMMANDS: [(&str, &str); 5] = [
        ("debian", "apt install pocl-opencl-icd"),
        ("fedora", "dnf install pocl ocl-icd"),
        ("suse", "zypper install pocl"),
        ("arch", "pacman -S pocl ocl-icd"),
        ("alpine", "apk add pocl opencl-icd-loader"),
    ];
    let is_like =
        |family| release.lines().any(|line| line.starts_with("id") && line.contains(family));
    let cpu = match (os, COMMANDS.iter().find(|(family, _)| is_like(*family))) {
        ("macos", _) => {
            return "OpenCL is part of macOS, but virtual machines may offer no device.".into();
        }
        ("windows", _) => "Intel's CPU Runtime for OpenCL".into(),
        (_, Some((_, command))) => format!("PoCL: {command}"),
        (_, None) => "PoCL and the ocl-icd loader".into(),
    };
    format!("Install your graphics card's driver with its OpenCL part or, to run on the CPU, {cpu}")
}

#[cfg(test)]
mod tests {
    use super::installation_advice;

    #[test]
    fn advice_fits_the_system() {
        assert!(
            installation_advice("linux", "id=ubuntu\nid_like=debian")
                .ends_with("apt install pocl-opencl-icd")
        );
        assert!(installation_advice("linux", "id=rocky\nid_like=\"rhel fedora\"").contains("dnf"));
        assert!(installation_advice("linux", "").contains("ocl-icd"));
        assert!(installation_advice("windows", "").contains("Intel"));
    }
}
