//! `rookery completions` and `rookery man`: files for a shell and for `man`, made from the flags themselves.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::platform;

pub fn print_completions(mut command: Command, shell: Shell) -> Result<()> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "rookery", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Prints the main page, or writes the pages of all the subcommands too.
pub fn man(command: Command, folder: Option<&Path>) -> Result<()> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let Some(folder) = folder else { return Ok(Man::new(command).render(&mut io::stdout())?) };
    let written = fs::create_dir_all(folder).and_then(|()| write_pages(&command, folder));
    written.with_context(|| format!("cannot write to {}", folder.display()))
}

fn write_pages(command: &Command, folder: &Path) -> io::Result<()> {
    let page = Man::new(command.clone());
    platform::replace_file(&folder.join(page.get_filename()), |file| page.render(file))?;
    command.get_subcommands().try_for_each(|subcommand| write_pages(subcommand, folder))
}
