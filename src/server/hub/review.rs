//! Reviews the game on the board. It has engines of its own, so that it leaves the analysis in the main one's table alone.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Hub;
use crate::engine::Blueprint;
use crate::review::{self, DEFAULT_DEPTH, EnginePool, Item, Schedule};
use crate::search::{Control, Limits};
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
            let data = run(item, &blueprint, engines, &control, &hub, id);
            hub.send(move |hub| hub.end_review(id, data));
        })?;
        self.cancel_review();
        self.games.current_mut().review =
            json!({ "done": 0, "total": nodes.len(), "data": null, "nodes": nodes });
        self.reviewing = Some(reviewing);
        Ok(())
    }

    pub(super) fn cancel_review(&mut self) {
        let Some(reviewing) = self.reviewing.take() else { return };
        reviewing.control.stop();
        self.games.get_mut(reviewing.game).into_iter().for_each(|game| game.review = Value::Null);
    }

    /// The section of review `id`, unless that has been cancelled.
    fn review_section(&mut self, id: u64) -> Option<&mut Value> {
        let reviewing = self.reviewing.as_ref().filter(|reviewing| reviewing.id == id)?;
        Some(&mut self.games.get_mut(reviewing.game)?.review)
    }

    fn show_review_progress(&mut self, id: u64, done: usize) {
        self.review_section(id).into_iter().for_each(|section| section["done"] = done.into());
        self.sections.publish([("review", self.games.current().review.clone())]);
    }

    fn end_review(&mut self, id: u64, data: Result<Value>) {
        match (self.review_section(id), data) {
            (Some(section), Ok(data)) => section["data"] = data,
            (Some(section), Err(cause)) => {
                *section = Value::Null;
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
) -> Result<Value> {
    let new_engine = |_| {
        let mut engine = blueprint.engine()?;
        engine.set_analyse_mode()?;
        Ok(engine)
    };
    let (searched, mut data) = (AtomicUsize::new(0), Value::Null);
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
        data = json!(item.task().map(|task| review::page_data(task, results)).transpose()?);
        Ok(())
    })?;
    Ok(data)
}
