//! The facade that front ends and embedding programs use.

pub mod bench;
mod event;
mod openings;
mod option_table;
mod options;
mod reporter;

pub use event::{Event, Report, Statistics};
pub use options::{OptionError, OptionInfo, OptionKind};

use std::collections::HashMap;
use std::time::Duration;

use self::openings::Openings;
use self::reporter::Reporter;
use crate::chess::{Game, Position, Variant};
use crate::eval::classical;
use crate::eval::score::{self, DRAW};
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
    /// What each option was last set to.
    values: HashMap<&'static str, options::Value>,
}

/// The options that only have to be remembered until the next search.
#[derive(Default)]
struct Settings {
    variant: Variant,
    multi_pv: usize,
    move_overhead: Duration,
    may_ponder: bool,
    analyse_mode: bool,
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
            values: HashMap::new(),
        };
        engine.apply_defaults()?;
        Ok(engine)
    }

    /// How castling should be read and written, as `UCI_Chess960` says.
    pub fn variant(&self) -> Variant {
        self.settings.variant
    }

    /// Forgets everything that earlier searches found.
    pub fn new_game(&mut self) {
        self.pool.clear();
    }

    /// The static evaluation, in centipawns for the side to move.
    pub fn evaluate(&self, position: &Position) -> i32 {
        classical::evaluate(position, self.pool.weights())
    }

    /// Searches the game's position until a limit is reached or `control` says stop.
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
            game: game.clone(),
            limits: limits.clone(),
            control: control.clone(),
            multi_pv: self.settings.multi_pv,
            move_overhead: self.settings.move_overhead,
            may_ponder: self.settings.may_ponder,
        };
        if request.root_moves().is_empty() {
            let report = game_over(game.position());
            on_event(Event::Lines(report.clone()));
            control.wait_for_release(limits, None);
            return report;
        }
        // A book move could not head a whole, sorted block of lines.
        let is_analysis = self.settings.analyse_mode || request.multi_pv > 1 || limits.mate.is_some();
        if is_analysis || limits.is_endless() {
            self.openings.list(game.position(), self.settings.variant, &mut on_event);
        } else if !limits.ponder
            && let Some(mv) = self.openings.choose(&request, &mut on_event)
        {
            on_event(Event::Notice(format!("Book move {}", mv.to_uci(self.settings.variant))));
            request.limits.search_moves = vec![mv];
            request.limits.depth = Some(limits.depth.unwrap_or(u32::MAX).min(BOOK_MOVE_DEPTH));
        }
        Reporter::new(self.pool.start(request, self.backend), &mut on_event).follow()
    }
}

fn game_over(position: &Position) -> Report {
    let value = if position.in_check() { score::mated_in(0) } else { DRAW };
    let line = Line { value, bound: Bound::Exact, selective_depth: 0, moves: Vec::new() };
    Report::new(Iteration { depth: 0, lines: vec![line] }, Statistics::default())
}
