//! The option `TreeFile`: ordinary searches read an analysis tree and add to it.

use super::tree::evaluation_id;
use super::{Engine, Event, OptionError};
use crate::chess::{Game, Move, Variant};
use crate::eval::score;
use crate::eval::wdl::WdlModel;
use crate::search::{Bound, Iteration, Limits, Line, Request, params};
use crate::tree::{Found, Knowledge, KnownLine, Recording, Searcher, Tree, TreeError};

/// The tree contradicts a kept line if it scores that move this many centipawns differently, or another move
/// this many higher.
const TOLERANCE: i32 = 25;

/// The tree's part in one search.
pub struct TreeSession {
    tree: Tree,
    knowledge: Knowledge,
    recording: Option<Recording>,
    /// Whether the search's scores can be compared with the tree's.
    shares_estimates: bool,
    /// Whether estimates are worthless to the tree, so that only mates are recorded.
    records_only_mates: bool,
    root_moves: Vec<Move>,
    evaluation: u32,
    model: WdlModel,
    /// The lines that the search started from, or that were recorded last.
    latest: Option<Iteration>,
}

impl Engine {
    pub(super) fn set_tree_file(&mut self, path: &str) -> Result<Vec<Event>, OptionError> {
        let open =
            || Tree::open_or_create(path).and_then(|mut tree| tree.shorten_lock_timeout().map(|()| tree));
        self.tree = (!path.is_empty()).then(open).transpose()?;
        Ok(Vec::new())
    }

    /// Borrows the tree for a search. Weakened play neither reads nor writes it, and a game on the clock only
    /// reads it. The moves that the tree excludes are taken out of `request`.
    pub(super) fn open_tree_session(
        &mut self,
        request: &mut Request,
        on_event: &mut dyn FnMut(Event),
    ) -> Option<TreeSession> {
        let mut tree = self.tree.take_if(|_| !request.parameters.style.is_weakened)?;
        let writes = request.parameters.limits.clock.is_none();
        let shares_estimates = self.scores_like(&mut tree, request);
        if !shares_estimates {
            on_event(Event::Notice(
                "The options score differently from the tree, so only mates are shared".into(),
            ));
        } else if writes && let Some(warning) = self.warn_of_other_evaluation(&mut tree) {
            on_event(warning);
        }
        let searcher = shares_estimates.then_some(&mut *self as &mut dyn Searcher);
        let recording = writes.then(|| tree.start_recording(&request.parameters.game, searcher));
        let recording = recording.and_then(|started| started.map_err(|error| on_event(warning(&error))).ok());
        let mut knowledge = tree
            .knowledge(&request.parameters.game, self.wdl_model())
            .map_err(|error| on_event(warning(&error)))
            .unwrap_or_default();
        knowledge.root_lines.retain(|known| shares_estimates || score::is_mate(known.line.value));
        knowledge.later.retain(|(_, known)| shares_estimates || score::is_mate(known.line.value));
        leave_out(&knowledge.excluded, request, self.settings.variant).into_iter().for_each(&mut *on_event);
        // After a repetition, a score may rest on a draw that no other path to the position offers.
        let has_repeated = request.parameters.game.has_repeated();
        if has_repeated && writes {
            on_event(Event::Notice(
                "The game has repeated a position, so only mates go into the tree".into(),
            ));
        }
        let (root_moves, tablebase) = (request.root_moves(), request.resources.tablebase.as_ref());
        let may_overstate =
            tablebase.is_some_and(|tablebase| tablebase.may_overstate(&request.parameters.game, &root_moves));
        Some(TreeSession {
            tree,
            knowledge,
            recording,
            shares_estimates,
            records_only_mates: has_repeated
                || may_overstate
                || !shares_estimates
                || request.parameters.limits.mate.is_some(),
            root_moves,
            evaluation: evaluation_id(request),
            model: self.wdl_model(),
            latest: None,
        })
    }

    /// The default settings always qualify, so that a tree moves on to the network of a new release.
    fn scores_like(&self, tree: &mut Tree, request: &Request) -> bool {
        let (own, default) =
            (evaluation_id(request), evaluation_id(&Request::new(Game::default(), Limits::default())));
        let follows_rules = self.tablebases.fifty_move_rule || request.resources.tablebase.is_none();
        let suits_tree = own == default || (tree.evaluation().is_ok() && !self.evaluates_differently(tree));
        follows_rules && suits_tree && own == self.evaluation_id()
    }
}

impl TreeSession {
    /// Gives the search the tree's values, and the tree's lines to resume from.
    pub fn inform(&mut self, request: &mut Request) {
        let root = request.parameters.game.position().clone();
        let Knowledge { mut root_lines, later, .. } = std::mem::take(&mut self.knowledge);
        root_lines.retain(|known| self.root_moves.contains(&known.line.moves[0]));
        let after_first_move = root_lines.iter().filter_map(|KnownLine { line, depth }| {
            Some((
                root.after(line.moves[0]),
                KnownLine { line: line.without_first_move()?, depth: depth - 1 },
            ))
        });
        for (position, KnownLine { line, depth }) in later.into_iter().chain(after_first_move) {
            if score::is_mate(line.value) {
                request.resources.kept_positions.add_mate(position.key(), position.halfmove_clock(), &line);
            } else if request.parameters.limits.mate.is_none() {
                let iteration = Iteration { depth, lines: vec![line] };
                request.resources.kept_positions.add(position.key(), position.halfmove_clock(), &iteration);
            }
        }
        let limits = &request.parameters.limits;
        if self.shares_estimates && limits.clock.is_none() && limits.mate.is_none() {
            let kept =
                request.resources.kept_root.take().filter(|kept| !contradicts(&root_lines, kept, self.model));
            let own = leading_lines(&root_lines, request.parameters.multi_pv.min(self.root_moves.len()));
            request.resources.kept_root = kept.into_iter().chain(own).max_by_key(|iteration| iteration.depth);
        }
        self.latest = request.resources.kept_root.clone();
    }

    /// Records a finished iteration. After a failure it returns a warning, and records no more.
    pub fn record(&mut self, event: &Event) -> Option<Event> {
        let Event::Lines(report) = event else { return None };
        let iteration = &report.iteration;
        let is_mate = score::is_mate(iteration.best().value);
        // At depth 1 the search may not have begun.
        let is_finished = (iteration.depth > 1 || is_mate) && iteration.best().bound == Bound::Exact;
        let is_news = is_finished && self.latest.as_ref() != Some(iteration);
        let recording = self.recording.as_mut().filter(|_| is_news)?;
        // A block that was cut short mixes two depths, and its older scores may be capped for display.
        let only_mates = self.records_only_mates || (report.is_cut_short && report.lines.len() > 1);
        let wanted = iteration.lines.iter().take_while(|line| !only_mates || score::is_mate(line.value));
        let (nodes, is_solved) = (report.statistics.nodes, report.is_solved);
        let found = |(rank, line): (usize, &Line)| {
            // The lines after the first are searched less deeply.
            let lag = if rank > 0 { params::later_line_lag() as u32 } else { u32::from(report.is_cut_short) };
            Found::new(line, self.model, report.depth.saturating_sub(lag).max(1), nodes, is_solved)
        };
        let lines: Vec<_> = wanted.enumerate().map(found).collect();
        self.latest = Some(iteration.clone());
        let error = self.tree.record(recording, &self.root_moves, &lines, self.evaluation).err()?;
        self.recording = None;
        Some(warning(&error))
    }

    /// Gives the tree back.
    pub fn close(self, engine: &mut Engine) {
        engine.tree = Some(self.tree);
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

/// The first `count` lines, at the depth of the shallowest. The deeper ones keep their values in later
/// iterations, because the search knows the positions after their first moves.
fn leading_lines(lines: &[KnownLine], count: usize) -> Option<Iteration> {
    let leading = lines.get(..count)?;
    let depth = leading.iter().map(|known| known.depth).min()?;
    Some(Iteration { depth, lines: leading.iter().map(|known| known.line.clone()).collect() })
}

fn contradicts(lines: &[KnownLine], kept: &Iteration, model: WdlModel) -> bool {
    let best = kept.best();
    lines.iter().any(|KnownLine { line, depth }| {
        let lead = model.centipawns(line.value) - model.centipawns(best.value);
        let differs = if line.moves[0] == best.moves[0] { lead.abs() } else { lead } > TOLERANCE;
        differs && 2 * depth >= kept.depth
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Control;

    #[test]
    fn scores_from_another_fit_of_the_same_network_are_converted_and_stay_valid() {
        let (folder, game) = (tempfile::TempDir::new().unwrap(), Game::default());
        let (path, moves) = (folder.path().join("tree"), game.position().legal_moves());
        let (mut tree, mut engine) = (Tree::open_or_create(&path).unwrap(), Engine::new().unwrap());
        // A tree used to name its evaluation by the bare signature, and all scores had the classical midpoint.
        let old_id = Request::new(game.clone(), Limits::default()).signature();
        let found = Found { line: vec![moves[0]], score: 300, depth: 20, nodes: 1_000_000, is_solved: false };
        let mut recording = tree.start_recording(&game, None).unwrap();
        tree.record(&mut recording, &moves, &[found], old_id).unwrap();
        let setting = "INSERT OR REPLACE INTO setting VALUES ('evaluation', ?)";
        rusqlite::Connection::open(&path).unwrap().execute(setting, [old_id.cast_signed()]).unwrap();

        engine.set_option("TreeFile", path.to_str().unwrap()).unwrap();
        let assert_no_warning = |event| assert!(!matches!(event, Event::Warning(_)), "{event:?}");
        let report = engine.search(&game, &Limits::depth(4), &Control::new(), assert_no_warning);
        let converted = 300 * WdlModel::CLASSICAL.midpoint / engine.wdl_model().midpoint;
        assert_eq!((report.lines[0].score(), report.depth), (score::Score::Centipawns(converted), 20));
        assert!(converted != 300 && tree.evaluation().unwrap() == Some(engine.evaluation_id()));
        let view = tree.view(&game).unwrap().unwrap();
        assert!(view.moves.iter().all(|scored| !scored.is_outdated), "{view:?}");
    }

    #[test]
    fn a_line_of_one_move_keeps_its_score_beside_lines_that_the_tree_lacks() {
        let (folder, game) = (tempfile::TempDir::new().unwrap(), Game::default());
        let (path, moves) = (folder.path().join("tree"), game.position().legal_moves());
        let found = Found { line: vec![moves[0]], score: 300, depth: 20, nodes: 1_000_000, is_solved: false };
        let (mut tree, mut engine) = (Tree::open_or_create(&path).unwrap(), Engine::new().unwrap());
        let mut recording = tree.start_recording(&game, None).unwrap();
        tree.record(&mut recording, &moves, &[found], engine.evaluation_id()).unwrap();

        engine.set_option("TreeFile", path.to_str().unwrap()).unwrap();
        engine.set_option("MultiPV", "3").unwrap();
        let best = engine.search(&game, &Limits::depth(4), &Control::new(), drop).lines.remove(0);
        assert_eq!((best.score(), best.moves()), (score::Score::Centipawns(300), &moves[..1]));
    }
}
