//! An engine's process, as lines of text in and out.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{mem, thread};

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, bounded};
use thiserror::Error;

/// Output is cut into lines of at most this length, which no real line comes near.
const MAX_LINE_BYTES: u64 = 64 * 1024;
const MAX_BATCH_LINES: usize = 256;
const MAX_WAITING_BATCHES: usize = 64;
const STOP_FLAG_INTERVAL: Duration = Duration::from_millis(50);
const TIME_TO_QUIT: Duration = Duration::from_millis(500);

/// Once raised, interrupts every wait for an engine. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct StopFlag(Arc<AtomicBool>);

impl StopFlag {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum ProcessError {
    #[error("exited unexpectedly")]
    Crashed,
    #[error("did not answer in time")]
    Hung,
    #[error("was interrupted")]
    Interrupted,
}

/// A run of `info` lines and the line that followed them. Handing them over together wakes the
/// waiting thread once a move rather than once a line.
pub(super) struct Batch {
    pub lines: Vec<String>,
    /// When the last line was read, so that the delay of the channel is not charged to the engine's clock.
    pub arrival: Instant,
}

pub(super) struct Process {
    child: Child,
    input: ChildStdin,
    output: Receiver<Batch>,
    stop: StopFlag,
}

impl Process {
    pub fn spawn(program: &Path, arguments: &[String], stop: &StopFlag) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // The child of an MPI rank would otherwise try to join the job as that rank.
        crate::cluster::RANK_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        // In its own process group the engine does not get the terminal's Ctrl-C, which would look like a
        // crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
        }
        let mut child = command.spawn()?;
        let (input, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
        let (sender, output) = bounded(MAX_WAITING_BATCHES);
        let process = Self { child, input, output, stop: stop.clone() };
        thread::Builder::new().spawn(move || forward_batches(BufReader::new(stdout), &sender))?;
        Ok(process)
    }

    pub fn send(&mut self, command: &str) -> Result<(), ProcessError> {
        self.input.write_all(format!("{command}\n").as_bytes()).map_err(|_| ProcessError::Crashed)
    }

    pub fn receive(&self, deadline: Instant) -> Result<Batch, ProcessError> {
        while !self.stop.is_raised() {
            match self.output.recv_deadline(deadline.min(Instant::now() + STOP_FLAG_INTERVAL)) {
                Ok(batch) if batch.arrival <= deadline => return Ok(batch),
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => {}
                Err(RecvTimeoutError::Disconnected) => return Err(ProcessError::Crashed),
                _ => return Err(ProcessError::Hung),
            }
        }
        Err(ProcessError::Interrupted)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.send("stop\nquit").is_ok() {
            let deadline = Instant::now() + TIME_TO_QUIT;
            while Instant::now() < deadline && self.output.recv_deadline(deadline).is_ok() {}
        }
        // Killing the group also reaches an engine behind a wrapper script. Errors mean that it has gone.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn forward_batches(mut output: impl BufRead, batches: &Sender<Batch>) {
    let mut lines = Vec::new();
    let mut bytes = Vec::new();
    while let Ok(1..) = output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        bytes.clear();
        let is_awaited = !line.starts_with("info");
        lines.push(line);
        if is_awaited || lines.len() == MAX_BATCH_LINES {
            let batch = Batch { lines: mem::take(&mut lines), arrival: Instant::now() };
            if batches.send(batch).is_err() {
                return;
            }
        }
    }
}
