//! The lines of earlier analysis, so that it can go on where it stopped.

use std::collections::VecDeque;

use crate::search::{Iteration, Landmarks, Request};

/// More positions than a long game with its variations has. The one left longest is forgotten first.
pub const MOST_NOTES: usize = 4096;

/// All that has to be the same for a search to continue an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnalysisKey {
    pub key: u64,
    /// Stands for the earlier positions that could recur. It is odd if one of them already has.
    pub history: u64,
    /// Stands for `searchmoves`; zero if all moves are searched.
    pub restriction: u32,
    /// Stands for all that values depend on: weights, style and tablebases.
    pub evaluation: u32,
    pub halfmove_clock: u16,
    pub lines: u16,
}

impl AnalysisKey {
    pub fn of(request: &Request, evaluation: u32) -> Self {
        let (position, root_moves) = (request.game.position(), request.root_moves());
        let mut searched: Vec<_> = root_moves.iter().map(|mv| mv.bits().to_le_bytes()).collect();
        searched.sort_unstable();
        let is_restricted = searched.len() < position.legal_moves().len();
        Self {
            key: position.key(),
            // The order in which they occurred makes no difference.
            history: request.game.key_history().iter().fold(0, |sum, key| key.wrapping_add(sum)) << 1
                | u64::from(request.game.has_repeated()),
            restriction: if is_restricted { crc32fast::hash(searched.as_flattened()).max(1) } else { 0 },
            evaluation,
            halfmove_clock: position.halfmove_clock(),
            lines: request.multi_pv.min(root_moves.len()) as u16,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AnalysisCache {
    /// Oldest first.
    pub notes: VecDeque<(AnalysisKey, Iteration)>,
}

impl AnalysisCache {
    pub fn record(&mut self, topic: AnalysisKey, found: Iteration) {
        if let Some(place) = self.notes.iter().rposition(|(known, _)| *known == topic) {
            self.notes.remove(place);
        } else if self.notes.len() >= MOST_NOTES {
            self.notes.pop_front();
        }
        self.notes.push_back((topic, found));
    }

    /// Gives a search its own earlier lines, and those of other positions.
    pub fn brief(&self, topic: AnalysisKey, request: &mut Request) {
        let own = self.notes.iter().rfind(|(known, found)| *known == topic && is_playable(found, request));
        request.resumed = own.map(|(_, found)| found.clone());
        let mut landmarks = Landmarks::default();
        for (other, found) in &self.notes {
            // After a repetition, a value may rest on a draw that no other way there would offer.
            let is_general = other.restriction == 0 && other.history.is_multiple_of(2);
            if other.key != topic.key && is_general && other.evaluation == topic.evaluation {
                landmarks.add(other.key, other.halfmove_clock, found);
            }
        }
        request.landmarks = landmarks;
    }
}

/// Notes come from files too, and keys can collide.
fn is_playable(found: &Iteration, request: &Request) -> bool {
    let mut unused = request.root_moves();
    found.lines.iter().all(|line| {
        let mut game = request.game.clone();
        let first = unused.iter().position(|mv| line.moves().first() == Some(mv));
        first.map(|place| unused.swap_remove(place)).is_some()
            && line.moves().iter().all(|&mv| game.play(mv).is_ok())
    })
}
