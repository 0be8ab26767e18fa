//! Plays a game's tokens on a board, following its variations without recursion.

use shakmaty::{Chess, Move, Position as _};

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
const MAX_PLIES: usize = 20_000;
const MAX_VARIATION_DEPTH: usize = 1000;

/// The state of the line that is being read.
struct Line {
    position: Chess,
    ply: usize,
    /// The step that led to `position`.
    parent: Option<usize>,
    /// A variation is the alternative to the last move, so it cannot come before the first.
    has_moves: bool,
    /// After a fault, the rest of a variation is skipped.
    is_abandoned: bool,
}

pub struct Replay {
    pub steps: Vec<Step>,
    pub variation_faults: Vec<String>,
    line: Line,
    outer_lines: Vec<Line>,
    /// The number of open variations that are being skipped.
    skipped_depth: usize,
    variations: Variations,
    /// `None` for English.
    pub language: Option<&'static Language>,
}

/// A fault in the main line, and the index of its token.
struct Fault {
    token: usize,
    message: String,
}

impl Replay {
    /// Reads English piece letters or else those of the first language in which the whole game is legal.
    /// If there is none, the fault is that of the language which got furthest.
    pub fn in_any_language(tokens: &[Token], start: &Chess, variations: Variations) -> Result<Self, String> {
        let mut furthest = match Self::run(tokens, start, variations, None) {
            Ok(replay) => return Ok(replay),
            Err(fault) => fault,
        };
        // Without this, the English slip `Re2` could pass for a Spanish king's move.
        let is_evident = |language: &&Language| {
            tokens.iter().any(|token| token.kind == Kind::Move && language.has_foreign_letter(&token.text()))
        };
        for language in LANGUAGES.iter().filter(is_evident) {
            match Self::run(tokens, start, variations, Some(language)) {
                Ok(replay) => return Ok(replay),
                Err(Fault { token, message }) if token > furthest.token => {
                    furthest =
                        Fault { token, message: format!("{message} ({} piece letters)", language.name) };
                }
                Err(_) => {}
            }
        }
        Err(furthest.message)
    }

    fn run(
        tokens: &[Token],
        start: &Chess,
        variations: Variations,
        language: Option<&'static Language>,
    ) -> Result<Self, Fault> {
        let line =
            Line { position: start.clone(), ply: 0, parent: None, has_moves: false, is_abandoned: false };
        let (steps, variation_faults, outer_lines) = Default::default();
        let mut replay =
            Self { steps, variation_faults, line, outer_lines, skipped_depth: 0, variations, language };
        for (index, token) in tokens.iter().enumerate() {
            replay.follow(index, token).map_err(|message| Fault { token: index, message })?;
        }
        if replay.skipped_depth > 0 || !replay.outer_lines.is_empty() {
            let earlier = replay.variation_faults.first().cloned();
            let message = earlier.unwrap_or_else(|| replay.fault("has a ( that is not closed"));
            return Err(Fault { token: tokens.len(), message });
        }
        Ok(replay)
    }

    fn follow(&mut self, index: usize, token: &Token) -> Result<(), String> {
        match token.kind {
            Kind::StartOfVariation => self.start_variation(),
            Kind::EndOfVariation if self.skipped_depth > 0 => self.skipped_depth -= 1,
            Kind::EndOfVariation => {
                self.line = self.outer_lines.pop().ok_or_else(|| self.fault("has a ) without a ("))?;
            }
            Kind::Comment if token.is_unclosed_comment() => {
                return Err(self.fault("has a comment that is not closed"));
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
        let (text, before) = (token.text(), self.line.position.clone());
        let chess_move = match self.language {
            None => san::parse(&before, &text),
            Some(language) => san::parse(&before, &language.translate(&text)),
        };
        match chess_move {
            Some(chess_move) => self.line.position.play_unchecked(chess_move),
            None => {
                let passed = lexer::is_null_move(&text).then(|| before.clone().swap_turn().ok()).flatten();
                self.line.position =
                    passed.ok_or_else(|| self.fault(&format!("\"{text:.20}\" is not a legal move")))?;
            }
        }
        let (Line { ply, parent, .. }, is_main_line) = (&self.line, self.outer_lines.is_empty());
        self.steps.push(Step { before, chess_move, ply: *ply, is_main_line, parent: *parent, token: index });
        self.line.ply += 1;
        self.line.parent = Some(self.steps.len() - 1);
        self.line.has_moves = true;
        Ok(())
    }

    fn fault(&self, what: &str) -> String {
        format!("move {} {what}", san::move_number(&self.line.position))
    }
}
