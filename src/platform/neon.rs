//! The back end for 64-bit Arm processors, all of which have NEON.

use std::arch::aarch64::{
    int16x8_t, vaddq_s32, vaddvq_s32, vdupq_n_s16, vdupq_n_s32, vget_low_s16, vmaxq_s16, vminq_s16,
    vmlal_high_s16, vmlal_s16, vmulq_s16,
};

use super::{Block, Cpu};

#[derive(Clone, Copy)]
pub struct Neon;

impl Cpu for Neon {
    #[inline(always)]
    fn screlu_dot(self, values: [&[Block]; 2], weights: [&[Block]; 2], ceiling: i16) -> i32 {
        // SAFETY: this file is compiled only for targets with NEON, and these instructions touch no memory.
        unsafe {
            let (floor, ceiling) = (vdupq_n_s16(0), vdupq_n_s16(ceiling));
            // Several sums, since each multiplication would otherwise wait for the one before.
            let mut sums = [[vdupq_n_s32(0); 2]; 4];
            for side in 0..2 {
                for (&values, &weights) in values[side].iter().zip(weights[side]) {
                    let [values, weights]: [[int16x8_t; 8]; 2] = bytemuck::cast([values, weights]);
                    for index in 0..8 {
                        let clipped = vmaxq_s16(vminq_s16(values[index], ceiling), floor);
                        let (weighed, [low, high]) =
                            (vmulq_s16(clipped, weights[index]), &mut sums[index % 4]);
                        *low = vmlal_s16(*low, vget_low_s16(weighed), vget_low_s16(clipped));
                        *high = vmlal_high_s16(*high, weighed, clipped);
                    }
                }
            }
            sums.into_iter().map(|[low, high]| vaddvq_s32(vaddq_s32(low, high))).fold(0, i32::wrapping_add)
        }
    }
}
