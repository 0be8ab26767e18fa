//! The latest messages for the user.

use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::server::sections;

const MAX_NOTICES: usize = 5;
/// A notice may quote a file.
const MAX_CHARACTERS: usize = 500;

pub struct Notices {
    latest: VecDeque<Value>,
    /// The ids start at the clock, so that a page tells them from those of an earlier run.
    next_id: u64,
    on_warning: fn(String),
}

impl Notices {
    pub fn new(on_warning: fn(String)) -> Self {
        Self { latest: VecDeque::new(), next_id: sections::now(), on_warning }
    }

    pub fn add(&mut self, text: String, is_warning: bool) {
        let text = format!("{text:.MAX_CHARACTERS$}");
        self.latest.retain(|notice| notice["text"] != text);
        if self.latest.len() == MAX_NOTICES {
            self.latest.pop_front();
        }
        self.latest.push_back(
            json!({ "id": self.next_id, "text": text, "isWarning": is_warning, "time": sections::now() }),
        );
        self.next_id += 1;
    }

    /// For a fault of the engine or its files, which the terminal is told of too.
    pub fn warn(&mut self, text: String) {
        if self.latest.iter().all(|notice| notice["text"] != text) {
            (self.on_warning)(text.clone());
        }
        self.add(text, true);
    }

    pub fn data(&self) -> Value {
        self.latest.iter().cloned().collect()
    }
}
