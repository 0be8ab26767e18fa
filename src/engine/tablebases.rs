//! The engine's tablebase options.

use std::sync::Arc;

use super::Event;
use crate::tablebase::{Listing, Tablebase, Tables};

#[derive(Clone, Default)]
pub struct Tablebases {
    pub probe_limit: usize,
    pub probe_depth: i32,
    pub fifty_move_rule: bool,
    listing: Listing,
    tables: Option<Arc<Tables>>,
}

impl Tablebases {
    /// Does nothing if the folders hold what they held before, since tournament tools resend every option for each game.
    pub fn set_folders(&mut self, folders: &str) -> Vec<Event> {
        let listing = Listing::of(folders);
        if listing == self.listing {
            return Vec::new();
        }
        let tables = Tables::new(&listing);
        self.listing = listing;
        let mut events: Vec<_> = tables.take_warnings().into_iter().map(Event::Warning).collect();
        self.tables = (tables.count() > 0).then(|| {
            events.push(Event::Notice(format!(
                "Found {} Syzygy tables of up to {} men",
                tables.count(),
                tables.max_pieces()
            )));
            if !tables.has_dtz() {
                events.push(Event::Notice(
                    "No DTZ tables (.rtbz) are among them, so a won ending may be drawn by the fifty-move rule".into(),
                ));
            }
            Arc::new(tables)
        });
        events
    }

    pub fn tablebase(&self) -> Option<Tablebase> {
        Some(
            Tablebase::new(self.tables.clone()?, self.probe_limit, self.fifty_move_rule)
                .with_probe_depth(self.probe_depth),
        )
    }

    /// Differs between settings that can give a position different scores. Zero without tables.
    pub fn checksum(&self) -> u32 {
        let of = |tables: &Arc<Tables>| tables.count() << 4 | tables.max_pieces().min(self.probe_limit) << 1;
        self.tables.as_ref().map_or(0, |tables| of(tables) as u32 | u32::from(self.fifty_move_rule))
    }
}
