//! `rookery perft`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::arguments::StartingPosition;
use crate::chess::{self, MAX_PERFT_DEPTH, Variant};
use crate::platform::Backend;
use crate::uci::display;

#[derive(Args)]
pub struct Arguments {
    /// Plies to look ahead
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    position: StartingPosition,
    /// Read KQkq as the outermost rooks, and write castling as the king taking its rook
    #[arg(long)]
    chess960: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let variant = if arguments.chess960 { Variant::Chess960 } else { Variant::Standard };
    let position = arguments.position.read(variant)?;
    let counts = chess::perft(Backend::fastest(), &position, arguments.depth, &|| false)
        .context("perft was stopped")?;
    Ok(writeln!(io::stdout(), "{}", display::perft(&counts, variant))?)
}
