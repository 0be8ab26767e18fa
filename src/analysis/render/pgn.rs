//! The game as it was written, with evaluations, marks and better lines added.

use std::io::{self, Write};

use super::words;
use crate::analysis::Study;
use crate::analysis::finding::FoundLine;
use crate::analysis::study::{Source, move_number};
use crate::analysis::verdict::Step;
use crate::chess::{Color, Variant};
use crate::eval::score::Score;
use crate::notation::pgn;
use crate::notation::token::{Kind, Token};

pub fn annotate(study: &Study, steps: &[Step]) -> Vec<Token> {
    let source = match &study.source {
        Source::Game(tokens) => tokens,
        Source::Position { id } => return position_as_game(study, id.as_deref(), &steps[0]),
    };
    let (mut tokens, mut copied) = (Vec::new(), 0);
    for ((step, next), played) in steps.iter().zip(&steps[1..]).zip(&study.moves) {
        let run = |start: usize, kinds: &[Kind]| {
            start + source[start..].iter().take_while(|token| kinds.contains(&token.kind)).count()
        };
        let glyphs_end = run(played.token + 1, &[Kind::Glyph]);
        let comments_end = run(glyphs_end, &[Kind::Glyph, Kind::Comment, Kind::LineComment]);

        tokens.extend_from_slice(&source[copied..played.token]);
        // After a comment or a variation, Black's move needs its number.
        if step.position.turn() == Color::Black
            && tokens.last().is_some_and(|token| token.kind != Kind::Number)
        {
            tokens.push(Token::new(Kind::Number, move_number(&step.position)));
        }
        let mut written = source[played.token].clone();
        if let Some(judgement) =
            step.judgement().filter(|_| !source[played.token..comments_end].iter().any(is_mark))
        {
            written.bytes.extend(judgement.mark().bytes());
        }
        tokens.push(written);
        tokens.extend_from_slice(&source[played.token + 1..glyphs_end]);
        // Before the author's comments, because readers take the first evaluation that they find.
        tokens.extend(
            evaluation_comment(next, next.finding.best())
                .filter(|comment| !source[glyphs_end..comments_end].contains(comment)),
        );
        tokens.extend_from_slice(&source[glyphs_end..comments_end]);
        for found in words::alternatives(step, played, study.variant) {
            let line = words::short_line(step, found);
            if !has_variation(&source[comments_end..], &line) {
                tokens.extend(variation(line, step, found));
            }
        }
        copied = comments_end;
    }
    tokens.extend_from_slice(&source[copied..]);
    if tokens.last().is_some_and(|token| token.kind != Kind::Result) {
        tokens.push(Token::new(Kind::Result, "*"));
    }
    tokens
}

/// Whether the variations that `tokens` begin with include `line`, as after an earlier annotation.
fn has_variation(tokens: &[Token], line: &[String]) -> bool {
    let words = || ["("].into_iter().chain(line.iter().flat_map(|numbered| numbered.split(' ')));
    let mut variations = tokens
        .split_inclusive(|token| token.kind == Kind::EndOfVariation)
        .take_while(|run| run[0].kind == Kind::StartOfVariation);
    variations.any(|run| {
        words().map(str::as_bytes).eq(run.iter().map(|token| &token.bytes[..]).take(words().count()))
    })
}

/// Whether the author has judged the move, in which case that stands.
fn is_mark(token: &Token) -> bool {
    matches!(token.kind, Kind::Move | Kind::Glyph)
        && matches!(token.bytes[..], [.., b'!' | b'?'] | [b'$', b'1'..=b'6'])
}

/// A mate on the board needs none.
fn evaluation_comment(step: &Step, found: &FoundLine) -> Option<Token> {
    let comment =
        format!("{{ [%eval {},{}] }}", words::figure(found.score, step.position.turn()), step.finding.depth);
    (found.score != Score::Mate(0)).then(|| Token::new(Kind::Comment, comment))
}

/// The line, with its value at its end.
fn line_tokens(line: Vec<String>, step: &Step, found: &FoundLine) -> impl Iterator<Item = Token> {
    line.into_iter().map(|word| Token::new(Kind::Move, word)).chain(evaluation_comment(step, found))
}

fn variation(line: Vec<String>, step: &Step, found: &FoundLine) -> impl Iterator<Item = Token> {
    let (open, close) = (Token::new(Kind::StartOfVariation, "("), Token::new(Kind::EndOfVariation, ")"));
    [open].into_iter().chain(line_tokens(line, step, found)).chain([close])
}

fn position_as_game(study: &Study, id: Option<&str>, step: &Step) -> Vec<Token> {
    let tag = |(name, value)| Token::new(Kind::Tag, pgn::tag(name, value));
    let fen = step.position.to_string();
    let roster = pgn::ROSTER.map(|(name, unknown)| (name, id.filter(|_| name == "Event").unwrap_or(unknown)));
    let variant = (study.variant == Variant::Chess960).then_some(("Variant", "Chess960"));
    let tags =
        roster.into_iter().chain([("Result", "*")]).chain(variant).chain([("SetUp", "1"), ("FEN", &fen)]);
    let whole = |found: &FoundLine| words::line(&step.position, &found.pv, usize::MAX);
    let mut line: Vec<_> = line_tokens(whole(step.finding.best()), step, step.finding.best()).collect();
    // The other lines are alternatives to the first move.
    let after_first = line.len().min(1);
    line.splice(
        after_first..after_first,
        step.finding.lines[1..].iter().flat_map(|found| variation(whole(found), step, found)),
    );
    tags.map(tag).chain(line).chain([Token::new(Kind::Result, "*")]).collect()
}

const LINE_WIDTH: usize = 79;

/// Writes a game and the empty line after it. Only the space between tokens is chosen anew.
pub fn write_game(tokens: &[Token], output: &mut dyn Write) -> io::Result<()> {
    let mut column = 0;
    for (index, token) in tokens.iter().enumerate() {
        let gap = match (index.checked_sub(1).map(|before| tokens[before].kind), token.kind) {
            (None, _) => "",
            (Some(Kind::Tag | Kind::LineComment), Kind::Tag) | (Some(Kind::LineComment), _) => "\n",
            (Some(Kind::Tag), _) => "\n\n",
            (Some(Kind::StartOfVariation), _) | (_, Kind::EndOfVariation) if column < LINE_WIDTH => "",
            _ if token.bytes.starts_with(b"%") || column + 1 + token.bytes.len() > LINE_WIDTH => "\n",
            _ => " ",
        };
        column = token.bytes.len() + if gap.contains('\n') { 0 } else { column + gap.len() };
        output.write_all(gap.as_bytes())?;
        output.write_all(&token.bytes)?;
    }
    output.write_all(b"\n\n")
}
