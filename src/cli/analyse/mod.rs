//! `rookery analyse`.

mod arguments;
mod file;
mod position;

pub use arguments::Arguments;

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};

use crate::analysis::Study;
use crate::engine::Engine;
use crate::platform;
use crate::search::Control;

pub fn run(arguments: &Arguments) -> Result<()> {
    let control = Control::new();
    let interrupt = control.clone();
    ctrlc::set_handler(move || interrupt.stop())?;
    let mut engine = Engine::new()?;
    arguments.options.apply(&mut engine)?;
    match &arguments.file {
        Some(path) => file::analyse(arguments, path, engine, &control),
        None => {
            let study =
                Study::of_position(1, arguments.position.read(engine.variant())?, engine.variant(), None);
            position::analyse(arguments, study, engine, &control)
        }
    }
}

/// Lets `write` fill the output. A file is put in place only if that succeeds.
fn with_output(arguments: &Arguments, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let format = arguments.format();
    let write_all = |output: &mut dyn Write| {
        let mut output = BufWriter::new(output);
        output.write_all(format.opening().as_bytes())?;
        write(&mut output)?;
        output.write_all(format.closing().as_bytes())?;
        anyhow::Ok(output.flush()?)
    };
    let Some(path) = &arguments.output else { return write_all(&mut io::stdout()) };
    platform::replace_file(path, |file| {
        write_all(file).map_err(|error| io::Error::other(format!("{error:#}")))
    })
    .with_context(|| format!("{} was not written", path.display()))
}
