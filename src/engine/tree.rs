//! The engine as the analysis tree's searcher.

use std::thread;
use std::time::Duration;

use crossbeam::channel::{self, RecvTimeoutError};

use super::{Engine, Event};
use crate::chess::Game;
use crate::cluster::{Link, Purpose};
use crate::eval::wdl::WdlModel;
use crate::search::{Control, EvaluationId, KnownResults, Limits, Parameters, Request, Resources};
use crate::smp::Running;
use crate::tablebase::Tablebase;
use crate::tree::{Growth, GrowthProgress, Searcher, Tree, TreeError};

/// A kill loses no more of the transposition table than this.
const CACHE_INTERVAL: Duration = Duration::from_mins(10);
/// Saving and loading a megabyte of the table takes about as long as searching this many nodes.
const NODES_PER_CACHED_MEGABYTE: u64 = 2000;

impl Engine {
    /// Grows a tree from the game's position until a limit is reached, `control` says stop, or nothing is left
    /// to search. Each search uses all of the engine's threads. `on_progress` is called whenever an iteration is
    /// safely in the file, and about once a second in between.
    ///
    /// The searches use the engine's evaluation and tablebases, but no book, contempt or limit on strength. The
    /// transposition table is saved beside the tree, and an engine whose table is empty loads it again.
    pub fn grow_tree(
        &mut self,
        tree: &mut Tree,
        game: &Game,
        growth: &Growth,
        control: &Control,
        mut on_progress: impl FnMut(&GrowthProgress),
    ) -> Result<GrowthProgress, TreeError> {
        let (cache, mut request) = (tree.cache_path(), self.request_for_tree(any_search()));
        let evaluation = self.evaluation_id_of(&request);
        if growth.nodes != Some(0) {
            self.load_cache_of(tree, evaluation);
            self.store.prepare_table(&mut self.pool, &mut request, evaluation);
        }
        let save = self.store.cache_saver(&self.pool);
        let mut progress = thread::scope(|scope| {
            let (_growing, ended) = channel::bounded::<()>(0);
            let (save, cache) = (&save, &cache);
            scope.spawn(move || {
                while ended.recv_timeout(CACHE_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    // The last save reports a failure that lasts.
                    let _ = save(cache);
                }
            });
            tree.grow(self, game, growth, control, &mut on_progress)
        })?;
        let least_nodes = NODES_PER_CACHED_MEGABYTE * self.pool.table().megabytes() as u64;
        if progress.nodes > 0 && progress.nodes.max(progress.root_nodes) >= least_nodes {
            progress.cache_failure = save(&cache).err().map(|error| error.to_string());
        }
        Ok(progress)
    }

    /// A file beside a tree that has never been searched is that of a deleted one, and would change what the same commands give.
    pub(super) fn load_cache_of(&mut self, tree: &mut Tree, evaluation: EvaluationId) {
        if matches!(tree.evaluation(), Ok(Some(_))) {
            self.store.load_cache(&mut self.pool, &tree.cache_path(), evaluation);
        }
    }

    /// A warning if this engine's searches would outdate the tree's scores, as they do if `EvalFile` is forgotten.
    pub(crate) fn warn_of_other_evaluation(&self, tree: &mut Tree) -> Option<Event> {
        let warning = "the tree was last grown with another evaluation, so its scores will be searched again";
        self.evaluates_differently(tree).then(|| Event::Warning(warning.into()))
    }

    /// Whether the tree was last grown with another evaluation than this engine's.
    pub(crate) fn evaluates_differently(&self, tree: &mut Tree) -> bool {
        matches!(tree.evaluation(), Ok(Some(used)) if self.neutral_evaluation_id().midpoint_behind(used).is_none())
    }

    pub(super) fn request_for_tree(&self, parameters: Parameters) -> Request {
        let resources = Resources {
            evaluation: self.neutral_evaluation(),
            tablebase: self.tablebases.tablebase().map(Tablebase::for_proofs),
            unsalted_stamp: self.store.unsalted_stamp(),
            ..Resources::default()
        };
        Request { parameters, resources }
    }
}

fn any_search() -> Parameters {
    Parameters::new(Game::default(), Limits::default())
}

/// These searches share the transposition table, but bypass the kept lines: the tree takes their place.
impl Searcher for Engine {
    fn neutral_evaluation_id(&self) -> EvaluationId {
        self.request_for_tree(any_search()).evaluation_id()
    }

    fn wdl_model(&self) -> WdlModel {
        Engine::wdl_model(self)
    }

    fn threads(&self) -> u64 {
        (self.pool.threads() * self.link.as_ref().map_or(1, Link::ranks)) as u64
    }

    fn start(&mut self, parameters: Parameters, known: KnownResults, control: &Control) -> Running {
        let mut request = self.request_for_tree(parameters);
        (request.resources.known, request.resources.control) = (known, control.clone());
        self.start_on_all_ranks(request, Purpose::Tree)
    }
}
