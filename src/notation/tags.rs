//! Writes the tags of a PGN game.

use super::token::Token;
use crate::chess::{Position, Variant};

/// The Seven Tag Roster in the standard's order, each tag with its value for "unknown".
pub const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

/// Each tag's name and line.
#[derive(Clone, Debug, Default)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    pub fn set(&mut self, name: &str, value: &str) {
        self.0.retain(|(existing, _)| existing != name);
        self.0.push((name.into(), line(name, value)));
    }

    /// Names the variant and the position, unless the game is ordinary chess from the usual start.
    pub fn set_start(&mut self, position: &Position, variant: Variant) {
        let is_chess960 = variant == Variant::Chess960 || super::variant_of(position) == Variant::Chess960;
        if is_chess960 {
            self.set("Variant", "Chess960");
        }
        if is_chess960 || *position != Position::default() {
            self.set("SetUp", "1");
            self.set("FEN", &position.to_string());
        }
    }

    /// Adds the token if it is a tag.
    pub fn copy(&mut self, token: &Token) {
        let Some((name, value)) = token.as_tag() else { return };
        let name = standard_spelling(name);
        let line = line(&name, &value);
        self.0.push((name, line));
    }

    /// Orders the tags by name, as PGN's export format does.
    pub fn sort(&mut self) {
        self.0.sort_by(|first, second| first.0.cmp(&second.0));
    }

    /// The whole Seven Tag Roster, the other tags, and an empty line.
    pub fn finish(mut self) -> Vec<u8> {
        for (name, unknown) in ROSTER {
            if self.0.iter().all(|(existing, _)| existing != name) {
                self.set(name, unknown);
            }
        }
        self.0.sort_by_key(|(name, _)| {
            ROSTER.iter().position(|(known, _)| known == name).unwrap_or(ROSTER.len())
        });
        (self.0.into_iter().map(|(_, line)| line + "\n").collect::<String>() + "\n").into_bytes()
    }
}

/// A tag's name in the standard's letter case, if the standard has the tag.
pub fn standard_spelling(name: String) -> String {
    let mut standard_names = ROSTER.iter().map(|&(name, _)| name).chain(["FEN", "SetUp"]);
    standard_names.find(|standard| standard.eq_ignore_ascii_case(&name)).map_or(name, String::from)
}

fn line(name: &str, value: &str) -> String {
    let value = value.replace('\\', r"\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]")
}
