//! The server's state, and what each command does to it. Nothing here waits.
//!
//! Commands only change what is wanted. [`Hub::refresh`] then gives the engine the job that follows from it, and publishes.

mod board;
mod display;
mod gui;
mod jobs;
mod notices;
mod play;
mod review;

use std::collections::HashMap;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::display::Display;
use self::gui::Gui;
use self::jobs::Job;
use self::notices::Notices;
use self::play::Play;
use self::review::Reviewing;
use super::command::{Command, Order};
use super::games::{Games, Place};
use super::mailbox::{Actor, Mailbox};
use super::searcher::{Search, Searcher};
use super::sections::{self, Sections};
use super::socket::MAX_MESSAGE_BYTES;
use super::tree_view::TreeView;
use super::{Settings, data};
use crate::chess::{Game, Move};
use crate::engine::Blueprint;
use crate::personality::built_in;
use crate::personality::level::{HIGHEST_ELO, LOWEST_ELO};

/// A page may ask for this many lines. A GUI may ask for more.
const MAX_LINES: usize = 10;

pub struct Hub {
    own: Mailbox<Self>,
    sections: Sections,
    searcher: Mailbox<Searcher>,
    tree: Option<Mailbox<TreeView>>,
    blueprint: Blueprint,
    threads: usize,
    games: Games,
    /// What the engine does when no GUI, game or review comes first.
    task: Task,
    lines: usize,
    focus: Focus,
    /// The latest job, until it has ended.
    job: Option<Job>,
    display: Display,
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

impl Actor for Hub {
    fn deadline(&self) -> Option<Instant> {
        self.play.as_ref()?.flag_fall()
    }

    fn wake(&mut self) {
        self.flag();
    }
}

impl Hub {
    /// With the `root` of a tree, its analysis goes on at once.
    pub fn new(
        own: Mailbox<Self>,
        sections: Sections,
        searcher: Mailbox<Searcher>,
        tree: Option<Mailbox<TreeView>>,
        blueprint: Blueprint,
        settings: Settings,
        root: Option<Game>,
    ) -> Self {
        let mut games = Games::new(sections::now());
        let has_root = root.is_some_and(|root| games.follow(&root.recent(), "The tree's root").is_ok());
        sections.publish(
            [("offer", offer(&settings))].into_iter().chain(tree.is_none().then_some(("tree", Value::Null))),
        );
        let mut hub = Self {
            display: Display::new(Search::analysis(games.current().game(), &[], settings.lines)),
            own,
            sections,
            searcher,
            tree,
            blueprint,
            threads: settings.threads,
            games,
            task: if has_root { Task::Analyse } else { Task::Wait },
            lines: settings.lines,
            focus: Focus::default(),
            job: None,
            guis: HashMap::new(),
            driver: None,
            play: None,
            reviewing: None,
            notices: Notices::new(settings.on_warning),
            next_id: 0,
        };
        hub.refresh();
        hub
    }

    pub fn welcome_page(&mut self) {
        if matches!(self.task, Task::Wait) {
            self.task = Task::Analyse;
        }
        self.refresh();
    }

    /// Stops all work for good.
    pub fn close(&mut self) {
        self.take_engine(Task::Close, "The server is stopping");
        self.refresh();
    }

    /// The answer is null unless the command asks for something. After an error nothing has changed.
    pub fn obey(&mut self, command: Command) -> Result<Value> {
        ensure!(!matches!(self.task, Task::Close), "the server is stopping");
        match command {
            Command::Move { game, node, moves } => self.make_moves((game, node), &moves)?,
            Command::Visit { game, node } => self.visit((game, node))?,
            Command::Promote { game, node } => self.edit(game, |game| game.promote(node))?,
            Command::Delete { game, node } => self.edit(game, |game| game.delete(node))?,
            Command::Goto { fen, moves } => self.go_to(&fen, &moves)?,
            Command::Open { game } => self.open(game)?,
            Command::Pgn => {
                return Ok(json!({ "pgn": String::from_utf8_lossy(&self.games.current().to_pgn()) }));
            }
            Command::Analyse => self.set_task(Task::Analyse)?,
            Command::Pause => self.set_task(Task::Pause)?,
            Command::Lines { count } => self.set_lines(count)?,
            Command::Only { moves } => self.set_focus(&moves, false)?,
            Command::Threat { on } => self.set_focus(&[], on)?,
            Command::Grow => self.grow()?,
            Command::Review => self.review()?,
            Command::CancelReview => self.cancel_review(),
            Command::Play(challenge) => self.begin_play(&challenge)?,
            Command::TakeBack => self.take_back()?,
            Command::OfferDraw => self.offer_draw()?,
            Command::Resign => self.resign()?,
            Command::Abandon => self.abandon(),
            Command::Load { .. } | Command::Steer { .. } | Command::Changes { .. } => {
                unreachable!("a client does slow work itself")
            }
        }
        self.refresh();
        Ok(Value::Null)
    }

    fn set_task(&mut self, task: Task) -> Result<()> {
        self.check_no_play()?;
        self.take_engine(task, "The live board has taken the engine");
        Ok(())
    }

    /// `reason` is what a GUI that loses the engine is told.
    fn take_engine(&mut self, task: Task, reason: &str) {
        self.release_driver(reason);
        if !matches!(self.task, Task::Close) {
            self.task = task;
        }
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

    fn grow(&mut self) -> Result<()> {
        self.tree.as_ref().context("there is no tree; start the server with --tree")?;
        self.set_task(Task::Grow(self.games.current().game().into()))
    }

    /// Growth reads new orders from the file, but a search reads them only when it starts. Only growth tries a line or
    /// looks for a threat.
    pub fn heed_steering(&mut self, order: Order) {
        match (&self.task, order) {
            (_, Order::Root) => {}
            (Task::Grow(root), _)
                if self.driver.is_none() && board::leads_to(root, &self.games.current().game()) => {}
            (_, Order::Try | Order::Threat) => _ = self.grow(),
            _ if self.driver.is_none() => self.restart_search(),
            _ => {}
        }
        self.refresh();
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
        let game = self.games.current();
        let shown = (!self.is_playing()).then(|| game.game());
        self.tree.iter().for_each(|tree| {
            let shown = shown.clone();
            tree.send(|tree| tree.show(shown));
        });
        let sections = [
            ("games", self.games.data()),
            ("game", game.data()),
            ("place", game.place_data()),
            ("review", game.review.clone()),
            ("play", json!(self.play.as_ref().filter(|play| play.game == game.id).map(Play::data))),
        ];
        self.sections.publish(sections.into_iter().chain(self.engine_sections()));
    }

    /// The sections that a running search changes.
    fn engine_sections(&self) -> [(&'static str, Value); 3] {
        let mode = match self.task {
            _ if self.is_playing() => "playing",
            _ if self.driver.is_some() => "gui",
            _ if self.reviewing.is_some() => "reviewing",
            Task::Analyse => "analysing",
            Task::Grow(_) => "growing",
            Task::Wait | Task::Pause | Task::Close => "paused",
        };
        let blank = self.is_playing().then(|| Display::new(self.board_search()));
        let display = blank.as_ref().unwrap_or(&self.display);
        let mut engine = display.data();
        (engine["mode"], engine["lineCount"]) = (mode.into(), self.lines.into());
        engine["only"] = self.focus.only.iter().map(|&mv| data::uci(Some(mv))).collect();
        engine["threat"] = (self.focus.threat && self.driver.is_none()).into();
        [("engine", engine), ("plot", display.plot()), ("notices", self.notices.data())]
    }

    fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id
    }
}

fn offer(settings: &Settings) -> Value {
    let personality = |one: &built_in::BuiltIn| json!({ "name": one.name, "group": one.folder, "description": one.description() });
    json!({
        "name": concat!("Rookery ", env!("CARGO_PKG_VERSION")),
        "threads": settings.threads,
        "hash": settings.megabytes,
        "maxLines": MAX_LINES,
        "maxBytes": MAX_MESSAGE_BYTES,
        "personalities": built_in::ALL.iter().map(personality).collect::<Value>(),
        "elo": [LOWEST_ELO, HIGHEST_ELO],
    })
}
