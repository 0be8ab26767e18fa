//! The engine's two books, and when it plays from them.

use std::path::PathBuf;

use rand::Rng;

use super::Event;
use crate::book::{self, Book, BookMove};
use crate::chess::{Move, Position, Variant};
use crate::personality::level::Level;
use crate::search::Request;

/// In the order in which they are asked.
#[derive(Clone, Copy, Debug)]
pub enum BookSlot {
    Guide,
    Main,
}

#[derive(Default)]
pub struct Openings {
    pub enabled: bool,
    pub filter_percent: u32,
    pub last_move_number: u16,
    books: [BookFile; 2],
}

#[derive(Default)]
struct BookFile {
    path: PathBuf,
    /// Set while the file cannot be opened, so that the warning is not repeated.
    has_warned: bool,
}

impl BookFile {
    fn is_built_in(&self) -> bool {
        self.path.to_str().is_some_and(book::is_built_in)
    }

    fn open(&mut self, on_event: &mut dyn FnMut(Event)) -> Option<Book> {
        let opened = Book::open(&self.path);
        if let (false, Err(error)) = (std::mem::replace(&mut self.has_warned, opened.is_err()), &opened) {
            on_event(Event::Warning(error.to_string()));
        }
        opened.ok()
    }

    fn moves(&mut self, position: &Position, on_event: &mut dyn FnMut(Event)) -> Vec<BookMove> {
        self.open(on_event).map(|book| book.moves(position)).unwrap_or_default()
    }
}

impl Openings {
    /// Returns warnings. An empty path means no guide, or the built-in main book.
    pub fn set_book(&mut self, slot: BookSlot, path: &str) -> Vec<Event> {
        let path = match (path, slot) {
            ("", BookSlot::Guide) => book::NONE,
            ("", BookSlot::Main) => book::MAIN,
            _ => path,
        };
        let mut warnings = Vec::new();
        self.books[slot as usize] = BookFile { path: path.into(), has_warned: false };
        self.books[slot as usize].open(&mut |warning| warnings.push(warning));
        warnings
    }

    /// A move from the first book that has one to play. Limited strength follows the built-in
    /// books only as far as its `level` knows theory.
    pub fn choose(
        &mut self,
        request: &Request,
        level: Option<Level>,
        random: &mut impl Rng,
        on_event: &mut dyn FnMut(Event),
    ) -> Option<Move> {
        let game = &request.parameters.game;
        if !self.enabled || game.position().fullmove_number() > self.last_move_number {
            return None;
        }
        let allowed = request.root_moves();
        let is_past_theory = level.is_some_and(|level| game.position().fullmove_number() > level.theory);
        self.books.iter_mut().filter(|file| !(is_past_theory && file.is_built_in())).find_map(|file| {
            let mut moves = file.moves(game.position(), on_event);
            moves.retain(|entry| allowed.contains(&entry.mv));
            book::drop_rare_moves(&mut moves, self.filter_percent);
            moves.retain(|entry| !game.would_repeat(entry.mv));
            book::choose_by_weight(&moves, random)
        })
    }

    /// Tells an analyst what the books would play.
    pub fn list(&mut self, position: &Position, variant: Variant, on_event: &mut dyn FnMut(Event)) {
        for slot in [BookSlot::Guide, BookSlot::Main] {
            let file = &mut self.books[slot as usize];
            // An analyst who has asked for no book is not shown ours.
            if !self.enabled && file.is_built_in() {
                continue;
            }
            let moves = file.moves(position, on_event);
            let total: f64 = moves.iter().map(|entry| f64::from(entry.weight)).sum();
            let share = |entry: &BookMove| {
                format!("{} {:.0}%", entry.mv.to_uci(variant), 100.0 * f64::from(entry.weight) / total)
            };
            if !moves.is_empty() {
                let shares: Vec<_> = moves.iter().map(share).collect();
                on_event(Event::Notice(format!("{slot:?} book: {}", shares.join(", "))));
            }
        }
    }
}
