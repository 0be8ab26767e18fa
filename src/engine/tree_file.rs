//! The option `TreeFile`: ordinary searches read an analysis tree and add to it.

use std::time::Duration;

use super::source::Source;
use super::{Engine, Event, OptionError};
use crate::chess::{Move, Variant};
use crate::search::{Control, EvaluationId, Iteration, Job, Request};
use crate::tree::{Recording, Searcher, Tree, TreeError};

/// A GUI cannot wait for the merge or the import of another process.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

pub struct TreeFile {
    tree: Tree,
    /// Whether a search has had the chance to load the transposition table that is saved beside the tree.
    has_met_cache: bool,
}

/// The tree's part in one search.
pub struct TreeSource {
    pub file: TreeFile,
    recording: Option<Recording>,
    /// The stamp of the search's scores, if they can be compared with the tree's.
    evaluation: Option<u32>,
}

impl Engine {
    pub(super) fn set_tree_file(&mut self, path: &str) -> Result<Vec<Event>, OptionError> {
        let tree = (!path.is_empty()).then(|| Tree::open_or_create(path)).transpose()?;
        self.tree = tree.map(|mut tree| {
            tree.limit_waiting(LOCK_TIMEOUT, &Control::new());
            TreeFile { tree, has_met_cache: false }
        });
        Ok(Vec::new())
    }

    /// Borrows the tree for a search. The moves that the tree excludes are taken out of `request`.
    pub(super) fn open_tree_source(
        &mut self,
        request: &mut Request,
        on_event: &mut dyn FnMut(Event),
    ) -> Option<TreeSource> {
        let policy = request.parameters.policy();
        let mut file = self.tree.take_if(|_| policy.gets_help)?;
        let (tree, game) = (&mut file.tree, request.parameters.game.clone());
        let shares_estimates = self.scores_like(tree, request);
        if !shares_estimates {
            on_event(Event::Notice(
                "The options score differently from the tree, so only mates are shared".into(),
            ));
        } else if !policy.is_play {
            self.warn_of_other_evaluation(tree).into_iter().for_each(&mut *on_event);
            if !std::mem::replace(&mut file.has_met_cache, true) {
                let evaluation = self.evaluation_id_of(request);
                self.store.load_cache(&mut self.pool, &tree.cache_path(), evaluation);
            }
        }
        let excluded = tree.excluded_moves(&game).unwrap_or_default();
        leave_out(&excluded, request, self.settings.variant).into_iter().for_each(&mut *on_event);
        // After a repetition, a score may rest on a draw that no other path to the position offers.
        if game.has_repeated() && !policy.is_play {
            on_event(Event::Notice(
                "The game has repeated a position, so only mates go into the tree".into(),
            ));
        }
        let tablebase = request.resources.tablebase.as_ref();
        let may_overstate =
            tablebase.is_some_and(|tablebase| tablebase.may_overstate(&game, &request.root_moves()));
        let writes_estimates =
            shares_estimates && policy.deepens_analysis && !game.has_repeated() && !may_overstate;
        let searcher = shares_estimates.then_some(&*self as &dyn Searcher);
        let recording = (!policy.is_play).then(|| tree.start_recording(&game, searcher, writes_estimates));
        let recording = recording.and_then(|started| started.map_err(|error| on_event(warning(&error))).ok());
        Some(TreeSource {
            file,
            recording,
            evaluation: shares_estimates.then(|| request.evaluation_id().tree_stamp()),
        })
    }

    /// The default settings always qualify, so that a tree moves on to the network of a new release.
    fn scores_like(&self, tree: &mut Tree, request: &Request) -> bool {
        let (own, default) = (request.evaluation_id(), EvaluationId::built_in());
        let follows_rules = self.tablebases.fifty_move_rule || request.resources.tablebase.is_none();
        let suits_tree = own == default || (tree.evaluation().is_ok() && !self.evaluates_differently(tree));
        follows_rules && suits_tree && own == self.neutral_evaluation_id()
    }
}

impl TreeSource {
    /// After a failure it returns a warning, and records no more.
    fn write(
        &mut self,
        write: impl FnOnce(&mut Tree, &mut Recording) -> Result<(), TreeError>,
    ) -> Vec<Event> {
        let failure =
            self.recording.as_mut().and_then(|recording| write(&mut self.file.tree, recording).err());
        self.recording.take_if(|_| failure.is_some());
        failure.iter().map(warning).collect()
    }
}

impl Source for TreeSource {
    fn load(&mut self, request: &mut Request) -> Vec<Event> {
        let evaluation = self.evaluation.filter(|_| request.parameters.policy().reads_estimates);
        self.file.tree.inform(request, evaluation).err().iter().map(warning).collect()
    }

    fn record(&mut self, job: &Job, iteration: &Iteration, nodes: u64) -> Vec<Event> {
        self.write(|tree, recording| tree.record(recording, job, iteration, nodes))
    }

    fn finish(&mut self, job: &Job, result: &Iteration) -> Vec<Event> {
        self.write(|tree, recording| tree.finish_recording(recording, job, result))
    }
}

fn warning(error: &TreeError) -> Event {
    Event::Warning(format!("this search goes on without the tree: {error}"))
}

/// `searchmoves` overrules the tree's exclusions.
fn leave_out(excluded: &[Move], request: &mut Request, variant: Variant) -> Option<Event> {
    if excluded.is_empty() || !request.parameters.limits.search_moves.is_empty() {
        return None;
    }
    request.parameters.limits.search_moves = request.parameters.game.position().legal_moves();
    request.parameters.limits.search_moves.retain(|mv| !excluded.contains(mv));
    let names: Vec<_> = excluded.iter().map(|mv| mv.to_uci(variant)).collect();
    Some(Event::Notice(format!("The tree excludes {}", names.join(" "))))
}
