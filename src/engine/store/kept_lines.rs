//! The kept lines: those of earlier searches, from which a later search resumes.

use std::cmp::Reverse;
use std::collections::VecDeque;

use crate::search::{EvaluationId, Iteration, Line, Request};

/// More positions than a long game with its variations has.
pub const MAX_ANALYSES: usize = 4096;
/// The `evaluation` of an analysis that holds only proven mates, which depend on no evaluation.
const MATES_ONLY: u32 = 0;

/// The position and the settings of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnalysisKey {
    /// The Zobrist key.
    pub position: u64,
    /// Hash of the repetition history. Bit 0 is set if a position has repeated.
    pub history: u64,
    /// Hash of `searchmoves`; zero if all moves are searched.
    pub search_moves: u32,
    /// [`EvaluationId::kept_lines_stamp`].
    pub evaluation: u32,
    pub halfmove_clock: u16,
    /// The number of lines.
    pub multi_pv: u16,
}

impl AnalysisKey {
    pub fn of(request: &Request, evaluation: EvaluationId) -> Self {
        let (position, root_moves) = (request.parameters.game.position(), request.root_moves());
        let mut searched: Vec<_> = root_moves.iter().map(|mv| mv.bits().to_le_bytes()).collect();
        searched.sort_unstable();
        let is_restricted = searched.len() < position.legal_moves().len();
        Self {
            position: position.key(),
            // A sum, since the order of the earlier positions makes no difference to a repetition.
            history: request.parameters.game.key_history().iter().fold(0, |sum, key| key.wrapping_add(sum))
                << 1
                | u64::from(request.parameters.game.has_repeated()),
            search_moves: if is_restricted { crc32fast::hash(searched.as_flattened()).max(1) } else { 0 },
            evaluation: evaluation.kept_lines_stamp(),
            halfmove_clock: position.halfmove_clock(),
            multi_pv: request.parameters.multi_pv.min(root_moves.len()) as u16,
        }
    }

    pub fn key_and_clock(self) -> (u64, u16) {
        (self.position, self.halfmove_clock)
    }

    pub fn has_repeated(self) -> bool {
        self.history & 1 == 1
    }

    pub fn has_all_moves(self) -> bool {
        self.search_moves == 0
    }

    pub fn is_same_but_for_multi_pv(self, other: Self) -> bool {
        Self { multi_pv: other.multi_pv, ..self } == other
    }
}

#[derive(Clone, Debug, Default)]
pub struct KeptLines {
    /// The analyses, in the order in which they last changed.
    analyses: VecDeque<(AnalysisKey, Iteration)>,
    has_warned_of_overflow: bool,
}

impl FromIterator<(AnalysisKey, Iteration)> for KeptLines {
    fn from_iter<I: IntoIterator<Item = (AnalysisKey, Iteration)>>(analyses: I) -> Self {
        Self { analyses: analyses.into_iter().collect(), has_warned_of_overflow: false }
    }
}

impl KeptLines {
    /// The analyses come oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &(AnalysisKey, Iteration)> {
        self.analyses.iter()
    }

    pub fn has_analysis_with(&self, evaluation: EvaluationId) -> bool {
        self.iter().any(|(key, _)| key.evaluation == evaluation.kept_lines_stamp())
    }

    /// Whether the position has been analysed, but never with the key's evaluation.
    pub fn has_only_other_evaluations(&self, key: AnalysisKey) -> bool {
        let evaluations = || {
            let of_position = self.iter().filter(|(known, _)| known.position == key.position);
            of_position.map(|(known, _)| known.evaluation).filter(|&evaluation| evaluation != MATES_ONLY)
        };
        evaluations().next().is_some() && evaluations().all(|evaluation| evaluation != key.evaluation)
    }

    /// True the first time that it is called with no room left.
    pub fn take_overflow_warning(&mut self) -> bool {
        self.analyses.len() >= MAX_ANALYSES && !std::mem::replace(&mut self.has_warned_of_overflow, true)
    }

    /// With no room left, the oldest analysis is dropped.
    pub fn record(&mut self, key: AnalysisKey, iteration: Iteration) {
        // Lines that were only replayed keep their age.
        if self.iter().any(|(known, lines)| *known == key && *lines == iteration) {
            return;
        }
        self.remove(key);
        if self.analyses.len() >= MAX_ANALYSES {
            self.analyses.pop_front();
        }
        self.analyses.push_back((key, iteration));
    }

    /// Drops these lines of the key's position, under whichever `MultiPV` they were found.
    pub fn forget(&mut self, key: AnalysisKey, iteration: &Iteration) {
        self.analyses.retain(|(known, lines)| !(known.is_same_but_for_multi_pv(key) && lines == iteration));
    }

    fn remove(&mut self, key: AnalysisKey) {
        self.analyses.retain(|(known, _)| *known != key);
    }

    /// Keeps the mates among a search's `lines`, together with those proven for the position before.
    pub fn record_mates(&mut self, key: AnalysisKey, lines: &[Line]) {
        let wins = lines[0].value > 0;
        // That some moves are mated says nothing of the position.
        if !lines[0].is_exact_mate() || !(wins || key.has_all_moves()) {
            return;
        }
        let mut key = AnalysisKey { search_moves: 0, evaluation: MATES_ONLY, ..key };
        let earlier = self.iter().find(|(known, _)| known.is_same_but_for_multi_pv(key)).cloned();
        let mut mates: Vec<_> =
            earlier.iter().flat_map(|(_, earlier)| &earlier.lines).chain(lines).cloned().collect();
        mates.retain(|line| line.is_exact_mate() && (line.value > 0) == wins);
        mates.sort_by_key(|line| (line.moves[0].bits(), Reverse(line.value.abs())));
        mates.dedup_by_key(|line| line.moves[0]);
        mates.sort_by_key(|line| Reverse(line.value));
        earlier.inspect(|(earlier, _)| self.remove(*earlier));
        key.multi_pv = mates.len() as u16;
        self.record(key, Iteration { depth: 1, lines: mates });
    }
}
