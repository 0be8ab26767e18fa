//! The divisions of the king's half of the board that new networks can have.

use anyhow::{Result, bail};
use rookery::eval::nnue::features::KingBuckets;

/// Kings spend most of a game at home, so that is where the king buckets are small.
pub fn parse(count: &str) -> Result<KingBuckets> {
    let nearest_ranks = match count {
        "1" => [[0; 4]; 5],
        "2" => [[0; 4], [0; 4], [1; 4], [1; 4], [1; 4]],
        "4" => [[0, 0, 1, 1], [2; 4], [3; 4], [3; 4], [3; 4]],
        "8" => [[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [6; 4], [7; 4]],
        _ => bail!("expected 1, 2, 4 or 8"),
    };
    Ok(KingBuckets(std::array::from_fn(|square| nearest_ranks[(square / 4).min(4)][square % 4])))
}
