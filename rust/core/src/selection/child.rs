//! Runs the default workload in a child process, which a bad driver can crash or hang in our place.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context as _, Result};

use super::profile::Score;
use super::{Measure, workload};
use crate::device::{Device, discovery, preference};

/// Starts the child's lines, among whatever the driver and the runtime print.
const MARK: &str = "clu-measurement: ";
/// Says that the child has found the device; a death after this is the driver's doing.
const READY: &str = "ready";

/// The default workload, isolated where that is possible.
pub struct Isolated {
    /// A program and its arguments, which given a device's indexes and name calls [`serve`].
    pub command: Vec<String>,
    /// How long a device may take, from the child's start.
    pub limit: Duration,
}

impl Measure for Isolated {
    fn measure(&mut self, device: Option<&Arc<Device>>, notes: &mut Vec<String>) -> Result<Score> {
        let Some(device) = device else { return Ok(workload::run(None)) };
        Ok(self.in_child(device).unwrap_or_else(|error| {
            notes.push(format!(
                "devices are measured in this process, where a bad driver can crash it: {error:#}"
            ));
            workload::run(Some(device))
        }))
    }
}

impl Isolated {
    fn in_child(&self, device: &Device) -> Result<Score> {
        let (program, arguments) =
            self.command.split_first().context("there is no command for a child")?;
        let mut child = Command::new(program)
            .args(arguments)
            .args([format!("{}:{}", device.platform.index, device.index), fingerprint(device)])
            // These could start a debugger or an agent that expects to be the only one.
            .env_remove("JAVA_TOOL_OPTIONS")
            .env_remove("JDK_JAVA_OPTIONS")
            // The parent's trace is not the child's to write.
            .env_remove("CLU_TRACE")
            .envs(discovery::child_environment())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .with_context(|| format!("can't start {program}"))?;
        let score = self.listen(&mut child);
        let _ = child.kill();
        // A process stuck in a kernel driver may never end, so another thread collects it.
        thread::Builder::new().name("clu-child".into()).spawn(move || child.wait())?;
        score
    }

    fn listen(&self, child: &mut Child) -> Result<Score> {
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().context("the child has no output")?);
        thread::Builder::new().name("clu-listener".into()).spawn(move || {
            let lines = output.split(b'\n').map_while(io::Result::ok);
            lines
                .filter_map(|line| {
                    Some(String::from_utf8_lossy(&line).split_once(MARK)?.1.trim().to_owned())
                })
                .try_for_each(|line| sender.send(line))
        })?;
        let (start, mut is_ready) = (Instant::now(), false);
        loop {
            match lines.recv_timeout(self.limit.saturating_sub(start.elapsed())) {
                Ok(line) if line == READY => is_ready = true,
                Ok(line) => {
                    return Ok(line.parse().map_or_else(|_| Score::failed(line), Score::of));
                }
                Err(RecvTimeoutError::Timeout) => {
                    return Ok(Score::failed(format!("it didn't finish in {:?}", self.limit)));
                }
                Err(RecvTimeoutError::Disconnected) if is_ready => {
                    return Ok(Score::failed("it crashed the process that measured it"));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    anyhow::bail!("a child process ended before it found the device")
                }
            }
        }
    }
}

/// The child's side: measures the device and prints the result. It ends if its parent does.
pub fn serve(position: &str, expected: &str) -> Result<()> {
    discovery::require_devices()?;
    let device = preference::find(position)?;
    anyhow::ensure!(
        fingerprint(&device) == expected,
        "{position} is another device in this process"
    );
    thread::Builder::new().spawn(|| {
        let _ = io::stdin().read(&mut [0]);
        // SAFETY: `_exit` runs nothing, so it works even while the driver hangs.
        unsafe { libc::_exit(1) }
    })?;
    println!("{MARK}{READY}");
    let score = workload::run(Some(&device));
    println!(
        "{MARK}{}",
        score.failure().map_or_else(|| score.time.to_string(), |reason| reason.replace('\n', " "))
    );
    Ok(())
}

/// The name in ASCII, which passes through a command line in any locale.
fn fingerprint(device: &Device) -> String {
    device.name.chars().filter(char::is_ascii_alphanumeric).chain(['.']).collect()
}
