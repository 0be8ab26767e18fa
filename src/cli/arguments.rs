//! The arguments that several subcommands share.

use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Arg, Args, value_parser};

use super::terminal;
use crate::chess::{Position, Variant};
use crate::eval::score::MAX_PLY;
use crate::search::Limits;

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

#[derive(Args, Debug)]
pub struct LimitFlags {
    #[arg(long, value_parser = value_parser!(u32).range(1..MAX_PLY as i64))]
    pub depth: Option<u32>,
    /// Nodes for each position
    #[arg(long)]
    pub nodes: Option<u64>,
    /// Time for each position: seconds, or such as 5min
    #[arg(long, value_parser = parse_duration)]
    pub time: Option<Duration>,
}

impl LimitFlags {
    /// Gives `--depth` its help, with a command's default.
    pub fn default_depth(default: &'static str) -> impl FnOnce(Arg) -> Arg {
        move |flag| flag.help(format!("Plies for each position [default, with no other limit: {default}]"))
    }

    pub fn given(&self) -> Option<Limits> {
        let limits =
            Limits { depth: self.depth, nodes: self.nodes, move_time: self.time, ..Limits::default() };
        (!limits.is_endless()).then_some(limits)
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

/// Seconds, or a time with units such as `12h` or `1day 30min`.
pub fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or("expected seconds, or a time such as 90min or 12h")
}
