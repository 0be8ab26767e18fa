//! Ordinary chess and Chess960.

/// How castling is read and written. The rules of play are the same for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// `KQkq` needs king and rook at home, and castling is written `e1g1`.
    #[default]
    Standard,
    /// `KQkq` means the outermost rooks, and castling is written as the king taking its rook.
    Chess960,
}
