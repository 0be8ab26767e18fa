//! Generates the magic bitboard tables at build time, so that the engine does not compute them at start-up.

use std::fmt::Write as _;

type Directions = [(i32, i32); 4];

const BISHOP: Directions = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
const ROOK: Directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];

pub fn source() -> String {
    let mut random = Xorshift(0x524F_4F4B_4552_5921);
    let mut attacks = Vec::new();
    let mut source = String::new();
    for (name, directions) in [("BISHOP_MAGICS", BISHOP), ("ROOK_MAGICS", ROOK)] {
        let _ = writeln!(source, "static {name}: [Magic; 64] = [");
        for square in 0..64 {
            let mask = blocker_squares(square, directions);
            let (factor, table) = find_magic(square, directions, mask, &mut random);
            let (shift, offset) = (64 - mask.count_ones(), attacks.len());
            let _ = writeln!(
                source,
                "Magic {{ mask: {mask}, factor: {factor}, shift: {shift}, offset: {offset} }},"
            );
            attacks.extend(table);
        }
        source += "];\n";
    }
    let _ = writeln!(source, "static SLIDER_ATTACKS: [u64; {}] = {attacks:?};", attacks.len());
    source
}

/// The squares from `square` to the edge of the board in one direction.
fn ray(square: i32, (right, up): (i32, i32)) -> Vec<u64> {
    (1..8)
        .map(|steps| (square % 8 + right * steps, square / 8 + up * steps))
        .filter(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (rank * 8 + file))
        .collect()
}

/// The relevant occupancy mask. The last square of a ray is left out, since it has nothing behind it to
/// block.
fn blocker_squares(square: i32, directions: Directions) -> u64 {
    directions.into_iter().flat_map(|direction| ray(square, direction).into_iter().rev().skip(1)).sum()
}

fn slide(square: i32, directions: Directions, occupied: u64) -> u64 {
    let mut reached = 0;
    for direction in directions {
        for target in ray(square, direction) {
            reached |= target;
            if occupied & target != 0 {
                break;
            }
        }
    }
    reached
}

/// Tries random sparse multipliers until one has no destructive collision: no two occupancies with different
/// attacks share an index.
fn find_magic(square: i32, directions: Directions, mask: u64, random: &mut Xorshift) -> (u64, Vec<u64>) {
    let subsets = std::iter::successors(Some(mask), |&subset| (subset != 0).then(|| (subset - 1) & mask));
    let cases: Vec<_> = subsets.map(|occupied| (occupied, slide(square, directions, occupied))).collect();
    let mut table = vec![0; cases.len()];
    loop {
        let factor = random.next() & random.next() & random.next();
        // A quick rejection: with few bits in the top byte of the product, the indices cannot be spread out.
        if (mask.wrapping_mul(factor) >> 56).count_ones() < 6 {
            continue;
        }
        table.fill(0);
        let fits = cases.iter().all(|&(occupied, attacks)| {
            let slot = &mut table[(occupied.wrapping_mul(factor) >> (64 - mask.count_ones())) as usize];
            let before = std::mem::replace(slot, attacks);
            before == 0 || before == attacks
        });
        if fits {
            return (factor, table);
        }
    }
}

struct Xorshift(u64);

impl Xorshift {
    fn next(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32)
    }
}
