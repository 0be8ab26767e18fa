//! The report of `--player`: one player's accuracy and errors over all of their games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::author_notes::AuthorNotes;
use super::explanation::{Explanation, Motif};
use super::judgement::{Judgement, Tally};
use super::reviewed::{Review, ReviewedMove};
use super::{ReviewTask, wording};
use crate::chess::{Color, Position};
use crate::notation::games;

const LAST_OPENING_MOVE: u16 = 12;
/// An endgame has at most this many pieces besides kings and pawns.
const ENDGAME_PIECES: i32 = 6;
/// With fewer moves than this, one blunder more or less decides a group's accuracy.
pub const MIN_MOVES: u64 = 30;
/// Each band of clock time, by the seconds at which it begins.
const TIME_BANDS: [(u32, &str); 5] = [
    (900, "15 minutes or more"),
    (300, "5 to 15 minutes"),
    (120, "2 to 5 minutes"),
    (30, "30 s to 2 minutes"),
    (0, "Under 30 s"),
];

#[derive(Serialize)]
pub struct PlayerReport {
    pub player: String,
    /// The names in the games that matched.
    pub names: BTreeSet<String>,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub unfinished: u64,
    pub total: Group,
    pub by: Breakdowns,
    /// The motifs of the mistakes and blunders, the most frequent first.
    pub motifs: Vec<MotifCount>,
}

#[derive(Serialize)]
pub struct MotifCount {
    motif: Motif,
    pub name: &'static str,
    pub allowed: u64,
    pub missed: u64,
}

#[derive(Default, Serialize)]
pub struct Breakdowns {
    pub phase: Breakdown,
    pub colour: Breakdown,
    pub time_left: Breakdown,
    pub opening: Breakdown,
}

/// Groups of moves, by a rank that orders them and their name.
#[derive(Default)]
pub struct Breakdown(BTreeMap<(usize, String), Group>);

#[derive(Default, Serialize)]
pub struct Group {
    pub name: String,
    pub games: u64,
    #[serde(flatten, serialize_with = "serialize_tally")]
    pub tally: Tally,
    /// The number of the game that was counted last.
    #[serde(skip)]
    last_game: u64,
}

impl PlayerReport {
    pub fn new(player: String) -> Self {
        let total = Group { name: "All moves".into(), ..Group::default() };
        Self {
            player,
            names: BTreeSet::new(),
            wins: 0,
            draws: 0,
            losses: 0,
            unfinished: 0,
            total,
            motifs: Vec::new(),
            by: Breakdowns::default(),
        }
    }

    pub fn add(&mut self, review: &Review) {
        let task = review.task;
        let Some(side) = task.player else { return };
        self.names.insert(task.player_name(side));
        match games::outcome(task.tokens()).known().map(|outcome| outcome.winner()) {
            Some(None) => self.draws += 1,
            Some(Some(winner)) if winner.is_white() == (side == Color::White) => self.wins += 1,
            Some(Some(_)) => self.losses += 1,
            None => self.unfinished += 1,
        }
        self.total.count_game(task.number);
        let (notes, colour) = (AuthorNotes::of(task), side.to_string());
        let opening = opening_name(task).map(|name| format!("{name}, as {side}"));
        for mv in review.main_line().filter(|mv| mv.side() == side) {
            let Some(loss) = mv.loss else { continue };
            self.total.tally.add(loss);
            self.count_motifs(&mv);
            for (breakdown, group) in [
                (&mut self.by.phase, Some(phase(mv.position_before))),
                (&mut self.by.colour, Some((side.index(), colour.as_str()))),
                (&mut self.by.time_left, notes[mv.node].seconds_left.and_then(time_band)),
                (&mut self.by.opening, opening.as_deref().map(|name| (0, name))),
            ] {
                group.inspect(|&group| breakdown.add(group, task.number, loss));
            }
        }
        self.motifs.sort_by_key(|count| (Reverse(count.allowed + count.missed), count.motif));
    }

    fn count_motifs(&mut self, mv: &ReviewedMove) {
        let is_mistake = mv.judgement() >= Some(Judgement::Mistake);
        let Some(explanation) = is_mistake.then(|| Explanation::of(mv)).flatten() else { return };
        for motif in explanation.motifs() {
            let index = self.motifs.iter().position(|count| count.motif == motif).unwrap_or_else(|| {
                self.motifs.push(MotifCount { motif, name: motif.name(), allowed: 0, missed: 0 });
                self.motifs.len() - 1
            });
            self.motifs[index].allowed += u64::from(explanation.allowed.contains(&motif));
            self.motifs[index].missed += u64::from(explanation.missed.contains(&motif));
        }
    }
}

impl Breakdown {
    fn add(&mut self, (rank, name): (usize, &str), game: u64, loss: f64) {
        let group = self
            .0
            .entry((rank, name.into()))
            .or_insert_with(|| Group { name: name.into(), ..Group::default() });
        group.count_game(game);
        group.tally.add(loss);
    }

    /// The groups come by rank, and within a rank the most played first.
    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        let mut groups: Vec<_> = self.0.iter().collect();
        groups.sort_by_key(|((rank, _), group)| (*rank, Reverse(group.games)));
        groups.into_iter().map(|(_, group)| group)
    }
}

impl Serialize for Breakdown {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.groups())
    }
}

impl Group {
    fn count_game(&mut self, number: u64) {
        self.games += u64::from(std::mem::replace(&mut self.last_game, number) != number);
    }
}

fn serialize_tally<S: serde::Serializer>(tally: &Tally, serializer: S) -> Result<S::Ok, S::Error> {
    let (moves, accuracy, [inaccuracies, mistakes, blunders]) = (tally.moves, tally.accuracy(), tally.errors);
    let fields = serde_json::json!({
        "moves": moves, "accuracy": accuracy, "inaccuracies": inaccuracies, "mistakes": mistakes, "blunders": blunders,
        "too_few_moves": moves < MIN_MOVES,
    });
    fields.serialize(serializer)
}

fn phase(position: &Position) -> (usize, &'static str) {
    let pieces: i32 = Color::ALL.iter().map(|&side| position.non_pawn_pieces(side).count()).sum();
    if pieces <= ENDGAME_PIECES {
        (2, "Endgame")
    } else if position.fullmove_number() <= LAST_OPENING_MOVE {
        (0, "Opening")
    } else {
        (1, "Middlegame")
    }
}

fn time_band(seconds_left: u32) -> Option<(usize, &'static str)> {
    TIME_BANDS.iter().enumerate().find(|(_, band)| seconds_left >= band.0).map(|(rank, band)| (rank, band.1))
}

/// The `Opening` tag without its variation, or else the first move of each side.
fn opening_name(task: &ReviewTask) -> Option<String> {
    if let Some(name) = task.tag("Opening") {
        return name.split([':', ',']).next().map(|family| family.trim().into());
    }
    let start = &task.nodes[0].position;
    let moves: Vec<_> =
        task.nodes[1..task.main_line_nodes].iter().take(2).map_while(|node| node.played?.mv).collect();
    (start.key() == Position::default().key()).then(|| wording::line_text(start, &moves, moves.len()))
}
