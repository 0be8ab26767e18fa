//! The facade that front ends and embedding programs use.

pub mod bench;
mod blueprint;
mod declaration;
mod event;
mod experience;
#[cfg_attr(not(feature = "mpi"), allow(dead_code))]
pub mod followers;
mod front_end;
mod hash_file_error;
mod layers;
mod openings;
mod option_table;
mod option_types;
mod options;
mod reporter;
mod source;
mod store;
mod tablebases;
mod tree;
mod tree_file;

pub use blueprint::Blueprint;
pub use event::{Event, Line, Report, Statistics};
pub use front_end::parse_spin;
pub use hash_file_error::HashFileError;
pub use option_table::{DEFAULT_HASH, DEFAULT_MOVE_OVERHEAD, thread_count};
pub use option_types::{OptionError, OptionInfo, OptionKind};
pub use options::all_options;
pub(crate) use store::Saver;
pub use store::{saved_lines, saved_table_megabytes};

use std::collections::HashMap;
use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use self::experience::Experience;
use self::layers::Layers;
use self::openings::Openings;
use self::reporter::Reporter;
use self::source::Source;
use self::store::AnalysisStore;
use self::tablebases::Tablebases;
use self::tree_file::TreeFile;
use crate::chess::{Color, Game, Position, Variant};
use crate::cluster::{Link, Purpose};
use crate::eval::Evaluation;
use crate::eval::score::{self, DRAW};
use crate::eval::wdl::WdlModel;
use crate::learning::lessons::PlayedMove;
use crate::personality::{Personality, Preferences};
use crate::platform::Backend;
use crate::search::{Control, EvaluationId, Iteration, Limits, Parameters, Request, Resources};
use crate::smp::{Pool, ResourceError};

/// A book move is searched this far, to give it a score and a move to ponder on.
const BOOK_MOVE_DEPTH: u32 = 5;

/// A chess engine: its options, its threads and its transposition table. See the crate's example.
pub struct Engine {
    pool: Pool,
    backend: Backend,
    settings: Settings,
    openings: Openings,
    tablebases: Tablebases,
    store: AnalysisStore,
    tree: Option<TreeFile>,
    experience: Experience,
    personality: Personality,
    preferences: Preferences,
    /// The generator decides book moves and the deliberate errors of limited strength.
    random: Xoshiro256PlusPlus,
    layers: Layers,
    /// The current value of each option.
    values: HashMap<&'static str, option_types::Value>,
    /// In a cluster, the connection to this engine's followers on the other ranks.
    link: Option<Link>,
}

/// The options that only have to be remembered until the next search.
#[derive(Default)]
struct Settings {
    variant: Variant,
    multi_pv: usize,
    move_overhead: Duration,
    may_ponder: bool,
    analyse_mode: bool,
    show_wdl: bool,
    start_depth: u32,
    depth_step: u32,
    /// The value of `EvalFile`, which is empty for the built-in network.
    network_path: String,
    debug_log: Option<Arc<File>>,
    leaves_later_exclusions: bool,
}

impl Engine {
    /// An engine with every option at its default.
    pub fn new() -> Result<Self, ResourceError> {
        Self::with_backend(Backend::fastest())
    }

    pub(crate) fn with_backend(backend: Backend) -> Result<Self, ResourceError> {
        let mut engine = Self {
            pool: Pool::new(option_table::DEFAULT_HASH)?,
            backend,
            settings: Settings::default(),
            openings: Openings::default(),
            tablebases: Tablebases::default(),
            store: AnalysisStore::default(),
            tree: None,
            experience: Experience::default(),
            personality: Personality::default(),
            preferences: Preferences::default(),
            random: rand::make_rng(),
            layers: Layers::default(),
            values: HashMap::new(),
            link: None,
        };
        engine.apply_defaults();
        engine.open_followers();
        Ok(engine)
    }

    /// How castling should be read and written, as `UCI_Chess960` says.
    pub fn variant(&self) -> Variant {
        self.settings.variant
    }

    /// Clears the transposition table and the lines of earlier searches. The first call after `Load Hash`
    /// keeps both. With `Autosave Minutes` set, unsaved analysis is saved first. Returns any notices and warnings.
    pub fn new_game(&mut self) -> Vec<Event> {
        let events = [self.end_game(), self.store.new_game(&mut self.pool)].concat();
        if self.pool.is_table_empty() {
            self.clear_followers();
        }
        events
    }

    /// [`Engine::new_game`] for a caller that clears between positions, which must not each leave a backup.
    pub(crate) fn new_game_without_autosave(&mut self) {
        self.store.count_analysis_as_play();
        self.new_game();
    }

    /// Spreads engines of one thread over the nodes of a listed `NumaPolicy`. This one is number `index`.
    pub(crate) fn bind_as_worker(&mut self, index: usize) -> Result<(), OptionError> {
        self.pool.bind_as_worker(index).map_err(|cause| OptionError::Resource { name: "NumaPolicy", cause })
    }

    /// With `Learning` on, learns from the game that has just been played, in under a second. Waits for any
    /// autosave. [`Engine::new_game`] does this too. Returns any notices and warnings.
    pub fn end_game(&mut self) -> Vec<Event> {
        [self.store.finish_saving(), self.learn_from_game()].concat()
    }

    /// With `Autosave Minutes` set, saves what has been searched since the last save. Dropping the engine
    /// does this too, but cannot report a failure. Returns any notices.
    pub fn save_before_exit(&mut self) -> Result<Vec<Event>, OptionError> {
        self.store.save_before_exit(&self.pool)
    }

    pub(crate) fn autosaves(&self) -> bool {
        self.store.autosaves()
    }

    /// A handle that can carry out `Save Hash` during a search.
    pub(crate) fn saver(&self) -> Saver {
        self.store.saver(&self.pool)
    }

    /// Zero seeds from the operating system.
    fn set_seed(&mut self, seed: u64) {
        self.random = if seed == 0 { rand::make_rng() } else { Xoshiro256PlusPlus::seed_from_u64(seed) };
    }

    /// The evaluation of a search in which the engine plays `own`.
    pub(crate) fn evaluation(&self, own: Color) -> Evaluation {
        self.personality.evaluation(own)
    }

    pub(crate) fn neutral_evaluation(&self) -> Evaluation {
        self.personality.neutral_evaluation()
    }

    /// The notice for someone who analyses with limited strength, which a personality may have set.
    pub(crate) fn limit_on_analysis(&self) -> Option<String> {
        self.personality.elo().map(|elo| format!("Strength is limited to {elo} Elo, in analysis too"))
    }

    pub(crate) fn shows_wdl(&self) -> bool {
        self.settings.show_wdl
    }

    pub(crate) fn debug_log(&self) -> Option<Arc<File>> {
        self.settings.debug_log.clone()
    }

    fn evaluation_id_of(&self, request: &Request) -> EvaluationId {
        request.evaluation_id().with_tablebases(self.tablebases.checksum(), self.tablebases.fifty_move_rule)
    }

    /// That of a search with the present options and White to move.
    pub(crate) fn evaluation_id(&self) -> EvaluationId {
        let mut request = Request::new(Game::default(), Limits::default());
        self.personality.configure_search(&mut request, &mut self.random.clone());
        self.evaluation_id_of(&request)
    }

    /// What turns the values of this engine's searches into scores.
    pub(crate) fn wdl_model(&self) -> WdlModel {
        self.neutral_evaluation().wdl_model()
    }

    /// The static evaluation, in centipawns for the side to move.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.wdl_model().centipawns(self.evaluation(position.turn()).of(position))
    }

    /// Searches the game's position until a limit is reached or `control` says stop.
    ///
    /// A search without a clock or a `mate` limit resumes an earlier one of the same position, history and settings.
    ///
    /// `on_event` is called on this thread. The result repeats the last [`Event::Lines`].
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_event: impl FnMut(Event),
    ) -> Report {
        let mut request = Request {
            parameters: Parameters {
                multi_pv: self.settings.multi_pv,
                move_overhead: self.settings.move_overhead,
                may_ponder: self.settings.may_ponder,
                start_depth: self.settings.start_depth,
                depth_step: self.settings.depth_step.max(1),
                analyse_mode: self.settings.analyse_mode,
                ..Parameters::new(game.clone(), limits.clone())
            },
            resources: Resources {
                control: control.clone(),
                tablebase: self.tablebases.tablebase(),
                ..Resources::default()
            },
        };
        if request.root_moves().is_empty() {
            let report = game_over(game.position());
            on_event(Event::Lines(report.clone()));
            control.wait_for_release(limits, None);
            return report;
        }
        self.take_unused_book_notice().into_iter().for_each(&mut on_event);
        let picks_a_move = request.parameters.policy().picks_a_move;
        let mut learns = self.experience.enabled && picks_a_move;
        if !picks_a_move {
            self.limit_on_analysis().map(Event::Notice).into_iter().for_each(&mut on_event);
            self.openings.list(game.position(), self.settings.variant, &mut on_event);
        } else if !limits.ponder
            && let Some(mv) =
                self.openings.choose(&request, self.personality.level(), &mut self.random, &mut on_event)
        {
            on_event(Event::Notice(format!("Book move {}", mv.to_uci(self.settings.variant))));
            learns = false;
            request.parameters.limits.search_moves = vec![mv];
            request.parameters.limits.depth = Some(limits.depth.unwrap_or(u32::MAX).min(BOOK_MOVE_DEPTH));
        }
        self.personality.configure_search(&mut request, &mut self.random);
        if learns {
            self.experience.prepare(&mut request).into_iter().for_each(&mut on_event);
        }
        let report = self.run(request, &mut on_event);
        // After a ponder miss, the position never arose.
        if let Some(played) =
            report.best_move().filter(|_| learns && (!limits.ponder || control.has_ponder_hit()))
        {
            self.experience.record(PlayedMove {
                game: game.recent(),
                played,
                value: report.iteration.best().value,
            });
        }
        report
    }

    /// Runs the search on the thread pool, with the store and any tree as its sources.
    fn run(&mut self, mut request: Request, on_event: &mut dyn FnMut(Event)) -> Report {
        let (evaluation, started) = (self.evaluation_id_of(&request), Instant::now());
        self.store.load_autosaved(&mut self.pool, evaluation).into_iter().for_each(&mut *on_event);
        let mut tree = self.open_tree_source(&mut request, on_event);
        if let Some(clock) = &mut request.parameters.limits.clock {
            clock.remaining = clock.remaining.saturating_sub(started.elapsed());
        }
        // The followers start after the tree is opened, which may exclude moves.
        self.share_with_followers(&mut request, Purpose::Search);
        let evaluation = self.evaluation_id_of(&request);
        let (mut recorder, events) = self.store.start_search(&mut self.pool, &mut request, evaluation);
        let mut sources: Vec<&mut dyn Source> = vec![&mut recorder];
        sources.extend(tree.as_mut().map(|tree| tree as &mut dyn Source));
        let loaded = source::load_all(&mut sources, &mut request, self.settings.variant);
        events.into_iter().chain(loaded).for_each(&mut *on_event);
        let running = self.pool.start(request, self.backend);
        self.link.iter().for_each(|link| link.attach(&running.job));
        let report = Reporter::new(running, sources, on_event).follow();
        tree.into_iter().for_each(|source| self.tree = Some(source.file));
        report
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.save_before_exit();
    }
}

fn game_over(position: &Position) -> Report {
    let value = if position.in_check() { score::mated_in(0) } else { DRAW };
    let line = crate::search::Line::exact(value, Vec::new());
    Report::new(
        Iteration { depth: 0, lines: vec![line] },
        Statistics::default(),
        WdlModel::CLASSICAL,
        position,
        |_| true,
    )
}
