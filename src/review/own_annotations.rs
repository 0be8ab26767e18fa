//! How our annotations in PGN are told from the author's, so that a later run replaces ours and only ours.
//!
//! Each comment of ours is an `[%eval]` followed by a `[%rookery]` command, which may name more that is ours:
//! - `[%rookery $4]`: that NAG of the move;
//! - `[%rookery line]`: the variation that it ends, unless the author has added to it;
//! - `[%rookery sequel]`: the same for a variation that repeats the last move of the author's line, to go on from it.
//!
//! A `[%rookery upperbound]` or `[%rookery lowerbound]` says that the evaluation before it is only such a bound.
//!
//! A `[%rookery fault …]` stands alone, and says why the review of a game ends early.
//!
//! An explanation is followed by `[%rookery text=CHECKSUM]`. Once edited, it is the author's.
//!
//! Where we add an evaluation, the author's are renamed `[%authoreval]`, because readers expect just one.

use std::ops::Range;

use super::wording::SHORT_LINE_PLIES;
use crate::notation::token::{Kind, Token};
use crate::search::Bound;

/// The tag that holds the version of this scheme.
pub const TAG: &str = "RookeryAnalysis";
pub const VERSION: &str = "1";
/// The tag that holds a whole file's checksum.
pub const CHECKSUM_TAG: &str = "RookeryChecksum";
pub const EVAL_COMMAND: &str = "[%rookery]";
pub const LINE_COMMAND: &str = "[%rookery line]";
pub const SEQUEL_COMMAND: &str = "[%rookery sequel]";
const OWN_COMMAND: &[u8] = b"[%rookery";
const EVAL: &[u8] = b"[%eval";
const AUTHOR_EVAL: &[u8] = b"[%authoreval";
/// More than any move has. It keeps the search for our NAG from growing with the game.
const MAX_GLYPHS: usize = 16;

pub fn nag_command(nag: u8) -> String {
    format!("[%rookery ${nag}]")
}

/// `bound` is from White's side, as the evaluation is.
pub fn bound_command(bound: Bound) -> Option<&'static str> {
    match bound {
        Bound::Upper => Some("[%rookery upperbound]"),
        Bound::Lower => Some("[%rookery lowerbound]"),
        Bound::Exact => None,
    }
}

pub fn fault_command(fault: &str) -> String {
    format!("[%rookery fault {}]", fault.replace(['[', ']', '{'], " "))
}

/// A comment of our own words, which a later run can recognise.
pub fn sealed(text: &str) -> String {
    format!(" {text} {} ", seal(text.as_bytes()))
}

fn seal(text: &[u8]) -> String {
    format!("[%rookery text={:08x}]", crc32fast::hash(single_spaced(text).as_bytes()))
}

/// The author's comment with its evaluations renamed.
pub fn rename_author_evals(comment: &[u8]) -> Vec<u8> {
    rewrite_commands(comment, |command, _| match command.strip_prefix(EVAL) {
        Some(rest) => [AUTHOR_EVAL, rest].concat(),
        None => command.to_vec(),
    })
}

/// The game as it would be without our annotations. Those of a later version are left alone.
pub fn remove(tokens: Vec<Token>) -> Vec<Token> {
    if crate::notation::token::tag(&tokens, TAG).is_some_and(|version| version != VERSION) {
        return tokens;
    }
    let (mut kept, mut tokens) = (Vec::new(), tokens.into_iter().peekable());
    while let Some(mut token) = tokens.next() {
        if token.comment().is_some() && !token.is_unclosed_comment() {
            let written = std::mem::take(&mut token.bytes);
            token.bytes = remove_commands(&written, &mut kept);
            if token.bytes != written && token.comment().is_some_and(|text| text.trim_ascii().is_empty()) {
                if let Some(start) = start_of_own_variation(&kept, &written)
                    && tokens.next_if(|next| next.kind == Kind::EndOfVariation).is_some()
                {
                    kept.truncate(start);
                }
                continue;
            }
        }
        if !token.is_tag(TAG) && !token.is_tag(CHECKSUM_TAG) {
            kept.push(token);
        }
    }
    kept
}

/// The comment without our commands. A NAG that they name is taken from the end of `kept`.
fn remove_commands(comment: &[u8], kept: &mut Vec<Token>) -> Vec<u8> {
    rewrite_commands(&without_sealed_text(comment), |command, following| {
        if command.starts_with(OWN_COMMAND) {
            remove_named_nag(&single_spaced(command), kept);
            Vec::new()
        } else if command.starts_with(EVAL) && following.trim_ascii_start().starts_with(OWN_COMMAND) {
            Vec::new()
        } else {
            command.strip_prefix(AUTHOR_EVAL).map_or(command.to_vec(), |rest| [EVAL, rest].concat())
        }
    })
}

fn without_sealed_text(comment: &[u8]) -> Vec<u8> {
    // The first byte opens the comment.
    let (mut kept, mut copied) = (comment[..1].to_vec(), 1);
    for command in commands(comment) {
        let is_sealed = single_spaced(&comment[command.clone()]) == seal(&comment[copied..command.start]);
        kept.extend(&comment[if is_sealed { command.start } else { copied }..command.end]);
        copied = command.end;
    }
    [&kept, &comment[copied..]].concat()
}

fn remove_named_nag(command: &str, kept: &mut Vec<Token>) {
    let mut glyphs = kept.iter().rev().take(MAX_GLYPHS).take_while(|token| token.kind == Kind::Glyph);
    if let Some(index) = glyphs.position(|token| token.nag().is_some_and(|nag| nag_command(nag) == command)) {
        kept.remove(kept.len() - 1 - index);
    }
}

/// The index of the `(` of the variation that `comment` ends, if that is ours.
fn start_of_own_variation(tokens: &[Token], comment: &[u8]) -> Option<usize> {
    let has = |command| commands(comment).any(|range| single_spaced(&comment[range]) == command);
    let start = start_of_plain_variation(tokens)?;
    // Some programs merge a sequel into the author's line, which must not then be taken for ours.
    let repeats_move = || {
        let before =
            tokens[..start].iter().rfind(|token| token.kind != Kind::Glyph && token.comment().is_none());
        before.is_some() && before == tokens[start..].iter().find(|token| token.kind == Kind::Move)
    };
    (has(LINE_COMMAND) || (has(SEQUEL_COMMAND) && repeats_move())).then_some(start)
}

/// The index of the last `(`, if only moves follow it, and no more than a line of ours has.
fn start_of_plain_variation(tokens: &[Token]) -> Option<usize> {
    let mut last = tokens.iter().enumerate().rev().take(2 * SHORT_LINE_PLIES + 1);
    let (start, token) = last.find(|(_, token)| !matches!(token.kind, Kind::Move | Kind::Number))?;
    (token.kind == Kind::StartOfVariation).then_some(start)
}

/// Another program may have broken a line inside the command.
fn single_spaced(command: &[u8]) -> String {
    String::from_utf8_lossy(command).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The places of the commands, `[%…]`, in a comment.
fn commands(comment: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = None;
    comment.iter().enumerate().filter_map(move |(index, &byte)| {
        if comment[index..].starts_with(b"[%") {
            start = Some(index);
        }
        start.take_if(|_| byte == b']').map(|start| start..index + 1)
    })
}

/// `rewrite` gets each command and the text that follows it.
fn rewrite_commands(comment: &[u8], mut rewrite: impl FnMut(&[u8], &[u8]) -> Vec<u8>) -> Vec<u8> {
    let (mut rewritten, mut copied) = (Vec::new(), 0);
    for range in commands(comment) {
        rewritten.extend(&comment[copied..range.start]);
        copied = range.end;
        rewritten.extend(rewrite(&comment[range], &comment[copied..]));
    }
    [&rewritten, &comment[copied..]].concat()
}
