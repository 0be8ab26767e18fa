//! The layers after the accumulators, for one output bucket of a Stockfish network.

use std::io::{self, BufRead};

use super::sections::Sections;
use crate::eval::nnue::ACCUMULATOR_ONE;
use crate::eval::nnue::kernels::{Activations, GroupWeights, OUTPUTS_PER_VECTOR, SparseLayer};
use crate::platform::{Block, Simd};

/// The neurons of the second hidden layer.
const L2: usize = 32;

/// Stockfish 17.1's stack. The last of its first layer's 16 sums skips the others, and goes straight to the output.
#[derive(Clone)]
pub struct Stack17 {
    l1: FirstLayer<1>,
    l2: SecondLayer<8>,
    output: OutputLayer<L2>,
}

impl Stack17 {
    pub const WIDTH: usize = 3072;
    /// The file clips at 127 and divides a product by 128. Weights times this give the same under our shift of 9.
    pub const WEIGHT_FACTOR: i16 = 2;
    const SKIP: usize = 15;

    pub fn read(file: &mut Sections<impl BufRead>) -> io::Result<Self> {
        let l1 = FirstLayer::read(file, Self::WIDTH)?;
        let (biases, mut weights) = (file.biases()?, file.weights(L2 * 32)?);
        // The file leaves the skipping sum out of the inputs. Ours keep it, with a weight of zero.
        for row in weights.chunks_mut(32) {
            row.copy_within(Self::SKIP..2 * Self::SKIP, Self::SKIP + 1);
            (row[Self::SKIP], row[31]) = (0, 0);
        }
        Ok(Self { l1, l2: SecondLayer::new(biases, &weights), output: OutputLayer::read(file)? })
    }

    #[inline(always)]
    pub fn forward(&self, simd: impl Simd, neurons: [&[Block]; 2], activations: &mut Activations) -> i64 {
        activations.compute(simd, neurons, 127 * Self::WEIGHT_FACTOR);
        let [l1] = self.l1.sums(simd, activations);
        let l2 = self.l2.sums(simd, bytemuck::cast([squared::<6, _>(&l1), clipped::<6, _>(&l1)]));
        // Rescales the skip connection, where 1.0 is 127 × 64, to the output, where it is 600 × 16.
        self.output.sum(&clipped::<6, _>(&l2)) + i64::from(l1[Self::SKIP]) * 9600 / 8128
    }
}

/// Stockfish 19's stack. Its output weighs both hidden layers, and the difference of the first one's last two sums.
#[derive(Clone)]
pub struct Stack19 {
    l1: FirstLayer<2>,
    l2: SecondLayer<16>,
    output: OutputLayer<128>,
}

impl Stack19 {
    pub const WIDTH: usize = 1024;

    pub fn read(file: &mut Sections<impl BufRead>) -> io::Result<Self> {
        let l1 = FirstLayer::read(file, Self::WIDTH)?;
        let l2 = SecondLayer::new(file.biases()?, &file.weights(L2 * 64)?);
        Ok(Self { l1, l2, output: OutputLayer::read(file)? })
    }

    #[inline(always)]
    pub fn forward(&self, simd: impl Simd, neurons: [&[Block]; 2], activations: &mut Activations) -> i64 {
        activations.compute(simd, neurons, ACCUMULATOR_ONE);
        let l1: [i32; 32] = bytemuck::cast(self.l1.sums(simd, activations));
        let first = [squared::<7, _>(&l1), clipped::<7, _>(&l1)];
        let l2 = self.l2.sums(simd, bytemuck::cast(first));
        let second = [squared::<6, _>(&l2), clipped::<6, _>(&l2)];
        let output =
            self.output.sum(&bytemuck::cast([first, second])) + i64::from(l1[30]) - i64::from(l1[31]);
        // Rescales from 128 × 128 for 1.0 to 600 × 16.
        output * 9600 / 16_384
    }
}

/// The sparse layer, with `VECTORS` times 16 outputs.
#[derive(Clone)]
struct FirstLayer<const VECTORS: usize> {
    weights: SparseLayer<VECTORS>,
    biases: [[i32; OUTPUTS_PER_VECTOR]; VECTORS],
}

impl<const VECTORS: usize> FirstLayer<VECTORS> {
    fn read(file: &mut Sections<impl BufRead>, width: usize) -> io::Result<Self> {
        let mut biases = [[0; _]; VECTORS];
        for vector in &mut biases {
            *vector = file.biases()?;
        }
        Ok(Self { biases, weights: SparseLayer::new(&file.weights(VECTORS * OUTPUTS_PER_VECTOR * width)?) })
    }

    #[inline(always)]
    fn sums(&self, simd: impl Simd, activations: &Activations) -> [[i32; OUTPUTS_PER_VECTOR]; VECTORS] {
        self.weights.apply(simd, activations, self.biases)
    }
}

/// A dense layer on `GROUPS` groups of four inputs.
#[derive(Clone)]
struct SecondLayer<const GROUPS: usize> {
    weights: [[GroupWeights; 2]; GROUPS],
    biases: [i32; L2],
}

impl<const GROUPS: usize> SecondLayer<GROUPS> {
    /// `weights` has a row of all the inputs for each output.
    fn new(biases: [i32; L2], weights: &[i8]) -> Self {
        let mut layer = Self { weights: [[GroupWeights([[0; 4]; _]); 2]; _], biases };
        for (output, row) in weights.chunks(4 * GROUPS).enumerate() {
            for (group, &four) in layer.weights.iter_mut().zip(row.as_chunks().0) {
                group[output / OUTPUTS_PER_VECTOR].0[output % OUTPUTS_PER_VECTOR] = four;
            }
        }
        layer
    }

    #[inline(always)]
    fn sums<S: Simd>(&self, simd: S, groups: [i32; GROUPS]) -> [i32; L2] {
        // From memory a group is one broadcast. From registers the compiler would assemble it byte by byte.
        let groups = std::hint::black_box(&groups);
        // Separate sums for the even and the odd groups hide the latency of the dot product.
        let mut sums: [[S::Vector; 2]; 2] = [bytemuck::cast(self.biases), [simd.splat_i32(0); 2]];
        for (groups, weights) in groups.as_chunks::<2>().0.iter().zip(self.weights.as_chunks::<2>().0) {
            for (parity, sums) in sums.iter_mut().enumerate() {
                for (sum, &weights) in sums.iter_mut().zip(&weights[parity]) {
                    *sum = simd.dot_u8_i8(*sum, simd.splat_i32(groups[parity]), bytemuck::cast(weights));
                }
            }
        }
        let [even, odd] = sums;
        bytemuck::cast([simd.add_i32(even[0], odd[0]), simd.add_i32(even[1], odd[1])])
    }
}

#[derive(Clone)]
struct OutputLayer<const INPUTS: usize> {
    weights: [i16; INPUTS],
    bias: i32,
}

impl<const INPUTS: usize> OutputLayer<INPUTS> {
    fn read(file: &mut Sections<impl BufRead>) -> io::Result<Self> {
        let ([bias], weights) = (file.biases()?, file.weights(INPUTS)?);
        Ok(Self { bias, weights: std::array::from_fn(|input| weights[input].into()) })
    }

    #[inline(always)]
    fn sum(&self, inputs: &[u8; INPUTS]) -> i64 {
        let mut sum = 0;
        for (&input, &weight) in inputs.iter().zip(&self.weights) {
            sum += i32::from(input) * i32::from(weight);
        }
        i64::from(sum) + i64::from(self.bias)
    }
}

/// Clipped ReLU, for sums that have `SHIFT` more bits than an activation.
#[inline(always)]
fn clipped<const SHIFT: u32, const COUNT: usize>(sums: &[i32; COUNT]) -> [u8; COUNT] {
    let mut activations = [0; COUNT];
    for neuron in 0..COUNT {
        activations[neuron] = (sums[neuron] >> SHIFT).clamp(0, 127) as u8;
    }
    activations
}

/// The squares of such sums, clipped.
#[inline(always)]
fn squared<const SHIFT: u32, const COUNT: usize>(sums: &[i32; COUNT]) -> [u8; COUNT] {
    // From this size on the square is clipped anyway, and below it the square fits 32 bits.
    let limit = 128 << SHIFT;
    let mut activations = [0; COUNT];
    for neuron in 0..COUNT {
        let sum = sums[neuron].clamp(-limit, limit);
        activations[neuron] = ((sum * sum) >> (2 * SHIFT + 7)).min(127) as u8;
    }
    activations
}
