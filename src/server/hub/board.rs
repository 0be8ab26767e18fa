//! The commands that move the board, and those that change its games.

use anyhow::{Context, Result};

use super::Hub;
use crate::chess::{Game, Position, Variant};
use crate::server::data;
use crate::server::games::{LiveGame, Loaded, Place};

/// A faulty file must not flood the page.
const MAX_WARNINGS: usize = 3;

impl Hub {
    /// The game that a page's command is about. While one is being played, no other may be touched.
    fn game_mut(&mut self, id: u64) -> Result<&mut LiveGame> {
        if id != self.games.current().id {
            self.check_no_play()?;
        }
        self.games.get_mut(id).context("that game is gone")
    }

    pub(super) fn make_moves(&mut self, (id, node): Place, moves: &[String]) -> Result<()> {
        if self.is_playing() {
            return self.play_human_move((id, node), moves);
        }
        let game = self.game_mut(id)?;
        game.play(node, &data::parse_line(game.position_at(node)?, moves)?)?;
        game.is_edited = true;
        self.open(id)
    }

    pub(super) fn visit(&mut self, (id, node): Place) -> Result<()> {
        self.game_mut(id)?.visit(node)?;
        self.open(id)
    }

    pub(super) fn edit(&mut self, id: u64, change: impl FnOnce(&mut LiveGame) -> Result<()>) -> Result<()> {
        self.check_no_play()?;
        let game = self.game_mut(id)?;
        change(game).map(|()| game.is_edited = true)
    }

    pub(super) fn open(&mut self, id: u64) -> Result<()> {
        self.game_mut(id)?;
        self.games.open(id).map(drop)
    }

    /// An empty `fen` is the usual start.
    pub(super) fn go_to(&mut self, fen: &str, moves: &[String]) -> Result<()> {
        let start =
            if fen.is_empty() { Position::default() } else { Position::from_fen(fen, Variant::Chess960)?.0 };
        let (line, current) = (data::parse_line(&start, moves)?, self.games.current());
        if *current.start() != start || current.find(&line).is_none() {
            self.check_no_play()?;
        }
        // A bookmark must not add a variation to a game that was loaded or played.
        self.games.go_to(LiveGame::new(start), &line, |game| game.tags.is_empty())
    }

    pub fn load(&mut self, Loaded { games, warnings }: Loaded) -> Result<()> {
        self.check_no_play()?;
        self.games.add(games);
        let others = warnings.len().saturating_sub(MAX_WARNINGS);
        let summary = (others > 0).then(|| format!("and {others} more warnings"));
        warnings.into_iter().take(MAX_WARNINGS).chain(summary).for_each(|text| self.notices.add(text, true));
        self.refresh();
        Ok(())
    }

    /// The board's game after some more moves, for the tree.
    pub fn game_after(&mut self, path: &[String]) -> Result<Game> {
        self.check_no_play()?;
        let mut game = self.games.current().game();
        path.iter().try_for_each(|text| game.play_uci(text))?;
        Ok(game)
    }
}

/// Whether `game` has passed through the position of `root`.
pub fn leads_to(root: &Game, game: &Game) -> bool {
    let mut earlier = crate::review::wording::with_positions(game.start(), game.moves());
    game.position() == root.position() || earlier.any(|(position, _)| position == *root.position())
}
