//! Writes the moves of a game in PGN's export format: numbered, with NAGs, and in lines of under 80 bytes.

use super::move_name;
use crate::chess::{Color, Move, Position};

const LINE_WIDTH: usize = 79;

#[derive(Clone, Debug, Default)]
pub struct Movetext {
    text: Vec<u8>,
    column: usize,
    /// The word that waits for any `)` to be attached, or the `(` that waits for its word.
    pending: Vec<u8>,
    /// Black's move is numbered unless it directly follows White's.
    follows_move: bool,
}

impl Movetext {
    /// Adds a legal move, or a null move for `None`.
    pub fn play(&mut self, position: &Position, mv: Option<Move>) {
        let name = mv.map_or("--".into(), |mv| move_name(position, mv));
        let fullmove_number = position.fullmove_number();
        match (position.turn() == Color::White, self.follows_move) {
            (true, _) => self.word(format!("{fullmove_number}. {name}")),
            (false, true) => self.word(name),
            (false, false) => self.word(format!("{fullmove_number}... {name}")),
        }
        self.follows_move = true;
    }

    /// Adds a line of legal moves.
    pub fn play_line(&mut self, start: &Position, moves: &[Move]) {
        let mut position = start.clone();
        for &mv in moves {
            self.play(&position, Some(mv));
            position = position.after(mv);
        }
    }

    pub fn nag(&mut self, nag: u8) {
        self.push(format!("${nag}").as_bytes());
    }

    /// Adds a comment in braces. Only one that is longer than a line is broken, at its spaces.
    pub fn comment(&mut self, text: impl AsRef<[u8]>) {
        // PGN has no way to escape a closing brace.
        let inner = text.as_ref().iter().map(|&byte| if byte == b'}' { b')' } else { byte });
        let mut comment: Vec<u8> = [b'{'].into_iter().chain(inner).chain([b'}']).collect();
        if comment.contains(&b'\n') {
            comment.retain(|&byte| byte != b'\r');
        }
        if comment.len() < LINE_WIDTH {
            return self.word(comment);
        }
        let mut start = 0;
        for space in (0..comment.len()).filter(|&index| can_break_at(&comment, index)) {
            self.word(&comment[start..space]);
            start = space + 1;
        }
        self.word(&comment[start..]);
    }

    /// Adds a comment that begins with `;` or `%` and runs to the end of its line.
    pub fn line_comment(&mut self, comment: &[u8]) {
        self.flush();
        if comment.starts_with(b"%") && self.column > 0 {
            self.break_line();
        }
        self.word(comment);
        self.flush();
        self.break_line();
    }

    pub fn start_variation(&mut self) {
        self.word("(");
    }

    pub fn end_variation(&mut self) {
        if self.pending.len() >= LINE_WIDTH {
            self.flush();
        }
        self.pending.push(b')');
        self.follows_move = false;
    }

    /// Adds text as it is.
    pub fn word(&mut self, word: impl AsRef<[u8]>) {
        self.push(word.as_ref());
        self.follows_move = false;
    }

    /// The text with its result, and the empty line that ends a game.
    pub fn finish(mut self, result: &str) -> Vec<u8> {
        self.word(result);
        self.flush();
        [&self.text, &b"\n\n"[..]].concat()
    }

    fn push(&mut self, word: &[u8]) {
        if self.pending != b"(" {
            self.flush();
        }
        self.pending.extend(word);
    }

    fn flush(&mut self) {
        let word = std::mem::take(&mut self.pending);
        let Some(first_line) = word.split(|&byte| byte == b'\n').next().filter(|_| !word.is_empty()) else {
            return;
        };
        if self.column > 0 && self.column + 1 + first_line.len() > LINE_WIDTH {
            self.break_line();
        } else if self.column > 0 {
            self.text.push(b' ');
            self.column += 1;
        }
        let last_line = word.iter().rev().take_while(|&&byte| byte != b'\n').count();
        self.column = if last_line < word.len() { last_line } else { self.column + last_line };
        self.text.extend(word);
    }

    fn break_line(&mut self) {
        self.text.push(b'\n');
        self.column = 0;
    }
}

/// Whether a comment may be broken at this byte. A line that began with `%` or with a tag would be misread.
fn can_break_at(comment: &[u8], index: usize) -> bool {
    let is_safe_start = match comment[index..] {
        [b' ', b'[', second, ..] => second == b'%',
        [b' ', first, ..] => first != b'%' && !first.is_ascii_whitespace(),
        _ => false,
    };
    // Readers expect a command such as `[%clk 0:05:00]` to stay on one line.
    let last_word = || comment[..index].rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    let is_in_command = || last_word().windows(2).any(|pair| pair == b"[%") && !last_word().ends_with(b"]");
    is_safe_start && !is_in_command() && last_word() != b"("
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn black_is_numbered_after_a_variation_or_a_comment_but_not_after_a_nag() {
        let mut text = Movetext::default();
        let play = |text: &mut Movetext, position: &Position, name| {
            let mv = position.parse_san(name).unwrap();
            text.play(position, Some(mv));
            position.after(mv)
        };
        let main = play(&mut text, &Position::default(), "d4");
        text.start_variation();
        let other = play(&mut text, &Position::default(), "c4");
        text.nag(1);
        play(&mut text, &other, "e5");
        text.end_variation();
        let main = play(&mut text, &main, "Nf6");
        let main = play(&mut text, &main, "c4");
        text.comment("a}b");
        play(&mut text, &main, "e6");
        assert_eq!(text.finish("*"), b"1. d4 (1. c4 $1 e5) 1... Nf6 2. c4 {a)b} 2... e6 *\n\n");
    }

    #[test]
    fn a_long_comment_is_broken_where_no_reader_can_mistake_it() {
        let comment = "some 5 % of [Event \"x\"] [%clk 0:05:00]  words ".repeat(40);
        let mut text = Movetext::default();
        text.comment(&comment);
        let written = String::from_utf8(text.finish("*")).unwrap();
        assert_eq!(written.trim_end().replace('\n', " "), format!("{{{comment}}} *"));
        for line in written.lines() {
            let is_misread = line.starts_with('%') || line.starts_with("[E") || line.ends_with("[%clk");
            assert!(line.len() < 80 && !is_misread, "{line}");
        }
    }
}
