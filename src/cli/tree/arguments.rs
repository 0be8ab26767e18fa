//! The arguments that the verbs of `rookery tree` share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use crate::chess::{Game, Position, Variant};
use crate::cli::terminal;
use crate::notation;
use crate::tree::Tree;

pub const DEFAULT_HASH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// A tree, and a position in it.
#[derive(Args)]
pub struct Location {
    /// The tree
    pub file: PathBuf,
    /// The position [default: the tree's root]
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, in SAN or UCI notation, such as "1. e4 c5"
    #[arg(long, num_args = 1..)]
    moves: Vec<String>,
    /// Read KQkq in --fen by the rules of Chess960, and write castling as the king taking its rook
    #[arg(long)]
    chess960: bool,
}

impl Location {
    pub fn variant(&self) -> Variant {
        if self.chess960 { Variant::Chess960 } else { Variant::Standard }
    }

    pub fn names_a_position(&self) -> bool {
        self.fen.is_some() || !self.moves.is_empty()
    }

    /// Opens a tree that exists.
    pub fn open(&self) -> Result<(Tree, Game)> {
        let mut tree = Tree::open(&self.file)?;
        let game = self.game_from(tree.root()?)?;
        Ok((tree, game))
    }

    pub fn exists(&self) -> bool {
        self.file.metadata().is_ok_and(|file| file.len() > 0)
    }

    /// The game, for a tree that may not exist yet. It is not created.
    pub fn game(&self) -> Result<Game> {
        if self.exists() { Ok(self.open()?.1) } else { self.game_from(None) }
    }

    fn game_from(&self, root: Option<Game>) -> Result<Game> {
        // The command that created a tree can be repeated. Its moves have led to the root, and do not go on from there.
        let moves = self.moves.join(" ");
        if let Some(root) = root.as_ref().filter(|root| self.fen.is_none() && !root.moves().is_empty())
            && notation::parse_moves(root.position(), &moves).is_err()
            && notation::parse_moves(root.start(), &moves).is_ok_and(|moves| moves.starts_with(root.moves()))
        {
            return self.game_from(Some(Game::new(root.start().clone())));
        }
        let mut game = root.unwrap_or_default();
        if let Some(fen) = &self.fen {
            let (position, repairs) = Position::from_fen(fen, self.variant()).context("--fen")?;
            repairs.into_iter().for_each(terminal::warn);
            game = Game::new(position);
        }
        for mv in notation::parse_moves(game.position(), &moves).context("--moves")? {
            game.play(mv)?;
        }
        Ok(game)
    }
}
