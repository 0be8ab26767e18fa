//! The arguments that several subcommands share.

use anyhow::{Context, Result};
use clap::Args;

use super::terminal;
use crate::chess::{Position, Variant};

#[derive(Args)]
pub struct StartingPosition {
    /// The position [default: the starting position]
    #[arg(long)]
    pub fen: Option<String>,
}

impl StartingPosition {
    pub fn read(&self, variant: Variant) -> Result<Position> {
        let Some(fen) = &self.fen else { return Ok(Position::default()) };
        let (position, repairs) = Position::from_fen(fen, variant).context("--fen")?;
        repairs.into_iter().for_each(terminal::warn);
        Ok(position)
    }
}

#[derive(Args)]
pub struct Force {
    /// Overwrite the output even if it is not this job's earlier one
    #[arg(long = "force")]
    pub is_given: bool,
}

/// The index and the count of a `--shard`.
pub fn parse_shard(text: &str) -> Result<(u64, u64), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.filter(|(index, count)| (1..=*count).contains(index)).ok_or("expected I/N, with I from 1 to N")
}
