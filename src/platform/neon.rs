//! The back end for 64-bit Arm processors, all of which have NEON.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::Simd;

#[derive(Clone, Copy)]
pub struct Neon;

type Vector = [int16x8_t; 4];

/// Evaluates `$body` for each of the four registers, with the operands cast to the types that it needs.
macro_rules! each_register {
    ($($operand:ident),+ => $body:expr) => {
        std::array::from_fn::<_, 4, _>(|register| {
            $(let $operand = cast($operand[register]);)+
            // SAFETY: this file is compiled only for targets with NEON, and `$body` touches no memory.
            cast(unsafe { $body })
        })
    };
}

impl Simd for Neon {
    type Vector = Vector;

    const REGISTERS: usize = 8;

    #[inline(always)]
    fn add_i16(self, a: Vector, b: Vector) -> Vector {
        each_register!(a, b => vaddq_s16(a, b))
    }

    #[inline(always)]
    fn sub_i16(self, a: Vector, b: Vector) -> Vector {
        each_register!(a, b => vsubq_s16(a, b))
    }

    #[inline(always)]
    fn high_bytes_i16(self, a: Vector) -> Vector {
        each_register!(a => vshrq_n_s16::<8>(a))
    }

    #[inline(always)]
    fn min_i16(self, a: Vector, b: Vector) -> Vector {
        each_register!(a, b => vminq_s16(a, b))
    }

    #[inline(always)]
    fn max_i16(self, a: Vector, b: Vector) -> Vector {
        each_register!(a, b => vmaxq_s16(a, b))
    }

    #[inline(always)]
    fn mul_low_i16(self, a: Vector, b: Vector) -> Vector {
        each_register!(a, b => vmulq_s16(a, b))
    }

    #[inline(always)]
    fn mul_high_i16(self, a: Vector, b: Vector) -> Vector {
        each_register!(a, b => {
            let (high, low) = (vmull_high_s16(a, b), vmull_s16(vget_low_s16(a), vget_low_s16(b)));
            vuzp2q_s16(cast(low), cast(high))
        })
    }

    #[inline(always)]
    fn pack_u8(self, a: Vector, b: Vector) -> Vector {
        each_register!(a, b => vqmovun_high_s16(vqmovun_s16(a), b))
    }

    #[inline(always)]
    fn add_i32(self, a: Vector, b: Vector) -> Vector {
        each_register!(a, b => vaddq_s32(a, b))
    }

    #[inline(always)]
    fn dot_i16(self, sums: Vector, a: Vector, b: Vector) -> Vector {
        each_register!(sums, a, b => vmlal_high_s16(vmlal_s16(sums, vget_low_s16(a), vget_low_s16(b)), a, b))
    }

    #[inline(always)]
    fn dot_u8_i8(self, sums: Vector, inputs: Vector, weights: Vector) -> Vector {
        each_register!(sums, inputs, weights => {
            let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
            vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
        })
    }

    #[inline(always)]
    fn positive_i32(self, a: Vector) -> u16 {
        let bits: [u32; 4] =
            each_register!(a => vaddvq_u32(vandq_u32(vcgtzq_s32(a), cast([1_u32, 2, 4, 8]))));
        (bits[0] | bits[1] << 4 | bits[2] << 8 | bits[3] << 12) as u16
    }
}
