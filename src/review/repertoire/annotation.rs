//! Adds the findings to the user's own games, as comments and variations that a later run can take out again.

use std::collections::BTreeMap;
use std::io;

use super::findings::{Finding, Kind};
use super::graph::{Edge, Place};
use super::report::{Report, ShownLine};
use crate::chess::Move;
use crate::notation::records::{Record, RecordKind};
use crate::notation::token::{self, Token};
use crate::notation::{move_name, nag};
use crate::review::own_annotations::{self, LINE_COMMAND, SEQUEL_COMMAND};
use crate::review::wording::with_positions;
use crate::review::{Options, ReviewTask};

/// The tokens to put into a game, by the index of the token that they come before.
#[derive(Default)]
pub struct Additions(BTreeMap<(usize, AdditionKind), Vec<Token>>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum AdditionKind {
    Note,
    Sequel,
    Alternative,
}

impl Additions {
    /// Adds all that PGN shows of a finding.
    pub fn add(&mut self, report: &Report, finding: &Finding) {
        let (summary, lines) = (report.summary(finding), report.lines(finding));
        match finding.kind {
            Kind::Hole(judgement) => {
                let why = report.explanation(finding).map(|explanation| format!(" {}", explanation.text()));
                judgement.inspect(|judgement| self.mark(finding.edge, judgement.nag()));
                self.note(finding.edge, sealed(&(summary + &why.unwrap_or_default())));
                lines.iter().for_each(|line| self.add_line_of_hole(report, finding.edge, line));
            }
            Kind::Gap if finding.mv == finding.edge.mv => {
                self.note(finding.edge, sealed(&summary));
                lines.iter().for_each(|line| self.sequel(finding.edge, line));
            }
            Kind::Gap => {
                for line in &lines {
                    let moves = [&[finding.mv], &line.moves[..]].concat();
                    self.alternative(
                        finding.edge,
                        &moves,
                        [Some(sealed(&summary)), Some(label(line, LINE_COMMAND))],
                    );
                }
            }
            Kind::SecondAnswer(_) => self.note(finding.edge, sealed(&summary)),
            Kind::Transposition(_) => {}
        }
    }

    /// Adds just the finding's move and a word on it, for the page, which shows the engine's line at every move.
    pub fn add_move(&mut self, finding: &Finding) {
        let word = comment(&format!("({})", finding.kind.name()));
        if finding.mv == finding.edge.mv {
            self.note(finding.edge, word);
        } else {
            self.alternative(finding.edge, &[finding.mv], [Some(word), None]);
        }
    }

    /// A line that the file begins already is left out.
    fn add_line_of_hole(&mut self, report: &Report, hole: Edge, line: &ShownLine) {
        let vertex = report.repertoire.find(&line.start).map(|index| &report.repertoire.vertices[index]);
        if vertex.is_some_and(|vertex| vertex.edge(line.moves[0]).is_some()) {
            return;
        }
        let replies = &hole.to.game.nodes[hole.to.node].children;
        let reply = || replies.iter().find_map(|&node| Place { node, ..hole.to }.arrival());
        match if line.start.turn() == report.repertoire.side { Some(hole) } else { reply() } {
            Some(edge) => self.alternative(edge, &line.moves, [None, Some(label(line, LINE_COMMAND))]),
            None => self.sequel(hole, line),
        }
    }

    /// The user's own judgement of a move stands.
    fn mark(&mut self, edge: Edge, mark: u8) {
        if !edge.to.nags().any(nag::judges_move) {
            self.note(edge, Token::new(token::Kind::Glyph, format!("${mark}")));
            self.note(edge, comment(&own_annotations::nag_command(mark)));
        }
    }

    fn note(&mut self, edge: Edge, note: Token) {
        self.0.entry((edge.to.next_token(), AdditionKind::Note)).or_default().push(note);
    }

    /// Adds a variation after the user's own ones for the edge's move.
    fn alternative(&mut self, edge: Edge, moves: &[Move], comments: [Option<Token>; 2]) {
        let place = (end_of_variations(edge), AdditionKind::Alternative);
        self.0.entry(place).or_default().extend(variation(edge, moves, comments));
    }

    /// Where the user's line ends, there is no move for ours to be the alternative to, so it repeats the last one.
    fn sequel(&mut self, edge: Edge, line: &ShownLine) {
        let moves = [&[edge.mv], &line.moves[..]].concat();
        let place = (edge.to.next_token() + edge.to.notes().count(), AdditionKind::Sequel);
        self.0.entry(place).or_default().extend(variation(
            edge,
            &moves,
            [None, Some(label(line, SEQUEL_COMMAND))],
        ));
    }

    /// The game with the additions, read anew.
    pub fn apply(self, game: &ReviewTask) -> io::Result<ReviewTask> {
        let (mut tokens, mut copied) = (Vec::new(), 0);
        for ((index, _), added) in self.0 {
            tokens.extend(game.tokens()[copied..index].iter().cloned().chain(added));
            copied = index;
        }
        tokens.extend_from_slice(&game.tokens()[copied..]);
        let guessed_encoding = game.guessed_encoding;
        let mut record = Record { kind: RecordKind::Game, bytes: Vec::new(), tokens, guessed_encoding };
        let options = Options { variations: true, ..Options::default() };
        let mut task = ReviewTask::of_game(game.number, &mut record, game.variant, &options)
            .map_err(io::Error::other)?;
        (task.original, task.is_copied) = (game.original.clone(), game.is_copied);
        Ok(task)
    }
}

/// An alternative to the edge's move, with any comments after its first move and after its last.
fn variation(edge: Edge, moves: &[Move], [first, last]: [Option<Token>; 2]) -> Vec<Token> {
    let mut moves = with_positions(edge.from.position(), moves)
        .map(|(position, mv)| Token::new(token::Kind::Move, move_name(&position, mv)));
    let mut tokens = vec![Token::new(token::Kind::StartOfVariation, "(")];
    tokens.extend(moves.next().into_iter().chain(first).chain(moves).chain(last));
    tokens.push(Token::new(token::Kind::EndOfVariation, ")"));
    tokens
}

/// The index of the token after a move's notes and variations.
fn end_of_variations(edge: Edge) -> usize {
    let (mut end, mut depth) = (edge.to.next_token(), 0);
    for (index, token) in edge.to.game.tokens().iter().enumerate().skip(end) {
        match token.kind {
            token::Kind::StartOfVariation => depth += 1,
            token::Kind::EndOfVariation if depth > 0 => depth -= 1,
            _ if token.is_unclosed_comment() => break,
            _ if depth > 0 || token.kind == token::Kind::Glyph || token.comment().is_some() => {}
            _ => break,
        }
        end = if depth == 0 { index + 1 } else { end };
    }
    end
}

/// The comment that ends one of our lines.
fn label(line: &ShownLine, command: &str) -> Token {
    let text = format!("{} ({}){}.", line.label, line.score, line.ending());
    comment(&format!("{}{command} ", own_annotations::sealed(&text)))
}

/// A summary may quote a tag, whose brackets and braces would be misread in a comment.
fn sealed(text: &str) -> Token {
    comment(&own_annotations::sealed(&text.replace(['[', '{'], "(").replace([']', '}'], ")")))
}

fn comment(text: &str) -> Token {
    Token::new(token::Kind::Comment, format!("{{{text}}}"))
}
