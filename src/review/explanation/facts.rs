//! What a marked move allowed and what it missed, as data that both the board and the scores bear out.

use super::motif::Motif;
use super::positional::{self, Concession};
use super::tactics::{Combination, Tactic};
use crate::chess::PieceKind::{self, Knight};
use crate::chess::{Bitboard, Color, Position, Square, attacks};
use crate::eval::score::Score;
use crate::review::judgement::expected_score;
use crate::review::line::{Ending, Line, changes_material};
use crate::review::material::{Gain, points, settled_length};
use crate::review::reviewed::ReviewedMove;

/// Material is the reason only if the score fell by at least this much for each point of it.
const MIN_CENTIPAWNS_PER_POINT: i32 = 30;
/// No material needs a greater fall than this.
const AMPLE_CENTIPAWNS: i32 = 200;
/// A line that ends in a draw is the reason only if its score is this near to zero.
const DRAWN_CENTIPAWNS: i32 = 10;
/// A side that keeps this expected score may give material away to win more simply.
const WON: f64 = 0.9;

pub struct Facts {
    pub side: Color,
    /// The marked move and its refutation.
    pub played: Outcome,
    pub better: Outcome,
    pub material: Option<Material>,
    /// What is conceded if the lines do not differ in material, and the plies of the played line that show it.
    pub concession: Option<(Concession, usize)>,
}

/// Where a line leads.
pub struct Outcome {
    pub line: Line,
    /// The score is the mover's.
    pub score: Score,
    /// The side that the line is good for: the opponent in the played line, and the mover in the better one.
    attacker: Color,
    /// The plies over which material is counted.
    pub plies: usize,
    /// How the played line loses material, or how the better one wins it.
    pub tactics: Vec<Tactic>,
    /// The draw that the line ends in, if its score agrees.
    pub draw: Option<Draw>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Draw {
    PerpetualCheck,
    ByRule(Ending),
}

/// How the two lines differ in material. What both win or lose is left out where that can be done.
#[derive(Clone, Copy)]
pub struct Material {
    pub played: Gain,
    pub better: Gain,
    /// Whether both lines win something besides.
    pub shares_gain: bool,
    /// The piece that both first moves take, if they take the same.
    pub shared_capture: Option<PieceKind>,
    /// Whether the count begins before the opponent's last capture.
    pub includes_debt: bool,
    /// The square on which the better line takes back and the move did not.
    pub missed_recapture: Option<Square>,
    /// Whether the score fell by less than the material, which was given up at once.
    pub is_sacrifice: bool,
}

impl Facts {
    pub fn of(mv: &ReviewedMove) -> Option<Self> {
        let (evidence, game) = (mv.evidence()?, mv.task.game_at(mv.played.parent));
        let scores = [mv.score(), mv.before.best().score];
        let [mut played, mut better] =
            [(&evidence.played, scores[0], !mv.side()), (&evidence.better, scores[1], mv.side())].map(
                |(line, score, attacker)| {
                    Outcome::new(Line::new(&game, &line.moves(game.position())), score, attacker)
                },
            );
        if played.line.moves.is_empty() || better.line.moves.is_empty() {
            return None;
        }
        // Where both lines win or both lose, the small change that settling leaves out is all their difference.
        if played.gain().points() * better.gain().points() > 0 {
            for outcome in [&mut played, &mut better] {
                outcome.plies = outcome.line.quiet_length().unwrap_or(0);
            }
        }
        let mut facts = Self { side: mv.side(), played, better, material: None, concession: None };
        // The searches along the lines have to agree with those that marked the move.
        let drop = (scores[1].centipawns() - scores[0].centipawns())
            .min(evidence.better.centipawns.saturating_sub(evidence.played.centipawns));
        facts.material = facts.count_material(mv).and_then(|material| facts.checked(material, drop));
        // Material may be given for a drawing trick, but a bare king is the result of losing it.
        match (facts.played.draw, facts.material) {
            (Some(Draw::ByRule(Ending::InsufficientMaterial)), Some(_)) => facts.played.draw = None,
            (Some(_), _) => facts.material = None,
            (None, _) => {}
        }
        facts.find_tactics();
        if facts.material.is_none() {
            facts.concession = positional::find(&facts.played.line, &facts.better.line, drop);
        }
        Some(facts)
    }

    pub fn start(&self) -> &Position {
        &self.played.line.positions[0]
    }

    fn count_material(&mut self, mv: &ReviewedMove) -> Option<Material> {
        let [mut played, mut better] = [&self.played, &self.better].map(|outcome| outcome.gain());
        let [played_move, better_move] = [&self.played, &self.better].map(|outcome| outcome.line.moves[0]);
        if self.played.plies == 0 || matches!(self.played.score, Score::Mate(_)) {
            return None;
        }
        if matches!(self.better.score, Score::Mate(_)) {
            better = Gain::default();
        }
        let (mut includes_debt, mut missed_recapture, mut shared_capture) = (false, None, None);
        if let Some(kind) = self.start().captured_kind(played_move)
            && better_move.is_capture()
            && better_move.to() == played_move.to()
            && !matches!(self.better.score, Score::Mate(_))
        {
            [played, better] = [played, better].map(|gain| gain - Gain::of_piece(kind));
            shared_capture = Some(kind);
        } else if let Some((debt, square)) = debt(mv).filter(|_| better.points() > 0) {
            [played, better] = [played, better].map(|gain| gain + debt);
            includes_debt = true;
            let takes_back = |outcome: &Outcome| {
                let own_moves = outcome.line.moves[..outcome.plies].iter().step_by(2);
                own_moves.take(2).any(|mv| mv.is_capture() && mv.to() == square)
            };
            // If taking back wins more than was lost, the opponent has blundered, and the missed win is the point.
            let is_gift = better.points() > -debt.points();
            if is_gift && played == debt {
                played = Gain::default();
            }
            missed_recapture =
                (takes_back(&self.better) && !takes_back(&self.played) && played.points() < 0 && !is_gift)
                    .then_some(square);
            // A pawn that goes later is beside the point.
            let is_only_debt = debt.points() <= -points(Knight) && (played - debt).points() == -1;
            if missed_recapture.is_some() && is_only_debt && !changes_material(played_move) {
                (played, self.played.plies) = (debt, 1);
            }
        }
        let mut shares_gain = shared_capture.is_some();
        if missed_recapture.is_none() {
            if played.points() < 0 && better.points() <= 0 && better.is_part_of(played) {
                (played, better) = (played - better, Gain::default());
            } else if played.points() > 0 && played.is_part_of(better) {
                (played, better, shares_gain) = (Gain::default(), better - played, true);
            }
        }
        (played.points() < better.points()).then_some(Material {
            played,
            better,
            shares_gain,
            shared_capture,
            includes_debt,
            missed_recapture,
            is_sacrifice: false,
        })
    }

    /// The part of the material that is forced, if the scores agree that it matters.
    fn checked(&self, mut material: Material, drop: i32) -> Option<Material> {
        let [played, better] = self.combinations(material);
        // What could have been won is beside the point if more than twice as much is lost.
        let is_trifle = 2 * better.stake < played.stake;
        let is_in_doubt = |combination: &Combination, outcome: &Outcome| {
            !combination.is_direct() || (combination.stake == 1 && outcome.has_pawn_on_offer())
        };
        if better.stake > 0 && (is_trifle || is_in_doubt(&better, &self.better)) {
            material.better = Gain::default();
        }
        let is_lost_at_once =
            played.stake > 0 && Gain::of_line(played.line, played.end.min(2)).points() <= -played.stake;
        let may_be_by_choice =
            (played.stake < points(Knight) && is_in_doubt(&played, &self.played) && !material.includes_debt)
                || (expected_score(self.played.score) >= WON && !is_lost_at_once);
        if played.stake > 0 && may_be_by_choice {
            material.played = Gain::default();
        }
        let gap = material.better.points() - material.played.points();
        if gap > 0 && drop >= AMPLE_CENTIPAWNS.min(gap * MIN_CENTIPAWNS_PER_POINT) {
            return Some(material);
        }
        let is_sacrifice = is_lost_at_once
            && gap > 0
            && drop > 0
            && material.better.points() >= 0
            && !material.includes_debt;
        is_sacrifice.then_some(Material { better: Gain::default(), is_sacrifice, ..material })
    }

    /// The opponent's play in the played line, and the mover's in the better one.
    fn combinations(&self, material: Material) -> [Combination<'_>; 2] {
        let after_shared_capture = if material.shared_capture.is_some() { 2 } else { 0 };
        [(&self.played, 1, -material.played), (&self.better, after_shared_capture, material.better)].map(
            |(outcome, first, gain)| Combination {
                line: &outcome.line,
                first,
                end: outcome.plies,
                stake: gain.points(),
            },
        )
    }

    fn find_tactics(&mut self) {
        let is_tactical = |material: &Material| !material.is_sacrifice && material.missed_recapture.is_none();
        if let Some(material) = self.material.filter(is_tactical) {
            [self.played.tactics, self.better.tactics] = self
                .combinations(material)
                .map(|combination| if combination.stake > 0 { combination.tactics() } else { Vec::new() });
        }
    }
}

impl Material {
    /// Whether the missed gain is worth a sentence before the loss.
    pub fn is_mainly_missed(self) -> bool {
        self.played.points() >= 0 || self.better.points() >= points(Knight).max(1 - self.played.points())
    }
}

impl Outcome {
    fn new(line: Line, score: Score, attacker: Color) -> Self {
        // A draw that the line only drifts into is not its point.
        let is_drawn =
            score.centipawns().abs() <= DRAWN_CENTIPAWNS && line.quiet_length() == Some(line.moves.len());
        let draw = line.ending.filter(|_| is_drawn).and_then(|ending| match ending {
            Ending::Checkmate => None,
            Ending::Repetition if checks_for_ever(&line, attacker) => Some(Draw::PerpetualCheck),
            _ => Some(Draw::ByRule(ending)),
        });
        Self { plies: settled_length(&line).unwrap_or(0), line, score, attacker, tactics: Vec::new(), draw }
    }

    fn gain(&self) -> Gain {
        Gain::of_line(&self.line, self.plies)
    }

    pub fn motifs(&self) -> Vec<Motif> {
        let mut motifs: Vec<_> = self.tactics.iter().map(|tactic| tactic.pattern.motif()).collect();
        if matches!(self.score, Score::Mate(moves) if (moves > 0) == (self.attacker == self.line.positions[0].turn()))
        {
            motifs.push(Motif::Mate);
            motifs.extend(self.back_rank_mate().map(|_| Motif::BackRankMate));
        }
        motifs.extend(self.motif_of_draw());
        motifs
    }

    pub fn motif_of_draw(&self) -> Option<Motif> {
        match self.draw? {
            Draw::PerpetualCheck => Some(Motif::PerpetualCheck),
            Draw::ByRule(ending) => (ending == Ending::Stalemate).then_some(Motif::Stalemate),
        }
    }

    /// The plies that show what the line gains: up to the capture or promotion that completes it. Even trades may follow.
    pub fn plies_of_exchanges(&self) -> usize {
        let (moves, gain) = (&self.line.moves[..self.plies], self.gain());
        let after_tactics = self.tactics.iter().map(|tactic| tactic.ply + 1).max().unwrap_or(0);
        let completes = |&plies: &usize| {
            Gain::of_line(&self.line, plies) == gain
                && moves.get(plies).is_none_or(|&next| !changes_material(next))
        };
        (after_tactics..=self.plies).find(completes).unwrap_or(self.plies)
    }

    /// Whether the side that has lost a pawn is to move, and can take one for nothing.
    fn has_pawn_on_offer(&self) -> bool {
        let end = &self.line.positions[self.plies];
        end.turn() != self.attacker && end.legal_moves().into_iter().any(|mv| end.see_ge(mv, 1))
    }

    /// The mating piece, if the line ends with the king shut in on its back rank by its own men.
    pub fn back_rank_mate(&self) -> Option<Square> {
        let end = self.line.last();
        let (side, king) = (end.turn(), end.king(end.turn()));
        let back_rank = Bitboard::relative_rank(side, 0);
        let checkers = end.attackers(king, end.occupied()) & end.side(!side) & back_rank;
        let is_shut_in =
            back_rank.contains(king) && (attacks::king(king) & !back_rank & !end.side(side)).is_empty();
        checkers.into_iter().next().filter(|_| is_shut_in && self.line.ending == Some(Ending::Checkmate))
    }
}

/// What the captures just before a move have cost its side, and the square of the last of them.
fn debt(mv: &ReviewedMove) -> Option<(Gain, Square)> {
    let history = mv.task.moves_back_from(mv.played.parent);
    let mut captures: Vec<_> = history
        .map_while(|played| {
            Some((played.parent, played.mv.filter(|mv| mv.is_capture() && mv.promotion().is_none())?))
        })
        .collect();
    let square = captures.first()?.1.to();
    captures.reverse();
    let moves: Vec<_> = captures.iter().map(|&(_, mv)| mv).collect();
    let debt = Gain::of_moves(mv.side(), &mv.task.nodes[captures[0].0].position, &moves);
    (debt.points() < 0).then_some((debt, square))
}

/// Whether the attacker's last two moves before a repetition were checks.
fn checks_for_ever(line: &Line, attacker: Color) -> bool {
    let is_forced = |position: &Position| position.turn() == attacker || position.in_check();
    line.positions.last_chunk::<4>().is_some_and(|cycle| cycle.iter().all(is_forced))
}
