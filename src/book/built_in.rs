//! The books in `books/`, which are part of the binary.

pub const MAIN: &str = "main";
/// The empty book.
pub const NONE: &str = "none";

const BOOKS: [(&str, &[u8]); 6] = [
    (MAIN, include_bytes!("../../books/main.bin")),
    ("sharp", include_bytes!("../../books/sharp.bin")),
    ("solid", include_bytes!("../../books/solid.bin")),
    ("gambit", include_bytes!("../../books/gambit.bin")),
    ("flank", include_bytes!("../../books/flank.bin")),
    (NONE, &[]),
];

pub fn named(name: &str) -> Option<&'static [u8]> {
    BOOKS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, bytes)| bytes)
}

pub fn is_built_in(name: &str) -> bool {
    named(name).is_some()
}
