//! The server's state, and what each command does to it. Searches and files are left to other threads.
//!
//! Commands only change what is wanted. [`Hub::refresh`] then gives the engine the job that follows from it, and publishes.

mod board;
mod display;
mod guis;
mod jobs;
mod notices;
mod play;
mod publishing;
mod review;
mod saving;
mod steering;

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use self::display::Display;
use self::jobs::Job;
use self::notices::Notices;
use self::play::Play;
use self::review::Reviewing;
use super::board_file::{BoardFile, SavedBoard};
use super::command::{Command, SteeringKind};
use super::games::{Games, LiveGame, Place};
use super::gui::Gui;
use super::mailbox::{Actor, Mailbox};
use super::searcher::{Search, Searcher};
use super::sections::{self, Sections};
use super::tree_reader::TreeReader;
use super::{Settings, data};
use crate::chess::{Game, Move};
use crate::engine::Blueprint;

/// A page may ask for this many lines. A GUI may ask for more.
const MAX_LINES: usize = 10;
const DEFAULT_LINES: usize = 3;
const TAKEN_BY_PAGE: &str = "The live board has taken the engine";

pub struct Hub {
    own: Mailbox<Self>,
    sections: Sections,
    searcher: Mailbox<Searcher>,
    tree: Option<Mailbox<TreeReader>>,
    /// Whether the tree's root is only where the first page happened to open.
    has_chance_root: bool,
    board_file: Option<Mailbox<BoardFile>>,
    next_save: Option<Instant>,
    blueprint: Blueprint,
    threads: usize,
    games: Games,
    /// What the engine does when no GUI, game or review comes first.
    task: Task,
    lines: usize,
    focus: Focus,
    /// The latest job, until it has ended.
    job: Option<Job>,
    last_job_ended: Instant,
    display: Display,
    /// The id and the revision of the game that pages have, since a large one takes long to send again.
    published_game: Option<(u64, u64)>,
    guis: HashMap<u64, Gui>,
    /// The GUI that has the engine, even between its searches.
    driver: Option<u64>,
    play: Option<Play>,
    reviewing: Option<Reviewing>,
    notices: Notices,
    /// Jobs and GUIs are numbered from this.
    next_id: u64,
}

enum Task {
    /// Until a page comes, nobody has said what to analyse.
    Wait,
    Analyse,
    /// A departed GUI's analysis, which the board cannot show while it has a game against the engine.
    Continue(Box<Search>),
    Pause,
    Grow(Box<Game>),
    /// The server is about to exit.
    Close,
}

/// What is asked about one place, and is forgotten on leaving it.
#[derive(Default)]
struct Focus {
    place: Place,
    only: Vec<Move>,
    threat: bool,
}

/// The other threads that the hub gives work to.
#[derive(Clone)]
pub struct Staff {
    pub searcher: Mailbox<Searcher>,
    pub tree: Option<Mailbox<TreeReader>>,
    pub board_file: Option<Mailbox<BoardFile>>,
}

impl Staff {
    /// SQLite moves its log into the tree's own file only when the last connection closes.
    pub async fn close(self) {
        self.searcher.close().await;
        if let Some(tree) = self.tree {
            tree.close().await;
        }
        if let Some(board_file) = self.board_file {
            board_file.close().await;
        }
    }
}

/// The answer to a command, or the slow work that its client has to do for it.
pub enum Outcome {
    /// It is null if the sections show all that there is to say.
    Answer(Value),
    Load(String),
    Steer {
        tree: Mailbox<TreeReader>,
        game: Game,
        order: SteeringKind,
        moves: Vec<String>,
    },
    Changes {
        tree: Mailbox<TreeReader>,
        game: Game,
        since: f64,
    },
}

impl Actor for Hub {
    fn deadline(&self) -> Option<Instant> {
        [self.play.as_ref().and_then(Play::flag_fall), self.idle_deadline(), self.next_save]
            .into_iter()
            .flatten()
            .min()
    }

    fn wake(&mut self) {
        let is_due = |deadline: Option<Instant>| deadline.is_some_and(|deadline| deadline <= Instant::now());
        self.check_flag();
        if is_due(self.idle_deadline()) {
            self.go_on_without_driver();
        }
        if is_due(self.next_save) {
            self.save();
        }
    }
}

impl Hub {
    pub fn new(
        own: Mailbox<Self>,
        sections: Sections,
        staff: Staff,
        blueprint: Blueprint,
        settings: &Settings,
    ) -> Self {
        let no_tree = staff.tree.is_none().then_some(("tree", Value::Null));
        sections.publish([("offer", publishing::offer(settings))].into_iter().chain(no_tree));
        Self {
            own,
            sections,
            searcher: staff.searcher,
            tree: staff.tree,
            has_chance_root: false,
            board_file: staff.board_file,
            next_save: None,
            blueprint,
            threads: settings.threads,
            games: Games::new(sections::now()),
            task: Task::Wait,
            lines: DEFAULT_LINES,
            focus: Focus::default(),
            job: None,
            last_job_ended: Instant::now(),
            display: Display::new(Search::analysis(Game::default(), &[], DEFAULT_LINES)),
            published_game: None,
            guis: HashMap::new(),
            driver: None,
            play: None,
            reviewing: None,
            notices: Notices::new(settings.on_warning),
            next_id: 0,
        }
    }

    /// Goes on with a saved board, or else analyses the tree's root. `lines` is the number that the user has asked for.
    pub fn begin(&mut self, saved: Option<SavedBoard>, root: Option<Game>, lines: Option<usize>) {
        (self.lines, self.has_chance_root) = (lines.unwrap_or(DEFAULT_LINES), root.is_none());
        if let Some(Err(cause)) = saved.map(|board| self.restore(&board, lines)) {
            self.board_file = None;
            self.warn(format!("the board's file beside the tree is damaged, and is left as it is: {cause}"));
        }
        let follow = |root: Game| self.games.follow(&root.recent(), "The tree's root").is_ok();
        if matches!(self.task, Task::Wait) && root.is_some_and(follow) {
            self.task = Task::Analyse;
        }
        self.refresh();
    }

    pub fn welcome_page(&mut self) {
        if matches!(self.task, Task::Wait) {
            self.task = Task::Analyse;
        }
        self.refresh();
    }

    /// Saves the board, and stops all work for good.
    pub fn close(&mut self) {
        self.save();
        self.task = Task::Close;
        self.send_all_guis_away("The server is stopping");
        self.refresh();
    }

    pub fn warn(&mut self, text: String) {
        self.notices.warn(text);
        self.sections.publish(self.engine_sections());
    }

    /// After an error nothing has changed.
    pub fn obey(&mut self, command: Command) -> Result<Outcome> {
        ensure!(!matches!(self.task, Task::Close), "the server is stopping");
        match command {
            Command::Move { game, node, moves } => self.make_moves((game, node), &moves)?,
            Command::Visit { game, node } => self.visit((game, node))?,
            Command::Promote { game, node } => self.edit(game, |game| game.promote(node))?,
            Command::Delete { game, node } => self.edit(game, |game| game.delete(node))?,
            Command::Undo { game } => self.edit(game, LiveGame::undo)?,
            Command::Goto { fen, moves } => self.go_to(&fen, &moves)?,
            Command::Open { game } => self.open(game)?,
            Command::Load { text } => return Ok(Outcome::Load(text)),
            Command::Pgn => return Ok(Outcome::Answer(json!({ "pgn": self.games.current().to_pgn() }))),
            Command::Analyse => self.set_task(Task::Analyse)?,
            Command::Pause => self.set_task(Task::Pause)?,
            Command::Lines { count } => self.set_lines(count)?,
            Command::Only { moves } => self.set_focus(&moves, false)?,
            Command::Threat { on } => self.set_focus(&[], on)?,
            Command::Grow => self.grow()?,
            Command::Steer { order, fen, path, moves } => return self.steer(order, &fen, &path, moves),
            Command::Changes { since, fen, moves } => return self.changes(since, &fen, &moves),
            Command::Review => self.review()?,
            Command::CancelReview => self.cancel_review(),
            Command::Play(challenge) => self.begin_play(&challenge)?,
            Command::TakeBack => self.take_back()?,
            Command::OfferDraw => self.offer_draw()?,
            Command::Resign => self.resign()?,
            Command::Abandon => self.abandon(),
        }
        self.turn_to_page();
        self.refresh();
        Ok(Outcome::Answer(Value::Null))
    }

    /// The user is at a page, so an engine that no GUI is using goes back to the board.
    fn turn_to_page(&mut self) {
        self.driver.take_if(|_| self.job.as_ref().is_none_or(|job| job.control.is_stopped()));
        if matches!(self.task, Task::Continue(_)) && !self.is_playing() {
            self.task = Task::Analyse;
        }
    }

    fn set_task(&mut self, task: Task) -> Result<()> {
        self.check_no_play()?;
        self.release_driver(TAKEN_BY_PAGE);
        if !matches!(self.task, Task::Close) {
            self.task = task;
        }
        Ok(())
    }

    fn set_lines(&mut self, count: usize) -> Result<()> {
        ensure!((1..=MAX_LINES).contains(&count), "the number of lines has to be from 1 to {MAX_LINES}");
        self.lines = count;
        Ok(())
    }

    fn set_focus(&mut self, only: &[String], threat: bool) -> Result<()> {
        let (position, place) = (self.games.current().position(), self.focus.place);
        ensure!(
            !(threat && position.in_check()),
            "the side to move is in check, so it cannot pass to show a threat"
        );
        let only = data::parse_alternatives(position, only)?;
        self.set_task(Task::Analyse)?;
        self.focus = Focus { place, only, threat };
        Ok(())
    }

    /// The search of the board's position, as the user has narrowed it.
    fn board_search(&self) -> Search {
        let game = self.games.current().game();
        let game = if self.focus.threat { Game::new(game.position().after_null_move()) } else { game };
        Search::analysis(game, &self.focus.only, self.lines)
    }

    fn refresh(&mut self) {
        let game = self.games.current();
        if self.focus.place != game.place() {
            self.focus = Focus { place: game.place(), ..Focus::default() };
        }
        self.direct_engine();
        self.save_soon();
        self.publish();
    }

    fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id
    }
}
