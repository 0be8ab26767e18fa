//! Proof and disproof numbers, and how a node's follow from its children's.

use crate::chess::Move;

/// A move, with the key and the numbers of the position after it.
#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub key: u64,
    pub numbers: ProofNumbers,
}

/// Estimates of how many leaves must still be solved to prove a mate, and to disprove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProofNumbers {
    pub proof: u32,
    pub disproof: u32,
    /// The plies to a proven mate; otherwise `u8::MAX`.
    pub distance: u8,
}

impl ProofNumbers {
    /// The proof number of a disproven node, and the reverse. It fits 24 bits.
    pub const INFINITE: u32 = (1 << 24) - 1;
    pub const NO_MATE: Self = Self { proof: Self::INFINITE, disproof: 0, distance: u8::MAX };
    /// The thresholds that only a solved node reaches.
    pub const SOLVED: Self = Self { proof: Self::INFINITE, disproof: Self::INFINITE, distance: u8::MAX };

    pub fn mate_in(distance: u8) -> Self {
        Self { proof: 0, disproof: Self::INFINITE, distance }
    }

    pub fn unsolved(proof: u32, disproof: u32) -> Self {
        Self {
            proof: proof.clamp(1, Self::INFINITE - 1),
            disproof: disproof.clamp(1, Self::INFINITE - 1),
            distance: u8::MAX,
        }
    }

    pub fn is_mate(self) -> bool {
        self.proof == 0
    }

    pub fn is_no_mate(self) -> bool {
        self.disproof == 0
    }

    /// A solved node reaches any thresholds.
    pub fn reaches(self, thresholds: Self) -> bool {
        self.proof >= thresholds.proof || self.disproof >= thresholds.disproof
    }

    /// The number that the given side wants to bring to zero, and then the other (φ and δ in the literature).
    pub fn for_side(self, attacker: bool) -> (u32, u32) {
        if attacker { (self.proof, self.disproof) } else { (self.disproof, self.proof) }
    }

    /// The inverse of [`ProofNumbers::for_side`].
    pub fn of_side(attacker: bool, own: u32, other: u32) -> Self {
        let (proof, disproof) = if attacker { (own, other) } else { (other, own) };
        Self { proof, disproof, distance: u8::MAX }
    }

    /// An OR node: the attacker needs one move that mates.
    #[inline(always)]
    pub fn of_attacker(children: &[Child]) -> Self {
        let (mut proof, mut hardest, mut unrefuted, mut distance) = (Self::INFINITE, 0, 0, u8::MAX);
        for Child { numbers, .. } in children {
            proof = proof.min(numbers.proof);
            hardest = hardest.max(numbers.disproof);
            unrefuted += u32::from(!numbers.is_no_mate());
            distance = distance.min(numbers.distance);
        }
        match proof {
            0 => Self::mate_in(distance + 1),
            Self::INFINITE => Self::NO_MATE,
            // A weak proof number, not the sum: one defence tends to refute most moves, and a sum would
            // count it again for each.
            _ => Self::unsolved(proof, hardest + unrefuted - 1),
        }
    }

    /// An AND node: the defender is mated only if every move is.
    #[inline(always)]
    pub fn of_defender(children: &[Child], in_check: bool) -> Self {
        let (mut proof, mut disproof, mut distance) = (0_u32, Self::INFINITE, 0);
        for Child { numbers, .. } in children {
            proof = proof.saturating_add(numbers.proof);
            disproof = disproof.min(numbers.disproof);
            distance = distance.max(numbers.distance.saturating_add(1));
        }
        if disproof == 0 || (children.is_empty() && !in_check) {
            Self::NO_MATE
        } else if proof == 0 {
            Self::mate_in(distance)
        } else {
            Self::unsolved(proof, disproof)
        }
    }
}
