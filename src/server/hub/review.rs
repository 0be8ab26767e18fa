//! Reviews the game on the board. It has engines of its own, so that it leaves the analysis in the main one's table alone.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Hub;
use crate::engine::Blueprint;
use crate::review::{self, DEFAULT_DEPTH, EnginePool, Item, PositionResult, Schedule};
use crate::search::{Control, Limits};
use crate::server::games::{LiveGame, Review};
use crate::server::mailbox::Mailbox;

pub struct Reviewing {
    id: u64,
    game: u64,
    control: Control,
}

impl Hub {
    pub(super) fn review(&mut self) -> Result<()> {
        self.check_no_play()?;
        let (id, game) = (self.new_id(), self.games.current());
        let (nodes, item, control) = (game.main_line(), game.review_item()?, Control::new());
        ensure!(nodes.len() > 1, "there are no moves to review");
        let reviewing = Reviewing { id, game: game.id, control: control.clone() };
        let (hub, blueprint, engines) =
            (self.own.clone(), self.blueprint.clone(), self.threads.min(nodes.len()));
        thread::Builder::new().name("review".into()).spawn(move || {
            let found = run(item, &blueprint, engines, &control, &hub, id);
            hub.send(move |hub| hub.end_review(id, found));
        })?;
        self.cancel_review();
        self.games.current_mut().review =
            Some(Review { nodes, done: 0, results: Vec::new(), page_data: Value::Null });
        self.reviewing = Some(reviewing);
        Ok(())
    }

    pub(super) fn cancel_review(&mut self) {
        let Some(reviewing) = self.reviewing.take() else { return };
        reviewing.control.stop();
        self.games.get_mut(reviewing.game).into_iter().for_each(|game| game.review = None);
    }

    /// The game of review `id`, unless that has been cancelled.
    fn game_in_review(&mut self, id: u64) -> Option<&mut LiveGame> {
        self.games.get_mut(self.reviewing.as_ref().filter(|reviewing| reviewing.id == id)?.game)
    }

    fn show_review_progress(&mut self, id: u64, done: usize) {
        self.game_in_review(id)
            .into_iter()
            .flat_map(|game| &mut game.review)
            .for_each(|review| review.done = done);
        self.sections.publish([("review", self.games.current().review_data())]);
    }

    fn end_review(&mut self, id: u64, found: Result<(Vec<PositionResult>, Value)>) {
        match (self.game_in_review(id), found) {
            (Some(game), Ok((results, page_data))) => {
                game.review = game.review.take().map(|review| Review { results, page_data, ..review });
                game.is_edited = true;
            }
            (Some(game), Err(cause)) => {
                game.review = None;
                self.notices.warn(format!("the review has failed: {cause}"));
            }
            (None, _) => {}
        }
        self.reviewing.take_if(|reviewing| reviewing.id == id);
        self.refresh();
    }
}

/// Reviews as `rookery analyse` does by default.
fn run(
    item: Item,
    blueprint: &Blueprint,
    engines: usize,
    control: &Control,
    hub: &Mailbox<Hub>,
    id: u64,
) -> Result<(Vec<PositionResult>, Value)> {
    let new_engine = |_| {
        let mut engine = blueprint.engine()?;
        engine.set_analyse_mode()?;
        Ok(engine)
    };
    let (searched, mut found) = (AtomicUsize::new(0), Default::default());
    let pool = EnginePool {
        engines: (0..engines).map(new_engine).collect::<Result<_>>()?,
        limits: &Limits::depth(DEFAULT_DEPTH),
        schedule: Schedule::WhereInDoubt,
        control,
        on_warning: &|text| hub.send(|hub| hub.warn(text)),
        on_progress: &|| {
            let done = searched.fetch_add(1, Relaxed) + 1;
            hub.send(move |hub| hub.show_review_progress(id, done));
        },
    };
    pool.analyse([Ok(item)].into_iter(), None, |item, results| {
        found =
            (results.to_vec(), json!(item.task().map(|task| review::page_data(task, results)).transpose()?));
        Ok(())
    })?;
    Ok(found)
}
