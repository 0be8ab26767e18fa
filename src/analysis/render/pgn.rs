//! The game as it was written, with evaluations, marks and better lines added.

use super::words;
use crate::analysis::Study;
use crate::analysis::study::{Source, move_number};
use crate::analysis::verdict::Step;
use crate::chess::{Color, Variant};
use crate::eval::score::Score;
use crate::notation::pgn_tokens::{Kind, Token};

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
        tokens.extend(evaluation_comment(next));
        tokens.extend_from_slice(&source[glyphs_end..comments_end]);
        if step.judgement().is_some() {
            tokens.push(Token::new(Kind::StartOfVariation, "("));
            tokens.extend(line_tokens(words::better_line(step), step));
            tokens.push(Token::new(Kind::EndOfVariation, ")"));
        }
        copied = comments_end;
    }
    tokens.extend_from_slice(&source[copied..]);
    if tokens.last().is_some_and(|token| token.kind != Kind::Result) {
        tokens.push(Token::new(Kind::Result, "*"));
    }
    tokens
}

/// Whether the author has judged the move, in which case that stands.
fn is_mark(token: &Token) -> bool {
    matches!(token.kind, Kind::Move | Kind::Glyph)
        && matches!(token.bytes[..], [.., b'!' | b'?'] | [b'$', b'1'..=b'6'])
}

/// A mate on the board needs none.
fn evaluation_comment(step: &Step) -> Option<Token> {
    let is_mated = step.finding.best().score == Score::Mate(0);
    (!is_mated).then(|| Token::new(Kind::Comment, format!("{{ [%eval {}] }}", words::evaluation_at(step))))
}

/// The line, with the value of the position that it starts from at its end.
fn line_tokens(line: Vec<String>, step: &Step) -> impl Iterator<Item = Token> {
    line.into_iter().map(|word| Token::new(Kind::Move, word)).chain(evaluation_comment(step))
}

fn position_as_game(study: &Study, id: Option<&str>, step: &Step) -> Vec<Token> {
    let tag = |(name, value): (&str, &str)| {
        let value = value.replace('\\', r"\\").replace('"', "\\\"").replace(char::is_control, " ");
        Token::new(Kind::Tag, format!("[{name} \"{value}\"]"))
    };
    let fen = step.position.to_string();
    let roster = [
        ("Event", id.unwrap_or("?")),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "?"),
        ("White", "?"),
        ("Black", "?"),
    ];
    let variant = (study.variant == Variant::Chess960).then_some(("Variant", "Chess960"));
    let tags =
        roster.into_iter().chain([("Result", "*")]).chain(variant).chain([("SetUp", "1"), ("FEN", &fen)]);
    let line = line_tokens(words::line(&step.position, &step.finding.best().pv, usize::MAX), step);
    tags.map(tag).chain(line).chain([Token::new(Kind::Result, "*")]).collect()
}
