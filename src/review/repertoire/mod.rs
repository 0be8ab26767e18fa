//! Checks an opening repertoire, in which one side's moves are fixed and the opponent's are not.
//!
//! The games of the file are merged into a `graph` of positions. The opponent's `replies` get their shares, and so each
//! position its chance of arising. The engine's `searches` then give the `findings`, which make the `report`.

mod annotation;
mod findings;
mod formats;
mod game_counts;
mod graph;
mod replies;
mod report;
mod searches;

pub use game_counts::GameCounts;
pub use graph::Repertoire;
pub use report::Report;
pub use searches::Searches;

use std::io;

use self::replies::Replies;

/// A gap is reported only if it comes up with at least `min_chance`.
pub fn check<'a>(
    repertoire: &'a Repertoire<'a>,
    counts: &'a GameCounts<'a>,
    mut searches: Searches,
    min_chance: f64,
) -> io::Result<Report<'a>> {
    let scans = searches.scan(repertoire)?;
    let mut results = searches.search(repertoire)?;
    let replies = Replies::new(repertoire, counts, &scans, &results);
    let uncovered = replies.uncovered(repertoire, min_chance);
    let beyond = uncovered.iter().map(|reply| (reply.vertex, reply.mv));
    searches.look_beyond(repertoire, beyond, &scans, &mut results)?;
    searches.settle_holes(repertoire, &mut results)?;
    let findings = findings::find(repertoire, &results, &replies.chances, &uncovered, min_chance);
    Ok(Report { repertoire, counts, results, findings })
}
