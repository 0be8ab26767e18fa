//! The thread that has the engine, and does one job after another.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result};

use super::mailbox::{Actor, Mailbox};
use crate::chess::{Game, Move, Variant};
use crate::engine::{DEFAULT_MOVE_OVERHEAD, Engine, Event, OptionError, Report};
use crate::search::{Control, Limits};
use crate::tree::{Growth, GrowthProgress, LOCK_TIMEOUT, Tree};

#[derive(Clone)]
pub struct Search {
    pub game: Game,
    pub limits: Limits,
    pub options: SearchOptions,
}

/// The options that each client sets for itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SearchOptions {
    pub lines: usize,
    /// `None` for analysis, which the other options make no difference to.
    pub play: Option<PlayOptions>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PlayOptions {
    pub analyse_mode: bool,
    pub may_ponder: bool,
    pub move_overhead: Duration,
    pub variant: Variant,
}

impl PlayOptions {
    pub const DEFAULT: Self = Self {
        analyse_mode: false,
        may_ponder: false,
        move_overhead: DEFAULT_MOVE_OVERHEAD,
        variant: Variant::Standard,
    };
}

impl Search {
    /// A search that only a stop ends.
    pub fn analysis(game: Game, search_moves: &[Move], lines: usize) -> Self {
        // The order of the moves must not tell two searches apart.
        let mut moves = game.position().legal_moves();
        moves.retain(|mv| search_moves.contains(mv));
        let limits = Limits { infinite: true, search_moves: moves, ..Limits::default() };
        Self { game, limits, options: SearchOptions { lines, play: None } }
    }

    /// Whether the two search the same moves of the same position.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        is_same_game(&self.game, &other.game) && self.limits.search_moves == other.limits.search_moves
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.has_subject_of(other) && self.limits == other.limits && self.options == other.options
    }
}

/// Whether the games differ in nothing that a search depends on.
pub fn is_same_game(first: &Game, second: &Game) -> bool {
    first.position() == second.position() && first.key_history() == second.key_history()
}

pub struct Searcher {
    engine: Engine,
    tree: Option<Tree>,
}

impl Actor for Searcher {}

impl Searcher {
    pub fn spawn(engine: Engine, tree: Option<Tree>) -> io::Result<Mailbox<Self>> {
        Mailbox::spawn("searcher", |_| Self { engine, tree })
    }

    pub fn search(&mut self, search: &Search, control: &Control, mut on_event: impl FnMut(Event)) -> Report {
        if let Err(cause) = self.set_options(search.options) {
            on_event(Event::Warning(cause.to_string()));
        }
        self.engine.search(&search.game, &search.limits, control, on_event)
    }

    fn set_options(&mut self, SearchOptions { lines, play }: SearchOptions) -> Result<(), OptionError> {
        let play = play.unwrap_or(PlayOptions { analyse_mode: true, ..PlayOptions::DEFAULT });
        self.engine.set_multi_pv(lines as u32)?;
        self.engine.set_option("UCI_AnalyseMode", &play.analyse_mode.to_string())?;
        self.engine.set_option("Ponder", &play.may_ponder.to_string())?;
        self.engine.set_option("Move Overhead", &play.move_overhead.as_millis().to_string())?;
        self.engine.set_option("UCI_Chess960", &(play.variant == Variant::Chess960).to_string()).map(drop)
    }

    pub fn grow(
        &mut self,
        root: &Game,
        control: &Control,
        on_warning: impl FnOnce(Event),
        on_progress: impl FnMut(&GrowthProgress),
    ) -> Result<GrowthProgress> {
        let tree = self.tree.as_mut().context("there is no tree")?;
        tree.limit_waiting(LOCK_TIMEOUT, control);
        self.engine.warn_of_other_evaluation(tree).map(on_warning);
        Ok(self.engine.grow_tree(tree, root, &Growth::default(), control, on_progress)?)
    }

    /// Saves what UCI's `quit` would.
    pub fn save(&mut self) -> Result<Vec<Event>, OptionError> {
        Ok([self.engine.end_game(), self.engine.save_before_exit()?].concat())
    }
}
