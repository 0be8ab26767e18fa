//! The state that pages see. Only the latest value of each section is kept, so a slow page skips some and holds up nobody.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::Value;
use tokio::sync::watch;

/// A page that hears nothing for longer than this knows that its line has dropped.
const HEARTBEAT: Duration = Duration::from_secs(4);

/// The JSON of each section.
type Texts = BTreeMap<&'static str, Arc<str>>;

#[derive(Clone, Default)]
pub struct Sections(watch::Sender<Texts>);

impl Sections {
    /// Pages see all of these changes or none.
    pub fn publish(&self, sections: impl IntoIterator<Item = (&'static str, Value)>) {
        let texts: Vec<(_, Arc<str>)> =
            sections.into_iter().map(|(name, value)| (name, value.to_string().into())).collect();
        self.0.send_if_modified(|published| {
            let news: Vec<_> =
                texts.into_iter().filter(|(name, text)| published.get(name) != Some(text)).collect();
            let has_changed = !news.is_empty();
            published.extend(news);
            has_changed
        });
    }

    pub fn are_watched(&self) -> bool {
        self.0.receiver_count() > 0
    }

    pub fn watch(&self) -> Watcher {
        let mut latest = self.0.subscribe();
        latest.mark_changed();
        Watcher { latest, seen: Texts::new() }
    }
}

pub struct Watcher {
    latest: watch::Receiver<Texts>,
    seen: Texts,
}

impl Watcher {
    /// Waits for a message with the sections that have changed since the last one.
    pub async fn next(&mut self) -> String {
        let _ = tokio::time::timeout(HEARTBEAT, self.latest.changed()).await;
        let latest = self.latest.borrow_and_update().clone();
        let news = latest.iter().filter(|&(name, text)| self.seen.get(name) != Some(text));
        let members: String = news.map(|(name, text)| format!("\"{name}\":{text},")).collect();
        self.seen = latest;
        format!("{{{members}\"now\":{}}}", now())
    }
}

/// The server's clock as pages get it, in milliseconds since 1970.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
}
