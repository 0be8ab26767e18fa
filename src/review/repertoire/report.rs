//! What a check has found, and each finding in words and lines, for every format.

use super::findings::{Finding, Kind};
use super::game_counts::GameCounts;
use super::graph::{Place, Repertoire};
use super::searches::Results;
use crate::chess::{Move, Position};
use crate::notation::nag;
use crate::review::explanation::Explanation;
use crate::review::wording::line_text;

/// A line of this length ends with a move of the side that begins it.
const LINE_PLIES: usize = 7;

pub struct Report<'a> {
    pub(super) repertoire: &'a Repertoire<'a>,
    pub(super) counts: &'a GameCounts<'a>,
    pub(super) results: Results,
    /// The most urgent comes first.
    pub(super) findings: Vec<Finding<'a>>,
}

/// The engine's best line in a position.
pub struct ShownLine {
    pub label: &'static str,
    pub start: Position,
    pub moves: Vec<Move>,
    pub score: String,
    /// Whether it ends early, because it has come back into the repertoire.
    pub transposes: bool,
}

impl Report<'_> {
    /// Such as "Gap: 3. Nd2 comes up in an estimated 7.1% of games, and you have no answer."
    pub fn summary(&self, finding: &Finding) -> String {
        let (name, chance) =
            (line_text(finding.before(), &[finding.mv], 1), self.share_of_games(finding.chance));
        match finding.kind {
            Kind::Hole(judgement) => {
                let (mark, loss) = (
                    judgement.map(|judgement| nag::symbol(judgement.nag())).unwrap_or_default(),
                    100.0 * finding.loss,
                );
                format!(
                    "Hole: {name}{mark} comes up in {chance}, and loses {loss:.0}% of the expected score."
                )
            }
            Kind::Gap => {
                let seen = self
                    .games_with(finding)
                    .map(|(own, all)| format!(" ({own} of the {all} given from here)"));
                format!(
                    "Gap: {name} comes up in {chance}{}, and you have no answer.",
                    seen.unwrap_or_default()
                )
            }
            Kind::SecondAnswer(first) => {
                let [own, other] = [finding.edge, first].map(|edge| self.score(edge.to.position()));
                let other_name = line_text(finding.before(), &[first.mv], 1);
                let is_same_line = first.from.path() == finding.edge.from.path()
                    && std::ptr::eq(first.from.game, finding.edge.from.game);
                let place = if is_same_line { String::new() } else { format!(" {}", self.place(first.from)) };
                format!("Two answers in {chance}: {name} ({own}), and {other_name} ({other}){place}.")
            }
            Kind::Transposition(answer) => {
                let moves: Vec<_> = [finding.mv].into_iter().chain(answer).collect();
                let end = moves.iter().fold(finding.before().clone(), |position, &mv| position.after(mv));
                let known =
                    self.repertoire.find(&end).map(|index| self.place(self.repertoire.vertices[index].place));
                format!(
                    "{} transposes to your position {}.",
                    line_text(finding.before(), &moves, 2),
                    known.unwrap_or_default()
                )
            }
        }
    }

    /// Without `--games`, a chance rests on a model of the opponent alone.
    fn share_of_games(&self, chance: f64) -> String {
        let estimated = if self.counts.games == 0 { "an estimated " } else { "" };
        match 100.0 * chance {
            percent @ 9.95.. => format!("{estimated}{percent:.0}% of games"),
            percent @ 0.05.. => format!("{estimated}{percent:.1}% of games"),
            _ => format!("{estimated}0.1% of games or fewer"),
        }
    }

    /// The games of `--games` with the finding's move, and all that went on from its position. Only the opponent's moves
    /// are counted.
    pub fn games_with(&self, finding: &Finding) -> Option<(u64, u64)> {
        Some(self.counts.of(self.repertoire.find(finding.before())?, finding.mv)).filter(|&(_, all)| all > 0)
    }

    /// Such as "after 1. e4 c6 in game 2".
    pub fn place(&self, place: Place) -> String {
        let path = line_text(&place.game.nodes[0].position, &place.path(), usize::MAX);
        let path = if path.is_empty() { "at the start".into() } else { format!("after {path}") };
        let event = place.game.tag("Event").map(|event| format!(" ({event:.60})")).unwrap_or_default();
        let game =
            (self.repertoire.games.len() > 1).then(|| format!(" in game {}{event}", place.game.number));
        (path + &game.unwrap_or_default()).replace(char::is_control, " ")
    }

    pub fn explanation(&self, finding: &Finding) -> Option<Explanation> {
        matches!(finding.kind, Kind::Hole(_)).then(|| Explanation::of(&self.results.review(&finding.edge)))?
    }

    /// A hole's refutation and repair, or the answer to a gap.
    pub fn lines(&self, finding: &Finding) -> Vec<ShownLine> {
        let lines = match finding.kind {
            Kind::Hole(_) => {
                vec![self.line("Refutation", finding.after()), self.line("Repair", finding.before().clone())]
            }
            Kind::Gap => vec![self.line("Answer", finding.after())],
            Kind::SecondAnswer(_) | Kind::Transposition(_) => Vec::new(),
        };
        lines.into_iter().filter(|line| !line.moves.is_empty()).collect()
    }

    fn line(&self, label: &'static str, start: Position) -> ShownLine {
        let mut moves = self.results.of(&start).best().moves(&start);
        moves.truncate(LINE_PLIES);
        let mut position = start.clone();
        let known_after = moves.iter().position(|&mv| {
            position = position.after(mv);
            self.repertoire
                .find(&position)
                .is_some_and(|index| !self.repertoire.vertices[index].edges.is_empty())
        });
        // A refutation is shown in full, even where the file has its first moves.
        let known_after = known_after.filter(|_| start.turn() == self.repertoire.side);
        known_after.inspect(|ply| moves.truncate(ply + 1));
        ShownLine { label, score: self.score(&start), start, moves, transposes: known_after.is_some() }
    }

    fn score(&self, position: &Position) -> String {
        self.results.of(position).best().score_text(position.turn())
    }
}

impl ShownLine {
    pub fn text(&self) -> String {
        line_text(&self.start, &self.moves, LINE_PLIES) + self.ending()
    }

    pub fn ending(&self) -> &'static str {
        if self.transposes { ", back in your lines" } else { "" }
    }
}
