//! The piece letters of other languages, which people use in PGN although the standard asks for English.

use super::token::{Kind, Token};

pub struct Language {
    pub name: &'static str,
    /// King, queen, rook, bishop and knight.
    letters: [&'static str; 5],
}

const ENGLISH_LETTERS: [char; 5] = ['K', 'Q', 'R', 'B', 'N'];

pub const LANGUAGES: [Language; 10] = [
    Language { name: "German or Scandinavian", letters: ["K", "D", "T", "L", "S"] },
    Language { name: "Spanish or Italian", letters: ["R", "D", "T", "A", "C"] },
    Language { name: "French", letters: ["R", "D", "T", "F", "C"] },
    Language { name: "Dutch", letters: ["K", "D", "T", "L", "P"] },
    Language { name: "Portuguese", letters: ["R", "D", "T", "B", "C"] },
    Language { name: "Polish", letters: ["K", "H", "W", "G", "S"] },
    Language { name: "Czech", letters: ["K", "D", "V", "S", "J"] },
    Language { name: "Hungarian", letters: ["K", "V", "B", "F", "H"] },
    Language { name: "Finnish", letters: ["K", "D", "T", "L", "R"] },
    Language { name: "Russian", letters: ["Кр", "Ф", "Л", "С", "К"] },
];

impl Language {
    /// Whether the move has one of this language's piece letters that English lacks.
    pub fn has_foreign_letter(&self, text: &str) -> bool {
        self.letters.iter().any(|own| !own.starts_with(ENGLISH_LETTERS) && text.contains(own))
    }

    /// Puts a game's moves into English, so that those which could not be read match the others when it is written.
    pub fn translate_all(&self, tokens: &mut [Token]) {
        for token in tokens.iter_mut().filter(|token| token.kind == Kind::Move) {
            let english = self.translate(&token.text());
            if super::san::looks_like_move(&english) {
                token.bytes = english.into();
            }
        }
    }

    /// The move with English piece letters. A letter that this language lacks makes it illegal.
    pub fn translate(&self, mut text: &str) -> String {
        let mut english = String::new();
        while let Some(letter) = text.chars().next() {
            let (letter, length) = match self.letters.iter().position(|own| text.starts_with(own)) {
                Some(piece) => (ENGLISH_LETTERS[piece], self.letters[piece].len()),
                None if ENGLISH_LETTERS.contains(&letter) => ('_', 1),
                None => (letter, letter.len_utf8()),
            };
            english.push(letter);
            text = &text[length..];
        }
        english
    }
}
