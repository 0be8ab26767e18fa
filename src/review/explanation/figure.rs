//! The squares and arrows that show an explanation on the board.

use super::facts::Facts;
use super::outcome::Outcome;
use super::positional::Concession;
use super::tactics::{Pattern, Tactic};
use crate::chess::{Move, Square};
use crate::review::line::Ending;

pub struct Figure {
    /// Whether it shows what the better move would have done.
    pub missed: bool,
    /// The moves from before the marked one to the position that the marks belong to.
    pub moves: Vec<Move>,
    /// The pieces that are at stake.
    pub squares: Vec<Square>,
    /// The attacks on them.
    pub arrows: Vec<[Square; 2]>,
}

impl Figure {
    /// Shows the first thing that the words say.
    pub fn of(facts: &Facts) -> Option<Self> {
        let (played, better) = (&facts.played, &facts.better);
        let allowed = || Self::of_mate(played).or_else(|| Self::of_tactic(played, played.tactics.first()?));
        let missed = || {
            let recapture = facts.material.and_then(|material| material.missed_recapture);
            let figure = Self::of_mate(better)
                .or_else(|| Self::of_tactic(better, better.tactics.first()?))
                .or_else(|| {
                let ply = better.line.moves.iter().position(|mv| Some(mv.to()) == recapture)?;
                Self::of_tactic(better, &Tactic { pattern: Pattern::HangingPiece, ply })
            })?;
            Some(Self { missed: true, ..figure })
        };
        let first = match facts.material {
            Some(material) if material.is_mainly_missed() => missed().or_else(allowed),
            _ => allowed().or_else(missed),
        };
        first.or_else(|| Self::of_concession(facts))
    }

    /// Shows the checks on a king that is mated, or the king alone in stalemate or perpetual check.
    fn of_mate(outcome: &Outcome) -> Option<Self> {
        let line = &outcome.line;
        let plies = match (line.ending?, outcome.motif_of_draw()) {
            (Ending::Checkmate | Ending::Stalemate, _) => line.moves.len(),
            (_, Some(_)) => line.positions.iter().rposition(|position| position.in_check())?,
            _ => return None,
        };
        let end = &line.positions[plies];
        let king = end.king(end.turn());
        let checkers = end.attackers(king, end.occupied()) & end.side(!end.turn());
        Some(Self::new(
            outcome,
            plies,
            vec![king],
            checkers.into_iter().map(|checker| [checker, king]).collect(),
        ))
    }

    fn of_tactic(outcome: &Outcome, &Tactic { pattern, ply }: &Tactic) -> Option<Self> {
        let mv = outcome.line.moves[ply];
        let (squares, arrows) = match pattern {
            Pattern::HangingPiece => {
                return Some(Self::new(outcome, ply, vec![mv.to()], vec![[mv.from(), mv.to()]]));
            }
            Pattern::Fork { targets } => {
                (targets.into_iter().collect(), targets.into_iter().map(|target| [mv.to(), target]).collect())
            }
            Pattern::Pin(lineup) | Pattern::ExploitedPin(lineup) | Pattern::Skewer(lineup) => {
                (vec![lineup.front, lineup.back], vec![[lineup.slider, lineup.back]])
            }
            Pattern::DiscoveredAttack { slider, target }
            | Pattern::DiscoveredCheck { slider, king: target } => (vec![target], vec![[slider, target]]),
            Pattern::TrappedPiece { target } => (vec![target], Vec::new()),
            Pattern::CapturingDefender { target } | Pattern::Deflection { target, .. } => {
                (vec![target], vec![[outcome.line.moves.get(ply + 2)?.from(), target]])
            }
            Pattern::Promotion => (vec![mv.to()], Vec::new()),
        };
        Some(Self::new(outcome, ply + 1, squares, arrows))
    }

    fn of_concession(facts: &Facts) -> Option<Self> {
        let (concession, plies) = facts.concession?;
        let squares: Vec<_> = match concession {
            Concession::PassedPawn { pawns, .. }
            | Concession::DoubledPawns(pawns)
            | Concession::IsolatedPawn(pawns) => pawns.into_iter().collect(),
            _ => Vec::new(),
        };
        (!squares.is_empty()).then(|| Self::new(&facts.played, plies, squares, Vec::new()))
    }

    fn new(outcome: &Outcome, plies: usize, squares: Vec<Square>, arrows: Vec<[Square; 2]>) -> Self {
        Self { missed: false, moves: outcome.line.moves[..plies].into(), squares, arrows }
    }
}
