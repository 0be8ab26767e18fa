//! The facade that front ends and embedding programs use.

mod analysis_cache;
mod archive;
pub mod bench;
mod event;
mod experience;
mod hash_file;
mod layers;
mod openings;
mod option_table;
mod options;
mod reporter;
mod tablebases;

pub(crate) use archive::Saver;
pub use event::{Event, Report, Statistics};
pub use hash_file::HashFileError;
pub use options::{OptionError, OptionInfo, OptionKind, all_options};

use std::collections::HashMap;
use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use self::analysis_cache::AnalysisKey;
use self::archive::Archive;
use self::experience::Experience;
use self::layers::Layers;
use self::openings::Openings;
use self::reporter::Reporter;
use self::tablebases::Tablebases;
use crate::chess::{Color, Game, Position, Variant};
use crate::eval::classical::Weights;
use crate::eval::nnue::Network;
use crate::eval::score::{self, DRAW};
use crate::eval::{Evaluation, wdl};
use crate::learning::review::PlayedMove;
use crate::personality::{Personality, Preferences};
use crate::platform::Backend;
use crate::search::{Bound, Control, Iteration, Limits, Line, Request};
use crate::smp::{Pool, ResourceError};

/// A book move is searched this far, to give it a score and a move to ponder on.
const BOOK_MOVE_DEPTH: u32 = 5;

/// A chess engine: its options, its threads and its hash table. See the crate's example.
pub struct Engine {
    pool: Pool,
    backend: Backend,
    settings: Settings,
    openings: Openings,
    tablebases: Tablebases,
    archive: Archive,
    experience: Experience,
    personality: Personality,
    preferences: Preferences,
    /// For the choice of book moves and of errors.
    random: Xoshiro256PlusPlus,
    layers: Layers,
    /// The value that each option has.
    in_force: HashMap<&'static str, options::Value>,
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
    debug_log: Option<Arc<File>>,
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
            archive: Archive::default(),
            experience: Experience::default(),
            personality: Personality::default(),
            preferences: Preferences::default(),
            random: rand::make_rng(),
            layers: Layers::default(),
            in_force: HashMap::new(),
        };
        engine.apply_defaults();
        Ok(engine)
    }

    /// How castling should be read and written, as `UCI_Chess960` says.
    pub fn variant(&self) -> Variant {
        self.settings.variant
    }

    /// Forgets everything that earlier searches found, but for the first time after `Load Hash`.
    /// Returns any warnings.
    pub fn new_game(&mut self) -> Vec<Event> {
        let warnings = self.end_game();
        if !std::mem::take(&mut self.archive.survives_new_game) {
            self.clear_hash();
        }
        warnings
    }

    /// With `Learning` on, learns from the game that has just been played, in under a second. Waits for any
    /// autosave. [`Engine::new_game`] does this too. Returns any notices and warnings.
    pub fn end_game(&mut self) -> Vec<Event> {
        self.archive.finish_saving();
        [self.archive.take_news(), self.review_game()].concat()
    }

    /// Zero is for fresh randomness.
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

    /// What to tell someone who analyses with limited strength, perhaps through a personality.
    pub(crate) fn limit_on_analysis(&self) -> Option<String> {
        self.personality.elo().map(|elo| format!("Strength is limited to {elo} Elo, in analysis too"))
    }

    pub(crate) fn shows_wdl(&self) -> bool {
        self.settings.show_wdl
    }

    pub(crate) fn debug_log(&self) -> Option<Arc<File>> {
        self.settings.debug_log.clone()
    }

    /// Equal for engines whose hash entries mean the same.
    fn evaluation_id(&self) -> u32 {
        Network::built_in().checksum
            ^ Weights::built_in().checksum()
            ^ u32::from(!self.tablebases.fifty_move_rule)
    }

    /// Stands for all that the values of a search depend on.
    fn signature_of(&self, request: &Request) -> u32 {
        self.evaluation_id() ^ self.tablebases.signature() << 1 ^ request.signature()
    }

    /// The same for any search with the present options.
    pub(crate) fn signature(&self) -> u32 {
        let mut request = Request::new(Game::default(), Limits::default());
        self.personality.configure_search(&mut request, &mut self.random.clone());
        self.signature_of(&request)
    }

    /// The static evaluation, in centipawns for the side to move.
    pub fn evaluate(&self, position: &Position) -> i32 {
        wdl::centipawns(self.evaluation(position.turn()).of(position))
    }

    /// Searches the game's position until a limit is reached or `control` says stop.
    ///
    /// A search without a clock or a `mate` limit continues an earlier one of the same position, history and settings.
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
            control: control.clone(),
            multi_pv: self.settings.multi_pv,
            move_overhead: self.settings.move_overhead,
            may_ponder: self.settings.may_ponder,
            start_depth: self.settings.start_depth,
            depth_step: self.settings.depth_step.max(1),
            tablebase: self.tablebases.tablebase(),
            ..Request::new(game.clone(), limits.clone())
        };
        if request.root_moves().is_empty() {
            let report = game_over(game.position());
            on_event(Event::Lines(report.clone()));
            control.wait_for_release(limits, None);
            return report;
        }
        // A book move could not head a whole, sorted block of lines.
        let is_analysis = self.settings.analyse_mode || request.multi_pv > 1 || limits.mate.is_some();
        let mut learns = self.experience.enabled;
        if is_analysis || limits.is_endless() {
            learns = false;
            self.limit_on_analysis().map(Event::Notice).into_iter().for_each(&mut on_event);
            self.archive.obstacle_to_autosave().map(Event::Warning).into_iter().for_each(&mut on_event);
            self.openings.list(game.position(), self.settings.variant, &mut on_event);
        } else if !limits.ponder
            && let Some(mv) =
                self.openings.choose(&request, self.personality.level(), &mut self.random, &mut on_event)
        {
            on_event(Event::Notice(format!("Book move {}", mv.to_uci(self.settings.variant))));
            learns = false;
            request.limits.search_moves = vec![mv];
            request.limits.depth = Some(limits.depth.unwrap_or(u32::MAX).min(BOOK_MOVE_DEPTH));
        }
        self.personality.configure_search(&mut request, &mut self.random);
        if learns {
            self.experience.brief(&mut request).into_iter().for_each(&mut on_event);
        }
        let report = self.run(request, &mut on_event);
        // After a ponder miss, the position never arose.
        if let Some(played) =
            report.best_move().filter(|_| learns && (!limits.ponder || control.has_ponder_hit()))
        {
            self.experience.record(PlayedMove { game: game.clone(), played, value: report.lines[0].value });
        }
        report
    }

    /// Runs the search and keeps its lines, unless it is a move in a game, a hunt for a mate or weak on purpose.
    fn run(&mut self, mut request: Request, on_event: &mut dyn FnMut(Event)) -> Report {
        let (saver, notebook) = (self.saver(), self.archive.notebook.clone());
        let is_resumable =
            request.limits.clock.is_none() && request.limits.mate.is_none() && !request.manner.is_handicapped;
        let topic = is_resumable.then(|| AnalysisKey::of(&request, self.signature_of(&request)));
        topic.inspect(|&topic| notebook.lock().brief(topic, &mut request));
        let note = |report: &Report| {
            // At depth 1 the search may not have begun.
            if let Some(topic) = topic.filter(|_| report.depth > 1) {
                notebook.lock().record(topic, Iteration { depth: report.depth, lines: report.lines.clone() });
            }
        };
        self.archive.loaded_from = None;
        let running = self.pool.start(request, self.backend);
        let follow = &mut |event| {
            // Noted as they come, because the notebook may be saved at any moment.
            if let Event::Lines(report) = &event
                && report.lines[0].bound() == Bound::Exact
            {
                note(report);
            }
            on_event(event);
            self.archive.autosave(&saver, on_event);
        };
        let report = Reporter::new(running, follow).follow();
        note(&report);
        self.archive.pause();
        report
    }
}

fn game_over(position: &Position) -> Report {
    let value = if position.in_check() { score::mated_in(0) } else { DRAW };
    let line = Line { value, bound: Bound::Exact, seldepth: 0, moves: Vec::new() };
    Report::new(Iteration { depth: 0, lines: vec![line] }, Statistics::default(), position, true)
}
