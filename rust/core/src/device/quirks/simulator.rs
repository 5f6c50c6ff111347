//! Runs kernels on Oclgrind in place of the installed drivers, and collects what it finds.
//!
//! Oclgrind takes its settings from the environment, and writes its findings to a file that each of
//! its contexts opens anew. That file is a pipe here, so that no context overwrites another's text.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{env, io, thread};

use anyhow::Result;

use super::environment::LOADER;
use super::findings::Findings;
use crate::driver::cl::CL_PLATFORM_NOT_FOUND_KHR;
use crate::fail;
use crate::sync::{Mutex, Rank};

/// The line that CLU writes to the log after a launch, to learn when all before it has been read.
const END_OF_LAUNCH: &str = "-- end of launch --";

/// The log's two ends. The lock is held for a whole launch, so that the findings are that launch's.
static LOG: OnceLock<Mutex<(PipeWriter, Receiver<Vec<String>>)>> = OnceLock::new();

/// Gives [`LOADER`] its earlier value when dropped, so that child processes keep their drivers.
pub(crate) struct ChosenLoader(Option<OsString>);

impl Drop for ChosenLoader {
    fn drop(&mut self) {
        // SAFETY: as in `take_over`.
        unsafe {
            match &self.0 {
                Some(earlier) => env::set_var(LOADER, earlier),
                None => env::remove_var(LOADER),
            }
        }
    }
}

/// Makes Oclgrind the OpenCL library, for a first call that is made while the result lives.
pub(crate) fn take_over() -> Result<ChosenLoader> {
    let Some(library) = find_library() else {
        fail!(
            Unavailable(CL_PLATFORM_NOT_FOUND_KHR),
            "clu.check=deep runs kernels on Oclgrind, which is not on the PATH. On Debian and Ubuntu: \
             apt install oclgrind. Otherwise see github.com/jrprice/Oclgrind, or use clu.check=true"
        );
    };
    let ((reader, writer), (sender, receiver)) = (io::pipe()?, mpsc::channel());
    let path = path_of(&writer)?;
    thread::Builder::new().name("clu-findings".into()).spawn(move || listen(reader, &sender))?;
    LOG.get_or_init(|| Mutex::new(Rank::Findings, (writer, receiver)));

    // The optimiser would move accesses to other lines, remove some, and make code that Oclgrind
    // can't run.
    let options = env::var("OCLGRIND_BUILD_OPTIONS").unwrap_or_default() + " -cl-opt-disable";
    let chosen = ChosenLoader(env::var_os(LOADER));
    // SAFETY: the variables are the only way to set these. That could race a native thread that
    // reads the environment, which is risked only in this debugging mode.
    unsafe {
        env::set_var(LOADER, library);
        env::set_var("OCLGRIND_LOG", path);
        env::set_var("OCLGRIND_BUILD_OPTIONS", options);
        env::set_var("OCLGRIND_MAX_ERRORS", i32::MAX.to_string());
        for check in ["OCLGRIND_DATA_RACES", "OCLGRIND_UNINITIALIZED"] {
            env::set_var(check, env::var_os(check).unwrap_or("1".into()));
        }
    }
    Ok(chosen)
}

/// Runs `launch`, which waits for its kernel, and returns what Oclgrind found if that is in use.
pub(crate) fn observe<T>(launch: impl FnOnce() -> T) -> (T, Vec<String>) {
    let Some(log) = LOG.get() else { return (launch(), Vec::new()) };
    let mut log = log.lock();
    let result = launch();
    let is_marked = log.0.write_all(format!("\n{END_OF_LAUNCH}\n").as_bytes()).is_ok();
    (result, if is_marked { log.1.recv().unwrap_or_default() } else { Vec::new() })
}

fn listen(log: PipeReader, launches: &Sender<Vec<String>>) {
    let mut findings = Findings::default();
    for line in BufReader::new(log).split(b'\n').map_while(io::Result::ok) {
        match String::from_utf8_lossy(&line).as_ref() {
            END_OF_LAUNCH => drop(launches.send(std::mem::take(&mut findings).into_messages())),
            line => findings.read(line),
        }
    }
}

/// Returns the library that the `oclgrind` command would preload.
fn find_library() -> Option<PathBuf> {
    let mut commands = env::split_paths(&env::var_os("PATH")?).collect::<Vec<_>>().into_iter();
    let command = commands.find_map(|folder| folder.join("oclgrind").canonicalize().ok())?;
    let name = format!("liboclgrind-rt{}", env::consts::DLL_SUFFIX);
    let places = ["lib/oclgrind", "lib", "lib64"].map(|folder| PathBuf::from(folder).join(&name));
    let prefix = command.parent()?.parent()?;
    places.into_iter().map(|place| prefix.join(place)).find(|library| library.is_file())
}

/// The path names this process, so that a child which inherits it can't take it for a file of its own.
#[cfg(target_os = "linux")]
fn path_of(pipe: &PipeWriter) -> Result<String> {
    Ok(format!("/proc/{}/fd/{}", std::process::id(), std::os::fd::AsRawFd::as_raw_fd(pipe)))
}

#[cfg(not(target_os = "linux"))]
fn path_of(_pipe: &PipeWriter) -> Result<String> {
    fail!(Unsupported, "clu.check=deep needs Linux")
}
