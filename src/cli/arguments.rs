//! The arguments that several subcommands share.

use anyhow::{Context, Result};
use clap::Args;

use super::terminal;
use crate::chess::{Position, Variant};
use crate::engine::{Engine, Event};
use crate::notation::words::is_same_name;

#[derive(Args)]
pub struct StartingPosition {
    /// The position [default: the starting position]
    #[arg(long)]
    fen: Option<String>,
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
pub struct EngineOptions {
    /// Set a UCI option; repeat it for more
    #[arg(long = "option", value_name = "NAME=VALUE")]
    pub settings: Vec<String>,
}

impl EngineOptions {
    pub fn apply(&self, engine: &mut Engine) -> Result<()> {
        self.set_on(engine)?.into_iter().for_each(terminal::show_warning);
        Ok(())
    }

    /// Sets the options, and returns the engine's notices and warnings.
    pub fn set_on(&self, engine: &mut Engine) -> Result<Vec<Event>> {
        let events = self.pairs().map(|(name, value)| engine.insist_on(name, value).context("--option"));
        Ok(events.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn sets(&self, option: &str) -> bool {
        self.pairs().any(|(name, _)| is_same_name(name, option))
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.settings.iter().map(|setting| setting.split_once('=').unwrap_or((setting, "")))
    }
}

/// The index and the count of a `--shard`.
pub fn parse_shard(text: &str) -> Result<(u64, u64), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.filter(|(index, count)| (1..=*count).contains(index)).ok_or("expected I/N, with I from 1 to N")
}
