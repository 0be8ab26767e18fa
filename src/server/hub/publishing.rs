//! The hub's state as the sections that pages get.

use serde_json::{Value, json};

use super::display::Display;
use super::play::Play;
use super::{Hub, MAX_LINES, Task};
use crate::personality::built_in;
use crate::personality::level::{HIGHEST_ELO, LOWEST_ELO};
use crate::platform::build::VERSION;
use crate::server::socket::MAX_MESSAGE_BYTES;
use crate::server::{Settings, data};

impl Hub {
    pub(super) fn publish(&mut self) {
        let game = self.games.current();
        let shown = (!self.is_playing()).then(|| game.game());
        self.tree.iter().for_each(|tree| {
            let shown = shown.clone();
            tree.send(|tree| tree.show(shown));
        });
        let sections = [
            ("games", self.games.data()),
            ("place", game.place_data()),
            ("review", game.review_data()),
            ("play", json!(self.play.as_ref().filter(|play| play.game == game.id).map(Play::data))),
        ];
        let revision = Some((game.id, game.revision));
        let moves = (std::mem::replace(&mut self.published_game, revision) != revision)
            .then(|| ("game", game.data()));
        self.sections.publish(sections.into_iter().chain(moves).chain(self.engine_sections()));
    }

    /// The sections that a running search changes.
    pub(super) fn engine_sections(&self) -> [(&'static str, Value); 3] {
        let mode = match self.task {
            _ if self.is_playing() => "playing",
            _ if self.driver.is_some() => "gui",
            _ if self.reviewing.is_some() => "reviewing",
            Task::Analyse | Task::Continue(_) => "analysing",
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
}

pub fn offer(settings: &Settings) -> Value {
    let personality = |one: &built_in::BuiltIn| json!({ "name": one.name, "group": one.folder, "description": one.description() });
    json!({
        "name": format!("Rookery {VERSION}"),
        "threads": settings.threads,
        "hash": settings.megabytes,
        "maxLines": MAX_LINES,
        "maxBytes": MAX_MESSAGE_BYTES,
        "personalities": built_in::ALL.iter().map(personality).collect::<Value>(),
        "elo": [LOWEST_ELO, HIGHEST_ELO],
    })
}
