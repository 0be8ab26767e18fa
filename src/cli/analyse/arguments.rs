//! The flags of `rookery analyse`.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;

use crate::cli::arguments::{LimitFlags, StartingPosition, parse_shard};
use crate::cli::destination::OutputFlags;
use crate::cli::engine_flags::{EngineFlags, defaults};
use crate::cli::game_files::EncodingFlag;
use crate::engine::Engine;
use crate::review::{Options, Schedule};
use crate::search::Limits;

#[derive(Args)]
#[command(mut_arg(
    "depth",
    LimitFlags::default_depth(
        "22 for one position, 14 for many, and less in a game where no mark is in doubt"
    )
))]
#[command(mut_args = defaults("all", "256 for one position, or the checkpoint's size; with many, 16 for each thread"))]
pub struct Arguments {
    /// PGN files of games, or EPD or FEN files of positions, which may be compressed with gzip or zstd; - is standard input
    #[arg(value_name = "FILE", conflicts_with_all = ["fen", "moves", "searchmoves"])]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub encoding: EncodingFlag,
    #[command(flatten)]
    pub position: StartingPosition,
    /// Moves to play first, in SAN or UCI notation, such as "1. e4 c5"
    #[arg(long, num_args = 1..)]
    pub moves: Vec<String>,
    /// Search only these moves
    #[arg(long, value_name = "MOVES", num_args = 1..)]
    pub searchmoves: Vec<String>,
    /// Analyse the games' variations too
    #[arg(long, requires = "files")]
    variations: bool,
    /// Add a report on this player's accuracy and mistakes, by phase, opening, colour and time left
    #[arg(long, value_name = "NAME", requires = "files")]
    player: Option<String>,
    /// Turn mistakes that have one clearly best move into puzzles; as PGN, write only the puzzles
    #[arg(long, requires = "files")]
    exercises: bool,
    #[command(flatten)]
    pub limits: LimitFlags,
    /// Lines for each position [default: 1]
    #[arg(long, value_name = "LINES")]
    pub multipv: Option<u32>,
    #[command(flatten)]
    pub output: OutputFlags,
    /// Keep finished work in this file, so that the same command goes on where it stopped
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Take only every Nth game or position, from the Ith on
    #[arg(long, value_name = "I/N", default_value = "1/1", requires = "files", hide_default_value = true)]
    pub shard: Shard,
    #[command(flatten)]
    pub engine: EngineFlags,
}

impl Arguments {
    pub fn limits(&self, default_depth: u32) -> Limits {
        self.limits.given().unwrap_or(Limits::depth(default_depth))
    }

    /// Whoever sets a limit or asks for more lines wants that for every position.
    pub fn schedule(&self) -> Schedule {
        let wants_lines = self.multipv > Some(1) || self.engine.options.sets("MultiPV");
        if self.limits.given().is_some() || wants_lines { Schedule::Even } else { Schedule::WhereInDoubt }
    }

    pub fn review(&self) -> Options {
        Options { variations: self.variations, exercises: self.exercises, player: self.player.clone() }
    }

    /// A checksum of the settings that results depend on.
    pub fn settings_checksum(&self, engine: &Engine) -> u32 {
        crc32fast::hash(format!("{} {}", self.settings(&[]), engine.options_checksum()).as_bytes())
    }

    /// The same settings in words. Older checkpoints are compared by this text, so its form must not change.
    pub fn settings(&self, options: &[String]) -> String {
        let flags = [
            ("depth", self.limits.depth.map(|depth| depth.to_string())),
            ("nodes", self.limits.nodes.map(|nodes| nodes.to_string())),
            ("time", self.limits.time.map(|time| time.as_secs_f64().to_string())),
            ("multipv", self.multipv.map(|lines| lines.to_string())),
            ("player", self.player.clone().filter(|_| self.exercises)),
            ("shard", Some(format!("{}/{}", self.shard.index, self.shard.count))),
        ];
        let options = options.iter().map(|setting| ("option", Some(setting.clone())));
        let given =
            flags.into_iter().chain(options).filter_map(|(flag, value)| Some(format!("--{flag} {}", value?)));
        let switches = [("--variations", self.variations), ("--exercises", self.exercises)];
        given
            .chain(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.into()))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[derive(Clone, Copy)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub fn is_whole(self) -> bool {
        self.count == 1
    }

    pub fn has(self, number: u64) -> bool {
        (number - 1) % self.count == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse_shard(text).map(|(index, count)| Self { index, count })
    }
}
