//! Adding lines that were found elsewhere. Their scores only guide the choice of what to search.

use super::node::NodePosition;
use super::{Tree, TreeError, value};
use crate::chess::{Game, Move, Position};
use crate::eval::score::Score;

pub struct ImportedLine {
    pub start: Position,
    /// Legal from `start` on. There may be none.
    pub moves: Vec<Move>,
    /// The score is for the side to move in `start`. It is given to the first move's position, or else to `start`.
    pub score: Option<Score>,
}

impl Tree {
    /// Adds all of the lines or none. A tree without a root gets `root`, or else the start of the first line.
    #[doc(hidden)]
    pub fn import(&mut self, root: Option<&Game>, lines: &[ImportedLine]) -> Result<(), TreeError> {
        self.write(|graph| {
            let first = lines.first().map(|line| Game::new(line.start.clone()));
            root.or(first.as_ref()).map(|root| graph.offer_root(root)).transpose()?;
            for line in lines {
                let start = graph.locate(&line.start)?.unwrap_or_else(|| NodePosition::of(&line.start));
                graph.add_origin(&start)?;
                graph.link_line(&start, &line.moves)?;
                let score = line.score.map(value::from_public);
                let (scored, score) = match line.moves.first() {
                    Some(&mv) => (start.after(mv)?, score.map(value::for_child)),
                    None => (start, score),
                };
                if graph.find(scored.key())?.is_some_and(|node| !node.counts()) {
                    graph.store.add_pending(&scored, score)?;
                }
            }
            Ok(())
        })
    }
}
