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
pub enum Shelf {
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
    /// Whether the last attempt to open it failed, which has then been reported.
    failing: bool,
}

impl BookFile {
    fn is_built_in(&self) -> bool {
        self.path.to_str().is_some_and(book::is_built_in)
    }

    fn open(&mut self, on_event: &mut dyn FnMut(Event)) -> Option<Book> {
        let opened = Book::open(&self.path);
        if let (false, Err(error)) = (std::mem::replace(&mut self.failing, opened.is_err()), &opened) {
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
    pub fn set_book(&mut self, shelf: Shelf, path: &str) -> Vec<Event> {
        let path = match (path, shelf) {
            ("", Shelf::Guide) => book::NONE,
            ("", Shelf::Main) => book::MAIN,
            _ => path,
        };
        let mut warnings = Vec::new();
        self.books[shelf as usize] = BookFile { path: path.into(), failing: false };
        self.books[shelf as usize].open(&mut |warning| warnings.push(warning));
        warnings
    }

    /// A move from the first book that has one to play. A `level` knows only so much of the built-in ones.
    pub fn choose(
        &mut self,
        request: &Request,
        level: Option<Level>,
        random: &mut impl Rng,
        on_event: &mut dyn FnMut(Event),
    ) -> Option<Move> {
        let game = &request.game;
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
        for shelf in [Shelf::Guide, Shelf::Main] {
            let file = &mut self.books[shelf as usize];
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
                on_event(Event::Notice(format!("{shelf:?} book: {}", shares.join(", "))));
            }
        }
    }
}
