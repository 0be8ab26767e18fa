//! `rookery completions` and `rookery man`: files for a shell and for `man`, made from the flags and the option table.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::roff::{Roff, bold, roman};

use super::Force;
use crate::engine::{OptionKind, all_options};
use crate::platform::{Existing, Output};

#[derive(Args)]
pub struct Man {
    /// Write it to this folder instead, with a page for each command
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn print_completions(mut command: Command, shell: Shell) -> Result<()> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "rookery", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Prints the main page, or writes the pages of all the subcommands too.
pub fn man(command: Command, arguments: &Man) -> Result<()> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let Some(folder) = &arguments.output else { return Ok(write_page(&command, &mut io::stdout())?) };
    fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {}", folder.display()))?;
    Ok(write_pages(&command, folder, arguments.force.is_given)?)
}

fn write_pages(command: &Command, folder: &Path, force: bool) -> io::Result<()> {
    let (path, mut page) = (folder.join(clap_mangen::Man::new(command.clone()).get_filename()), Vec::new());
    write_page(command, &mut page)?;
    Output::claim(&path, "page", force, |path| Ok(Existing::own_if(fs::read(path)? == page)))?
        .write(&page)?;
    command.get_subcommands().try_for_each(|subcommand| write_pages(subcommand, folder, force))
}

/// The main page has the UCI options too.
fn write_page(command: &Command, output: &mut dyn Write) -> io::Result<()> {
    clap_mangen::Man::new(command.clone()).render(output)?;
    let mut end = if command.get_name() == "rookery" { uci_options() } else { Roff::new() };
    end.control("SH", ["SEE ALSO"]);
    end.text([roman("The manual: README.md and the folder docs, in the release archive or the source.")]);
    end.to_writer(output)
}

fn uci_options() -> Roff {
    let mut section = Roff::new();
    section.control("SH", ["UCI OPTIONS"]);
    section.text([roman("Set them with setoption name NAME value VALUE, or with --option NAME=VALUE.")]);
    for option in all_options() {
        let values = match option.kind {
            OptionKind::Check { default } => format!("true or false; default {default}"),
            OptionKind::Spin { default, min, max } => format!("{min} to {max}; default {default}"),
            OptionKind::Combo { default, choices } => format!("{}; default {default}", choices.join(", ")),
            OptionKind::Text => "text".into(),
            OptionKind::TextWithDefault { default } => format!("text; default {default}"),
            OptionKind::Button => "button".into(),
        };
        section.control("TP", []).text([bold(option.name), roman(format!(" ({values})"))]);
        section.text([roman(option.description)]);
    }
    section
}
