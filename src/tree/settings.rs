//! What the file says of the tree as a whole: its root, and the evaluation in use.

use super::error::Result;
use super::graph::{Graph, Path};
use super::node::{Key, NodePosition};
use super::search::{Search, now};
use crate::chess::{Game, Variant};
use crate::eval::wdl::WdlModel;
use crate::search::EvaluationId;

impl Graph {
    pub fn root(&self) -> Result<Option<Game>> {
        let Some(fen) = self.store.setting::<String>("root_fen")? else { return Ok(None) };
        let mut game = Game::new(NodePosition::from_stored_fen(&fen)?.position);
        let moves = self.store.setting::<String>("root_moves")?.unwrap_or_default();
        moves.split_whitespace().try_for_each(|mv| game.play_uci(mv))?;
        Ok(Some(game))
    }

    /// The path from the tree's root. Empty if there is none.
    pub fn path_from_root(&self, key: Key) -> Result<Path> {
        let root = self.root()?.map(|root| NodePosition::of(root.position()).key());
        Ok(root.map(|root| self.path_between(root, key)).transpose()?.flatten().unwrap_or_default())
    }

    pub fn set_root(&mut self, game: &Game) -> Result<()> {
        self.add_game(game)?;
        let moves: Vec<_> = game.moves().iter().map(|mv| mv.to_uci(Variant::Chess960)).collect();
        self.store.set_setting("root_fen", Some(game.start().to_string()))?;
        self.store.set_setting("root_moves", Some(moves.join(" ")))
    }

    /// The first position that a tree is given becomes its root.
    pub fn offer_root(&mut self, game: &Game) -> Result<()> {
        if self.store.setting::<String>("root_fen")?.is_none() { self.set_root(game) } else { Ok(()) }
    }

    /// The time for a new search. The file keeps the latest time, so that searches stay in order if the clock is coarse or
    /// is set back.
    pub fn next_time(&self) -> Result<i64> {
        let latest: i64 = self.store.setting("latest_time")?.unwrap_or(0);
        let time = now().max(latest.saturating_add(1));
        self.store.set_setting("latest_time", Some(time)).map(|()| time)
    }

    /// The stamp of the evaluation that was last used on the tree. Scores of any other are outdated.
    pub fn evaluation(&self) -> Result<Option<u32>> {
        Ok(self.store.setting::<i32>("evaluation")?.map(i32::cast_unsigned))
    }

    /// Makes this evaluation the tree's. If only its WDL model is new, the old scores are converted and stay valid.
    pub fn adopt_evaluation(&mut self, id: EvaluationId, model: WdlModel) -> Result<()> {
        let own = id.tree_stamp();
        if let Some(used) = self.evaluation()?.filter(|&used| used != own)
            && let Some(midpoint) = id.midpoint_behind(used)
        {
            for key in self.store.all_keys()? {
                let searches = self.store.node(key)?.into_iter().flat_map(|node| node.searches);
                for old in searches.filter(|search| search.evaluation == used) {
                    let score = if old.is_proven { old.score } else { model.rescaled(old.score, midpoint) };
                    self.store.delete_search(key, &old)?;
                    self.store
                        .insert_search(key, &Search { score, evaluation: own, ..Search::clone(&old) })?;
                }
            }
            self.rebuild()?;
        }
        self.set_evaluation(own)
    }

    pub fn set_evaluation(&self, evaluation: u32) -> Result<()> {
        if self.evaluation()? == Some(evaluation) {
            return Ok(());
        }
        self.store.set_setting("evaluation", Some(evaluation.cast_signed()))
    }
}
