//! The findings of a repertoire in each format.

use std::collections::HashMap;
use std::io;

use serde::Serialize;

use super::annotation::Additions;
use super::findings::{Finding, Kind};
use super::report::Report;
use crate::chess::Move;
use crate::review::judgement::Judgement;
use crate::review::render::{FindingData, json};
use crate::review::result::ResultLine;
use crate::review::reviewed::{Review, ReviewedMove};
use crate::review::wording::line_text;
use crate::review::{Format, Item, PositionResult, ReviewTask, Writer};

/// A finding as JSON. The result is that of the position in which the user has to choose.
#[derive(Serialize)]
struct Row {
    kind: String,
    rank: usize,
    game: u64,
    /// The moves from the start of that game to the position.
    moves: Vec<String>,
    chance: f64,
    loss: f64,
    #[serde(flatten)]
    result: PositionResult,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    judgement: Option<Judgement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<json::ExplanationData>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refutation: Option<ResultLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_answer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    games: Option<u64>,
}

impl Report<'_> {
    /// `items` are all that the repertoire's files hold.
    pub fn write(&self, items: &[Item], format: Format, writer: &mut Writer) -> io::Result<()> {
        match format {
            Format::Text => writer.write_text(&self.text()),
            Format::Json => (1..)
                .zip(&self.findings)
                .try_for_each(|(rank, finding)| writer.write_json(&self.row(rank, finding))),
            Format::Pgn | Format::Html => self.write_games(items, format, writer),
        }
    }

    /// Such as "37 positions: 3 holes, 9 gaps and 1 second answer".
    pub fn totals(&self) -> String {
        let counted = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let [holes, gaps, answers] = ["hole", "gap", "second answer"].map(|noun| {
            counted(self.findings.iter().filter(|finding| finding.kind.name() == noun).count(), noun)
        });
        format!("{}: {holes}, {gaps} and {answers}", counted(self.repertoire.vertices.len(), "position"))
    }

    fn text(&self) -> String {
        let mut text =
            format!("Repertoire for {}, {}.\n{}\n", self.repertoire.side, self.totals(), self.basis());
        let (transpositions, ranked): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|finding| matches!(finding.kind, Kind::Transposition(_)));
        for (rank, finding) in (1..).zip(ranked) {
            text += &format!("\n{rank:>3}) {}\n", self.summary(finding));
            text += &format!("     {:<12}{}\n", "Position", self.place(finding.edge.from));
            text.extend(self.explanation(finding).map(|words| format!("     {:<12}{}\n", "Why", words.why)));
            for line in self.lines(finding) {
                text += &format!("     {:<12}{} ({})\n", line.label, line.text(), line.score);
            }
        }
        text.extend((!transpositions.is_empty()).then_some("\nThese replies are no gaps:\n"));
        for finding in transpositions {
            text += &format!("     {}: {}\n", self.place(finding.edge.from), self.summary(finding));
        }
        text
    }

    /// What the figures rest on.
    fn basis(&self) -> String {
        let source = match (self.counts.games, self.counts.opponent) {
            (0, _) => "the built-in book and the engine".into(),
            (1, _) => "1 game, the built-in book and the engine".into(),
            (games, Some(name)) => format!("{games} games of {}", name.replace(char::is_control, " ")),
            (games, None) => format!("{games} games"),
        };
        let subject = self.repertoire.subject().map(|first| {
            format!(
                ", given {}, the only first move that the file answers",
                line_text(first.from.position(), &[first.mv], 1)
            )
        });
        format!("Chances are from {source}{}.\nScores are from White's side.", subject.unwrap_or_default())
    }

    fn row(&self, rank: usize, finding: &Finding) -> Row {
        let uci = |mv: Move| mv.to_uci(finding.edge.to.game.variant);
        let (mut moves, after) = (finding.edge.from.path(), finding.after());
        let (position, played, first_answer) = match finding.kind {
            Kind::Hole(_) => (finding.before(), Some(finding.mv), None),
            Kind::SecondAnswer(first) => (finding.before(), Some(finding.mv), Some(first.mv)),
            Kind::Gap => (&after, None, None),
            Kind::Transposition(answer) => (&after, answer, None),
        };
        moves.extend((position == &after).then_some(finding.mv));
        let hole = matches!(finding.kind, Kind::Hole(_)).then(|| self.results.review(&finding.edge));
        let rounded = |share: f64| (share * 1e6).round() / 1e6;
        Row {
            kind: finding.kind.name().replace(' ', "_"),
            rank,
            game: finding.edge.to.game.number,
            moves: moves.into_iter().map(uci).collect(),
            chance: rounded(finding.chance),
            loss: rounded(finding.loss),
            result: PositionResult {
                fen: position.to_string(),
                evidence: Vec::new(),
                ..self.results.of(position).clone()
            },
            played: played.map(uci),
            judgement: hole.as_ref().and_then(ReviewedMove::judgement),
            explanation: hole.as_ref().and_then(json::explanation),
            refutation: hole.map(|mv| mv.after.best().clone()),
            first_answer: first_answer.map(uci),
            games: self.games_with(finding).map(|(own, _)| own),
        }
    }

    fn write_games(&self, items: &[Item], format: Format, writer: &mut Writer) -> io::Result<()> {
        let mut by_game = HashMap::<_, Vec<_>>::new();
        for (rank, finding) in
            (1..).zip(&self.findings).filter(|(_, finding)| !matches!(finding.kind, Kind::Transposition(_)))
        {
            by_game.entry(finding.edge.to.game.number).or_default().push((rank, finding));
        }
        for item in items {
            let Some(game) = item.task() else {
                writer.write(item, &[])?;
                continue;
            };
            let (findings, mut additions) =
                (by_game.remove(&game.number).unwrap_or_default(), Additions::default());
            if format == Format::Pgn {
                findings.iter().for_each(|(_, finding)| additions.add(self, finding));
                writer.write(&Item::Task(additions.apply(game)?.into()), &[])?;
            } else {
                findings.iter().for_each(|(_, finding)| additions.add_move(finding));
                self.write_page(additions.apply(game)?, &findings, writer)?;
            }
        }
        Ok(())
    }

    fn write_page(
        &self,
        mut game: ReviewTask,
        findings: &[(usize, &Finding)],
        writer: &mut Writer,
    ) -> io::Result<()> {
        game.player = Some(self.repertoire.side);
        let mut node_of_move = HashMap::new();
        for (index, node) in game.nodes.iter().enumerate().rev() {
            node.played.inspect(|played| {
                _ = node_of_move
                    .insert((game.nodes[played.parent].position.key(), node.position.key()), index)
            });
        }
        let mut by_node = HashMap::<_, FindingData>::new();
        for &(rank, finding) in findings {
            let (node, text) =
                (node_of_move[&(finding.before().key(), finding.after().key())], self.summary(finding));
            // A marked hole has the review's own words for its repair.
            let advice = self.lines(finding).pop().filter(|_| !matches!(finding.kind, Kind::Hole(Some(_))));
            let text = text + &advice.map(|line| format!(" Try {}.", line.text())).unwrap_or_default();
            by_node
                .entry(node)
                .and_modify(|data| data.text += &format!(" {text}"))
                .or_insert(FindingData { rank, text });
        }
        let results: Vec<_> = game.nodes.iter().map(|node| self.results.of(&node.position).clone()).collect();
        writer.write_repertoire_page(&Review { task: &game, results: &results }, by_node)
    }
}
