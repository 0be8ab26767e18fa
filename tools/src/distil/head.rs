//! The loss, and backpropagation through the dense layers of one output bucket.

use rookery::internal::eval::nnue::multi_layer::{DenseLayers, ForwardPass, L1, L2};

use super::label::logistic;
use super::parameters::add_scaled;

/// A second, wider logistic keeps a gradient in won positions, so that the engine makes progress in them.
const WIDE_FACTOR: f32 = 0.25;
const WIDE_WEIGHT: f32 = 0.1;

/// The squared error in expected points, and its derivative with respect to the output.
#[inline(always)]
pub fn loss(output: f32, target: f32) -> (f32, f32) {
    let term = |factor: f32| {
        let points = logistic(factor * output);
        let error = points - logistic(factor * target);
        (error * error, 2.0 * error * points * (1.0 - points) * factor)
    };
    let (narrow, wide) = (term(1.0), term(WIDE_FACTOR));
    (narrow.0 + WIDE_WEIGHT * wide.0, narrow.1 + WIDE_WEIGHT * wide.1)
}

/// The dense layers while a batch passes through them.
pub struct Backpropagation<'a> {
    layers: &'a DenseLayers,
    /// The second layer's weights by output, since going backwards sums over the outputs.
    l2_transposed: [[f32; L2]; L2],
    pub gradient: DenseLayers,
}

impl<'a> Backpropagation<'a> {
    pub fn new(layers: &'a DenseLayers) -> Self {
        let l2_transposed = std::array::from_fn(|output| layers.l2_weights.map(|row| row[output]));
        Self { layers, l2_transposed, gradient: bytemuck::Zeroable::zeroed() }
    }

    /// Adds one position to the gradient, given the loss's `derivative` with respect to its output. Returns the
    /// derivatives with respect to the sparse layer's outputs.
    #[inline(always)]
    pub fn add(&mut self, pass: &ForwardPass, derivative: f32) -> [f32; L1] {
        let (layers, gradient) = (self.layers, &mut self.gradient);
        gradient.output_bias += derivative;
        add_scaled(&mut gradient.l1_output_weights, derivative, &pass.l1);
        add_scaled(&mut gradient.activated_output_weights, derivative, &pass.activated);
        add_scaled(&mut gradient.l2_output_weights, derivative, &pass.l2);

        let (mut by_l2, mut by_activated) = ([0.0; L2], [0.0; L2]);
        for neuron in 0..L2 {
            by_l2[neuron] = unless_clipped(pass.l2[neuron], derivative * layers.l2_output_weights[neuron]);
            by_activated[neuron] = derivative * layers.activated_output_weights[neuron];
        }
        add_scaled(&mut gradient.l2_biases, 1.0, &by_l2);
        for neuron in 0..L2 {
            add_scaled(&mut gradient.l2_weights[neuron], pass.activated[neuron], &by_l2);
            add_scaled(&mut by_activated, by_l2[neuron], &self.l2_transposed[neuron]);
        }

        let mut by_l1 = [0.0; L1];
        for neuron in 0..L1 {
            by_l1[neuron] = derivative * layers.l1_output_weights[neuron]
                + unless_clipped(pass.activated[neuron], by_activated[neuron])
                + unless_clipped(
                    pass.activated[L1 + neuron],
                    2.0 * pass.l1[neuron] * by_activated[L1 + neuron],
                );
        }
        add_scaled(&mut gradient.l1_biases, 1.0, &by_l1);
        by_l1
    }
}

#[inline(always)]
fn unless_clipped(activation: f32, derivative: f32) -> f32 {
    if activation > 0.0 && activation < 1.0 { derivative } else { 0.0 }
}
