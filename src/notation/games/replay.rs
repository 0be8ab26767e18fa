//! Plays a game's tokens on a board, following its variations without recursion.

use std::borrow::Cow;
use std::cmp::Reverse;

use shakmaty::{Chess, Move, Position as _, Square};

use crate::notation::languages::{LANGUAGES, Language};
use crate::notation::token::{Kind, Token};
use crate::notation::{lexer, san};

/// A move, and the position that it is made in.
pub struct Step {
    pub before: Chess,
    /// `None` for a null move.
    pub chess_move: Option<Move>,
    /// The plies from the start of the game.
    pub ply: usize,
    pub is_main_line: bool,
    /// The index of the step that led to `before`.
    pub parent: Option<usize>,
    /// The index of its token.
    pub token: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variations {
    Skip,
    Read,
}

/// The longest game that the rules allow has fewer plies.
pub const MAX_PLIES: usize = 20_000;
const MAX_VARIATION_DEPTH: usize = 1000;
const CENTRE: [Square; 4] = [Square::D4, Square::E4, Square::D5, Square::E5];

/// The state of the line that is being read.
struct Line {
    position: Chess,
    ply: usize,
    /// The step that led to `position`.
    parent: Option<usize>,
    /// A variation is the alternative to the last move, so it cannot come before the first.
    has_moves: bool,
    /// After a fault, the rest of the line is skipped.
    is_abandoned: bool,
}

pub struct Replay {
    pub steps: Vec<Step>,
    /// The first fault in the main line, or in the brackets and braces.
    pub fault: Option<Fault>,
    pub variation_faults: Vec<String>,
    line: Line,
    outer_lines: Vec<Line>,
    /// The number of open variations that are being skipped.
    skipped_depth: usize,
    variations: Variations,
    /// `None` for English.
    pub language: Option<&'static Language>,
}

pub struct Fault {
    pub message: String,
    /// The index of the token at which reading stopped.
    token: usize,
    /// Whether the game is whole all the same: the fault is only an electronic board's record of the kings being put
    /// in the centre, which is how the result is entered.
    pub is_after_game: bool,
}

impl Replay {
    /// Reads English piece letters, unless the game can be read further in another language.
    pub fn in_any_language(tokens: &[Token], start: &Chess, variations: Variations) -> Self {
        let mut best = Self::run(tokens, start, variations, None);
        // Without this, the English slip `Re2` could pass for a Spanish king's move.
        let is_evident = |language: &&Language| {
            tokens.iter().any(|token| token.kind == Kind::Move && language.has_foreign_letter(&token.text()))
        };
        let has_faults = best.fault.is_some() || !best.variation_faults.is_empty();
        for language in LANGUAGES.iter().filter(|_| has_faults).filter(is_evident) {
            let other = Self::run(tokens, start, variations, Some(language));
            if other.reach() > best.reach() {
                best = other;
            }
        }
        best
    }

    /// How far the game could be read. The main line counts first.
    fn reach(&self) -> impl Ord {
        let main_line = self.fault.as_ref().map_or(usize::MAX, |fault| fault.token);
        (main_line, self.steps.len(), Reverse(self.variation_faults.len()))
    }

    fn run(
        tokens: &[Token],
        start: &Chess,
        variations: Variations,
        language: Option<&'static Language>,
    ) -> Self {
        let line =
            Line { position: start.clone(), ply: 0, parent: None, has_moves: false, is_abandoned: false };
        let (steps, fault, variation_faults, outer_lines) = Default::default();
        let mut replay = Self {
            steps,
            fault,
            variation_faults,
            line,
            outer_lines,
            skipped_depth: 0,
            variations,
            language,
        };
        let mut faults_in_closed_variations = 0;
        for index in 0..tokens.len() {
            if replay.outer_lines.is_empty() {
                faults_in_closed_variations = replay.variation_faults.len();
            }
            if let Err(message) = replay.follow(index, &tokens[index]) {
                let is_after_game = replay.are_kings_put_in_centre(&tokens[index..]);
                replay.fault = Some(Fault { message, token: index, is_after_game });
                return replay;
            }
        }
        if replay.skipped_depth > 0 || !replay.outer_lines.is_empty() {
            // The moves after the missing bracket were read as the variation's, so their faults only mislead.
            replay.variation_faults.truncate(faults_in_closed_variations);
            let main_line = replay.outer_lines.drain(..).next();
            replay.line = main_line.unwrap_or(replay.line);
            let message = replay.message("has a ( that is not closed");
            replay.fault = Some(Fault { message, token: tokens.len(), is_after_game: false });
        }
        replay
    }

    /// Whether `rest` is just one or two king moves to the centre.
    fn are_kings_put_in_centre(&self, rest: &[Token]) -> bool {
        let is_king_to_centre = |token: &Token| {
            let text = self.in_english(token);
            let squares = text.trim_end_matches(['+', '#']).strip_prefix('K');
            squares.is_some_and(|squares| CENTRE.iter().any(|square| squares.ends_with(&square.to_string())))
        };
        let mut moves = rest.iter().filter(|token| token.kind == Kind::Move);
        rest[0].kind == Kind::Move
            && self.line.has_moves
            && moves.clone().count() <= 2
            && moves.all(is_king_to_centre)
    }

    fn in_english<'a>(&self, token: &'a Token) -> Cow<'a, str> {
        self.language.map_or(token.text(), |language| language.translate(&token.text()).into())
    }

    fn follow(&mut self, index: usize, token: &Token) -> Result<(), String> {
        match token.kind {
            Kind::StartOfVariation => self.start_variation(),
            Kind::EndOfVariation if self.skipped_depth > 0 => self.skipped_depth -= 1,
            Kind::EndOfVariation => {
                self.line = self.outer_lines.pop().ok_or_else(|| self.message("has a ) without a ("))?;
            }
            Kind::Comment if token.is_unclosed_comment() => {
                return Err(self.message("has a comment that is not closed"));
            }
            Kind::Move if self.skipped_depth == 0 && !self.line.is_abandoned => match self.play(index, token)
            {
                Err(fault) if !self.outer_lines.is_empty() => self.abandon_variation(fault),
                outcome => return outcome,
            },
            _ => {}
        }
        Ok(())
    }

    fn start_variation(&mut self) {
        let is_wanted = self.variations == Variations::Read && self.skipped_depth == 0;
        match self.line.parent.filter(|_| is_wanted && self.line.has_moves && !self.line.is_abandoned) {
            None => self.skipped_depth += 1,
            Some(_) if self.outer_lines.len() == MAX_VARIATION_DEPTH => {
                self.abandon_variation(format!("variations nest more than {MAX_VARIATION_DEPTH} deep"));
                self.skipped_depth += 1;
            }
            Some(last) => {
                let Step { ref before, ply, parent, .. } = self.steps[last];
                let variation =
                    Line { position: before.clone(), ply, parent, has_moves: false, is_abandoned: false };
                self.outer_lines.push(std::mem::replace(&mut self.line, variation));
            }
        }
    }

    fn abandon_variation(&mut self, fault: String) {
        self.variation_faults.push(fault);
        self.line.is_abandoned = true;
    }

    fn play(&mut self, index: usize, token: &Token) -> Result<(), String> {
        if self.line.ply == MAX_PLIES {
            return Err(format!("more than {MAX_PLIES} plies"));
        }
        let (text, before) = (self.in_english(token), self.line.position.clone());
        let chess_move = san::parse(&before, &text);
        match chess_move {
            Some(chess_move) => self.line.position.play_unchecked(chess_move),
            None => {
                let passed = lexer::is_null_move(&text).then(|| before.clone().swap_turn().ok()).flatten();
                self.line.position = passed.ok_or_else(|| self.refusal(token))?;
            }
        }
        let (Line { ply, parent, .. }, is_main_line) = (&self.line, self.outer_lines.is_empty());
        self.steps.push(Step { before, chess_move, ply: *ply, is_main_line, parent: *parent, token: index });
        self.line.ply += 1;
        self.line.parent = Some(self.steps.len() - 1);
        self.line.has_moves = true;
        Ok(())
    }

    fn refusal(&self, token: &Token) -> String {
        let cause = san::refusal(&self.line.position, &self.in_english(token));
        let letters = self.language.map(|language| format!(" ({} piece letters)", language.name));
        self.message(&format!("\"{:.20}\" {cause}{}", token.text(), letters.unwrap_or_default()))
    }

    fn message(&self, what: &str) -> String {
        format!("move {} {what}", san::move_number(&self.line.position))
    }
}
