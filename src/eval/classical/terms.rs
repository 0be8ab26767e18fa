//! Every term of the evaluation, with its group and the shape of its table of weights.
//!
//! Ranks and squares are relative to the side that scores. "Piece" means a knight, bishop, rook or queen. The
//! names are also the keys of weights files, so they must not change.

/// A table of weights with `DIMENSIONS` indices, as a part of the one flat list of all weights.
#[derive(Clone, Copy)]
pub struct Term<const DIMENSIONS: usize> {
    start: usize,
    shape: [usize; DIMENSIONS],
}

impl<const DIMENSIONS: usize> Term<DIMENSIONS> {
    /// The index of one of the term's weights in the flat list.
    #[inline(always)]
    pub fn at(self, coordinates: [usize; DIMENSIONS]) -> usize {
        let mut offset = 0;
        for (coordinate, size) in coordinates.into_iter().zip(self.shape) {
            debug_assert!(coordinate < size);
            offset = offset * size + coordinate;
        }
        self.start + offset
    }
}

impl Term<0> {
    #[inline(always)]
    pub fn only(self) -> usize {
        self.start
    }
}

/// A term's name and layout, for the tuner, weights files and `explain`.
pub struct Description {
    pub name: &'static str,
    pub group: Group,
    pub shape: &'static [usize],
    /// The indices of the term's weights in the flat list.
    pub indices: std::ops::Range<usize>,
}

impl Description {
    pub fn is<const DIMENSIONS: usize>(&self, term: Term<DIMENSIONS>) -> bool {
        self.indices.start == term.start
    }
}

/// A set of groups.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Groups(u32);

impl Groups {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    pub const fn with(self, group: Group) -> Self {
        Self(self.0 | 1 << group as u32)
    }

    #[inline(always)]
    pub fn has(self, group: Group) -> bool {
        self.with(group) == self
    }

    #[inline(always)]
    pub fn is_within(self, others: Self) -> bool {
        self.0 & !others.0 == 0
    }
}

/// The four mobility tables, from the knight's to the queen's.
pub fn mobility() -> impl Iterator<Item = &'static Description> {
    let tables = [KNIGHT_MOBILITY, BISHOP_MOBILITY, ROOK_MOBILITY, QUEEN_MOBILITY];
    ALL.iter().filter(move |term| tables.iter().any(|&table| term.is(table)))
}

macro_rules! terms {
    ($($group:ident { $($(#[$doc:meta])* $name:ident $([$size:expr])*;)+ })+) => {
        /// The terms that a playing style scales together.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Group { $($group),+ }

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($($name,)+)+ End }

        const SIZES: &[usize] = &[$($(1 $(* $size)*,)+)+];

        $($(
            $(#[$doc])*
            pub const $name: Term<{ <[usize]>::len(&[$($size),*]) }> =
                Term { start: start_of(Order::$name), shape: [$($size),*] };
        )+)+

        pub const ALL: &[Description] = &[$($(Description {
            name: stringify!($name),
            group: Group::$group,
            shape: &[$($size),*],
            indices: $name.start..$name.start + SIZES[Order::$name as usize],
        },)+)+];
    };
}

const fn start_of(term: Order) -> usize {
    let (mut start, mut earlier) = (0, term as usize);
    while earlier > 0 {
        earlier -= 1;
        start += SIZES[earlier];
    }
    start
}

pub const WEIGHT_COUNT: usize = start_of(Order::End);

/// Attack levels: zero to four pieces attacking the king zone, without and then with a queen on the board.
const ATTACK_LEVELS: usize = 10;

terms! {
    Material {
        /// A value for each kind, from pawn to queen.
        PIECE_VALUE[5];
        BISHOP_PAIR;
        KNIGHT_PAIR;
        ROOK_PAIR;
        /// For the side that has a rook for a minor piece.
        EXCHANGE;
        /// For the side that has a queen for lesser pieces, per enemy rook and per enemy minor piece.
        QUEEN_AGAINST[2];
        /// This counts for each knight and each own pawn above four.
        KNIGHT_LIKES_CLOSED;
        /// This counts for each rook and each own pawn below four.
        ROOK_LIKES_OPEN;
    }
    Placement {
        /// By whether the kings are on opposite wings, kind, rank and file; the own king is on files e-h.
        PIECE_SQUARE[2][5][8][8];
        /// Knight or bishop directly behind a pawn.
        MINOR_BEHIND_PAWN[2];
        /// These count for each own pawn on the bishop's colour: blocked pawns, then the others.
        BISHOP_PAWNS[2];
        /// This counts for each enemy pawn on the bishop's diagonals.
        BISHOP_FACING_PAWNS;
        BISHOP_ON_LONG_DIAGONAL;
        /// Knight or bishop, per step from the own king.
        MINOR_FAR_FROM_KING[2];
    }
    KingPlacement {
        /// The king's square, by rank and files from the edge.
        KING_SQUARE[8][4];
        /// A weight for each number of castling rights.
        CASTLING_RIGHTS[3];
        KING_ON_PAWNLESS_WING;
        /// This counts for each step from the king to the nearest pawn of either side.
        KING_FAR_FROM_PAWNS;
    }
    Mobility {
        /// The four mobility tables are indexed by the number of attacked squares in the mobility area.
        KNIGHT_MOBILITY[9];
        BISHOP_MOBILITY[14];
        ROOK_MOBILITY[15];
        QUEEN_MOBILITY[28];
        /// Each safe central square behind the own pawns counts, with a weight for each number of own pieces.
        SPACE[8];
        /// Per square that both sides attack and that the enemy does not protect strongly.
        CONTESTED_SQUARE;
    }
    Tropism {
        /// Each square that a piece is nearer to the enemy king counts, with a weight for each kind.
        KING_TROPISM[4];
    }
    Forwardness {
        /// A weight for each total of phase units in the enemy half. Zero unless a style sets it.
        FORWARDNESS[13];
    }
    Outposts {
        /// Knight or bishop, by whether a pawn guards it and whether it is on the rim.
        OUTPOST[2][2][2];
        /// Knight or bishop that can move to a guarded outpost.
        OUTPOST_IN_REACH[2];
    }
    Lines {
        ROOK_ON_OPEN_FILE;
        ROOK_ON_HALF_OPEN_FILE;
        ROOK_BEHIND_BLOCKED_PAWN;
        /// This counts only with the enemy king on its back rank.
        ROOK_ON_SEVENTH;
        /// This counts for each rook that sees the other along a file.
        ROOKS_DOUBLED;
    }
    PawnStructure {
        DOUBLED;
        /// Both doubled and isolated.
        DOUBLED_ISOLATED;
        ISOLATED;
        ISOLATED_ON_OPEN_FILE;
        BACKWARD;
        BACKWARD_ON_OPEN_FILE;
        /// Supported and phalanx pawns, by whether an enemy pawn is ahead on the file, and by rank.
        SUPPORTED[2][8];
        SIDE_BY_SIDE[2][8];
        /// A pawn with an enemy pawn directly in front, by rank.
        RAMMED[8];
    }
    PassedPawns {
        /// A passed pawn, by rank.
        PASSER[8];
        /// A passed pawn, by files from the edge.
        PASSER_FILE[4];
        /// A passed pawn with a pawn beside it or guarding it, by rank.
        PASSER_CONNECTED[8];
        /// By whether it is guarded, and rank: a pawn that can become passed by exchanges.
        CANDIDATE[2][8];
        /// Both king terms are indexed by rank and by that king's distance from the stop square.
        PASSER_OWN_KING[8][8];
        PASSER_ENEMY_KING[8][8];
        /// By what is on the stop square (nothing, an own piece, an enemy) and rank.
        PASSER_BLOCKER[3][8];
        /// The five terms on the passer's path are indexed by rank.
        PASSER_STOP_ATTACKED[8];
        PASSER_STOP_DEFENDED[8];
        PASSER_PATH_FREE[8];
        PASSER_OWN_ROOK_BEHIND[8];
        PASSER_ENEMY_ROOK_BEHIND[8];
        /// The rule of the square: once, if a passer outruns an enemy king that has no pieces to help it.
        PASSER_UNSTOPPABLE;
    }
    PawnShield {
        /// By whether it is the king's file, files from the edge and the pawn's rank (zero for none).
        SHIELD[2][4][8];
    }
    PawnStorm {
        /// By whether a pawn blocks it, files from the edge and its rank from the king's side (zero for none).
        STORM[2][4][8];
    }
    KingAttack {
        /// By whether the attacker has a queen, and by the attack units (a rough sum of the terms below),
        /// which makes king danger non-linear.
        ATTACK_PRESSURE[2][32];
        /// Each attacked square of the king zone counts, with a weight for each attack level and piece.
        ZONE_ATTACK[ATTACK_LEVELS][4];
        /// By attack level and piece, for a check from a square that is not defended.
        SAFE_CHECK[ATTACK_LEVELS][4];
        /// The remaining terms are indexed by attack level, and count once per square.
        UNSAFE_CHECK[ATTACK_LEVELS];
        WEAK_SQUARE[ATTACK_LEVELS];
        WING_ATTACK[ATTACK_LEVELS];
        WING_DEFENCE[ATTACK_LEVELS];
        /// This counts for each square with a clear line to the king.
        OPEN_LINE_TO_KING[ATTACK_LEVELS];
    }
    Pressure {
        /// By whether the attacker is to move, whether the victim is strongly protected, attacker and victim.
        THREAT[2][2][6][5];
        /// The next four terms are indexed by whether the attacker is to move.
        HANGING[2];
        PAWN_PUSH_THREAT[2];
        KNIGHT_CAN_HIT_QUEEN[2];
        SLIDER_CAN_HIT_QUEEN[2];
        /// By whether the target is the king or a queen, whether the one piece between is an enemy's, and its kind.
        X_RAY[2][2][6];
    }
    Tempo {
        TEMPO;
    }
    Drawishness {
        /// Not a count: the endgame weight is added to the leading side's scale factor. See `drawishness.rs`.
        SCALE[11][2][8];
    }
}
