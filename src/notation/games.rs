//! A stream of PGN as legal moves, for whatever needs no comments.
//!
//! pgn-reader ends a game at any empty line and not at its result. So its games are taken as mere runs of
//! tokens, and the real ones end here: at a result, or where tags follow moves.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use pgn_reader::{RawTag, Reader, SanPlus, Skip, Visitor};
use shakmaty::san::San;
use shakmaty::{Chess, Move, Outcome, Position};

use super::epd::Entry;

/// Several times the largest repertoire kept as one game.
const MOST_MOVES: usize = 500_000;
const DEEPEST_VARIATION: usize = 1000;

/// A move, and the position that it is made in.
pub struct Step {
    pub before: Chess,
    pub chess_move: Move,
    /// The plies from the start of the game.
    pub ply: usize,
    pub is_main_line: bool,
}

pub struct Game {
    /// Counted from 1.
    pub number: u64,
    pub white: String,
    pub black: String,
    pub outcome: Outcome,
    pub start: Chess,
    /// As they are written. A line is followed no further than its first null move.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variations {
    Skip,
    Read,
}

/// Gives `on_game` each game of a file, or a warning that names it and its fault, until it breaks.
/// A file without any game is an error.
pub fn read_file(
    path: &Path,
    variations: Variations,
    mut on_game: impl FnMut(Result<&Game, String>) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut named =
        |game: Result<&Game, String>| on_game(game.map_err(|fault| format!("{}: {fault}", path.display())));
    let outcome = File::open(path).and_then(|file| read(file, variations, &mut named));
    outcome.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

type OnGame<'a> = &'a mut dyn FnMut(Result<&Game, String>) -> ControlFlow<()>;

fn read(source: impl Read, variations: Variations, on_game: OnGame) -> io::Result<()> {
    let mut reader = Reader::build(source).set_supported_tag_line_length(1 << 12).finish();
    let mut collector = Collector { on_game, variations, progress: Progress::new(1, Vec::new()) };
    loop {
        match reader.read_game(&mut collector) {
            Ok(Some(Continue(()))) => {}
            Ok(Some(Break(()))) => return Ok(()),
            Ok(None) => break,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                collector.progress.fail(error.to_string())
            }
            Err(error) => return Err(error),
        }
    }
    let _ = collector.finish_game();
    if collector.progress.game.number > 1 { Ok(()) } else { Err(io::Error::other("the file holds no games")) }
}

/// Where a line has got to.
#[derive(Clone)]
struct Line {
    /// `None` after a null move, and in a variation that is not wanted.
    position: Option<Chess>,
    ply: usize,
    /// The step to which a variation would be the alternative.
    last_step: Option<usize>,
}

/// A game that is being read.
struct Progress {
    game: Game,
    line: Line,
    /// Those that the open variations have interrupted.
    outer_lines: Vec<Line>,
    has_tags: bool,
    has_moves: bool,
    fault: Option<String>,
}

impl Progress {
    fn new(number: u64, steps: Vec<Step>) -> Self {
        let (white, black, start) = (String::new(), String::new(), Chess::default());
        Self {
            line: Line { position: Some(start.clone()), ply: 0, last_step: None },
            game: Game { number, white, black, outcome: Outcome::Unknown, start, steps },
            outer_lines: Vec::new(),
            has_tags: false,
            has_moves: false,
            fault: None,
        }
    }

    fn fail(&mut self, cause: String) {
        self.fault.get_or_insert(cause);
    }

    fn tag(&mut self, name: &[u8], value: &str) {
        self.has_tags = true;
        match name.trim_ascii().to_ascii_lowercase().as_slice() {
            b"white" => self.game.white = value.into(),
            b"black" => self.game.black = value.into(),
            b"result" => self.game.outcome = value.parse().unwrap_or(Outcome::Unknown),
            b"fen" if !value.is_empty() => match value.parse::<Entry>() {
                Ok(entry) => {
                    (self.line.position, self.game.start) = (Some(entry.position.clone()), entry.position)
                }
                Err(cause) => self.fail(format!("FEN: {cause}")),
            },
            b"variant" if super::variant_named(value).is_none() => {
                self.fail(format!("the variant {value:?} is not chess"))
            }
            _ => {}
        }
    }

    fn play(&mut self, san: San) {
        self.has_moves = true;
        self.line.last_step = None;
        let Some(position) = self.line.position.as_mut().filter(|_| self.fault.is_none()) else { return };
        match san.to_move(position) {
            Ok(_) if self.game.steps.len() == MOST_MOVES => {
                self.fail(format!("more than {MOST_MOVES} moves"))
            }
            Ok(chess_move) => {
                let (ply, is_main_line) = (self.line.ply, self.outer_lines.is_empty());
                (self.line.ply, self.line.last_step) = (ply + 1, Some(self.game.steps.len()));
                self.game.steps.push(Step { before: position.clone(), chess_move, ply, is_main_line });
                position.play_unchecked(chess_move);
            }
            Err(_) if san == San::Null => self.line.position = None,
            Err(_) => {
                let number = super::san::move_number(position);
                self.fail(format!("move {number} {san} is not legal, or could mean several"));
            }
        }
    }

    fn begin_variation(&mut self, variations: Variations) {
        if self.outer_lines.len() == DEEPEST_VARIATION {
            return self.fail(format!("variations nest more than {DEEPEST_VARIATION} deep"));
        }
        let step =
            self.line.last_step.filter(|_| variations == Variations::Read).map(|step| &self.game.steps[step]);
        let variation = Line {
            position: step.map(|step| step.before.clone()),
            ply: step.map_or(0, |step| step.ply),
            last_step: None,
        };
        self.outer_lines.push(std::mem::replace(&mut self.line, variation));
    }
}

struct Collector<'a> {
    on_game: OnGame<'a>,
    variations: Variations,
    progress: Progress,
}

impl Collector<'_> {
    /// Breaks, in the way that stops the reader, if the caller has had enough.
    fn finish_game(&mut self) -> ControlFlow<ControlFlow<()>> {
        let progress = &mut self.progress;
        if !(progress.has_tags || progress.has_moves || progress.fault.is_some()) {
            return Continue(());
        } else if !progress.outer_lines.is_empty() {
            progress.fail("a ( is not closed".into());
        }
        let Game { number, white, black, .. } = &progress.game;
        let warning = |cause: &String| {
            let players = if white.is_empty() && black.is_empty() {
                String::new()
            } else {
                format!(" ({white} - {black})")
            };
            format!("game {number}{players}: {cause}").replace(char::is_control, " ")
        };
        let flow = (self.on_game)(progress.fault.as_ref().map(warning).map_or(Ok(&progress.game), Err));
        // The list is used again, which spares an allocation for each game.
        progress.game.steps.clear();
        *progress = Progress::new(progress.game.number + 1, std::mem::take(&mut progress.game.steps));
        flow.map_break(Break)
    }
}

impl Visitor for Collector<'_> {
    type Tags = ();
    type Movetext = ();
    type Output = ControlFlow<()>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output> {
        Continue(())
    }

    fn tag(&mut self, _: &mut (), name: &[u8], value: RawTag) -> ControlFlow<Self::Output> {
        if self.progress.has_moves {
            self.finish_game()?;
        }
        self.progress.tag(name, value.decode_utf8_lossy().trim());
        Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<Self::Output> {
        Continue(())
    }

    fn san(&mut self, _: &mut (), written: SanPlus) -> ControlFlow<Self::Output> {
        self.progress.play(written.san);
        Continue(())
    }

    fn begin_variation(&mut self, _: &mut ()) -> ControlFlow<Self::Output, Skip> {
        self.progress.begin_variation(self.variations);
        Continue(Skip(false))
    }

    fn end_variation(&mut self, _: &mut ()) -> ControlFlow<Self::Output> {
        match self.progress.outer_lines.pop() {
            Some(line) => self.progress.line = line,
            None if self.progress.has_moves => self.progress.fail("a ) has no (".into()),
            None => {}
        }
        Continue(())
    }

    fn outcome(&mut self, _: &mut (), outcome: Outcome) -> ControlFlow<Self::Output> {
        if !self.progress.outer_lines.is_empty() {
            return Continue(());
        } else if self.progress.game.outcome == Outcome::Unknown {
            self.progress.game.outcome = outcome;
        }
        self.finish_game()
    }

    fn end_game(&mut self, (): ()) -> Self::Output {
        Continue(())
    }
}

#[cfg(test)]
mod tests;
