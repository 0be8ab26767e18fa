//! `rookery tree import`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::arguments::{Format, Location};
use crate::chess::Position;
use crate::cli::game_files::EncodingFlag;
use crate::cli::terminal;
use crate::notation::source;
use crate::tree_formats::{Item, epd, hash_file, json, pgn};

const HASH_FILE_MAGIC: &[u8] = b"ROOKHASH";
/// The limit is on the unpacked text. It is millions of positions, all of which are held in memory until they are added.
const MAX_INPUT_MEGABYTES: u64 = 32;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    location: Location,
    /// PGN, EPD, the JSON of `analyse`, or a saved hash file; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Warn of a game or a line that cannot be read, rather than import nothing
    #[arg(long)]
    skip_errors: bool,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (game, mut lines) = (arguments.location.game()?, Vec::new());
    for path in &arguments.inputs {
        let name = || source::name(path);
        for item in read(path, arguments, game.position()).with_context(name)? {
            match item.with_context(name) {
                Err(fault) if arguments.skip_errors => terminal::warn(format_args!("{fault:#}")),
                item => lines.extend(item?),
            }
        }
    }
    ensure!(!lines.is_empty(), "there is nothing to import");
    super::add_to(&arguments.location.file, arguments.format, |tree| {
        Ok(tree.import(arguments.location.names_a_position().then_some(&game), &lines)?)
    })
}

/// Tells the kind of file by its contents.
fn read(path: &Path, arguments: &Arguments, start: &Position) -> Result<Vec<Item>> {
    let (mut input, mut bytes) = (source::open(path, arguments.encoding.encoding)?, Vec::new());
    input.by_ref().take(HASH_FILE_MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == HASH_FILE_MAGIC {
        return Ok(vec![hash_file::read(path, start, terminal::warn)]);
    }
    input.take(MAX_INPUT_MEGABYTES << 20).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_INPUT_MEGABYTES << 20,
        "it is longer than {MAX_INPUT_MEGABYTES} MB; import it in parts"
    );
    let text = String::from_utf8_lossy(&bytes);
    let items = if text
        .lines()
        .find(|line| line.trim_start().starts_with(['[', '{']))
        .is_some_and(|line| line.trim_start().starts_with("{\""))
    {
        json::read(&text, arguments.location.variant())
    } else if source::holds_positions(&source::name(path), &bytes) {
        epd::read(&text)
    } else {
        pgn::read(&bytes)
    };
    ensure!(!items.is_empty(), "it holds no games or positions");
    Ok(items)
}
