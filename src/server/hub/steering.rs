//! The commands that need the tree.

use anyhow::{Context, Result, ensure};

use super::{Hub, Outcome, Task};
use crate::chess::Game;
use crate::review::wording::with_positions;
use crate::server::command::SteeringKind;
use crate::server::data;
use crate::server::mailbox::Mailbox;
use crate::server::tree_reader::TreeReader;

impl Hub {
    fn tree(&self) -> Result<Mailbox<TreeReader>> {
        self.check_no_play()?;
        self.tree.clone().context("there is no tree; start the server with --tree")
    }

    pub(super) fn grow(&mut self) -> Result<()> {
        let (tree, root) = (self.tree()?, self.games.current().game());
        self.set_task(Task::Grow(root.clone().into()))?;
        // The first search has made its position the root, but the page starts that search unasked.
        if std::mem::take(&mut self.has_chance_root) {
            // The growth reports a tree that cannot be written.
            tree.send(move |tree| _ = tree.steer(&root, SteeringKind::Root, &[]));
        }
        Ok(())
    }

    /// `fen` is the position that the page showed, and `path` leads on from there to where the order holds.
    pub(super) fn steer(
        &self,
        order: SteeringKind,
        fen: &str,
        path: &[String],
        moves: Vec<String>,
    ) -> Result<Outcome> {
        let (tree, mut game) = (self.tree()?, self.games.current().game());
        ensure!(game.position().to_string() == fen, "the board has moved on, so that order is not given");
        path.iter().try_for_each(|text| game.play_uci(text))?;
        Ok(Outcome::Steer { tree, game, order, moves })
    }

    pub(super) fn changes(&self, since: f64, fen: &str, moves: &[String]) -> Result<Outcome> {
        Ok(Outcome::Changes { tree: self.tree()?, game: data::parse_game(fen, moves)?, since })
    }

    /// Growth reads new orders from the file, but a search reads them only when it starts. Only growth tries a line or
    /// looks for a threat.
    pub fn heed_steering(&mut self, order: SteeringKind) {
        let is_grown = matches!(&self.task, Task::Grow(root) if leads_to(root, &self.games.current().game()));
        match order {
            SteeringKind::Root => self.has_chance_root = false,
            SteeringKind::Try | SteeringKind::Threat if !is_grown || self.driver.is_some() => _ = self.grow(),
            _ => self.outdate_search(),
        }
        self.refresh();
    }
}

/// Whether `game` has passed through the position of `root`.
fn leads_to(root: &Game, game: &Game) -> bool {
    let mut earlier = with_positions(game.start(), game.moves());
    game.position() == root.position() || earlier.any(|(position, _)| position == *root.position())
}
