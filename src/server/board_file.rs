//! `FILE-board` beside the tree, from which a restart takes the games, the place and what the engine was doing.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::mailbox::Actor;
use crate::platform::{self, Lock};
use crate::tree::Tree;

const SUFFIX: &str = "-board";
pub const VERSION: u32 = 1;

/// The file is this as JSON. Moves are in UCI notation.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedBoard {
    pub version: u32,
    pub games: Vec<SavedGame>,
    /// The index of the game on the board.
    pub current: usize,
    pub lines: usize,
    /// The moves to which the search is restricted.
    pub only: Vec<String>,
    pub task: SavedTask,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedGame {
    pub pgn: String,
    /// The moves to the node at which it was left.
    pub line: Vec<String>,
    pub is_edited: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SavedTask {
    Analyse,
    Pause,
    Grow { fen: String, moves: Vec<String> },
}

pub struct BoardFile {
    path: PathBuf,
    /// What the file holds.
    pub saved: Option<SavedBoard>,
    _lock: Lock,
}

impl Actor for BoardFile {}

impl BoardFile {
    /// A file that cannot be read is left as it is, and so is one that another server has.
    pub fn open(tree: &Tree) -> Result<Self> {
        let path = tree.path_beside(SUFFIX);
        let open = || {
            let lock = Lock::take(&path)?;
            let saved = match platform::open_regular(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
                file => Some(parse(file?)?),
            };
            anyhow::Ok(Self { path: path.clone(), saved, _lock: lock })
        };
        open().with_context(|| path.display().to_string())
    }

    pub fn save(&mut self, board: SavedBoard) -> io::Result<()> {
        if self.saved.as_ref() != Some(&board) {
            let text = serde_json::to_vec_pretty(&board)?;
            platform::replace_file(&self.path, |file| file.write_all(&text))
                .map_err(platform::not_written(&self.path))?;
            self.saved = Some(board);
        }
        Ok(())
    }
}

fn parse(file: std::fs::File) -> Result<SavedBoard> {
    let board: serde_json::Value = serde_json::from_reader(io::BufReader::new(file))?;
    platform::check_version(board["version"].as_u64().context("it has no version")?, VERSION)?;
    Ok(serde_json::from_value(board)?)
}
