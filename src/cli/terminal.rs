//! What the long-running subcommands share: Ctrl-C, progress and warnings.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::Event;
use crate::search::Control;

/// A control that Ctrl-C stops.
pub fn interruptible() -> Result<Control> {
    let control = Control::new();
    let interrupt = control.clone();
    crate::platform::on_termination(move || interrupt.stop())?;
    Ok(control)
}

/// Shown on a terminal only, and cleared when it is dropped.
pub fn progress_bar(length: u64, unit: &str) -> Result<ProgressBar> {
    let template = format!("{{bar:12}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}");
    Ok(ProgressBar::new(length).with_style(ProgressStyle::with_template(&template)?))
}

/// Prints to standard error, since standard output is for results.
pub fn inform(message: impl Display) {
    // In one write, so that a kill cannot leave half of a line. If it fails there is nowhere left to complain.
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn warn(cause: impl Display) {
    inform(format_args!("warning: {cause}"));
}

/// Prints a warning event, and ignores every other kind.
pub fn show_warning(event: Event) {
    if let Event::Warning(cause) = event {
        warn(cause);
    }
}
