//! The commands that move the board, and those that change its games.

use anyhow::{Context, Result};

use super::Hub;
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

    pub(super) fn go_to(&mut self, fen: &str, moves: &[String]) -> Result<()> {
        let start = data::parse_position(fen)?;
        let (line, current) = (data::parse_line(&start, moves)?, self.games.current());
        if *current.start() != start || current.find(&line).is_none() {
            self.check_no_play()?;
        }
        // A bookmark must not add a variation to a game that has nothing to do with it.
        self.games.go_to(LiveGame::checked(start)?, &line, |_| false)
    }

    pub fn load(&mut self, Loaded { games, warnings }: Loaded) -> Result<()> {
        self.check_no_play()?;
        self.games.add(games);
        self.turn_to_page();
        let others = warnings.len().saturating_sub(MAX_WARNINGS);
        let summary = (others > 0).then(|| format!("and {others} more warnings"));
        warnings.into_iter().take(MAX_WARNINGS).chain(summary).for_each(|text| self.notices.add(text, true));
        self.refresh();
        Ok(())
    }
}
