//! Numeric annotation glyphs (NAGs), and the symbols that people write for them.

pub const GOOD: u8 = 1;
pub const MISTAKE: u8 = 2;
pub const BLUNDER: u8 = 4;
pub const DUBIOUS: u8 = 6;

/// The first symbol of a number is the one that is shown.
#[rustfmt::skip]
const SYMBOLS: &[(&str, u8)] = &[
    ("!", 1), ("?", 2), ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6),
    ("‼", 3), ("⁇", 4), ("⁉", 5), ("⁈", 6), ("!!!", 3), ("???", 4),
    ("□", 7), ("=", 10), ("∞", 13), ("~", 13),
    ("+=", 14), ("⩲", 14), ("+/=", 14), ("=+", 15), ("⩱", 15), ("=/+", 15),
    ("±", 16), ("+/-", 16), ("∓", 17), ("-/+", 17), ("+-", 18), ("-+", 19), ("+--", 20), ("--+", 21),
    ("⨀", 22), ("⨀", 23), ("⟳", 32), ("⟳", 33), ("↑", 36), ("↑", 37), ("→", 40), ("→", 41),
    ("=∞", 44), ("=/∞", 44), ("=∞", 45), ("⇆", 132), ("⇆", 133), ("⊕", 138), ("⊕", 139),
    ("∆", 140), ("⌓", 142), ("N", 146),
];

/// The number of `$14` or of a symbol such as `+=`.
pub fn parse(text: &str) -> Option<u8> {
    match text.strip_prefix('$') {
        Some(number) => number.parse().ok(),
        None => SYMBOLS.iter().find(|(symbol, _)| *symbol == text).map(|&(_, nag)| nag),
    }
}

/// The symbol, or `$N` for a NAG that has none.
pub fn symbol(nag: u8) -> String {
    SYMBOLS.iter().find(|(_, number)| *number == nag).map_or(format!("${nag}"), |&(symbol, _)| symbol.into())
}

/// Whether the NAG judges the move, as `!` and `?` do, and not the position.
pub fn judges_move(nag: u8) -> bool {
    (1..=6).contains(&nag)
}

/// Splits the longest symbol off the end of a word such as `d4+/-`. A final letter belongs to the move.
pub fn split_suffix(word: &str) -> Option<(&str, &str)> {
    let symbols =
        SYMBOLS.iter().map(|&(symbol, _)| symbol).filter(|symbol| !symbol.contains(char::is_alphabetic));
    let longest = symbols.filter(|symbol| word.ends_with(symbol)).max_by_key(|symbol| symbol.len())?;
    Some(word.split_at(word.len() - longest.len()))
}
