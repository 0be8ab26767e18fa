//! `Learning`: the engine's record of the game in progress, and what earlier games have taught it.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Engine, Event};
use crate::chess::{Color, Game};
use crate::learning::experience::{self, ExperienceEntry};
use crate::learning::lessons::{self, PlayedMove};
use crate::search::{Control, Lessons, Limits, Request};

const DEFAULT_FILE: &str = "rookery.experience";
/// Together, these two keep `ucinewgame` and `quit` under a second.
const LEARNING_TIME: Duration = Duration::from_millis(500);
const LOCK_TIMEOUT: Duration = Duration::from_millis(200);
const LEARNING_NODES: u64 = 20_000;
/// Bounds the memory used under a GUI that never sends `ucinewgame`.
const MAX_PLAYED_MOVES: usize = 1000;

#[derive(Default)]
pub struct Experience {
    pub enabled: bool,
    path: PathBuf,
    played: Vec<PlayedMove>,
    /// Entries that could not be written yet.
    unsaved: Vec<ExperienceEntry>,
    /// `None` until the file has been read for this game.
    bounds: Option<Lessons>,
    /// The last warning about the file, which is not repeated.
    last_warning: Option<String>,
}

impl Experience {
    /// An empty path means the default.
    pub fn set_path(&mut self, path: &str) -> Vec<Event> {
        self.path = if path.is_empty() { DEFAULT_FILE } else { path }.into();
        (self.bounds, self.last_warning) = (None, None);
        if path.is_empty() { Vec::new() } else { self.load(Ok(())) }
    }

    /// Gives a search the experience so far, and returns any warning.
    pub fn prepare(&mut self, request: &mut Request) -> Vec<Event> {
        let warnings = if self.bounds.is_none() { self.load(Ok(())) } else { Vec::new() };
        request.resources.known.lessons = self.bounds.clone().filter(|bounds| !bounds.is_empty());
        warnings
    }

    pub fn record(&mut self, played: PlayedMove) {
        if self.played.len() == MAX_PLAYED_MOVES {
            self.played.remove(0);
        }
        self.played.push(played);
    }

    /// Adds `entries` to the file, and reads back what other engines have added.
    fn store(&mut self, entries: &[ExperienceEntry]) -> Vec<Event> {
        self.unsaved = experience::merged(std::mem::take(&mut self.unsaved), entries);
        let saved = if self.unsaved.is_empty() {
            Ok(())
        } else {
            experience::add(&self.path, &self.unsaved, LOCK_TIMEOUT).map(drop)
        };
        if saved.is_ok() {
            self.unsaved.clear();
        }
        self.load(saved)
    }

    /// Reads the file. Warns if that fails, or if the save before it has.
    fn load(&mut self, saved: io::Result<()>) -> Vec<Event> {
        let stored = experience::read(&self.path);
        let failure = stored.as_ref().err().or(saved.as_ref().err());
        let warning = failure
            .map(|cause| format!("the experience file {} is left alone: {cause}", self.path.display()));
        let entries = experience::merged(stored.unwrap_or_default(), &self.unsaved);
        self.bounds = Some(entries.iter().map(|lesson| (lesson.key, lesson.value.into())).collect());
        let is_new = std::mem::replace(&mut self.last_warning, warning.clone()) != warning;
        warning.filter(|_| is_new).map(Event::Warning).into_iter().collect()
    }
}

impl Engine {
    pub(super) fn learn_from_game(&mut self) -> Vec<Event> {
        let played = std::mem::take(&mut self.experience.played);
        if !self.experience.enabled {
            return Vec::new();
        }
        let deadline = Instant::now() + LEARNING_TIME;
        // One engine may have played both sides, or several games. The latest come first.
        let (white, black): (Vec<_>, _) =
            played.into_iter().partition(|played| played.game.position().turn() == Color::White);
        let mut entries = Vec::new();
        for played in [white, black].iter().flat_map(|played| played.chunk_by(PlayedMove::leads_to).rev()) {
            let side = played[0].game.position().turn();
            let search = &mut |game, search_moves| {
                let move_time = Some(deadline.checked_duration_since(Instant::now())?);
                let limits = Limits { search_moves, move_time, ..Limits::nodes(LEARNING_NODES) };
                let mut request = self.request_for_lesson(side, game, limits);
                // A search this short gains nothing from more threads.
                request.parameters.style.is_weakened = true;
                Some(self.pool.search(request).best().value)
            };
            entries.extend(lessons::entries_from(played, search).unwrap_or_default());
        }
        self.experience.store(&entries)
    }

    /// What `side` can learn from a game, with `nodes` for each search. Nothing, if `control` stops it.
    pub(crate) fn lessons(
        &mut self,
        game: &Game,
        side: Color,
        nodes: u64,
        control: &Control,
    ) -> Vec<ExperienceEntry> {
        let search = &mut |game, search_moves| {
            let mut request =
                self.request_for_lesson(side, game, Limits { search_moves, ..Limits::nodes(nodes) });
            request.resources.control = control.clone();
            Some(self.pool.search(request).best().value).filter(|_| !control.is_stopped())
        };
        let entries = lessons::searched_moves(game, side, search)
            .and_then(|moves| lessons::entries_from(&moves, search));
        entries.filter(|_| !control.is_stopped()).unwrap_or_default()
    }

    /// Both sides' positions are searched with the evaluation of the side that learns.
    fn request_for_lesson(&self, side: Color, game: Game, limits: Limits) -> Request {
        let mut request = Request::new(game, limits);
        request.resources.evaluation = self.evaluation(side);
        request.resources.tablebase =
            self.tablebases.tablebase().filter(|_| self.personality.level().is_none());
        request.resources.unsalted_stamp = self.store.unsalted_stamp();
        request
    }
}
