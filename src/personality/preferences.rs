//! `basic.ini`, which selects the options that `uci` lists.

use std::path::Path;
use std::{env, io};

use crate::notation::text_file::{self, Warnings};

/// The `basic.ini` setting under which an option is listed. An unlisted option can still be set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Always,
    Style,
    Full,
    EloSlider,
    NpsBlur,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    #[default]
    Hide,
    Show,
    Full,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Preferences {
    detail: Detail,
    asks_for_elo_slider: bool,
    asks_for_nps_blur: bool,
    pub ignores_personality_books: bool,
}

impl Preferences {
    /// Reads the `basic.ini` beside the executable, if there is one. Also returns any warnings.
    pub fn installed() -> (Self, Vec<String>) {
        env::current_exe().map(|program| Self::read(&program.with_file_name("basic.ini"))).unwrap_or_default()
    }

    fn read(path: &Path) -> (Self, Vec<String>) {
        let (mut preferences, mut warnings) = (Self::default(), Warnings::default());
        match text_file::read(path) {
            Ok(text) => {
                for (number, line) in text_file::lines(&text) {
                    if !line.split_whitespace().all(|word| preferences.apply_keyword(word)) {
                        warnings.add(format!("{}:{number}: unknown setting {line:.40}", path.display()));
                    }
                }
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            Err(cause) => warnings.add(format!("cannot read {}: {cause}", path.display())),
        }
        (preferences, warnings.into_list())
    }

    /// Applies one keyword. Returns false if it is unknown.
    fn apply_keyword(&mut self, word: &str) -> bool {
        match word.to_ascii_uppercase().as_str() {
            "HIDE_OPTIONS" => self.detail = Detail::Hide,
            "SHOW_OPTIONS" => self.detail = Detail::Show,
            "FULL_OPTIONS" => self.detail = Detail::Full,
            "PERSONALITY_BOOKS" => self.ignores_personality_books = false,
            "GENERAL_BOOKS" => self.ignores_personality_books = true,
            "ELO_SLIDER" => self.asks_for_elo_slider = true,
            "NPS_BLUR" => self.asks_for_nps_blur = true,
            _ => return false,
        }
        true
    }

    pub fn lists(&self, listing: Listing) -> bool {
        match listing {
            Listing::Always => true,
            Listing::Style => self.detail >= Detail::Show,
            Listing::Full => self.detail == Detail::Full,
            Listing::EloSlider => self.asks_for_elo_slider || !self.asks_for_nps_blur,
            Listing::NpsBlur => self.asks_for_nps_blur || self.detail == Detail::Full,
        }
    }
}
