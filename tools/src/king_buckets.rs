//! The divisions of the king's half of the board that new networks can have.

use anyhow::{Result, bail};
use rookery::internal::eval::nnue::features::KingBuckets;

/// Kings spend most of a game at home, so that is where the king buckets are small.
pub fn parse(count: &str) -> Result<KingBuckets> {
    // Two rows of the table serve the last four ranks.
    let rows = match count {
        "1" => [[0; 4]; 6],
        "2" => [[0; 4], [0; 4], [1; 4], [1; 4], [1; 4], [1; 4]],
        "4" => [[0, 0, 1, 1], [2; 4], [3; 4], [3; 4], [3; 4], [3; 4]],
        "8" => [[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [6; 4], [7; 4], [7; 4]],
        "16" => {
            [[0, 1, 2, 3], [4, 5, 6, 7], [8, 8, 9, 9], [10, 10, 11, 11], [12, 12, 13, 13], [14, 14, 15, 15]]
        }
        _ => bail!("expected 1, 2, 4, 8 or 16"),
    };
    Ok(KingBuckets(std::array::from_fn(|square| rows[[0, 1, 2, 3, 4, 4, 5, 5][square / 4]][square % 4])))
}
