//! `Learning`: the engine's record of the game in progress, and what earlier games have taught it.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Engine, Event};
use crate::chess::Color;
use crate::learning::experience::{self, ExperienceEntry};
use crate::learning::review::{self, PlayedMove};
use crate::search::{Floors, Request};

const DEFAULT_FILE: &str = "rookery.experience";
/// With the wait for the file, these keep `ucinewgame` and `quit` under a second.
const REVIEW_TIME: Duration = Duration::from_millis(500);
const FILE_PATIENCE: Duration = Duration::from_millis(200);
const REVIEW_NODES: u64 = 20_000;
/// For a GUI that never sends `ucinewgame`.
const MOST_TURNS: usize = 1000;

#[derive(Default)]
pub struct Experience {
    pub enabled: bool,
    path: PathBuf,
    turns: Vec<PlayedMove>,
    /// Those that could not be written yet.
    unsaved: Vec<ExperienceEntry>,
    /// `None` until the file has been read for this game.
    floors: Option<Arc<Floors>>,
    /// The last complaint about the file, which is not repeated.
    complaint: Option<String>,
}

impl Experience {
    /// An empty path means the default.
    pub fn set_path(&mut self, path: &str) -> Vec<Event> {
        self.path = if path.is_empty() { DEFAULT_FILE } else { path }.into();
        (self.floors, self.complaint) = (None, None);
        if path.is_empty() { Vec::new() } else { self.load(Ok(())) }
    }

    /// Gives a search the lessons so far, and returns any warning.
    pub fn brief(&mut self, request: &mut Request) -> Vec<Event> {
        let warnings = if self.floors.is_none() { self.load(Ok(())) } else { Vec::new() };
        request.floors = self.floors.clone().filter(|floors| !floors.is_empty());
        warnings
    }

    pub fn record(&mut self, turn: PlayedMove) {
        if self.turns.len() == MOST_TURNS {
            self.turns.remove(0);
        }
        self.turns.push(turn);
    }

    /// Also takes in what other engines have added.
    fn store(&mut self, lessons: &[ExperienceEntry]) -> Vec<Event> {
        self.unsaved = experience::merged(std::mem::take(&mut self.unsaved), lessons);
        let saved = if self.unsaved.is_empty() {
            Ok(())
        } else {
            experience::add(&self.path, &self.unsaved, FILE_PATIENCE).map(drop)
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
        let complaint = failure
            .map(|cause| format!("the experience file {} is left alone: {cause}", self.path.display()));
        let lessons = experience::merged(stored.unwrap_or_default(), &self.unsaved);
        self.floors =
            Some(Arc::new(lessons.iter().map(|lesson| (lesson.key, lesson.value.into())).collect()));
        let is_news = std::mem::replace(&mut self.complaint, complaint.clone()) != complaint;
        complaint.filter(|_| is_news).map(Event::Warning).into_iter().collect()
    }
}

impl Engine {
    pub(super) fn review_game(&mut self) -> Vec<Event> {
        let turns = std::mem::take(&mut self.experience.turns);
        if !self.experience.enabled {
            return Vec::new();
        }
        let deadline = Instant::now() + REVIEW_TIME;
        // One engine may have played both sides, or several games. The latest come first.
        let (white, black): (Vec<_>, _) =
            turns.into_iter().partition(|turn| turn.game.position().turn() == Color::White);
        let mut lessons = Vec::new();
        for turns in [white, black].iter().flat_map(|turns| turns.chunk_by(PlayedMove::leads_to).rev()) {
            let evaluation = self.evaluation(turns[0].game.position().turn());
            let judge = &mut |mut request: Request| {
                request.limits.move_time = Some(deadline.checked_duration_since(Instant::now())?);
                (request.limits.nodes, request.evaluation) = (Some(REVIEW_NODES), evaluation.clone());
                request.manner.is_handicapped = true;
                Some(self.pool.search(request).best().value)
            };
            lessons.extend(review::entries_from(turns, judge).unwrap_or_default());
        }
        self.experience.store(&lessons)
    }
}
