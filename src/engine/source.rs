//! The places that keep results from one search to the next, as a search sees them.

use super::Event;
use crate::chess::Variant;
use crate::eval::score::Score;
use crate::eval::wdl::WdlModel;
use crate::search::{Iteration, Job, Line, PassedOver, Request};

/// The methods that return events may give notices and warnings.
pub trait Source {
    /// Adds what it has to the request's known results.
    fn load(&mut self, request: &mut Request) -> Vec<Event>;

    /// Drops lines of the root that stronger evidence has contradicted.
    fn forget(&mut self, _: &Iteration) {}

    /// Takes each finished iteration as it comes, whether or not the GUI is shown it, with the search's nodes so far.
    fn record(&mut self, job: &Job, iteration: &Iteration, nodes: u64) -> Vec<Event>;

    /// Takes the search's result, which may come from an unfinished iteration.
    fn finish(&mut self, job: &Job, result: &Iteration) -> Vec<Event>;

    /// Is called at least once a second during the search.
    fn tick(&mut self, job: &Job) -> Vec<Event>;
}

/// Fills the request's known results from `sources`, of which a later one counts as newer.
pub fn load_all(sources: &mut [&mut dyn Source], request: &mut Request, variant: Variant) -> Vec<Event> {
    let mut events: Vec<_> = sources.iter_mut().flat_map(|source| source.load(request)).collect();
    let (root_moves, Request { parameters, resources }) = (request.root_moves(), request);
    let width = parameters.policy().deepens_analysis.then(|| parameters.multi_pv.min(root_moves.len()));
    let PassedOver { contradicted, deeper } =
        resources.known.choose_root(parameters.game.position(), &root_moves, width);
    for (old, path) in contradicted {
        sources.iter_mut().for_each(|source| source.forget(&old));
        let path: Vec<_> = path.iter().map(|mv| mv.to_uci(variant)).collect();
        events.push(Event::Notice(format!(
            "The lines of depth {} are searched again: later analysis after {} contradicts them",
            old.depth,
            path.join(" ")
        )));
    }
    for kept in deeper.iter().filter(|_| width.is_some()) {
        let model = resources.evaluation.wdl_model();
        let lines: Vec<_> = kept.lines.iter().map(|line| summary(line, model, variant)).collect();
        events.push(Event::Notice(format!(
            "Kept from depth {} while the other lines catch up: {}",
            kept.depth,
            lines.join(", ")
        )));
    }
    events
}

fn summary(line: &Line, model: WdlModel, variant: Variant) -> String {
    let first = line.moves[0].to_uci(variant);
    match model.score(line.value) {
        Score::Centipawns(centipawns) => format!("{first} ({:+.2})", f64::from(centipawns) / 100.0),
        Score::Mate(moves) => format!("{first} (#{moves})"),
    }
}
