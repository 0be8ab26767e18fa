//! The order of the neurons in a network with pairwise multiplication.
//!
//! In a file a neuron's partner lies half a row away. In memory each block has 32 neurons and then their partners,
//! so that an update reads its rows straight through.

use crate::platform::Block;

type HalfBlock = [i16; Block::LANES / 2];

/// For each block in memory, its two halves in a file's row.
pub(super) fn halves<T>(row: &[T]) -> impl ExactSizeIterator<Item = [&[T; Block::LANES / 2]; 2]> {
    let (firsts, seconds) = row.as_chunks().0.split_at(row.len() / Block::LANES);
    firsts.iter().zip(seconds).map(Into::into)
}

/// A row in the order of memory, from one in the order of a file.
pub fn paired(row: &[Block]) -> impl ExactSizeIterator<Item = Block> {
    halves::<i16>(bytemuck::cast_slice(row)).map(|[&first, &second]| bytemuck::cast([first, second]))
}

/// A row in the order of a file, from one in the order of memory.
pub fn unpaired(row: &[Block]) -> Vec<Block> {
    let halves =
        |side: usize| row.iter().map(move |block| bytemuck::cast_ref::<_, [HalfBlock; 2]>(block)[side]);
    bytemuck::pod_collect_to_vec(&halves(0).chain(halves(1)).collect::<Vec<_>>())
}
