//! Trainable parameters with their Adam state.

use bytemuck::Pod;

use crate::adam::Adam;

/// Below two, a weight fits a byte of the sparse layer, and the sum of 32 piece features fits half of the accumulator.
const MAX_WEIGHT: f32 = 1.98;
/// Weight decay: the share of each weight that a step at a rate of one takes away.
const DECAY: f32 = 0.05;

/// One step of the optimiser.
#[derive(Clone, Copy)]
pub struct Step {
    pub rate: f32,
    pub steps_taken: u64,
}

/// `T` consists of floats.
pub struct Parameters<T> {
    pub values: Vec<T>,
    adam: Adam,
    /// The largest size of a weight.
    limit: f32,
}

impl<T: Pod> Parameters<T> {
    pub fn zeroed(count: usize) -> Self {
        Self {
            values: bytemuck::zeroed_vec(count),
            adam: Adam::new(count * size_of::<T>() / size_of::<f32>()),
            limit: MAX_WEIGHT,
        }
    }

    pub fn limited_to(self, limit: f32) -> Self {
        Self { limit, ..self }
    }

    pub fn floats(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.values)
    }

    /// AdamW, with the weights clipped to what the engine can hold.
    #[inline(always)]
    pub fn descend(&mut self, gradient: &[T], Step { rate, steps_taken }: Step) {
        let values: &mut [f32] = bytemuck::cast_slice_mut(&mut self.values);
        let (kept, limit) = (1.0 - rate * DECAY, self.limit);
        let constrain = |value: f32| (value * kept).clamp(-limit, limit);
        self.adam.step(values, bytemuck::cast_slice(gradient), rate, steps_taken, constrain);
    }

    /// The weights and Adam's moments, which a checkpoint saves.
    pub fn state(&mut self) -> [&mut [f32]; 3] {
        [bytemuck::cast_slice_mut(&mut self.values), &mut self.adam.means, &mut self.adam.squares]
    }
}

/// Adds `factor` times `row` to `sum`.
#[inline(always)]
pub fn add_scaled<const LENGTH: usize>(sum: &mut [f32; LENGTH], factor: f32, row: &[f32; LENGTH]) {
    for index in 0..LENGTH {
        sum[index] += factor * row[index];
    }
}

/// Rounds a number below 32,768 in size. Adding 1.5 × 2²³ leaves it in the low bits, which vectorises where `as` does not.
#[inline(always)]
pub fn rounded(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}
