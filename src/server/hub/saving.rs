//! The board as its file has it, and back.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Focus, Hub, MAX_LINES, Task};
use crate::chess::Move;
use crate::server::board_file::{SavedBoard, SavedGame, SavedTask, VERSION};
use crate::server::data;
use crate::server::games::{self, LiveGame};

/// A kill loses the moves of no more than this time.
const SAVE_DELAY: Duration = Duration::from_secs(1);

impl Hub {
    pub(super) fn save_soon(&mut self) {
        if self.board_file.is_some() {
            self.next_save.get_or_insert(Instant::now() + SAVE_DELAY);
        }
    }

    pub(super) fn save(&mut self) {
        self.next_save = None;
        let task = match &self.task {
            Task::Wait | Task::Close => return,
            Task::Analyse | Task::Continue(_) => SavedTask::Analyse,
            Task::Pause => SavedTask::Pause,
            Task::Grow(root) => SavedTask::Grow { fen: root.start().to_string(), moves: names(root.moves()) },
        };
        let Some(file) = &self.board_file else { return };
        let saved = |game: &LiveGame| SavedGame {
            pgn: game.to_pgn(),
            line: game.line().into_iter().map(data::uci).collect(),
            is_edited: game.is_edited,
        };
        let board = SavedBoard {
            version: VERSION,
            games: self.games.worth_keeping().map(saved).collect(),
            current: self.games.worth_keeping().take_while(|game| game.id != self.games.current().id).count(),
            lines: self.lines,
            only: names(&self.focus.only),
            task,
        };
        let hub = self.own.clone();
        file.send(move |file| {
            if let Err(cause) = file.save(board) {
                hub.send(move |hub| hub.warn(cause.to_string()));
            }
        });
    }

    /// `lines` overrules the saved number.
    pub(super) fn restore(&mut self, board: &SavedBoard, lines: Option<usize>) -> Result<()> {
        ensure!(board.current < board.games.len(), "it has no game for the board");
        let restore = |saved: &SavedGame| {
            let mut game = games::load(saved.pgn.clone().into())?.games.swap_remove(0);
            game.play(0, &data::parse_line(game.start(), &saved.line)?)?;
            game.is_edited = saved.is_edited;
            Ok(game)
        };
        self.games.add(board.games.iter().map(restore).collect::<Result<_>>()?);
        let game = self.games.open(self.games.current().id + board.current as u64)?;
        let only = data::parse_alternatives(game.position(), &board.only)?;
        self.focus = Focus { place: game.place(), only, threat: false };
        self.lines = lines.unwrap_or(board.lines.clamp(1, MAX_LINES));
        self.task = match &board.task {
            SavedTask::Analyse => Task::Analyse,
            SavedTask::Pause => Task::Pause,
            SavedTask::Grow { fen, moves } => Task::Grow(data::parse_game(fen, moves)?.into()),
        };
        Ok(())
    }
}

fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&mv| data::uci(Some(mv))).collect()
}
