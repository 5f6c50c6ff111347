//! Finds the installed drivers and their devices, once for the life of the process.

use std::env;
use std::ffi::{OsStr, OsString};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::quirks::{self, Overrides, Quirk};
use super::{Device, Platform, registration};
use crate::driver::cl::{
    CL_DEVICE_NOT_FOUND, CL_PLATFORM_NOT_FOUND_KHR, DLOPEN_RUNTIME_LOAD_FAILED,
};
use crate::driver::{self, PlatformId, signals, status};
use crate::error::Fault;
use crate::fail;
use crate::guard::Checking;

/// Names drivers for the loader. Some loaders cut it apart in place, which a child would inherit.
const DRIVER_LIST: &str = "OCL_ICD_FILENAMES";

static INSTALLATION: OnceLock<Installation> = OnceLock::new();

/// What the user has chosen for the whole process.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Whether drivers may replace the process's signal handlers.
    pub allows_driver_signals: bool,
    /// The quirks that are forced on or off.
    pub quirks: Overrides,
    /// How closely launches are watched.
    pub checking: Checking,
}

#[derive(Default)]
struct Installation {
    settings: Settings,
    platforms: Vec<Arc<Platform>>,
    devices: Vec<Arc<Device>>,
    /// The status that listing the platforms failed with.
    failure: Option<i32>,
    /// Why drivers that are installed offer no device, as a sentence for each.
    hindrances: Vec<String>,
    /// The value of [`DRIVER_LIST`] before the loader read it.
    driver_list: Option<OsString>,
}

/// Loads the drivers, unless that has been done.
pub fn load_drivers(settings: Settings) -> Result<()> {
    let is_deep = settings.checking == Checking::Deep && INSTALLATION.get().is_none();
    let _chosen_loader = is_deep.then(quirks::simulator::take_over).transpose()?;
    INSTALLATION.get_or_init(|| discover(settings));
    Ok(())
}

fn installation() -> &'static Installation {
    INSTALLATION.get_or_init(|| discover(Settings::default()))
}

/// Returns the settings that the drivers were loaded with.
pub(crate) fn settings() -> &'static Settings {
    &installation().settings
}

/// Returns every platform, in the loader's order.
pub fn platforms() -> &'static [Arc<Platform>] {
    &installation().platforms
}

/// Returns every device of every platform.
pub fn devices() -> impl Iterator<Item = &'static Arc<Device>> {
    installation().devices.iter()
}

/// Returns a platform's devices, in the driver's order. A broken driver has none.
pub fn devices_of(platform: &Platform) -> impl Iterator<Item = &'static Arc<Device>> {
    devices().filter(|device| device.platform.index == platform.index)
}

/// Returns the variable that a child process needs in order to find the same drivers.
pub(crate) fn child_environment() -> Option<(&'static str, &'static OsString)> {
    installation().driver_list.as_ref().map(|list| (DRIVER_LIST, list))
}

/// Returns why drivers that are installed offer no device, as a sentence for each.
pub(super) fn hindrances() -> &'static [String] {
    &installation().hindrances
}

/// Fails if there is no device at all, saying what hinders a driver, or else what to install.
pub fn require_devices() -> Result<()> {
    let Installation { platforms, devices, failure, hindrances, .. } = installation();
    let (code, problem) = match failure.unwrap_or(CL_PLATFORM_NOT_FOUND_KHR) {
        _ if !devices.is_empty() => return Ok(()),
        _ if !platforms.is_empty() => {
            let names: Vec<_> = platforms.iter().map(|platform| platform.name.as_str()).collect();
            let problem =
                format!("no OpenCL driver has a device (installed: {})", names.join(", "));
            (CL_DEVICE_NOT_FOUND, problem)
        }
        code @ (DLOPEN_RUNTIME_LOAD_FAILED | CL_PLATFORM_NOT_FOUND_KHR) => {
            (code, status::explanation(code).to_owned())
        }
        code => {
            (code, format!("listing the OpenCL drivers failed with {}", status::describe(code)))
        }
    };
    if !hindrances.is_empty() {
        fail!(Unavailable(code), "there is no OpenCL device: {}", hindrances.join("\n"));
    }
    fail!(Unavailable(code), "{problem}. {}", quirks::installation::advice())
}

fn discover(settings: Settings) -> Installation {
    let driver_list = env::var_os(DRIVER_LIST);
    quirks::environment::choose_loader();
    let load = || list(&settings, driver_list.as_deref());
    let found = if settings.allows_driver_signals { load() } else { signals::guarding(load) };
    if found.devices.iter().any(|device| device.quirks.has(Quirk::SingleThreaded)) {
        driver::one_thread::start();
    }
    Installation { settings, driver_list, ..found }
}

fn list(settings: &Settings, driver_list: Option<&OsStr>) -> Installation {
    let mut found = Installation::default();
    let ids = PlatformId::all().inspect_err(|error| found.failure = Fault::code_of(error));
    for (index, id) in ids.unwrap_or_default().into_iter().enumerate() {
        let platform = Arc::new(Platform::describe(index, id));
        let ids = id.devices().inspect_err(|error| {
            log::warn!("{} can't list its devices: {error}", platform.name);
        });
        let ids = ids.unwrap_or_default();
        if ids.is_empty() {
            found.hindrances.extend(quirks::installation::hindrance(&platform.name));
        }
        for (index, id) in ids.into_iter().enumerate() {
            found.devices.push(Arc::new(Device::describe(&platform, index, id, &settings.quirks)));
        }
        found.platforms.push(platform);
    }
    if found.failure != Some(DLOPEN_RUNTIME_LOAD_FAILED) && settings.checking != Checking::Deep {
        found.hindrances.extend(registration::load_failures(driver_list, found.platforms.len()));
    }
    found
}
