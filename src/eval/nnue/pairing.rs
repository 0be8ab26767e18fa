//! The order of the neurons in a network with pairwise multiplication.
//!
//! In a file a neuron's partner lies half a row away. In memory each block has 32 neurons and then their partners,
//! so that an update reads its rows straight through.

use crate::platform::Block;

type HalfBlock = [i16; Block::LANES / 2];

/// A row in the order of memory, from one in the order of a file.
pub fn paired(row: &[Block]) -> impl ExactSizeIterator<Item = Block> {
    let (firsts, seconds) = bytemuck::cast_slice::<_, HalfBlock>(row).split_at(row.len());
    firsts.iter().zip(seconds).map(|(&first, &second)| bytemuck::cast([first, second]))
}

/// Puts a row into the order of memory.
pub fn pair(row: &mut [Block]) {
    let paired: Vec<_> = paired(row).collect();
    row.copy_from_slice(&paired);
}

/// A row in the order of a file, from one in the order of memory.
pub fn unpaired(row: &[Block]) -> Vec<Block> {
    let halves =
        |side: usize| row.iter().map(move |block| bytemuck::cast_ref::<_, [HalfBlock; 2]>(block)[side]);
    bytemuck::pod_collect_to_vec(&halves(0).chain(halves(1)).collect::<Vec<_>>())
}
