//! The option `TreeFile`: ordinary searches read an analysis tree and add to it.

use std::path::Path;
use std::time::{Duration, Instant};

use super::source::Source;
use super::{Engine, Event, OptionError};
use crate::chess::{Move, Variant};
use crate::search::{Control, EvaluationId, Iteration, Job, Request};
use crate::tree::{Recording, Searcher, Tree, TreeError};

/// A GUI cannot wait for the merge or the import of another process.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);
/// Each attempt holds back the lines and the answer to `stop`, so a locked file is left alone for this long.
const LOCK_PAUSE: Duration = Duration::from_secs(5);

pub struct TreeFile {
    tree: Tree,
    /// Whether a search has had the chance to load the transposition table that is saved beside the tree.
    has_met_cache: bool,
}

/// The tree's part in one search.
pub struct TreeSource {
    pub file: TreeFile,
    recording: Option<Recording>,
    /// The latest iteration and its nodes, for as long as another process keeps it out of the file.
    unwritten: Option<(Iteration, u64)>,
    /// When to try a locked file again. `None` until it has been locked.
    next_attempt: Option<Instant>,
    /// The stamp of the search's scores, if they can be compared with the tree's.
    evaluation: Option<u32>,
}

impl Engine {
    pub(crate) fn set_tree_file(&mut self, path: &Path) -> Result<Vec<Event>, OptionError> {
        let tree = (!path.as_os_str().is_empty())
            .then(|| Tree::open_or_create(path))
            .transpose()
            .map_err(OptionError::TreeFile)?;
        self.tree = tree.map(|mut tree| {
            tree.limit_waiting(LOCK_TIMEOUT, &Control::new());
            TreeFile { tree, has_met_cache: false }
        });
        Ok(Vec::new())
    }

    /// Makes searches take no notice of the exclusions beyond their roots, as those of growth do. They can then all be
    /// written to the tree, whose minimax obeys for them.
    pub(crate) fn leave_later_exclusions_to_tree(&mut self) {
        self.settings.leaves_later_exclusions = true;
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
                self.load_cache_of(tree, evaluation);
            }
        }
        let evaluation = shares_estimates.then(|| request.evaluation_id());
        let (excluded, mut later) = tree.exclusions(&game).unwrap_or_default();
        leave_out(&excluded, request, self.settings.variant).into_iter().for_each(&mut *on_event);
        if self.settings.leaves_later_exclusions && !std::mem::take(&mut later).is_empty() {
            on_event(Event::Notice(
                "The tree excludes a move further on. Its own scores leave that out, but these lines may not"
                    .into(),
            ));
        }
        // The results would outlast a release, and a mate among them would pass for a proof.
        let writes = !policy.is_play && later.is_empty();
        if !later.is_empty() {
            on_event(Event::Notice(
                "The tree excludes a move further on, so this search does not go into it".into(),
            ));
        }
        request.parameters.later_exclusions = later;
        // After a repetition, a score may rest on a draw that no other path to the position offers.
        if game.has_repeated() && writes {
            on_event(Event::Notice(
                "The game has repeated a position, so only mates go into the tree".into(),
            ));
        }
        let writes_estimates = shares_estimates && policy.deepens_analysis && !game.has_repeated();
        let adopted = evaluation.map(|evaluation| (evaluation, self.wdl_model()));
        let recording = writes.then(|| Recording::for_tree_file(&game, adopted, writes_estimates));
        let evaluation = evaluation.map(EvaluationId::tree_stamp);
        Some(TreeSource { file, recording, unwritten: None, next_attempt: None, evaluation })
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
    /// Writes what is still unwritten, and then any `result`. A locked file is tried again, but any other failure ends the
    /// recording.
    fn write(&mut self, job: Option<&Job>, result: Option<&Iteration>) -> Vec<Event> {
        let Some(recording) = &mut self.recording else { return Vec::new() };
        let Err(error) = self.file.tree.record(recording, job, self.unwritten.as_ref(), result) else {
            self.unwritten = None;
            return Vec::new();
        };
        if error.is_lock() && result.is_none() {
            let is_first = self.next_attempt.replace(Instant::now() + LOCK_PAUSE).is_none();
            return Vec::from_iter(
                is_first.then(|| Event::Warning(format!("the search is written later: {error}"))),
            );
        }
        self.recording = None;
        vec![warning(&error)]
    }
}

impl Source for TreeSource {
    fn load(&mut self, request: &mut Request) -> Vec<Event> {
        // The position is linked first, so that it inherits the line that leads to it.
        let mut events = self.write(None, None);
        let evaluation = self.evaluation.filter(|_| request.parameters.policy().reads_estimates);
        match self.file.tree.inform(request, evaluation) {
            Ok(depth) => self.recording.iter_mut().for_each(|recording| recording.told_depth = depth),
            Err(error) => events.push(warning(&error)),
        }
        events
    }

    fn record(&mut self, job: &Job, iteration: &Iteration, nodes: u64) -> Vec<Event> {
        self.unwritten = Some((iteration.clone(), nodes));
        self.tick(job)
    }

    fn finish(&mut self, job: &Job, result: &Iteration) -> Vec<Event> {
        self.write(Some(job), Some(result))
    }

    fn tick(&mut self, job: &Job) -> Vec<Event> {
        let is_due = self.unwritten.is_some() && self.next_attempt.is_none_or(|due| Instant::now() >= due);
        if is_due { self.write(Some(job), None) } else { Vec::new() }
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
