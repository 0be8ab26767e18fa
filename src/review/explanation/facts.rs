//! What a marked move allowed and what it missed, as data that both the board and the scores bear out.

use super::capture::{self, Capture};
use super::difference::{AMPLE_CENTIPAWNS, Material};
use super::idea::{self, Contrast};
use super::outcome::{Draw, Outcome};
use super::positional::{self, Concession};
use super::tactics::standing_fork;
use crate::chess::Color;
use crate::eval::score::Score;
use crate::review::line::{Ending, Line};
use crate::review::reviewed::ReviewedMove;

pub struct Facts {
    pub side: Color,
    /// The marked move and its refutation.
    pub played: Outcome,
    pub better: Outcome,
    pub material: Option<Material>,
    /// What is conceded if the lines do not differ in material, and the plies of the played line that show it.
    pub concession: Option<(Concession, usize)>,
    /// The words fall back on these two where neither material nor a concession tells the lines apart.
    pub contrast: Option<Contrast>,
    pub capture: Option<Capture>,
    /// Whether no tactic shows in the lines.
    pub is_positional: bool,
    /// Whether the better move is an exercise's solution.
    pub is_exercise: bool,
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
        // The searches along the lines have to agree with those that marked the move.
        let drop = (scores[1].centipawns() - scores[0].centipawns())
            .min(evidence.better.centipawns.saturating_sub(evidence.played.centipawns));
        let mut material = Material::between(mv, &mut played, &better, drop);
        // Material may be given for a drawing trick, but a bare king is the result of losing it.
        match (played.draw, material) {
            (Some(Draw::ByRule(Ending::InsufficientMaterial)), Some(_)) => played.draw = None,
            (Some(_), _) => material = None,
            (None, _) => {}
        }
        let is_tactical = |material: &Material| !material.is_sacrifice && material.missed_recapture.is_none();
        if let Some(material) = material.filter(is_tactical) {
            [played.tactics, better.tactics] = material
                .combinations(&played, &better)
                .map(|combination| if combination.stake > 0 { combination.tactics() } else { Vec::new() });
        }
        let is_unexplained =
            material.is_none() && played.draw.is_none() && !matches!(played.score, Score::Mate(_));
        if is_unexplained && drop >= AMPLE_CENTIPAWNS && standing_fork(&better.line).is_none() {
            played.tactics.extend(standing_fork(&played.line));
        }
        let is_positional = material.is_none()
            && played.tactics.is_empty()
            && positional::applies(&played.line, &better.line);
        let concession = is_positional.then(|| positional::find(&played.line, &better.line, drop)).flatten();
        let is_exercise = evidence.is_exercise;
        let contrast = idea::find(&played.line, &better.line, is_exercise);
        let capture = capture::find(&played.line, &better.line, is_exercise);
        Some(Self {
            side: mv.side(),
            played,
            better,
            material,
            concession,
            contrast,
            capture,
            is_positional,
            is_exercise,
        })
    }
}
