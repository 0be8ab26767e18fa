//! What a game's author wrote at each move: marks, comments, clock times and arrows.

use serde::Serialize;

use super::ReviewTask;
use crate::chess::Square;
use crate::notation::nag;
use crate::notation::token::{Kind, Token};

#[derive(Clone, Default, Serialize)]
pub struct AuthorNotes {
    /// The author's marks as symbols, such as `!? +=`.
    #[serde(skip_serializing_if = "String::is_empty")]
    marks: String,
    /// The comment before a variation's first move.
    #[serde(skip_serializing_if = "String::is_empty")]
    intro: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    /// The time of `[%clk]`, without zero hours or fractions of a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<String>,
    /// The arrows and squares of `[%cal]` and `[%csl]`: a colour's letter and one or two squares.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<String>,
    #[serde(skip)]
    pub seconds_left: Option<u32>,
}

impl AuthorNotes {
    /// The notes of each of the task's nodes. What could not be read of a line becomes a comment.
    pub fn of(task: &ReviewTask) -> Vec<Self> {
        let (mut notes, mut unattached) = (vec![Self::default(); task.nodes.len()], Self::default());
        // The last move that was read of the current variation, and whether one after it was not.
        let (mut last_read, mut has_unread) = (None, false);
        for (token, node) in task.tokens().iter().zip(task.token_nodes()) {
            match (token.kind, node) {
                (Kind::StartOfVariation, _) if !has_unread => last_read = None,
                (Kind::Move, Some(node)) => {
                    notes[node].intro = std::mem::take(&mut unattached).comment;
                    last_read = Some(node);
                }
                (Kind::Move, None) => {
                    append(&mut unattached.comment, &token.text());
                    has_unread = true;
                }
                (Kind::EndOfVariation, Some(outer)) => {
                    let label = if std::mem::take(&mut has_unread) { "could not be read: " } else { "" };
                    let text = std::mem::take(&mut unattached).comment;
                    if !text.is_empty() {
                        append(&mut notes[last_read.unwrap_or(outer)].comment, &format!("({label}{text})"));
                    }
                    last_read = Some(outer);
                }
                (_, Some(node)) => notes[node].add(token),
                (_, None) => unattached.add(token),
            }
        }
        if has_unread {
            let text = format!("(could not be read: {})", unattached.comment);
            append(&mut notes[task.main_line_nodes - 1].comment, &text);
        }
        notes
    }

    fn add(&mut self, token: &Token) {
        match (token.comment_text(), token.nag()) {
            (Some(comment), _) => self.add_comment(&comment),
            // `!` and `?` are written close to the move, and other symbols apart.
            (_, Some(mark)) if nag::judges_move(mark) && self.marks.is_empty() => {
                self.marks = nag::symbol(mark)
            }
            (_, Some(mark)) => self.marks += &format!(" {}", nag::symbol(mark)),
            _ if token.kind == Kind::Glyph => append(&mut self.comment, &token.text()),
            _ => {}
        }
    }

    /// Separates the prose from commands such as `[%clk 0:03:00]`.
    fn add_comment(&mut self, comment: &str) {
        let mut parts = comment.split("[%");
        append(&mut self.comment, parts.next().unwrap_or_default());
        for part in parts {
            let (command, prose) = part.split_once(']').unwrap_or(("", part));
            match command.split_once(char::is_whitespace) {
                Some(("clk", time)) => self.set_clock(time.trim()),
                Some(("cal" | "csl", shapes)) => {
                    self.shapes.extend(
                        shapes.split(',').map(str::trim).filter(|shape| is_shape(shape)).map(String::from),
                    );
                }
                _ => {}
            }
            append(&mut self.comment, prose);
        }
    }

    fn set_clock(&mut self, time: &str) {
        let mut fields = time.split('.').next().unwrap_or_default().split(':');
        self.seconds_left =
            fields.try_fold(0_u32, |total, field| total.checked_mul(60)?.checked_add(field.parse().ok()?));
        self.clock =
            self.seconds_left.map(|seconds| match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
                (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
                (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
            });
    }
}

fn is_shape(text: &str) -> bool {
    let is_square = |start: usize| text.get(start..start + 2).and_then(Square::from_name).is_some();
    is_square(1) && (text.len() == 3 || (text.len() == 5 && is_square(3)))
}

/// Adds words, with single spaces between all.
fn append(text: &mut String, words: &str) {
    for word in words.split_whitespace() {
        text.extend((!text.is_empty()).then_some(' '));
        text.push_str(word);
    }
}
