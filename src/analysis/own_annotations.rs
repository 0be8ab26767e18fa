//! How our annotations in PGN are told from the author's, so that a later run replaces ours and only ours.
//!
//! An annotated game has the tag `[RookeryAnalysis "1"]`. In such a game, these are ours:
//! - each `[%eval PAWNS,DEPTH]`. Where one of the author's would be mistaken for ours, by us or by a reader
//!   that expects one to a move, it has been renamed `[%authoreval …]`;
//! - the NAG that `[%rookery $4]` names;
//! - a variation of plain moves that ends in `[%rookery line]`. Once the author adds to it, it is theirs.

use std::ops::Range;

use crate::notation::token::{Kind, Token};

pub const TAG: &str = "RookeryAnalysis";
pub const VERSION: &str = "1";
/// The tag that holds a whole file's checksum.
pub const CHECKSUM_TAG: &str = "RookeryChecksum";
pub const LINE_COMMAND: &str = "[%rookery line]";
const OWN_COMMAND: &[u8] = b"[%rookery";
const EVAL: &[u8] = b"[%eval";
const AUTHOR_EVAL: &[u8] = b"[%authoreval";
/// More than any move has. It keeps the search for our NAG from growing with the game.
const MAX_GLYPHS: usize = 16;

pub fn nag_command(nag: u8) -> String {
    format!("[%rookery ${nag}]")
}

/// The author's comment with its evaluations renamed: all if `has_ours`, and else those that look like ours.
pub fn protect_author_evals(comment: &[u8], has_ours: bool) -> Vec<u8> {
    rewrite_commands(comment, |command| match command.strip_prefix(EVAL) {
        Some(rest) if has_ours || is_own_eval(command) => [AUTHOR_EVAL, rest].concat(),
        _ => command.to_vec(),
    })
}

/// The game as it would be without our annotations.
pub fn remove(tokens: Vec<Token>) -> Vec<Token> {
    if crate::notation::games::tag(&tokens, TAG).as_deref() != Some(VERSION) {
        return tokens;
    }
    let (mut kept, mut tokens) = (Vec::new(), tokens.into_iter().peekable());
    while let Some(mut token) = tokens.next() {
        if token.kind == Kind::Comment && !token.is_unclosed_comment() {
            let written = std::mem::take(&mut token.bytes);
            token.bytes = remove_commands(&written, &mut kept);
            if token.bytes != written && token.comment().is_some_and(|text| text.trim_ascii().is_empty()) {
                let ends_own_line =
                    commands(&written).any(|range| single_spaced(&written[range]) == LINE_COMMAND);
                if let Some(start) = ends_own_line.then(|| start_of_plain_variation(&kept)).flatten()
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
    rewrite_commands(comment, |command| {
        let glyphs = kept.iter().rev().take(MAX_GLYPHS).take_while(|token| token.kind == Kind::Glyph).count();
        let is_named =
            |token: &Token| token.nag().is_some_and(|nag| nag_command(nag) == single_spaced(command));
        if let Some(index) = kept.iter().rev().take(glyphs).position(is_named) {
            kept.remove(kept.len() - 1 - index);
        }
        match command.strip_prefix(AUTHOR_EVAL) {
            Some(rest) => [EVAL, rest].concat(),
            None if command.starts_with(OWN_COMMAND) || is_own_eval(command) => Vec::new(),
            None => command.to_vec(),
        }
    })
}

/// The index of the last `(`, if only moves follow it.
fn start_of_plain_variation(tokens: &[Token]) -> Option<usize> {
    let start = tokens.iter().rposition(|token| !matches!(token.kind, Kind::Move | Kind::Number))?;
    (tokens[start].kind == Kind::StartOfVariation).then_some(start)
}

/// Ours has pawns to two decimals or a mate, and a depth. Lichess writes no depth, and ChessBase centipawns.
fn is_own_eval(command: &[u8]) -> bool {
    let value = command
        .strip_prefix(EVAL)
        .and_then(|rest| str::from_utf8(rest).ok()?.trim_end_matches(']').split_once(','));
    value.is_some_and(|(score, depth)| {
        let has_two_decimals = score.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 2);
        (has_two_decimals || score.contains('#')) && depth.parse::<u32>().is_ok()
    })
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

fn rewrite_commands(comment: &[u8], mut rewrite: impl FnMut(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let (mut rewritten, mut copied) = (Vec::new(), 0);
    for range in commands(comment) {
        rewritten.extend(&comment[copied..range.start]);
        copied = range.end;
        rewritten.extend(rewrite(&comment[range]));
    }
    [&rewritten, &comment[copied..]].concat()
}
