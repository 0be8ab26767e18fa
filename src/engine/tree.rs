//! The engine as the analysis tree's searcher.

use std::time::{Duration, Instant};

use super::{Engine, Event};
use crate::chess::Game;
use crate::cluster::{Link, Purpose};
use crate::eval::wdl::WdlModel;
use crate::search::{Control, Limits, Parameters, Request, Resources};
use crate::smp::Update;
use crate::tablebase::Tablebase;
use crate::tree::{Found, Growth, GrowthProgress, Searcher, Tree, TreeError};

/// How often a search for the tree asks whether to go on.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

impl Engine {
    /// Grows a tree from the game's position until a limit is reached, `control` says stop, or nothing is left
    /// to search. Each search uses all of the engine's threads, and is in the file when `on_progress` is called.
    ///
    /// The searches use the engine's evaluation and tablebases, but no book, contempt or limit on strength.
    pub fn grow_tree(
        &mut self,
        tree: &mut Tree,
        game: &Game,
        growth: &Growth,
        control: &Control,
        mut on_progress: impl FnMut(&GrowthProgress),
    ) -> Result<GrowthProgress, TreeError> {
        tree.grow(self, game, growth, control, &mut on_progress)
    }

    /// A warning if this engine's searches would outdate the tree's scores, as they do if `EvalFile` is forgotten.
    pub(crate) fn warn_of_other_evaluation(&self, tree: &mut Tree) -> Option<Event> {
        let warning = "the tree was last grown with another evaluation, so its scores will be searched again";
        self.evaluates_differently(tree).then(|| Event::Warning(warning.into()))
    }

    /// Whether the tree was last grown with another evaluation than this engine's.
    pub(crate) fn evaluates_differently(&self, tree: &mut Tree) -> bool {
        matches!(tree.evaluation(), Ok(Some(used)) if self.wdl_model().midpoint_behind(self.evaluation_id(), used).is_none())
    }

    pub(super) fn request_for_tree(&self, parameters: Parameters) -> Request {
        let resources = Resources {
            evaluation: self.neutral_evaluation(),
            tablebase: self.tablebases.tablebase().map(Tablebase::for_proofs),
            unsalted_signature: self.store.unsalted_signature(),
            ..Resources::default()
        };
        Request { parameters, resources }
    }
}

/// Identifies the scores that a search would put into a tree.
pub(super) fn evaluation_id(request: &Request) -> u32 {
    request.resources.evaluation.wdl_model().signature_of_scores(request.signature())
}

/// These searches share the transposition table, but bypass the kept lines: the tree takes their place.
impl Searcher for Engine {
    fn evaluation_id(&self) -> u32 {
        evaluation_id(&self.request_for_tree(Parameters::new(Game::default(), Limits::default())))
    }

    fn wdl_model(&self) -> WdlModel {
        Engine::wdl_model(self)
    }

    fn threads(&self) -> u64 {
        (self.pool.threads() * self.link.as_ref().map_or(1, Link::ranks)) as u64
    }

    fn search_position(&mut self, parameters: Parameters, go_on: &mut dyn FnMut(u64) -> bool) -> Found {
        let mut running = self.start_on_all_ranks(self.request_for_tree(parameters), Purpose::Tree);
        loop {
            if let Update::Finished(result) = running.next_update(Instant::now() + POLL_INTERVAL) {
                let (nodes, is_solved) = (running.job.nodes(), running.job.is_root_solved());
                return Found::new(result.best(), self.wdl_model(), result.depth, nodes, is_solved);
            } else if !go_on(running.job.nodes()) {
                running.job.progress.finish();
            }
        }
    }
}
