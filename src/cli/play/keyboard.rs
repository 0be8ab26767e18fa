//! The player's input, read on its own thread so that the clock can run out during the wait.

use std::io::{self, BufRead, IsTerminal, Read};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam::channel::{self, Receiver, select};

use crate::search::Control;

const MAX_LINE_BYTES: u64 = 1000;

pub enum Input {
    Line(String),
    TimeIsUp,
    /// Ctrl-C, or the end of the input.
    Gone,
}

pub struct Keyboard {
    lines: Receiver<String>,
    interrupts: Receiver<()>,
    /// Stopped by Ctrl-C.
    pub control: Control,
    /// Whether the input is a terminal, which echoes what is typed.
    pub echoes: bool,
}

impl Keyboard {
    pub fn listen() -> Result<Self> {
        let ((typed, lines), (interrupt, interrupts)) = (channel::bounded(0), channel::bounded(1));
        let control = Control::new();
        let stopped = control.clone();
        crate::platform::on_termination(move || {
            stopped.stop();
            let _ = interrupt.try_send(());
        })?;
        thread::Builder::new()
            .spawn(move || std::iter::from_fn(read_line).try_for_each(|line| typed.send(line)))?;
        Ok(Self { lines, interrupts, control, echoes: io::stdin().is_terminal() })
    }

    pub fn wait(&self, time_left: Option<Duration>) -> Input {
        let flag = time_left.map_or_else(channel::never, |left| channel::at(Instant::now() + left));
        select! {
            recv(self.lines) -> line => line.map_or(Input::Gone, Input::Line),
            recv(self.interrupts) -> _ => Input::Gone,
            recv(flag) -> _ => Input::TimeIsUp,
        }
    }
}

fn read_line() -> Option<String> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&bytes| bytes > 0)?;
    if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(
        String::from_utf8_lossy(&line)
            .replace(|letter: char| letter.is_control() || letter == '\u{feff}', " ")
            .trim()
            .into(),
    )
}
