//! Results on standard output, progress and warnings on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// What a command that can be resumed says when it ends before its goal.
pub const STOPPED: &str = "Stopped. The same command goes on from here.";
const LOG_INTERVAL: Duration = Duration::from_secs(30);

/// Prints a result. Unlike `println!`, a closed pipe is an error and not a panic.
pub fn print(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

pub fn warn(text: impl Display) {
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{text}");
}

/// A bar on a terminal, and a line now and then in a redirected log.
pub struct Progress {
    bar: ProgressBar,
    total: u64,
    unit: &'static str,
    last_logged: Instant,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str) -> Self {
        let template = format!("{{bar:12}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}");
        let style = ProgressStyle::with_template(&template).expect("the template is well formed");
        Self { bar: ProgressBar::new(total).with_style(style), total, unit, last_logged: Instant::now() }
    }

    /// Leaves work done by an earlier run out of the estimate of the time left.
    pub fn resumed_at(self, done: u64) -> Self {
        self.bar.set_position(done);
        self.bar.reset_eta();
        self
    }

    pub fn update(&mut self, done: u64, status: impl Display) {
        self.bar.set_position(done);
        self.bar.set_message(status.to_string());
        if self.bar.is_hidden() && self.last_logged.elapsed() >= LOG_INTERVAL {
            warn(format_args!("{done}/{} {}  {status}", self.total, self.unit));
            self.last_logged = Instant::now();
        }
    }

    pub fn warn(&self, text: impl Display) {
        self.bar.suspend(|| warn(text));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
