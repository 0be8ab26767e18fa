//! The progress of long work, on standard error.

use std::fmt::Display;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use super::terminal;

const LOG_INTERVAL: Duration = Duration::from_secs(10);
const SPINNER_INTERVAL: Duration = Duration::from_millis(250);

/// A terminal shows a bar, which is cleared when this is dropped. A log gets a line now and then instead.
pub struct Progress {
    bar: ProgressBar,
    /// What is counted. It is empty for work that is only timed.
    unit: &'static str,
    last_logged: Mutex<Instant>,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str) -> Self {
        let template = format!("{{bar:12}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}");
        Self::of(ProgressBar::new(total), &template, unit)
    }

    /// Counts up to a total that is not known.
    pub fn counter(unit: &'static str) -> Self {
        Self::of(ProgressBar::no_length(), &format!("{{spinner}} {{human_pos}} {unit}"), unit)
    }

    /// Shows the time taken and a status, which may have several lines.
    pub fn timer() -> Self {
        let progress = Self::of(ProgressBar::no_length(), "{spinner} {elapsed_precise} {msg}", "");
        progress.bar.enable_steady_tick(SPINNER_INTERVAL);
        progress
    }

    fn of(bar: ProgressBar, template: &str, unit: &'static str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        Self { bar: bar.with_style(style), unit, last_logged: Mutex::new(Instant::now()) }
    }

    /// Leaves the work of an earlier run out of the estimate of the time left.
    pub fn resumed_at(self, done: u64) -> Self {
        self.bar.set_position(done);
        self.bar.reset_eta();
        self
    }

    /// Counts anew, for the next stage of the work.
    pub fn start_stage(&self, name: &str, total: u64) {
        self.bar.reset();
        self.bar.set_length(total);
        self.set_status(name);
    }

    /// Whether standard error is a terminal.
    pub fn is_live(&self) -> bool {
        !self.bar.is_hidden()
    }

    pub fn done(&self) -> u64 {
        self.bar.position()
    }

    pub fn advance(&self, steps: u64) {
        self.bar.inc(steps);
        self.log();
    }

    pub fn update(&self, done: u64, status: impl Display) {
        self.bar.set_position(done);
        self.set_status(status);
    }

    pub fn set_status(&self, status: impl Display) {
        self.bar.set_message(terminal::printable(status));
        self.log();
    }

    /// Hides the bar while `print` writes to the terminal.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    pub fn warn(&self, cause: impl Display) {
        self.suspend(|| terminal::warn(cause));
    }

    fn log(&self) {
        let mut last_logged = self.last_logged.lock();
        if !self.is_live() && last_logged.elapsed() >= LOG_INTERVAL {
            *last_logged = Instant::now();
            let total = self.bar.length().map(|total| format!("/{total}")).unwrap_or_default();
            let count = (!self.unit.is_empty()).then(|| format!("{}{total} {}  ", self.done(), self.unit));
            terminal::inform((count.unwrap_or_default() + &self.bar.message()).trim_end());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
