//! What all commands share of the terminal: Ctrl-C, results, warnings and the exit.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::engine::Event;
use crate::search::Control;

/// A control that Ctrl-C stops.
pub fn interruptible() -> Result<Control> {
    let control = Control::new();
    let interrupt = control.clone();
    crate::platform::on_termination(move || interrupt.stop())?;
    Ok(control)
}

/// Prints a result. Unlike with `println!`, a closed pipe is an error and not a panic.
pub fn print(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(text))
}

/// Prints to standard error, since standard output is for results.
pub fn inform(message: impl Display) {
    // One write keeps a kill from leaving half of a line. If it fails there is nowhere left to complain.
    let _ = io::stderr().write_all((printable(message) + "\n").as_bytes());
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

/// Messages quote files and their names, whose escape sequences would otherwise steer the terminal.
pub(super) fn printable(text: impl Display) -> String {
    text.to_string().replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Reports a program's error. A closed pipe only means that the reader has seen enough.
pub fn exit_code(outcome: Result<()>) -> ExitCode {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match outcome {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            inform(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
