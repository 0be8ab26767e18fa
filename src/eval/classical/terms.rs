//! Every term of the evaluation, with its group and the shape of its table of weights.
//!
//! Ranks and squares are as the scoring side sees them. An *officer* is a knight, bishop, rook or queen.

/// A table of weights with `DIMENSIONS` indices, as a part of the one flat list of all weights.
#[derive(Clone, Copy)]
pub struct Term<const DIMENSIONS: usize> {
    start: usize,
    shape: [usize; DIMENSIONS],
}

impl<const DIMENSIONS: usize> Term<DIMENSIONS> {
    /// The place of one of the term's weights in the flat list.
    #[inline(always)]
    pub fn at(self, indices: [usize; DIMENSIONS]) -> usize {
        let mut offset = 0;
        for (index, size) in indices.into_iter().zip(self.shape) {
            debug_assert!(index < size);
            offset = offset * size + index;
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

/// A term as tools see it.
pub struct Description {
    pub name: &'static str,
    pub group: Group,
    pub shape: &'static [usize],
    /// Its weights' places in the flat list.
    pub places: std::ops::Range<usize>,
}

impl Description {
    pub fn is<const DIMENSIONS: usize>(&self, term: Term<DIMENSIONS>) -> bool {
        self.places.start == term.start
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

/// The tables by number of moves, from the knight's to the queen's.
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
            places: $name.start..$name.start + SIZES[Order::$name as usize],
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

/// The number of attacking officers, up to four, without and then with a queen on the board.
const ATTACK_LEVELS: usize = 10;

terms! {
    Material {
        /// By kind, pawn to queen.
        PIECE_VALUE[5];
        BISHOP_PAIR;
        KNIGHT_PAIR;
        ROOK_PAIR;
        /// For the side that has a rook for a minor piece.
        EXCHANGE;
        /// For the side that has a queen for lesser pieces, per enemy rook and per enemy minor piece.
        QUEEN_AGAINST[2];
        /// Per knight and own pawn above four.
        KNIGHT_LIKES_CLOSED;
        /// Per rook and own pawn below four.
        ROOK_LIKES_OPEN;
    }
    Placement {
        /// By whether the kings are on opposite wings, kind, rank and file; the own king is on files e-h.
        PIECE_SQUARE[2][5][8][8];
        /// Knight or bishop directly behind a pawn.
        MINOR_BEHIND_PAWN[2];
        /// By whether the pawn can advance: per own pawn on the bishop's shade.
        BISHOP_PAWNS[2];
        /// Per enemy pawn on the bishop's diagonals.
        BISHOP_FACING_PAWNS;
        BISHOP_ON_LONG_DIAGONAL;
        /// Knight or bishop, per step from the own king.
        MINOR_FAR_FROM_KING[2];
    }
    KingPlacement {
        /// By rank and files from the edge.
        KING_SQUARE[8][4];
        /// By the number of rights.
        CASTLING_RIGHTS[3];
        KING_ON_PAWNLESS_WING;
        /// Per step to the nearest pawn of either side.
        KING_FAR_FROM_PAWNS;
    }
    Mobility {
        /// These four go by the number of useful squares.
        KNIGHT_MOBILITY[9];
        BISHOP_MOBILITY[14];
        ROOK_MOBILITY[15];
        QUEEN_MOBILITY[28];
        /// By own officers: per safe central square behind the own pawns.
        SPACE[8];
        /// Per square that both sides attack and the enemy does not hold firmly.
        CONTESTED_SQUARE;
    }
    Tropism {
        /// By officer, per step nearer to the enemy king.
        KING_TROPISM[4];
    }
    Forwardness {
        /// By the officers in the enemy half, weighed as for the phase. Zero unless a style sets it.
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
        /// With the enemy king on its back rank.
        ROOK_ON_SEVENTH;
        /// Per rook that sees the other along a file.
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
        /// These go by whether an enemy pawn is ahead on the file, and by rank.
        SUPPORTED[2][8];
        SIDE_BY_SIDE[2][8];
        /// By rank, with an enemy pawn directly in front.
        RAMMED[8];
    }
    PassedPawns {
        /// By rank.
        PASSER[8];
        /// By files from the edge.
        PASSER_FILE[4];
        /// By rank, with a pawn beside it or guarding it.
        PASSER_CONNECTED[8];
        /// By whether it is guarded, and rank: a pawn that can become passed by exchanges.
        CANDIDATE[2][8];
        /// These two go by rank and the king's distance from the stop square.
        PASSER_OWN_KING[8][8];
        PASSER_ENEMY_KING[8][8];
        /// By what is on the stop square (nothing, an own piece, an enemy) and rank.
        PASSER_BLOCKER[3][8];
        /// The next five go by rank.
        PASSER_STOP_ATTACKED[8];
        PASSER_STOP_DEFENDED[8];
        PASSER_PATH_FREE[8];
        PASSER_OWN_ROOK_BEHIND[8];
        PASSER_ENEMY_ROOK_BEHIND[8];
        /// Once, for any that is out of reach of a king that has no officer to help it.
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
        /// By a rough count of all that follows, which lets the whole be more than its parts.
        ATTACK_PRESSURE[2][32];
        /// By level and officer, per attacked square around the king.
        ZONE_ATTACK[ATTACK_LEVELS][4];
        /// By level and officer, for a check from a square that is not defended.
        SAFE_CHECK[ATTACK_LEVELS][4];
        /// The others go by level, per square.
        UNSAFE_CHECK[ATTACK_LEVELS];
        WEAK_SQUARE[ATTACK_LEVELS];
        WING_ATTACK[ATTACK_LEVELS];
        WING_DEFENCE[ATTACK_LEVELS];
        /// Per square with a clear line to the king.
        OPEN_LINE_TO_KING[ATTACK_LEVELS];
    }
    Pressure {
        /// By whether the attacker is to move, whether the victim is firmly held, attacker and victim.
        THREAT[2][2][6][5];
        /// The next four go by whether the attacker is to move.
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
        /// Not a count: the endgame weight is added to the leader's scale. See `drawishness.rs`.
        SCALE[11][2][8];
    }
}
