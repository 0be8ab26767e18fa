//! The PGN file of a match.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rookery::Variant;
use rookery::internal::cli::terminal;
use rookery::internal::client::{GameRecord, PlayedMove, SearchLimit};
use rookery::internal::notation::pgn::{self, GameWriter};
use rookery::internal::notation::{from_shakmaty, from_shakmaty_move};
use shakmaty::{Color, Position};

use super::schedule::Fixture;
use crate::engines::Entrant;

/// The file is replaced whole, so that it never holds half a game. That is too slow to do after each.
const SAVE_INTERVAL: Duration = Duration::from_secs(30);

pub struct PgnFile<'a> {
    path: &'a Path,
    entrants: &'a [Entrant],
    search_limits: &'a [SearchLimit],
    unsaved: String,
    last_saved: Instant,
}

impl<'a> PgnFile<'a> {
    /// Writes the file at once, so that a wrong path fails before any game is played.
    pub fn create(path: &'a Path, entrants: &'a [Entrant], search_limits: &'a [SearchLimit]) -> Result<Self> {
        let mut pgn_file =
            Self { path, entrants, search_limits, unsaved: String::new(), last_saved: Instant::now() };
        pgn_file.save()?;
        Ok(pgn_file)
    }

    pub fn add(&mut self, fixture: &Fixture, record: &GameRecord) -> Result<()> {
        self.unsaved += &self.annotate(fixture, record)?.to_string();
        if self.last_saved.elapsed() >= SAVE_INTERVAL
            && let Err(cause) = self.save()
        {
            terminal::warn(format_args!("{cause}; the games wait for the next save"));
        }
        Ok(())
    }

    /// Saves the games that are left, or prints them if that fails.
    pub fn finish(mut self) -> Result<()> {
        self.save().inspect_err(|_| _ = terminal::print(&self.unsaved))
    }

    fn save(&mut self) -> Result<()> {
        self.last_saved = Instant::now();
        pgn::append(self.path, &self.unsaved)?;
        self.unsaved.clear();
        Ok(())
    }

    fn annotate(&self, fixture: &Fixture, record: &GameRecord) -> Result<GameWriter> {
        let variant =
            if record.start.castles().mode().is_chess960() { Variant::Chess960 } else { Variant::Standard };
        let mut game =
            GameWriter::new(&from_shakmaty(&record.start)?, variant, record.termination.outcome().into());
        game.set_tag("Event", "Engine match");
        game.set_tag("Date", pgn::today());
        game.set_tag("Round", fixture.number);
        for side in Color::ALL {
            game.set_tag(side.fold_wb("White", "Black"), &self.entrants[fixture.engines[side]].name);
        }
        let search_limits = fixture.engines.map(|engine| self.search_limits[engine]);
        if matches!(search_limits.white, SearchLimit::Clock(_)) && search_limits.white == search_limits.black
        {
            game.set_tag("TimeControl", search_limits.white);
        } else {
            game.set_tag("WhiteLimit", search_limits.white);
            game.set_tag("BlackLimit", search_limits.black);
        }
        game.set_tag("Termination", record.termination.pgn_tag());
        for played in &record.moves {
            game.play(from_shakmaty_move(game.position(), played.chess_move).context("a move is illegal")?);
            game.comment(&search_summary(played));
        }
        game.comment(&record.termination.to_string());
        Ok(game)
    }
}

/// Score, depth and time in the form that GUIs read: `+0.25/12 0.103s`.
fn search_summary(played: &PlayedMove) -> String {
    let score = played.score.map(|score| format!("{score}/{} ", played.depth.unwrap_or(0)));
    format!("{}{:.3}s", score.unwrap_or_default(), played.elapsed.as_secs_f64())
}
